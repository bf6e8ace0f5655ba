// Memory is mapped in chunks: a table for the unwinder, pages for code, and a few writable bytes for each such page.
//
// A module has pages of its own, so changing their protection disturbs no other code. Free pages stay executable, and
// so the kernel sees a chunk as a few mappings however its modules come and go. The exception is the open run: some
// free pages that were made writable together, and that modules take in turn. A load thus costs one system call and no
// page fault, and destroying costs neither. All of it is private and anonymous, which is what fork, debuggers,
// profilers and emulators expect of generated code.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS, madvise and syscall
#include "codegen/load/pages.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { RUN_PAGES = 32, MAX_CHUNK_PAGES = 8192, MAX_SHARING_PAGES = MAX_CHUNK_PAGES / 4, MAX_STALE_PAGES = 1024 };

// The states of a chunk's pages are a string. A stale page is free, but still takes up memory.
#define TAKEN "t"
#define FREE "f"
#define STALE "s"

struct Chunk {
    Chunk *next;
    uint8_t *start, *code, *data;
    size_t size, page_count, free_count, stale_count;
    size_t longest_gap; // no run of free pages is longer
    bool is_shared;     // else it was made for one large module, and is not in the pool
    Registration registration;
    PageEntry *entries;
    char states[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static struct {
    Chunk *chunks; // oldest first
    size_t page_count, stale_count;
    Pages open;
} pool;

static void take_lock(void) { pthread_mutex_lock(&lock); }
void unlock_loader(void) { pthread_mutex_unlock(&lock); }
static void prepare_for_forks(void) { pthread_atfork(take_lock, unlock_loader, unlock_loader); }

void lock_loader(void) {
    pthread_once(&once, prepare_for_forks);
    take_lock();
}

size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static Pages pages_at(Chunk *chunk, size_t first, size_t count) {
    return (Pages){chunk,
                   first,
                   count,
                   chunk->code + first * page_size(),
                   chunk->data + first * DATA_ALIGNMENT,
                   chunk->entries + first};
}

static bool protect(const Pages *pages, int access) {
    return !mprotect(pages->code, pages->count * page_size(), PROT_READ | access);
}

static Chunk *new_chunk(const Target *target, size_t page_count, size_t data_size) {
    size_t table_size = round_up(unwind_table_size(page_count), page_size()), code_size = page_count * page_size();
    size_t size = table_size + code_size + round_up(data_size, page_size());
    Chunk *chunk = calloc(1, sizeof *chunk + page_count + 1);
    if (!chunk) return NULL;
    uint8_t *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        free(chunk);
        return NULL;
    }
    *chunk = (Chunk){.start = start,
                     .code = start + table_size,
                     .data = start + table_size + code_size,
                     .size = size,
                     .page_count = page_count};
    // Writing the table before the mapping is split also lets the kernel join its parts again.
    chunk->entries =
        register_pages(&chunk->registration, target->unwinding, start, chunk->code, page_count, page_size());
    return chunk;
}

static void destroy_chunk(Chunk *chunk) {
    deregister_pages(&chunk->registration);
    munmap(chunk->start, chunk->size);
    free(chunk);
}

// Each is as large as all before it, so that a small program pays little and a large one has few.
static Chunk *add_chunk(const Target *target, size_t least) {
    size_t count = (size_t)max_of((int64_t)least, min_of(max_of((int64_t)pool.page_count, RUN_PAGES), MAX_CHUNK_PAGES));
    Chunk *chunk = new_chunk(target, count, count * DATA_ALIGNMENT), **link = &pool.chunks;
    if (!chunk) return NULL;
    chunk->is_shared = true;
    chunk->free_count = chunk->longest_gap = count;
    memset(chunk->states, *FREE, count);
    pool.page_count += count;
    while (*link) link = &(*link)->next;
    return *link = chunk;
}

// One empty chunk stays, so that a program on the edge of needing it does not map it over and over.
static void drop_if_spare(Chunk *chunk) {
    Chunk **place = NULL;
    bool has_other = false;
    for (Chunk **link = &pool.chunks; *link; link = &(*link)->next)
        if (*link == chunk)
            place = link;
        else
            has_other |= (*link)->free_count == (*link)->page_count;
    if (!place || !has_other) return;
    *place = chunk->next;
    pool.page_count -= chunk->page_count;
    pool.stale_count -= chunk->stale_count;
    destroy_chunk(chunk);
}

static void set_states(const Pages *pages, char state) {
    Chunk *chunk = pages->chunk;
    for (char *at = chunk->states + pages->first, *end = at + pages->count; at < end; *at++ = state) {
        size_t more_stale = (size_t)((state == *STALE) - (*at == *STALE));
        chunk->free_count += (size_t)((*at == *TAKEN) - (state == *TAKEN));
        chunk->stale_count += more_stale;
        pool.stale_count += more_stale;
    }
}

// The first free pages from `from` on, as many as lie together; none at the end.
static Pages next_gap(Chunk *chunk, size_t from) {
    from += strspn(chunk->states + from, TAKEN);
    return pages_at(chunk, from, strcspn(chunk->states + from, TAKEN));
}

static void release_memory(const Pages *pages) {
    size_t before = -(uintptr_t)pages->data % page_size(), size = pages->count * DATA_ALIGNMENT;
    madvise(pages->code, pages->count * page_size(), MADV_DONTNEED);
    if (size >= before + page_size())
        madvise(pages->data + before, (size - before) / page_size() * page_size(), MADV_DONTNEED);
}

static void release_stale_pages(void) {
    for (Chunk *chunk = pool.chunks; chunk; chunk = chunk->next)
        for (Pages gap = {0}; chunk->stale_count;) {
            gap = next_gap(chunk, gap.first + gap.count);
            if (!memchr(chunk->states + gap.first, *STALE, gap.count)) continue;
            release_memory(&gap);
            set_states(&gap, *FREE);
        }
}

static void free_pages(const Pages *pages) {
    Chunk *chunk = pages->chunk;
    set_states(pages, *STALE);
    chunk->longest_gap = chunk->free_count;
    if (chunk->free_count == chunk->page_count) drop_if_spare(chunk);
    if (pool.stale_count > MAX_STALE_PAGES) release_stale_pages();
}

static Pages find_gap(const Target *target, size_t least) {
    for (Chunk *chunk = pool.chunks; chunk; chunk = chunk->next) {
        if (chunk->longest_gap < least) continue;
        for (Pages gap = next_gap(chunk, 0); gap.count; gap = next_gap(chunk, gap.first + gap.count))
            if (gap.count >= least) return gap;
        chunk->longest_gap = least - 1;
    }
    Chunk *chunk = add_chunk(target, least);
    return chunk ? next_gap(chunk, 0) : (Pages){0};
}

// The open run is not executable by now, so after this no core holds an instruction that used to lie in it.
static void synchronize_cores(void) {
    syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
}

static bool open_run(const Target *target, size_t least) {
    if (pool.open.count) {
        protect(&pool.open, PROT_EXEC);
        free_pages(&pool.open);
        pool.open.count = 0;
    }
    Pages run = find_gap(target, least);
    run.count = (size_t)min_of((int64_t)run.count, max_of((int64_t)least, RUN_PAGES));
    if (!run.chunk || !protect(&run, PROT_WRITE)) return false;
    if (target->encoder->linking->keeps_stale_instructions) synchronize_cores();
    set_states(&run, *TAKEN);
    pool.open = run;
    return true;
}

Pages take_pages(const Target *target, size_t code_size, size_t data_size, Failure *failure) {
    size_t code_pages = round_up(code_size, page_size()) / page_size();
    size_t count = (size_t)max_of((int64_t)code_pages, (int64_t)(round_up(data_size, DATA_ALIGNMENT) / DATA_ALIGNMENT));
    if (count > MAX_SHARING_PAGES) {
        Chunk *chunk = new_chunk(target, code_pages, data_size);
        if (!chunk) fail_out_of_memory(failure);
        if (target->encoder->linking->keeps_stale_instructions) synchronize_cores();
        return pages_at(chunk, 0, code_pages);
    }
    Pages pages = {0};
    lock_loader();
    if (pool.open.count >= count || open_run(target, count)) {
        pages = pool.open;
        pages.count = count;
        pool.open = pages_at(pages.chunk, pages.first + count, pool.open.count - count);
    }
    unlock_loader();
    if (!pages.chunk) fail_out_of_memory(failure);
    memset(pages.code, 0, code_size);
    memset(pages.data, 0, data_size);
    return pages;
}

void seal_pages(const Pages *pages, size_t size, Failure *failure) {
    __builtin___clear_cache((char *)pages->code, (char *)pages->code + size);
    if (protect(pages, PROT_EXEC)) return;
    if (errno == ENOMEM) fail_out_of_memory(failure);
    fail_at(failure, 0, 0, "the system does not let this process have executable memory: %s", strerror(errno));
}

void return_pages(const Pages *pages, bool retires) {
    Chunk *chunk = pages->chunk;
    if (!chunk) return;
    if (retires && chunk->is_shared) {
        release_memory(pages);
    } else if (retires) {
        madvise(chunk->code, chunk->size - (size_t)(chunk->code - chunk->start), MADV_DONTNEED);
    } else if (chunk->is_shared) {
        lock_loader();
        free_pages(pages);
        unlock_loader();
    } else {
        destroy_chunk(chunk);
    }
}

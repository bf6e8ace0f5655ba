#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise
#include "support/chunk_cache.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { CHUNK_SIZE = 128 * 1024, HUGE_PAGE_SIZE = 2 << 20, SMALL_CHUNKS = 4, MAX_CACHED_CHUNKS = 16 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

void arena_init(Arena *arena, Allocator allocator, Failure *failure) {
    *arena = (Arena){.allocator = allocator, .failure = failure};
}

static void free_chunk(const Allocator *allocator, ArenaChunk *chunk) {
    if (allocator->allocate)
        allocator->release(allocator->user, chunk);
    else
        free(chunk);
}

void arena_reset(Arena *arena) {
    for (ArenaChunk *chunk; (chunk = arena->large); free_chunk(&arena->allocator, chunk)) arena->large = chunk->next;
    while (arena->used) {
        ArenaChunk *chunk = arena->used;
        arena->used = chunk->next;
        chunk->next = arena->spare;
        arena->spare = chunk;
    }
    arena->next = arena->end = NULL;
}

void arena_hand_over(Arena *from, Arena *to, const void *block) {
    ArenaChunk **link = &from->large;
    while (*link && (*link)->bytes != block) link = &(*link)->next;
    ArenaChunk *chunk = *link;
    if (!chunk) return;
    *link = chunk->next;
    chunk->next = to->large;
    to->large = chunk;
}

static bool cache_chunk(ChunkCache *cache, ArenaChunk *chunk) {
    pthread_mutex_lock(&cache->lock);
    bool has_room = cache->count < MAX_CACHED_CHUNKS;
    if (has_room) {
        chunk->next = cache->chunks;
        cache->chunks = chunk;
        cache->count++;
    }
    pthread_mutex_unlock(&cache->lock);
    return has_room;
}

static ArenaChunk *take_cached_chunk(ChunkCache *cache) {
    pthread_mutex_lock(&cache->lock);
    ArenaChunk *chunk = cache->chunks;
    if (chunk) {
        cache->chunks = chunk->next;
        cache->count--;
    }
    pthread_mutex_unlock(&cache->lock);
    return chunk;
}

void empty_chunk_cache(const Allocator *allocator) {
    for (ArenaChunk *chunk; (chunk = take_cached_chunk(allocator->cache));) free_chunk(allocator, chunk);
}

static void release_chunk(Arena *arena, ArenaChunk *chunk) {
    ChunkCache *cache = arena->allocator.cache;
    if (!cache || chunk->size != CHUNK_SIZE || !cache_chunk(cache, chunk)) free_chunk(&arena->allocator, chunk);
}

void arena_release(Arena *arena) {
    arena_reset(arena);
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        release_chunk(arena, chunk);
    }
}

// Without huge pages, faults and TLB misses are a fifth of the time for a very long function.
static void *allocate_from_system(size_t size) {
#ifdef MADV_HUGEPAGE
    void *block;
    if (size >= HUGE_PAGE_SIZE && !posix_memalign(&block, HUGE_PAGE_SIZE, size)) {
        madvise(block, size, MADV_HUGEPAGE);
        return block;
    }
#endif
    return malloc(size);
}

static ArenaChunk *new_chunk(Arena *arena, size_t size) {
    size_t total = sizeof(ArenaChunk) + size;
    if (total < size) fail_out_of_memory(arena->failure);
    const Allocator *allocator = &arena->allocator;
    ArenaChunk *chunk = allocator->cache && size == CHUNK_SIZE ? take_cached_chunk(allocator->cache) : NULL;
    if (chunk) return chunk;
    chunk = allocator->allocate ? allocator->allocate(allocator->user, total) : allocate_from_system(total);
    if (!chunk) fail_out_of_memory(arena->failure);
    chunk->size = size;
    return chunk;
}

static bool has_grown_large(const Arena *arena) {
    unsigned count = 0;
    for (const ArenaChunk *chunk = arena->used; chunk && count < SMALL_CHUNKS; chunk = chunk->next) count++;
    return count == SMALL_CHUNKS;
}

void *arena_refill(Arena *arena, size_t size) {
    ArenaChunk **list = size >= CHUNK_SIZE ? &arena->large : &arena->used, *chunk = arena->spare;
    if (size >= CHUNK_SIZE)
        chunk = new_chunk(arena, size);
    else if (chunk)
        arena->spare = chunk->next;
    else
        chunk = new_chunk(arena, has_grown_large(arena) ? HUGE_PAGE_SIZE - sizeof(ArenaChunk) : CHUNK_SIZE);
    chunk->next = *list;
    *list = chunk;
    if (chunk->size - size > (size_t)(arena->end - arena->next)) {
        arena->next = chunk->bytes + size;
        arena->end = chunk->bytes + chunk->size;
    }
    return chunk->bytes;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void *arena_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size) {
    if (*capacity > UINT32_MAX / 4) fail_out_of_memory(arena->failure);
    uint32_t larger = *capacity ? *capacity * 2 : 4;
    void *grown = arena_allocate(arena, larger * item_size);
    if (*capacity) memcpy(grown, items, *capacity * item_size);
    *capacity = larger;
    return grown;
}

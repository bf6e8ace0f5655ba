// The two files from which perf learns of generated code, as its `jit-interface.txt` and `jitdump-specification.txt`
// describe them. Each load opens its file anew, so a child process gets one of its own.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for gettid and secure_getenv
#include "codegen/load/load.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { JITDUMP_MAGIC = 0x4a695444, JITDUMP_HEADER_BYTES = 40, RECORD_CODE = 0, RECORD_LINES = 2 };

static atomic_uint_fast64_t function_count;
static pid_t dumping_process; // under the loader's lock

// The name is predictable, so what another user has put there is refused. -1 with errno set on failure.
static int open_own_file(const char *path) {
    int file = open(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    struct stat status;
    if (file < 0 ||
        (!fstat(file, &status) && S_ISREG(status.st_mode) && status.st_uid == geteuid() && status.st_nlink == 1))
        return file;
    close(file);
    errno = EPERM;
    return -1;
}

static bool write_whole(int file, const Text *text) {
    for (size_t done = 0; done < text->length;) {
        ssize_t count = write(file, text->bytes + done, text->length - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

// perf finds a jitdump by its being mapped. One that an earlier process of this number left is started over.
static bool begin_jitdump(int file, const Text *header) {
    if (dumping_process == getpid() && lseek(file, 0, SEEK_END) > 0) return true;
    if (ftruncate(file, 0) || mmap(NULL, page_size(), PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0) == MAP_FAILED ||
        !write_whole(file, header))
        return false;
    dumping_process = getpid();
    return true;
}

static void append_to_file(Text *name, const Text *jitdump_header, const Text *contents) {
    const char *path = text_finish(name);
    lock_loader();
    int file = open_own_file(path);
    bool is_written =
        file >= 0 && (!jitdump_header || begin_jitdump(file, jitdump_header)) && write_whole(file, contents);
    int error = errno;
    if (file >= 0) close(file);
    unlock_loader();
    if (!is_written) fail_at(name->arena->failure, 0, 0, "cannot write '%.300s' for perf: %s", path, strerror(error));
}

void write_perf_map(const Object *object) {
    Text path = {.arena = object->arena}, lines = path;
    FOR_EACH (const ObjectFunction, function, object->functions) {
        text_hex(&lines, address_of(object, function->symbol));
        text_char(&lines, ' ');
        text_hex(&lines, object->definitions[function->symbol].size);
        text_char(&lines, ' ');
        for (const char *c = symbol_at(object->module, function->symbol)->name; *c; c++)
            text_format(&lines, (unsigned char)*c < ' ' ? "\\%02x" : "%c", (unsigned char)*c);
        text_char(&lines, '\n');
    }
    text_format(&path, "/tmp/perf-%d.map", (int)getpid());
    append_to_file(&path, NULL, &lines);
}

static void encode_time(Text *out) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    encode_number(out, (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec, 8);
}

static size_t begin_record(Text *out, unsigned kind) {
    size_t start = out->length;
    encode_number(out, kind, 8);
    encode_time(out);
    return start;
}

static void end_record(Text *out, size_t start) {
    write_little_endian((uint8_t *)out->bytes + start + 4, out->length - start, 4);
}

// perf ends the table at its last entry, so one more stands at the end of the function.
static void encode_lines(Text *out, const Object *object, const ObjectFunction *function, const char *module_name) {
    const char *file =
        source_file_name(object->module, symbol_at(object->module, function->symbol)->source_file, module_name);
    uint64_t address = address_of(object, function->symbol);
    LineMark last = {(uint32_t)object->definitions[function->symbol].size,
                     function->lines[function->line_count - 1].line};
    size_t start = begin_record(out, RECORD_LINES);
    encode_number(out, address, 8);
    encode_number(out, function->line_count + 1, 8);
    for (uint32_t i = 0; i <= function->line_count; i++) {
        LineMark mark = i < function->line_count ? function->lines[i] : last;
        encode_number(out, address + mark.offset, 8);
        encode_number(out, mark.line, 8);
        text_bytes(out, file, strlen(file) + 1);
    }
    end_record(out, start);
}

static void encode_code(Text *out, const Object *object, SymbolId id) {
    const char *name = symbol_at(object->module, id)->name;
    size_t start = begin_record(out, RECORD_CODE);
    encode_number(out, (uint64_t)getpid(), 4);
    encode_number(out, (uint64_t)gettid(), 4);
    for (unsigned i = 0; i < 2; i++) encode_number(out, address_of(object, id), 8);
    encode_number(out, object->definitions[id].size, 8);
    encode_number(out, atomic_fetch_add(&function_count, 1), 8);
    text_bytes(out, name, strlen(name) + 1);
    text_bytes(out, as_pointer(address_of(object, id)), object->definitions[id].size);
    end_record(out, start);
}

void write_jitdump(const Object *object, const char *module_name) {
    Text path = {.arena = object->arena}, header = path, records = path;
    const uint32_t words[] = {JITDUMP_MAGIC,     1, JITDUMP_HEADER_BYTES, object->target->encoder->elf_machine, 0,
                              (uint32_t)getpid()};
    text_bytes(&header, (const char *)words, sizeof words);
    encode_time(&header);
    encode_number(&header, 0, 8);
    FOR_EACH (const ObjectFunction, function, object->functions) {
        if (function->line_count) encode_lines(&records, object, function, module_name);
        encode_code(&records, object, function->symbol);
    }
    const char *folder = secure_getenv("JITDUMPDIR");
    text_format(&path, "%s/jit-%d.dump", folder && *folder ? folder : "/tmp", (int)getpid());
    append_to_file(&path, &header, &records);
}

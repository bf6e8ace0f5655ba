#include "sim/run.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Allocation {
    Allocation *next;
    max_align_t bytes[];
};

void run_fail(Run *run, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->outcome->error, sizeof run->outcome->error, format, arguments);
    va_end(arguments);
    run->outcome->line = place.line;
    run->outcome->column = place.column;
    longjmp(run->on_error, 1);
}

void *run_allocate(Run *run, size_t count, size_t size) {
    Allocation *allocation = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *allocation + count * size) : NULL;
    if (!allocation) run_fail(run, (Place){0}, "out of memory");
    allocation->next = run->allocations;
    run->allocations = allocation;
    return allocation->bytes;
}

void *run_grow(Run *run, void *items, size_t count, size_t size) {
    if (count == 0) return run_allocate(run, 1, size);
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? memcpy(run_allocate(run, 2 * count, size), items, count * size) : items;
}

void run_free_all(Run *run) {
    while (run->allocations) {
        Allocation *next = run->allocations->next;
        free(run->allocations);
        run->allocations = next;
    }
}

static uint64_t next_junk(Run *run) {
    run->junk_state = run->junk_state * 6364136223846793005U + 1442695040888963407U;
    return run->junk_state ^ (run->junk_state >> 32);
}

void run_fill_with_junk(Run *run, void *bytes, size_t size) {
    uint8_t *out = bytes;
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), out += sizeof(uint64_t))
        memcpy(out, &(uint64_t){next_junk(run)}, sizeof(uint64_t));
    memcpy(out, &(uint64_t){next_junk(run)}, size);
}

// Guest memory: little-endian regions with unmapped gaps between them, so that a stray access is caught.
#pragma once

#include "sim/run.h"

// A read may reach any byte of an aligned block of this size that holds part of a region.
enum { MEMORY_BLOCK = 64 };

typedef struct {
    uint64_t base, size;
    uint8_t *bytes;
    bool is_writable;
    char name[48];       // for messages
    uint8_t *write_back; // the caller's copy of a buffer
} Region;

typedef struct {
    Run *run;
    Region *regions; // by rising address
    size_t region_count;
    uint64_t end; // of the last region
} Memory;

// Maps a region full of junk above all others. Below a block's size it gets no more alignment than it asks for, which
// exposes a missing .p2align. The pointer is good until the next region is mapped.
__attribute__((format(printf, 5, 6))) Region *memory_map(Memory *memory, uint64_t size, uint64_t alignment,
                                                         bool is_writable, const char *name_format, ...);

// Maps a copy of the job's nth argument, and returns its address.
uint64_t memory_map_buffer(Memory *memory, size_t argument_index);
void memory_write_back_buffers(const Memory *memory);

// These move 1 to 8 bytes, and blame a fault on `place`.
uint64_t memory_load(const Memory *memory, Place place, uint64_t address, unsigned size);
void memory_store(Memory *memory, Place place, uint64_t address, unsigned size, uint64_t value);

static inline void put_little_endian(uint8_t *bytes, unsigned size, uint64_t value) {
    for (unsigned i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

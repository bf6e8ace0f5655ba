#include "sim/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { GAP = 16384, ADDRESS_LIMIT = 1 << 30 };

Region *memory_map(Memory *memory, uint64_t size, uint64_t alignment, bool is_writable, const char *name_format, ...) {
    uint64_t first_block = align_up(memory->end + GAP, alignment > MEMORY_BLOCK ? alignment : MEMORY_BLOCK);
    uint64_t base = first_block + alignment % MEMORY_BLOCK;
    if (base > ADDRESS_LIMIT || size > ADDRESS_LIMIT - base)
        run_fail(memory->run, (Place){0}, "the program and its buffers need more than 1 GiB");
    memory->end = align_up(base + size, MEMORY_BLOCK);
    uint8_t *blocks = run_allocate(memory->run, memory->end - first_block, 1);
    run_fill_with_junk(memory->run, blocks, memory->end - first_block);

    memory->regions = run_grow(memory->run, memory->regions, memory->region_count, sizeof(Region));
    Region *region = &memory->regions[memory->region_count++];
    *region = (Region){.base = base, .size = size, .bytes = blocks + (base - first_block), .is_writable = is_writable};
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(region->name, sizeof region->name, name_format, arguments);
    va_end(arguments);
    return region;
}

uint64_t memory_map_buffer(Memory *memory, size_t argument_index) {
    const SimArgument *buffer = &memory->run->job->arguments[argument_index];
    Region *region = memory_map(memory, buffer->size, MEMORY_BLOCK, true, "argument %zu", argument_index + 1);
    if (buffer->size > 0) {
        memcpy(region->bytes, buffer->bytes, buffer->size);
        region->write_back = buffer->bytes;
    }
    return region->base;
}

void memory_write_back_buffers(const Memory *memory) {
    for (size_t i = 0; i < memory->region_count; i++) {
        const Region *region = &memory->regions[i];
        if (region->write_back) memcpy(region->write_back, region->bytes, region->size);
    }
}

// The region that holds `address`, or for an address in a gap, the one beside it.
static const Region *nearest_region(const Memory *memory, uint64_t address) {
    size_t low = 0, high = memory->region_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (address >= memory->regions[middle].base - GAP / 2)
            low = middle;
        else
            high = middle;
    }
    return &memory->regions[low];
}

static uint8_t *locate(const Memory *memory, Place place, uint64_t address, unsigned size, bool is_store) {
    const Region *region = nearest_region(memory, address);
    int64_t offset = (int64_t)(address - region->base);
    // A read may cover the whole of a block that the region shares.
    uint64_t begin = is_store ? region->base : region->base / MEMORY_BLOCK * MEMORY_BLOCK;
    uint64_t end = is_store ? region->base + region->size : align_up(region->base + region->size, MEMORY_BLOCK);
    const char *access = is_store ? "store" : "load";
    if (address < begin - GAP / 2 || address > end + GAP / 2)
        run_fail(memory->run, place, "%u-byte %s at 0x%" PRIx64 " is outside the buffers, the stack and the globals",
                 size, access, address);
    if (address < begin || address + size > end)
        run_fail(memory->run, place, "%u-byte %s is outside %s: offset %" PRId64 " of %" PRIu64 " bytes", size, access,
                 region->name, offset, region->size);
    if (is_store && !region->is_writable) run_fail(memory->run, place, "store to %s, which is read-only", region->name);
    return region->bytes + offset;
}

uint64_t memory_load(const Memory *memory, Place place, uint64_t address, unsigned size) {
    const uint8_t *bytes = locate(memory, place, address, size, false);
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

void memory_store(Memory *memory, Place place, uint64_t address, unsigned size, uint64_t value) {
    put_little_endian(locate(memory, place, address, size, true), size, value);
}

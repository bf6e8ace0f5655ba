// Gives equal byte strings the same dense id, from 1, so that comparing them is comparing integers.
#pragma once

#include "support/arena.h"

typedef struct {
    const void *bytes; // 8-byte aligned, and followed by a zero byte
    uint32_t size, hash;
} Interned;

// All zeros is empty.
typedef struct {
    ARRAY(Interned) entries;
    uint32_t *buckets;
    uint32_t bucket_mask;
} Interner;

uint64_t hash_bytes(const void *bytes, size_t size);
uint32_t intern(Interner *interner, Arena *arena, const void *bytes, size_t size);
// 0 if the string was never interned.
uint32_t find_interned(const Interner *interner, const void *bytes, size_t size);
// Shares the strings themselves, so the original must outlive the copy.
Interner copy_interner(const Interner *interner, Arena *arena);
static inline const Interned *interned(const Interner *interner, uint32_t id) {
    return &interner->entries.items[id - 1];
}

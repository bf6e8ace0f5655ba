#include "support/interner.h"

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

uint64_t hash_bytes(const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t hash = mix(0, size), word;
    for (; size >= 8; size -= 8, next += 8) {
        memcpy(&word, next, 8);
        hash = mix(hash, word);
    }
    for (word = 0; size; size--) word = word << 8 | *next++;
    return mix(mix(hash, word), 0);
}

static uint32_t *bucket_for(const Interner *interner, const void *bytes, size_t size, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        uint32_t *bucket = &interner->buckets[at & interner->bucket_mask];
        if (!*bucket) return bucket;
        const Interned *entry = interned(interner, *bucket);
        if (entry->hash == hash && entry->size == size && (!size || !memcmp(entry->bytes, bytes, size))) return bucket;
    }
}

static void grow(Interner *interner, Arena *arena) {
    uint32_t count = interner->buckets ? (interner->bucket_mask + 1) * 4 : 32;
    interner->buckets = NEW_ZEROED(arena, uint32_t, count);
    interner->bucket_mask = count - 1;
    for (uint32_t id = 1; id <= interner->entries.count; id++) {
        uint32_t at = interned(interner, id)->hash;
        while (interner->buckets[at & interner->bucket_mask]) at++;
        interner->buckets[at & interner->bucket_mask] = id;
    }
}

uint32_t intern(Interner *interner, Arena *arena, const void *bytes, size_t size) {
    if (interner->entries.count * 2 >= interner->bucket_mask) grow(interner, arena);
    uint32_t hash = (uint32_t)hash_bytes(bytes, size);
    uint32_t *bucket = bucket_for(interner, bytes, size, hash);
    if (!*bucket) {
        PUSH(arena, interner->entries, (Interned){arena_string(arena, bytes, size), (uint32_t)size, hash});
        *bucket = interner->entries.count;
    }
    return *bucket;
}

uint32_t find_interned(const Interner *interner, const void *bytes, size_t size) {
    return interner->buckets ? *bucket_for(interner, bytes, size, (uint32_t)hash_bytes(bytes, size)) : 0;
}

Interner copy_interner(const Interner *interner, Arena *arena) {
    Interner copy = *interner;
    if (!interner->buckets) return copy;
    copy.entries.items = arena_copy(arena, interner->entries.items, interner->entries.count * sizeof(Interned));
    copy.entries.capacity = copy.entries.count;
    copy.buckets = arena_copy(arena, interner->buckets, (interner->bucket_mask + 1) * sizeof(uint32_t));
    return copy;
}

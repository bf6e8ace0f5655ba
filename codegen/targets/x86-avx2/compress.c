// `compress` and `expand` are a permute of eight words, whose indices come from a table with an entry for each mask.
#include "codegen/selector.h"
#include "codegen/targets/x86-avx2/x86.h"

enum { WORDS = 8, INDEX_BITS = 4 };

static uint32_t packed_indices(unsigned mask, bool compresses) {
    uint32_t packed = 0;
    for (unsigned word = 0, picked = 0; word < WORDS; word++) {
        if (!(mask >> word & 1)) continue;
        packed |= compresses ? word << picked * INDEX_BITS : picked << word * INDEX_BITS;
        picked++;
    }
    return packed;
}

Operand packed_index_table(Selector *selector, Type type, bool compresses) {
    unsigned masks = type_bits(type) > 128 ? 1 << WORDS : 1 << WORDS / 2;
    uint64_t *entries = NEW_ARRAY(selector->code->arena, uint64_t, masks);
    for (unsigned mask = 0; mask < masks; mask++) entries[mask] = packed_indices(mask, compresses);
    return pool_table(selector, entries, masks, sizeof(uint32_t));
}

Operand packed_index_shifts(Selector *selector) {
    uint64_t shifts[WORDS];
    for (unsigned word = 0; word < WORDS; word++) shifts[word] = (uint64_t)word * INDEX_BITS;
    return pool_table(selector, shifts, WORDS, sizeof(uint32_t));
}

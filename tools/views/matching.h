// Pairs the equal items of two sequences, in O(n log n).
#pragma once

#include "support/arena.h"

typedef struct {
    const char *text;
    uint32_t index;
} Key;
typedef ARRAY(Key) Keys;

enum { UNMATCHED = INT32_MAX };

// Sets `matches[a new key's index]` to the index of an equal old key, if one is left. Equal keys pair off from the
// last. Sorts both arrays.
void match_keys(Keys old_keys, Keys new_keys, uint32_t *matches);
// Unmatches as few as possible, so that the rest are in increasing order.
void keep_in_order(Arena *arena, uint32_t *matches, uint32_t count);

#include "tools/views/matching.h"

#include <stdlib.h>

static int compare_keys(const void *a, const void *b) {
    const Key *first = a, *second = b;
    int order = strcmp(first->text, second->text);
    return order ? order : (first->index < second->index) - (first->index > second->index);
}

void match_keys(Keys old_keys, Keys new_keys, uint32_t *matches) {
    if (!old_keys.count || !new_keys.count) return;
    qsort(old_keys.items, old_keys.count, sizeof(Key), compare_keys);
    qsort(new_keys.items, new_keys.count, sizeof(Key), compare_keys);
    for (uint32_t i = 0, j = 0; i < old_keys.count && j < new_keys.count;) {
        int order = strcmp(old_keys.items[i].text, new_keys.items[j].text);
        if (!order) matches[new_keys.items[j].index] = old_keys.items[i].index;
        i += order <= 0;
        j += order >= 0;
    }
}

// The longest increasing subsequence: `ends[k]` is the item with the least match that ends one of length k + 1.
void keep_in_order(Arena *arena, uint32_t *matches, uint32_t count) {
    uint32_t *ends = NEW_ARRAY(arena, uint32_t, count), *previous = NEW_ARRAY(arena, uint32_t, count), longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (matches[i] == UNMATCHED) continue;
        uint32_t low = 0;
        for (uint32_t high = longest; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (matches[ends[middle]] < matches[i])
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low ? ends[low - 1] : UNMATCHED;
        ends[low] = i;
        longest += low == longest;
    }
    for (uint32_t i = count, kept = longest ? ends[longest - 1] : UNMATCHED; i--;) {
        if (i == kept)
            kept = previous[i];
        else
            matches[i] = UNMATCHED;
    }
}

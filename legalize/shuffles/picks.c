#include "legalize/shuffles/picks.h"

// Without branches, so that the compiler can take all pairs at once.
static bool join_neighbours(Picks *picks) {
    Picks wide = any_picks(picks->size * 2U, picks->count / 2U);
    uint8_t clashes = 0;
    for (int i = 0; i < MAX_PICKS / 2; i++) {
        int8_t even = picks->lanes[2 * i], odd = picks->lanes[2 * i + 1];
        int8_t by_odd = (int8_t)(odd < 0 ? odd : odd ^ 1), pair = (int8_t)(even == PICK_ANY ? by_odd : even);
        clashes |= ((pair >= 0) & pair) | ((odd != PICK_ANY) & (by_odd != pair));
        wide.lanes[i] = (int8_t)(pair < 0 ? pair : (pair & PICK_SECOND) + pick_lane(pair) / 2);
    }
    if (!clashes) *picks = wide;
    return !clashes;
}

void widen_picks(Picks *picks) {
    while (picks->count > 2 && picks->size < MAX_PICK_BYTES)
        if (!join_neighbours(picks)) return;
}

Picks narrower_picks(const Picks *picks, unsigned size) {
    if (size == picks->size) return *picks;
    unsigned shift = trailing_zeros(picks->size) - trailing_zeros(size);
    Picks narrow = any_picks(size, picks->count << shift);
    for (int i = 0; i < narrow.count; i++) {
        int pick = picks->lanes[i >> shift], part = i & ((1 << shift) - 1);
        narrow.lanes[i] = (int8_t)(pick < 0 ? pick : (pick & PICK_SECOND) + (pick_lane(pick) << shift) + part);
    }
    return narrow;
}

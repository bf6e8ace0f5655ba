#include "legalize/shuffles/picks.h"

static bool join_neighbours(const Picks *picks, Picks *wide) {
    *wide = any_picks(picks->size * 2, picks->count / 2);
    for (int i = 0; i < picks->count; i++) {
        int pick = picks->lanes[i];
        if (pick >= 0 && (pick ^ i) & 1) return false;
        if (!merge_pick(&wide->lanes[i / 2], pick < 0 ? pick : (pick & PICK_SECOND) + pick_lane(pick) / 2))
            return false;
    }
    return true;
}

Picks widest_picks(const Picks *picks) {
    Picks widest = *picks, wider;
    while (widest.count > 2 && widest.size < MAX_PICK_BYTES && join_neighbours(&widest, &wider)) widest = wider;
    return widest;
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

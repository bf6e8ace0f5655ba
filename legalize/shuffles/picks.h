// What a shuffle wants in each lane of a register, whatever its type.
#pragma once

#include "support/bits.h"

enum {
    MAX_PICKS = 64,
    MAX_PICK_BYTES = 16,
    // A pick is one of these two, or the number of a lane, plus PICK_SECOND if that is in the second source.
    PICK_ANY = -1,
    PICK_ZERO = -2,
    PICK_SECOND = MAX_PICKS,
};

typedef struct {
    uint8_t size, count;     // bytes in a lane, and lanes; both are powers of two
    int8_t lanes[MAX_PICKS]; // PICK_ANY past `count`, so that loops can have a fixed length
} Picks;

static inline int pick_lane(int pick) { return pick & (PICK_SECOND - 1); }
static inline bool picks_second(int pick) { return pick >= PICK_SECOND; }

static inline Picks any_picks(unsigned size, unsigned count) {
    Picks picks = {.size = (uint8_t)size, .count = (uint8_t)count};
    for (unsigned i = 0; i < MAX_PICKS; i++) picks.lanes[i] = PICK_ANY;
    return picks;
}

// Asks for `pick` in a lane. False if the lane already wants something else.
static inline bool merge_pick(int8_t *lane, int pick) {
    if (pick == PICK_ANY) return true;
    if (*lane == PICK_ANY) *lane = (int8_t)pick;
    return *lane == pick;
}

// To the widest lanes that can say the same.
void widen_picks(Picks *picks);
// The same shuffle in lanes of `size` bytes, which are no wider than its own.
Picks narrower_picks(const Picks *picks, unsigned size);

// Whether one row of a table performs a shuffle.
#pragma once

#include "legalize/shuffles/picks.h"
#include "legalize/shuffles/table.h"

typedef enum { SOURCE_FIRST, SOURCE_SECOND, SOURCE_ZERO, SOURCE_UNUSED } Source;

typedef struct {
    Source operands[2];
    Picks picks; // what the instruction puts in every lane, from its own operands
} Match;

// `wanted` has the row's lane width; the instruction works on its first `count` lanes.
bool match_row(const ShuffleRow *row, const Picks *wanted, int count, Match *match);

static inline int block_lanes(const ShuffleRow *row, int count) {
    return row->block_bits ? (int)min_of(row->block_bits >> trailing_zeros(row->lane_bits), count) : count;
}

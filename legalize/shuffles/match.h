// Whether one row of a table performs a shuffle.
#pragma once

#include "legalize/shuffles/picks.h"
#include "legalize/shuffles/table.h"

typedef enum { SOURCE_FIRST, SOURCE_SECOND, SOURCE_ZERO, SOURCE_UNUSED } Source;

typedef struct {
    Source operands[2];
    Picks picks; // what the instruction puts in every lane, from its own operands
} Match;

// The instruction works on the first `count` lanes of `wanted`, in blocks of `block` of them.
bool match_row(const ShuffleRow *row, const Picks *wanted, int count, int block, Match *match);

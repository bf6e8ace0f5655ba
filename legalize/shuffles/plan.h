// The search for the cheapest tree of instructions that performs a shuffle. It builds no nodes.
#pragma once

#include "legalize/shuffles/match.h"

typedef enum {
    STEP_FIRST, // the sources
    STEP_SECOND,
    STEP_ZERO,
    STEP_ROW,
    STEP_CLEAR, // an `and` that makes the lanes zero where `picks` are
    STEP_OR,
} StepKind;

typedef struct Step Step;
struct Step {
    StepKind kind;
    unsigned cost; // with that of its operands
    const ShuffleRow *row;
    const Step *operands[2];
    Picks picks;
};

typedef struct {
    const ShuffleTable *table;
    Arena *arena;
    bool has_short_sources; // they end within the low half of a register
} Planner;

// `picks` cover a full register. NULL if the table has no way.
const Step *plan_shuffle(const Planner *planner, const Picks *picks);

// The search for the cheapest tree of instructions that performs a shuffle. It builds no nodes.
#pragma once

#include "ir/builder.h"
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

static inline bool has_shuffle_table(const Machine *machine) {
    return machine->shuffles && machine->shuffles->rows[0].family && machine->max_lanes[LANE_I8] <= MAX_PICKS;
}

// Whether moves between the two halves of the widest register are what costs.
static inline bool has_two_halves(const Machine *machine) {
    return machine->shuffles && machine->shuffles->has_halves && machine->max_lanes[LANE_I8] <= 2 * MAX_PICK_BYTES;
}

// NULL if the table has no way. Short sources end within the low half of a register.
const Step *plan_shuffle(Builder *builder, const Picks *picks, bool has_short_sources);

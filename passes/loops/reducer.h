// The state of the two steps that rewrite a loop's counters, one loop at a time.
#pragma once

#include "passes/loops/steps.h"

// A stepping value that something else than such arithmetic needs.
typedef struct {
    Ref value, first; // `first` is its value on the first trip
    int32_t step;
} Root;

typedef ARRAY(Root) Roots;

// A parameter of the loop that steps by a constant.
typedef struct {
    Ref param, first;
    int32_t step;
} Index;

typedef struct {
    Builder builder;
    Loops *loops;
    Stepping *steps;
    Roots *roots; // by header
    BlockId header;
    Index latest; // the last parameter that this loop was given, if any
    Ref latest_next;
} Reducer;

void reducer_init(Reducer *reducer, Loops *loops);
// Whether it made anything invariant. The nodes are then out of order.
bool fix_low_bits(Reducer *reducer);
void simplify_exit_test(Reducer *reducer);

static inline void count_use(Loops *loops, Ref value) {
    if (value < loops->node_count) loops->uses[value]++;
}

static inline const Loop *current_loop(const Reducer *reducer) { return &reducer->loops->by_header[reducer->header]; }

static inline Builder *building_in(Reducer *reducer, BlockId block) {
    reducer->builder.block = block;
    return &reducer->builder;
}

static inline Builder *in_preheader(Reducer *reducer) { return building_in(reducer, current_loop(reducer)->preheader); }

static inline bool is_invariant(const Reducer *reducer, Ref value) {
    return is_invariant_at(reducer->loops->cfg, reducer->header, node_of(&reducer->builder, value)->block);
}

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

// The branch at the end of the latch: the loop goes on while `counter`, or `next` if `is_next`, is `cond` to `limit`.
typedef struct {
    Ref compare, counter, next, first, limit;
    Cond cond;
    bool is_next;
    int64_t step;
} ExitTest;

typedef struct Reducer Reducer;

// What a target does to loops itself. The last two see each loop that has one latch, inner ones first.
struct LoopHooks {
    void (*survey)(Reducer *reducer); // once, and may set `target_state`
    void (*before_reducing)(Reducer *reducer);
    bool (*replace_test)(Reducer *reducer); // whether it has
};

struct Reducer {
    Builder builder;
    void *target_state;
    Loops *loops;
    Stepping *steps;
    Roots *roots; // by header
    Refs *splats; // likewise: those of stepping values that are better stepped as vectors
    Refs *sums;   // likewise: the sums that step
    BlockId header;
    Index latest; // the last parameter that this loop was given, if any
    Ref latest_next;
};

void reducer_init(Reducer *reducer, Loops *loops);
// Whether it made anything invariant. The nodes are then out of order.
bool fix_low_bits(Reducer *reducer);
bool find_exit_test(const Reducer *reducer, ExitTest *test);
// The value of `next` on the trip that fails the test, or 0 if that is not known.
Ref build_last_value(Reducer *reducer, const ExitTest *test);
void simplify_exit_test(Reducer *reducer);
Ref new_param(Reducer *reducer, Type type);
// Adds a parameter to the loop's list and to both its edges.
void step_param(Reducer *reducer, Ref param, Ref first, int64_t step);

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

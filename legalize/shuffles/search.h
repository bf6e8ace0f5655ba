// What the parts of the planner share.
#pragma once

#include "legalize/shuffles/plan.h"

typedef struct {
    const ShuffleTable *table;
    Arena *arena;
    bool has_short_sources;
    Features features;
} Planner;

// One shuffle, and the best way to it so far.
typedef struct {
    const Planner *planner;
    Picks picks; // in the widest lanes; they use the first source if they use any
    const Step *sources[2];
    bool has_second, has_zero;
    unsigned moves;      // the bits in which the number of some lane changes
    unsigned unevenness; // the bits in which the distances that lanes move differ
    bool crosses;        // some lane changes its half, where that matters
    unsigned bytes;      // of the smallest register that holds every lane that is read or written
    unsigned base_cost;  // of the sources
    const Step *best;
    unsigned limit; // what a better way must cost less than
} Search;

// These give NULL if a source is NULL, or if nothing beats the best of `outer` with `reserve` to spare for other steps.
// `b` is `a` if there is one source.
const Step *find_instruction(const Search *outer, unsigned reserve, const Picks *picks, const Step *a, const Step *b);
const Step *find_sequence(const Search *outer, unsigned reserve, const Picks *picks, const Step *a, const Step *b);

static inline void consider(Search *search, const Step *step) {
    if (!step || step->cost >= search->limit) return;
    search->best = step;
    search->limit = step->cost;
}

// The least that a step costs, and that one across halves does.
static inline unsigned step_cost(const Search *search) { return search->planner->table->logic_cost; }
static inline unsigned crossing_step_cost(const Search *search) {
    return step_cost(search) + search->planner->table->crossing_cost;
}

// Whether that many instructions are likely to be an improvement. Few are as cheap as the cheapest.
static inline bool can_afford(const Search *search, unsigned instructions) {
    unsigned crossing = search->crosses ? search->planner->table->crossing_cost : 0;
    return search->base_cost + instructions * (step_cost(search) + 1) - 1 + crossing < search->limit;
}

// Lanes between which most rows can move data.
static inline int lanes_in_reach(const Search *search, const Picks *picks) {
    return search->planner->table->has_halves ? MAX_PICK_BYTES / picks->size : picks->count;
}

// plan.c
const Step *add_step(const Search *search, Step step);

// sequences.c
void try_two_sources(Search *search);
void try_clearing(Search *search);
void try_gathering_chunks(Search *search, unsigned chunk_bytes);

void try_even_and_odd(Search *search);

// halves.c
void try_crossing(Search *search);

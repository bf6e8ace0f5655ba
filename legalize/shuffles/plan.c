#include "legalize/shuffles/search.h"

#include <limits.h>

static const Step first_source = {.kind = STEP_FIRST}, second_source = {.kind = STEP_SECOND};
static const Step zero_source = {.kind = STEP_ZERO, .cost = 1};

const Step *add_step(const Search *search, Step step) {
    step.cost += step.operands[0]->cost + (step.operands[1] != step.operands[0] ? step.operands[1]->cost : 0);
    return step.cost < search->limit ? arena_copy(search->planner->arena, &step, sizeof step) : NULL;
}

// Leaves one source in the picks if both are the same or only one is used. False if none is.
static bool settle_sources(Search *search) {
    bool uses[2] = {false, false};
    int8_t *lanes = search->picks.lanes;
    for (int i = 0; i < search->picks.count; i++) {
        if (lanes[i] >= 0) uses[picks_second(lanes[i])] = true;
        search->has_zero |= lanes[i] == PICK_ZERO;
    }
    search->has_second = uses[0] && uses[1] && search->sources[0] != search->sources[1];
    if (search->has_second) return true;
    search->sources[0] = search->sources[1] = search->sources[!uses[0]];
    for (int i = 0; uses[1] && i < search->picks.count; i++)
        if (lanes[i] >= 0) lanes[i] = (int8_t)pick_lane(lanes[i]);
    return uses[0] || uses[1];
}

// False if the search is over already, as no instruction is needed or none can be afforded.
static bool begin_search(Search *search, const Search *outer, const Picks *picks, const Step *a, const Step *b) {
    *search = (Search){.planner = outer->planner, .picks = *picks, .sources = {a, b}, .limit = outer->limit};
    if (!a || !b) return false;
    if (!settle_sources(search)) {
        search->best = search->has_zero ? &zero_source : &first_source;
        return false;
    }
    search->picks = widest_picks(&search->picks);
    int moved = 0, reached = 0;
    for (int i = 0; i < search->picks.count; i++) {
        int pick = search->picks.lanes[i];
        if (pick != PICK_ANY) reached |= i;
        if (pick >= 0) moved |= pick_lane(pick) ^ i;
    }
    search->moves = moved;
    search->crosses = moved >= lanes_in_reach(search, &search->picks);
    search->bytes = (unsigned)search->picks.size << bit_width((unsigned)(reached | moved));
    search->bytes = (unsigned)max_of(search->bytes, search->planner->table->narrowest_bits / 8);
    search->base_cost = search->sources[0]->cost + (search->has_second ? search->sources[1]->cost : 0);
    if (moved || search->has_second || search->has_zero) return can_afford(search, 1);
    search->best = search->sources[0];
    return false;
}

static const Step *step_for(const Search *search, Source source, Source other) {
    if (source == SOURCE_UNUSED) source = other;
    return source == SOURCE_ZERO ? &zero_source : search->sources[source];
}

static void try_rows(Search *search) {
    const ShuffleTable *table = search->planner->table;
    bool spans_halves = table->has_halves && search->bytes == search->picks.size * search->picks.count;
    Picks by_size[5]; // by the log2 of the lane size, made when first needed
    unsigned made = 0;
    for (const ShuffleRow *row = table->rows; row->family; row++) {
        unsigned size = row->lane_bits / 8, cost = row->cost;
        if (search->base_cost + cost >= search->limit) break;
        if (size > search->picks.size || size >= search->bytes) continue;
        if (search->has_second && !has_two_operands(row->family)) continue;
        if (row->register_bits && row->register_bits != search->bytes * 8) continue;
        bool can_cross = !row->block_bits || row->family == SHUFFLE_EXTEND;
        if (search->crosses && !can_cross) continue;
        if (can_cross && spans_halves) cost += table->crossing_cost;

        unsigned level = trailing_zeros(size);
        if (!(made & size)) by_size[level] = narrower_picks(&search->picks, size);
        made |= size;
        Match match;
        if (!match_row(row, &by_size[level], (int)(search->bytes >> level), &match)) continue;
        const Step *a = step_for(search, match.operands[0], match.operands[1]);
        const Step *b = step_for(search, match.operands[1], match.operands[0]);
        consider(search, add_step(search, (Step){STEP_ROW, cost, row, {a, b}, match.picks}));
    }
}

const Step *find_instruction(const Search *outer, const Picks *picks, const Step *a, const Step *b) {
    Search search;
    if (begin_search(&search, outer, picks, a, b)) try_rows(&search);
    return search.best;
}

const Step *find_sequence(const Search *outer, const Picks *picks, const Step *a, const Step *b) {
    Search search;
    if (!begin_search(&search, outer, picks, a, b)) return search.best;
    try_rows(&search);
    if (search.crosses && can_afford(&search, 3)) try_crossing(&search);
    if (search.has_second && can_afford(&search, 2)) try_two_sources(&search);
    if (search.has_zero) try_clearing(&search);
    return search.best;
}

const Step *plan_shuffle(const Planner *planner, const Picks *picks) {
    return find_sequence(&(Search){.planner = planner, .limit = UINT_MAX}, picks, &first_source, &second_source);
}

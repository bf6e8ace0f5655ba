// Ways to take a shuffle apart. Each leaves parts with fewer sources, no zeros or wider lanes, so the search ends.
#include "legalize/shuffles/search.h"

// The lanes that one source supplies, with `others` where the other one does.
static Picks side_of(const Picks *picks, bool second, int others) {
    Picks side = *picks;
    for (int i = 0; i < side.count; i++)
        if (side.lanes[i] >= 0)
            side.lanes[i] = (int8_t)(picks_second(side.lanes[i]) == second ? pick_lane(side.lanes[i]) : others);
    return side;
}

// Shuffles each source alone, for one more step to join. False if that is too dear.
static bool permute_each(const Search *search, const Picks sides[2], const Step *steps[2]) {
    const Step *const *sources = search->sources;
    steps[0] = find_sequence(search, step_cost(search) + sources[1]->cost, &sides[0], sources[0], sources[0]);
    if (!steps[0]) return false;
    steps[1] = find_sequence(search, step_cost(search) + steps[0]->cost, &sides[1], sources[1], sources[1]);
    return steps[1];
}

static bool is_lookup_in(const Step *step, const Step *source) {
    return step->row && step->row->family == SHUFFLE_LOOKUP && step->operands[0] == source;
}

static void try_permuting_then_blending(Search *search) {
    const Picks *picks = &search->picks;
    Picks blend = *picks, common = *picks;
    for (int i = 0; i < picks->count; i++) {
        int pick = picks->lanes[i];
        if (pick != PICK_ANY) blend.lanes[i] = (int8_t)(picks_second(pick) * PICK_SECOND + i);
        if (pick >= 0) common.lanes[i] = (int8_t)pick_lane(pick);
    }
    const Step *steps[2], *const *sources = search->sources;
    if (!permute_each(search, (Picks[]){side_of(picks, false, PICK_ANY), side_of(picks, true, PICK_ANY)}, steps))
        return;
    // Two lookups can share their indices.
    if (is_lookup_in(steps[0], sources[0]) && is_lookup_in(steps[1], sources[1]) && steps[0]->row == steps[1]->row)
        for (int i = 0; i < 2; i++) steps[i] = find_instruction(search, 0, &common, sources[i], sources[i]);
    consider(search, find_instruction(search, 0, &blend, steps[0], steps[1]));
}

static void try_zeroing_then_or(Search *search) {
    Picks sides[2] = {side_of(&search->picks, false, PICK_ZERO), side_of(&search->picks, true, PICK_ZERO)};
    const Step *steps[2];
    if (!permute_each(search, sides, steps)) return;
    Picks shape = any_picks(search->picks.size, search->bytes / search->picks.size);
    consider(search, add_step(search, (Step){STEP_OR, step_cost(search), NULL, {steps[0], steps[1]}, shape}));
}

static void try_blending_then_permuting(Search *search) {
    Picks blend = any_picks(search->picks.size, search->picks.count), permute = search->picks;
    for (int i = 0; i < permute.count; i++) {
        int pick = permute.lanes[i];
        if (pick < 0) continue;
        if (!merge_pick(&blend.lanes[pick_lane(pick)], pick)) return;
        permute.lanes[i] = (int8_t)pick_lane(pick);
    }
    const Step *both = find_instruction(search, step_cost(search), &blend, search->sources[0], search->sources[1]);
    consider(search, find_sequence(search, 0, &permute, both, both));
}

// For sources that take turns, `run` lanes at a time.
static void try_permuting_then_zipping(Search *search, int run) {
    const Picks *picks = &search->picks;
    int reach = lanes_in_reach(search, picks), leader = -1;
    Picks sides[2] = {any_picks(picks->size, picks->count), any_picks(picks->size, picks->count)}, zip = sides[0];
    for (int at = 0; at < picks->count; at++) {
        int pick = picks->lanes[at], i = at & (reach - 1), place = at - i + (i / 2 & -run) + (i & (run - 1));
        if (pick == PICK_ANY) continue;
        int turn = picks_second(pick) != ((i & run) != 0);
        if (pick == PICK_ZERO || leader == !turn) return;
        leader = turn;
        sides[picks_second(pick)].lanes[place] = (int8_t)pick_lane(pick);
        zip.lanes[at] = (int8_t)((pick & PICK_SECOND) + place);
    }
    const Step *steps[2];
    if (permute_each(search, sides, steps)) consider(search, find_instruction(search, 0, &zip, steps[0], steps[1]));
}

// Brings the chunks that each half needs into that half, and then permutes within the halves.
void try_gathering_chunks(Search *search, unsigned chunk_bytes) {
    const Picks *picks = &search->picks;
    if (chunk_bytes < picks->size || !can_afford(search, 2)) return;
    unsigned shift = trailing_zeros(chunk_bytes / picks->size);
    int reach = lanes_in_reach(search, picks), slots = reach >> shift;
    Picks gather = any_picks(chunk_bytes, picks->count >> shift), permute = *picks;
    for (int base = 0; base < picks->count; base += reach) {
        uint64_t needed[2] = {0, 0};
        for (int i = base; i < base + reach; i++)
            if (picks->lanes[i] >= 0)
                needed[picks_second(picks->lanes[i])] |= 1ULL << (pick_lane(picks->lanes[i]) >> shift);
        int8_t place[2][MAX_PICKS];
        int slot = 0;
        for (int second = 0; second < 2; second++) {
            // As SHUFFLE_PERMUTE_EACH wants them.
            if (second && needed[0] && slot < slots / 2 && __builtin_popcountll(needed[1]) <= slots / 2)
                slot = slots / 2;
            for (uint64_t rest = needed[second]; rest; rest &= rest - 1, slot++) {
                if (slot == slots) return;
                int chunk = (int)trailing_zeros(rest);
                place[second][chunk] = (int8_t)(base + (slot << shift));
                gather.lanes[(base >> shift) + slot] = (int8_t)(second * PICK_SECOND + chunk);
            }
        }
        for (int i = base; i < base + reach; i++) {
            int pick = picks->lanes[i];
            if (pick >= 0)
                permute.lanes[i] =
                    (int8_t)(place[picks_second(pick)][pick_lane(pick) >> shift] + (pick & ((1 << shift) - 1)));
        }
    }
    const Step *gathered = (shift && search->crosses ? find_sequence : find_instruction)(
        search, step_cost(search), &gather, search->sources[0], search->sources[1]);
    consider(search, find_instruction(search, 0, &permute, gathered, gathered));
}

// Half of the bytes of a block need no more pairs than it can hold.
void try_even_and_odd(Search *search) {
    Picks sides[2] = {search->picks, search->picks};
    bool is_wanted[2] = {false, false};
    for (int i = 0; i < search->picks.count; i++) {
        is_wanted[i & 1] |= search->picks.lanes[i] >= 0;
        if (search->picks.lanes[i] != PICK_ANY) sides[~i & 1].lanes[i] = PICK_ZERO;
    }
    if (!is_wanted[0] || !is_wanted[1] || !can_afford(search, 5)) return;
    const Step *even = find_sequence(search, step_cost(search), &sides[0], search->sources[0], search->sources[1]);
    const Step *odd = find_sequence(search, step_cost(search), &sides[1], search->sources[0], search->sources[1]);
    Picks shape = any_picks(search->picks.size, search->bytes / search->picks.size);
    if (even && odd) consider(search, add_step(search, (Step){STEP_OR, step_cost(search), NULL, {even, odd}, shape}));
}

void try_two_sources(Search *search) {
    if (search->moves) {
        int reach = lanes_in_reach(search, &search->picks);
        if (can_afford(search, 2)) try_blending_then_permuting(search);
        if (can_afford(search, 2)) try_permuting_then_blending(search);
        for (unsigned parts = 2; parts <= 4 && !search->crosses; parts *= 2)
            try_gathering_chunks(search, (unsigned)reach * search->picks.size / parts);
        for (int run = reach / 2; run && can_afford(search, 3); run /= 2) try_permuting_then_zipping(search, run);
    }
    if (!search->crosses && can_afford(search, 3)) try_zeroing_then_or(search);
}

void try_clearing(Search *search) {
    if (!can_afford(search, search->moves || search->has_second ? 2 : 1)) return;
    Picks rest = search->picks, zeros = search->picks;
    for (int i = 0; i < rest.count; i++)
        if (rest.lanes[i] == PICK_ZERO) rest.lanes[i] = PICK_ANY;
    const Step *value = find_sequence(search, step_cost(search), &rest, search->sources[0], search->sources[1]);
    zeros.count = (uint8_t)(search->bytes / zeros.size);
    unsigned cost = step_cost(search) + 1; // for the constant
    if (value) consider(search, add_step(search, (Step){STEP_CLEAR, cost, NULL, {value, value}, zeros}));
}

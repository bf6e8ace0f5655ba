// Shuffles that move lanes between the halves of a register, or its four blocks: coarse moves across, before or after
// fine ones within.
#include "legalize/shuffles/search.h"

// Lines up the two source halves that each half of the result needs, then shuffles within the halves.
// `flip` gives the high half's sources the other order.
static void try_moving_halves_first(Search *search, bool flip) {
    const Picks *picks = &search->picks;
    int half = picks->count / 2;
    Picks moves[2] = {any_picks(half * picks->size, 2), any_picks(half * picks->size, 2)}, within = *picks;
    for (int i = 0; i < picks->count; i++) {
        int pick = picks->lanes[i], high = i >= half, operand = high && flip;
        if (pick < 0) continue;
        int source_half = (pick & PICK_SECOND) + (pick_lane(pick) >= half);
        if (!merge_pick(&moves[operand].lanes[high], source_half)) operand = !operand;
        if (!merge_pick(&moves[operand].lanes[high], source_half)) return;
        within.lanes[i] = (int8_t)(operand * PICK_SECOND + high * half + (pick & (half - 1)));
    }
    // Zeros can be a half of their own, taken as the other half takes its lanes. That makes a shift an align.
    for (int i = 0; search->has_zero && i < picks->count; i++) {
        int mirror = within.lanes[i ^ half];
        if (within.lanes[i] == PICK_ZERO && mirror >= 0 &&
            merge_pick(&moves[picks_second(mirror)].lanes[i >= half], PICK_ZERO))
            within.lanes[i] = (int8_t)(mirror ^ half);
    }
    const Step *a = find_instruction(search, step_cost(search), &moves[0], search->sources[0], search->sources[1]);
    const Step *b = find_instruction(search, step_cost(search), &moves[1], search->sources[0], search->sources[1]);
    consider(search, find_sequence(search, 0, &within, a, b));
}

// The block of the sources that some lanes all come from, or -1 if there are several.
static int home_block(const int8_t *lanes, int count, int block, int otherwise) {
    int home = -1;
    for (int i = 0; i < count; i++) {
        if (lanes[i] < 0) continue;
        if (home >= 0 && home != pick_lane(lanes[i]) / block) return -1;
        home = pick_lane(lanes[i]) / block;
    }
    return home < 0 ? otherwise : home;
}

// Makes each half of the result where its sources are, then joins them. Both halves of the sources get the same
// treatment, as the other one is often wanted too: the two results of a zip share their first steps.
static void try_moving_halves_last(Search *search) {
    const Picks *picks = &search->picks;
    int half = picks->count / 2;
    Picks join = any_picks(half * picks->size, 2), within[2];
    for (int side = 0; side < 2; side++) {
        const int8_t *lanes = &picks->lanes[side * half];
        int home = home_block(lanes, half, half, -1);
        if (home < 0) return;
        join.lanes[side] = (int8_t)(side * PICK_SECOND + home);
        within[side] = any_picks(picks->size, picks->count);
        for (int i = 0; i < (search->planner->has_short_sources && !home ? half : picks->count); i++) {
            int pick = lanes[i & (half - 1)];
            within[side].lanes[i] = (int8_t)(pick < 0 ? pick : (pick & ~half) + (i & half));
        }
    }
    const Step *const *sources = search->sources;
    const Step *low = find_sequence(search, step_cost(search), &within[0], sources[0], sources[1]);
    if (!low) return;
    const Step *high = !memcmp(&within[0], &within[1], sizeof *within)
                           ? low
                           : find_sequence(search, step_cost(search) + low->cost, &within[1], sources[0], sources[1]);
    consider(search, find_instruction(search, 0, &join, low, high));
}

static bool merge_chunk(int8_t *slot, const int8_t *chunk, int count) {
    for (int i = 0; i < count; i++)
        if (slot[i] != PICK_ANY && chunk[i] != PICK_ANY && slot[i] != chunk[i]) return false;
    for (int i = 0; i < count; i++) merge_pick(&slot[i], chunk[i]);
    return true;
}

static bool wants_nothing(const int8_t *lanes, int count) {
    while (count && lanes[count - 1] == PICK_ANY) count--;
    return !count;
}

// Makes each chunk of the result in the block where its sources are, then permutes the chunks.
static void try_moving_chunks_last(Search *search, unsigned chunk_bytes) {
    const Picks *picks = &search->picks;
    if (chunk_bytes < picks->size || !can_afford(search, 2)) return;
    int block = lanes_in_reach(search, picks), chunk = (int)(chunk_bytes / picks->size);
    Picks within = any_picks(picks->size, picks->count), across = any_picks(chunk_bytes, picks->count / chunk);
    for (int i = 0; i < across.count; i++) {
        const int8_t *lanes = &picks->lanes[i * chunk];
        if (wants_nothing(lanes, chunk)) continue;
        int home = home_block(lanes, chunk, block, i * chunk / block), place = home * block;
        if (home < 0) return;
        while (!merge_chunk(&within.lanes[place], lanes, chunk))
            if ((place += chunk) == (home + 1) * block) return;
        across.lanes[i] = (int8_t)(place / chunk);
    }
    const Step *chunks =
        find_sequence(search, crossing_step_cost(search), &within, search->sources[0], search->sources[1]);
    consider(search, find_instruction(search, 0, &across, chunks, chunks));
}

// A machine with four blocks can look pairs of bytes up anywhere.
static void try_crossing_blocks(Search *search) {
    for (unsigned chunk = MAX_PICK_BYTES; chunk > search->picks.size; chunk /= 2) {
        try_moving_chunks_last(search, chunk);
        try_gathering_chunks(search, chunk);
    }
    if (search->picks.size == 1) try_even_and_odd(search);
}

void try_crossing(Search *search) {
    const Picks *picks = &search->picks;
    unsigned half_bytes = picks->size * picks->count / 2U;
    if (half_bytes > MAX_PICK_BYTES) {
        try_crossing_blocks(search);
        return;
    }
    if (picks->size == half_bytes || !can_afford(search, 2)) return;
    bool is_full = !wants_nothing(&picks->lanes[picks->count / 2], picks->count / 2);
    if (is_full) try_moving_halves_last(search);
    try_moving_chunks_last(search, half_bytes / 2);
    if (can_afford(search, 2)) try_moving_halves_first(search, false);
    if (can_afford(search, 2) && is_full) try_moving_halves_first(search, true);
    // The rest move finer lanes across, which is dearer.
    if (!can_afford(search, 3)) return;
    try_gathering_chunks(search, half_bytes / 2);
    try_moving_chunks_last(search, half_bytes / 4);
    try_gathering_chunks(search, half_bytes / 4);
}

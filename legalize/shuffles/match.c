#include "legalize/shuffles/match.h"

static Source source_of(int pick) { return pick == PICK_ZERO ? SOURCE_ZERO : (Source)picks_second(pick); }

// An operand becomes the first source that is wanted of it. That tries both orders, one source twice, and zero.
static bool bind(Match *match, bool operand, int pick) {
    if (match->operands[operand] == SOURCE_UNUSED) match->operands[operand] = source_of(pick);
    return match->operands[operand] == source_of(pick);
}

// What a family with no more freedom than one number puts in lane `at`.
static inline int pattern_pick(ShuffleFamily family, int at, int block, int number) {
    int i = at & (block - 1), base = at - i, alternate = i & 1 ? PICK_SECOND : 0;
    switch (family) {
    case SHUFFLE_ZIP_LOW: return alternate + base + i / 2;
    case SHUFFLE_ZIP_HIGH: return alternate + base + (block + i) / 2;
    case SHUFFLE_TRANSPOSE_EVEN: return alternate + (at & ~1);
    case SHUFFLE_TRANSPOSE_ODD: return alternate + (at | 1);
    case SHUFFLE_UNZIP_EVEN: i = 2 * i; break;
    case SHUFFLE_UNZIP_ODD: i = 2 * i + 1; break;
    case SHUFFLE_ALIGN: i += number; break;
    case SHUFFLE_BROADCAST: return base;
    case SHUFFLE_DUPLICATE: return base + number;
    case SHUFFLE_REVERSE: return base + block - 1 - i;
    case SHUFFLE_SHIFT_UP: return i < block - number ? PICK_ZERO : at + number - block;
    case SHUFFLE_SHIFT_DOWN: return i + number < block ? at + number : PICK_ZERO;
    case SHUFFLE_HIGH_HALF: return i < block / 2 ? at + block / 2 : PICK_ANY;
    default: return i ? PICK_ZERO : at >> trailing_zeros((unsigned)block);
    }
    return i < block ? base + i : PICK_SECOND + base + i - block;
}

static bool match_pattern(ShuffleFamily family, const Picks *wanted, int block, Match *match) {
    int first = 0;
    while (wanted->lanes[first] < 0) first++;
    int number = (wanted->lanes[first] - (family == SHUFFLE_DUPLICATE ? 0 : first)) & (block - 1);
    for (int i = 0; i < match->picks.count; i++) {
        int given = pattern_pick(family, i, block, number), pick = wanted->lanes[i];
        match->picks.lanes[i] = (int8_t)given;
        if (pick == PICK_ANY || (pick == PICK_ZERO && given == PICK_ZERO)) continue;
        if (given < 0 || (pick >= 0 && pick_lane(pick) != pick_lane(given))) return false;
        if (!bind(match, picks_second(given), pick)) return false;
    }
    return true;
}

static bool match_insert(const Picks *wanted, Source kept, Match *match) {
    match->operands[0] = kept;
    match->operands[1] = SOURCE_UNUSED;
    for (int i = 0; i < match->picks.count; i++) {
        int pick = wanted->lanes[i];
        match->picks.lanes[i] = (int8_t)i;
        if (pick == PICK_ANY || (source_of(pick) == kept && (pick < 0 || pick_lane(pick) == i))) continue;
        if (match->operands[1] != SOURCE_UNUSED) return false;
        match->operands[1] = source_of(pick);
        match->picks.lanes[i] = (int8_t)(PICK_SECOND + (pick < 0 ? 0 : pick_lane(pick)));
    }
    return true;
}

// The operand that must supply a lane, or -1 if there is none left.
static int choose_operand(ShuffleFamily family, int pick, bool is_high, Match *match) {
    if (family == SHUFFLE_PERMUTE_EACH) return bind(match, is_high, pick) ? is_high : -1;
    if (bind(match, 0, pick)) return 0;
    return has_two_operands(family) && bind(match, 1, pick) ? 1 : -1;
}

// For the families that choose lane by lane.
static bool match_choices(const ShuffleRow *row, const Picks *wanted, int block, Match *match) {
    bool is_blend = row->family == SHUFFLE_BLEND || row->family == SHUFFLE_BLEND_BY_VECTOR;
    int count = match->picks.count, period = row->repeats ? block : count;
    Picks choices = any_picks(wanted->size, (unsigned)count); // counted from the start of the block
    for (int at = 0; at < count; at++) {
        int pick = wanted->lanes[at], i = at & (block - 1), choice = pick;
        if (pick == PICK_ANY) continue;
        if (pick != PICK_ZERO || !row->zeroes) {
            int lane = pick == PICK_ZERO ? i : pick_lane(pick) - (at - i);
            if (is_blend ? lane != i : lane < 0 || lane >= block) return false;
            int operand = choose_operand(row->family, pick, i >= block / 2, match);
            if (operand < 0) return false;
            choice = operand * PICK_SECOND + lane;
        }
        if (!merge_pick(&choices.lanes[at & (period - 1)], choice)) return false;
    }
    for (int at = 0; at < count; at++) {
        int i = at & (block - 1), choice = choices.lanes[at & (period - 1)];
        if (choice == PICK_ANY) choice = row->family == SHUFFLE_PERMUTE_EACH && i >= block / 2 ? PICK_SECOND + i : i;
        match->picks.lanes[at] = (int8_t)(choice < 0 ? choice : choice + at - i);
    }
    return true;
}

bool match_row(const ShuffleRow *row, const Picks *wanted, int count, int block, Match *match) {
    match->operands[0] = match->operands[1] = SOURCE_UNUSED;
    match->picks.size = wanted->size;
    match->picks.count = (uint8_t)count;

    switch (row->family) {
    case SHUFFLE_INSERT:
        return match_insert(wanted, SOURCE_FIRST, match) || match_insert(wanted, SOURCE_SECOND, match) ||
               match_insert(wanted, SOURCE_ZERO, match);
    case SHUFFLE_BLEND:
    case SHUFFLE_BLEND_BY_VECTOR:
    case SHUFFLE_PERMUTE_EACH:
    case SHUFFLE_PERMUTE_BOTH:
    case SHUFFLE_LOOKUP_BOTH:
    case SHUFFLE_PERMUTE:
    case SHUFFLE_LOOKUP: return match_choices(row, wanted, block, match);
    default: return match_pattern(row->family, wanted, block, match);
    }
}

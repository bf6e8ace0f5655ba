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
    int8_t *lanes = search->picks.lanes;
    uint8_t uses_first = 0, uses_second = 0, has_zero = 0;
    for (int i = 0; i < MAX_PICKS; i++) {
        uses_first |= (uint8_t)lanes[i] < PICK_SECOND;
        uses_second |= lanes[i] >= PICK_SECOND;
        has_zero |= lanes[i] == PICK_ZERO;
    }
    search->has_zero = has_zero;
    search->has_second = uses_first && uses_second && search->sources[0] != search->sources[1];
    if (search->has_second) return true;
    search->sources[0] = search->sources[1] = search->sources[!uses_first];
    for (int i = 0; i < MAX_PICKS; i++)
        lanes[i] = (int8_t)(lanes[i] >= PICK_SECOND ? lanes[i] - PICK_SECOND : lanes[i]);
    return uses_first || uses_second;
}

static void measure_moves(Search *search) {
    const int8_t *lanes = search->picks.lanes;
    uint8_t moved = 0, reached = 0, some_distance = 0, every_distance = UINT8_MAX;
    for (uint8_t i = 0; i < (uint8_t)MAX_PICKS; i++) {
        uint8_t is_lane = lanes[i] >= 0 ? UINT8_MAX : 0, distance = (uint8_t)(lanes[i] - i);
        reached |= lanes[i] != PICK_ANY ? i : 0;
        moved |= (lanes[i] ^ i) & is_lane;
        some_distance |= distance & is_lane;
        every_distance &= distance | (uint8_t)~is_lane;
    }
    search->moves = (unsigned)pick_lane(moved);
    search->unevenness = some_distance ^ every_distance;
    search->crosses = (int)search->moves >= lanes_in_reach(search, &search->picks);
    unsigned bytes = (unsigned)search->picks.size << bit_width(reached | search->moves);
    search->bytes = (unsigned)max_of(bytes, search->planner->table->narrowest_bits / 8);
}

// False if the search is over already, as no instruction is needed or none can be afforded.
static bool begin_search(Search *search, const Search *outer, unsigned reserve, const Picks *picks, const Step *a,
                         const Step *b) {
    search->best = NULL;
    if (!a || !b || outer->limit <= reserve) return false;
    *search = (Search){.planner = outer->planner, .picks = *picks, .sources = {a, b}, .limit = outer->limit - reserve};
    if (!settle_sources(search)) {
        search->best = search->has_zero ? &zero_source : &first_source;
        return false;
    }
    widen_picks(&search->picks);
    measure_moves(search);
    search->base_cost = search->sources[0]->cost + (search->has_second ? search->sources[1]->cost : 0);
    if (search->moves || search->has_second || search->has_zero)
        return search->base_cost + search->planner->table->logic_cost < search->limit;
    search->best = search->sources[0];
    return false;
}

static const Step *step_for(const Search *search, Source source, Source other) {
    if (source == SOURCE_UNUSED) source = other;
    return source == SOURCE_ZERO ? &zero_source : search->sources[source];
}

// Sets of families.
enum {
    BLENDS = 1 << SHUFFLE_BLEND | 1 << SHUFFLE_BLEND_BY_VECTOR,
    SHIFTS = 1 << SHUFFLE_SHIFT_UP | 1 << SHUFFLE_SHIFT_DOWN,
    WITH_TWO_OPERANDS = (1 << SHUFFLE_PERMUTE) - 1,
    // The others never keep neighbours together.
    FOR_WIDER_LANES = BLENDS | SHIFTS | 1 << SHUFFLE_ALIGN | 1 << SHUFFLE_PERMUTE_EACH | 1 << SHUFFLE_PERMUTE_BOTH |
                      1 << SHUFFLE_LOOKUP_BOTH | 1 << SHUFFLE_PERMUTE | 1 << SHUFFLE_LOOKUP | 1 << SHUFFLE_HIGH_HALF,
};

static unsigned plausible_families(const Search *search) {
    unsigned families = search->has_second ? WITH_TWO_OPERANDS : UINT_MAX;
    if (search->moves) families &= ~(unsigned)BLENDS;
    if (search->unevenness || !search->moves) families &= ~(unsigned)SHIFTS;
    if (search->unevenness & 1) families &= ~(1U << SHUFFLE_ALIGN);
    return families;
}

static void try_rows(Search *search) {
    const ShuffleTable *table = search->planner->table;
    unsigned bits = search->picks.size * 8U, level = trailing_zeros(bits), register_bits = search->bytes * 8;
    bool spans_halves = table->has_halves && search->bytes == search->picks.size * search->picks.count;
    unsigned families = plausible_families(search);
    for (const ShuffleRow *row = table->rows; row->family && search->base_cost + row->cost < search->limit; row++) {
        unsigned fitting = row->lane_bits == bits ? families : row->lane_bits < bits ? families & FOR_WIDER_LANES : 0;
        if (!(fitting >> row->family & 1) || (row->register_bits && !(row->register_bits & register_bits))) continue;
        if (row->needs & ~search->planner->features) continue;
        unsigned block =
            (row->block_bits && row->block_bits < register_bits ? row->block_bits : register_bits) >> level;
        bool can_cross = !row->block_bits || row->family == SHUFFLE_EXTEND;
        if (can_cross ? row->lane_bits >= register_bits : search->moves >= block) continue;

        Match match;
        if (!match_row(row, &search->picks, (int)(register_bits >> level), (int)block, &match)) continue;
        const Step *a = step_for(search, match.operands[0], match.operands[1]);
        const Step *b = step_for(search, match.operands[1], match.operands[0]);
        unsigned cost = row->cost + (can_cross && spans_halves ? table->crossing_cost : 0);
        consider(search, add_step(search, (Step){STEP_ROW, cost, row, {a, b}, match.picks}));
    }
}

const Step *find_instruction(const Search *outer, unsigned reserve, const Picks *picks, const Step *a, const Step *b) {
    Search search;
    if (begin_search(&search, outer, reserve, picks, a, b)) try_rows(&search);
    return search.best;
}

const Step *find_sequence(const Search *outer, unsigned reserve, const Picks *picks, const Step *a, const Step *b) {
    Search search;
    if (!begin_search(&search, outer, reserve, picks, a, b)) return search.best;
    try_rows(&search);
    if (search.crosses) try_crossing(&search);
    if (search.has_second) try_two_sources(&search);
    if (search.has_zero) try_clearing(&search);
    return search.best;
}

// The parts of a split vector, the rounds of an unrolled loop and the functions of a module ask for the same shuffles
// again and again.
typedef struct ShufflePlans {
    Interner requests;
    ARRAY(const Step *) plans;
} ShufflePlans;

enum { MAX_REMEMBERED_PLANS = 4096 };

static const Step *copy_plan(const Step *plan, Arena *arena) {
    if (!plan || plan->kind <= STEP_ZERO) return plan;
    Step *copy = arena_copy(arena, plan, sizeof *plan);
    copy->operands[0] = copy_plan(plan->operands[0], arena);
    copy->operands[1] =
        plan->operands[1] == plan->operands[0] ? copy->operands[0] : copy_plan(plan->operands[1], arena);
    return copy;
}

const Step *plan_shuffle(Builder *builder, const Picks *picks, bool has_short_sources) {
    Memo *memo = builder->memo ? builder->memo : &(Memo){.arena = builder->scratch};
    if (!memo->shuffle_plans) memo->shuffle_plans = NEW_ZEROED(memo->arena, ShufflePlans, 1);
    ShufflePlans *known = memo->shuffle_plans;
    struct {
        Picks picks;
        uint16_t has_short_sources; // leaves no padding
        Features features;
    } request = {*picks, has_short_sources, builder->machine->features};
    uint32_t id = find_interned(&known->requests, &request, sizeof request);
    if (id) return known->plans.items[id - 1];
    Planner planner = {builder->machine->shuffles, builder->scratch, has_short_sources, builder->machine->features};
    Search unlimited = {.planner = &planner, .limit = UINT_MAX};
    const Step *plan = find_sequence(&unlimited, 0, picks, &first_source, &second_source);
    if (known->plans.count == MAX_REMEMBERED_PLANS) return plan;
    PUSH(memo->arena, known->plans, copy_plan(plan, memo->arena));
    intern(&known->requests, memo->arena, &request, sizeof request);
    return plan;
}

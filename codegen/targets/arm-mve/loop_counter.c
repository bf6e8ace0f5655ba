// Gives an innermost loop the form that the loop counter, lr, runs: a parameter `left` that falls by a constant, and
// a branch back while it is above that constant. It counts trips, or else the lanes that a length leaves.
#include "codegen/targets/arm-mve/mve.h"
#include "passes/known_bits.h"
#include "passes/loops/reducer.h"

typedef struct {
    bool needs_counter; // for an inner loop or a call, so that this loop cannot have it
    Ref length_mask;    // a `first` in the loop, or 0
    Refs scattered;     // its gathers and scatters
} LoopFacts;

static LoopFacts *facts_of(const Reducer *reducer, BlockId header) {
    return (LoopFacts *)reducer->target_state + header;
}

static bool is_number(const Builder *builder, Ref value, int64_t number) {
    const Node *node = node_of(builder, value);
    return node->op == OP_CONST && const_signed(node) == number;
}

static bool is_op_with(const Builder *builder, Ref value, Op op, Ref a, int64_t number) {
    const Node *node = node_of(builder, value);
    return node->op == op && !node->predicate && node->args[0] == a && is_number(builder, node->args[1], number);
}

static Ref count_from(Reducer *reducer, Ref first, int64_t step) {
    Predecessor latch = current_loop(reducer)->latch;
    Block *block = block_at(reducer->loops->function, latch.block);
    Ref left = new_param(reducer, LANE_I32);
    count_use(reducer->loops, first);
    step_param(reducer, left, first, -step);
    Builder *builder = building_in(reducer, latch.block);
    block->value = build_op(builder, node_of(builder, block->value)->op, LANE_I1, left,
                            build_const(builder, LANE_I32, (uint64_t)step), 0, latch.edge ? COND_ULE : COND_UGT);
    return left;
}

// `last` is the final value of the counter.
static bool count_trips(Reducer *reducer, const ExitTest *test, Ref last) {
    Builder *builder = in_preheader(reducer);
    if (type_of(builder, test->counter) != LANE_I32) return false;
    uint64_t size = (uint64_t)(test->step < 0 ? -test->step : test->step);
    Ref distance = test->step < 0 ? build_binary(builder, OP_SUB, test->first, last)
                                  : build_binary(builder, OP_SUB, last, test->first);
    // A counter that cannot wrap, in a loop with no other way out, must meet its limit the first time round.
    bool must_meet =
        test->cond != COND_NE || (node_of(builder, test->next)->flags & (FLAG_NSW | FLAG_NUW) && test->is_next &&
                                  current_loop(reducer)->every_trip == current_loop(reducer)->latch.block);
    const Node *known = node_of(builder, distance);
    if (known->op == OP_CONST ? !const_bits(known) || const_bits(known) % size : !is_power_of_two(size)) return false;
    Ref trips;
    if (known->op == OP_CONST) {
        trips = build_const(builder, LANE_I32, const_bits(known) / size);
    } else if (must_meet) {
        trips = build_binary(builder, OP_LSHR, distance, build_const(builder, LANE_I32, floor_log2(size)));
    } else if (size > 1 && !(possible_bits(builder, distance) & (size - 1))) {
        trips = build_binary(builder, OP_ADD, distance, build_const(builder, LANE_I32, -size));
        trips = build_binary(builder, OP_LSHR, trips, build_const(builder, LANE_I32, floor_log2(size)));
        trips = build_binary(builder, OP_ADD, trips, build_const(builder, LANE_I32, 1));
    } else {
        return false;
    }
    count_from(reducer, trips, 1);
    return true;
}

// The count for a loop that ends after its first trip if `length` is above `most`, and so has every lane on in that.
static Ref one_trip_above(Builder *builder, Op compare, Ref length, uint64_t most, unsigned lanes) {
    Ref is_above = build_op(builder, compare, LANE_I1, length, build_const(builder, LANE_I32, most), 0, COND_UGT);
    return build_select(builder, is_above, build_const(builder, LANE_I32, lanes), length);
}

// For a length of `n - counter`, in a loop that ends when the counter reaches n.
static Ref lanes_from_counter(Reducer *reducer, const Node *length, unsigned lanes) {
    Builder *builder = in_preheader(reducer);
    Ref total = length->args[0];
    ExitTest test;
    if (!find_exit_test(reducer, &test) || test.counter != length->args[1] || test.step != lanes) return 0;
    if (!test.is_next || !is_invariant(reducer, total)) return 0;
    unsigned flags = node_of(builder, test.next)->flags;
    bool starts_at_zero = is_number(builder, test.first, 0);
    if (length->op == OP_SUB && !starts_at_zero) return 0;
    if (test.cond == COND_SLT && test.limit == total && starts_at_zero && flags & FLAG_NSW)
        return one_trip_above(builder, node_of(builder, test.compare)->op, total, INT32_MAX, lanes);
    if (!(flags & FLAG_NUW)) return 0;
    const Node *limit = node_of(builder, test.limit);
    bool is_rounded_up = limit->op == OP_AND && is_number(builder, limit->args[1], -(int64_t)lanes) &&
                         is_op_with(builder, limit->args[0], OP_ADD, total, lanes - 1);
    if (limit->op == OP_CONST && node_of(builder, total)->op == OP_CONST)
        is_rounded_up = const_bits(limit) == round_up(const_bits(node_of(builder, total)), lanes);
    if (test.cond == COND_NE) return is_rounded_up && starts_at_zero ? total : 0;
    return test.cond == COND_ULT && test.limit == total ? build_binary(builder, OP_USUB_SAT, total, test.first) : 0;
}

// For a length that is a parameter, and falls until nothing is left.
static Ref lanes_from_param(Reducer *reducer, Ref length, unsigned lanes) {
    Builder *builder = in_preheader(reducer);
    const Loops *loops = reducer->loops;
    const Refs *params = &block_at(loops->function, reducer->header)->params;
    uint32_t place = 0;
    while (params->items[place] != length) place++;
    Ref first = *first_argument(loops, reducer->header, place), next = *next_argument(loops, reducer->header, place);
    bool saturates = is_op_with(builder, next, OP_USUB_SAT, length, lanes);
    if (!saturates && !is_op_with(builder, next, OP_ADD, length, -(int64_t)lanes)) return 0;
    const Node *compare = node_of(builder, block_at(loops->function, reducer->header)->value);
    Cond cond = current_loop(reducer)->latch.edge ? inverse_cond(compare->aux) : (Cond)compare->aux;
    bool tests_old = compare->args[0] == length && is_number(builder, compare->args[1], lanes);
    bool tests_new = compare->args[0] == next && is_number(builder, compare->args[1], 0);
    if ((tests_old && cond == COND_UGT) || (tests_new && saturates && cond == COND_NE)) return first;
    if (cond != COND_SGT || !(tests_old || (tests_new && !saturates))) return 0;
    return one_trip_above(builder, compare->op, first, INT32_MAX + (tests_new ? lanes : 0), lanes);
}

static bool count_lanes(Reducer *reducer) {
    const Builder *builder = &reducer->builder;
    Ref mask = facts_of(reducer, reducer->header)->length_mask;
    const Block *block = block_at(builder->function, reducer->header);
    if (!mask || current_loop(reducer)->latch.block != reducer->header || block->exit != EXIT_BRANCH) return false;
    Op op = node_of(builder, block->value)->op;
    Ref length = node_of(builder, mask)->args[0], first = 0;
    const Node node = *node_of(builder, length);
    unsigned lanes = lane_count(type_of(builder, mask));
    if ((op != OP_ICMP && op != OP_SETCC) || node.type != LANE_I32 || node.block != reducer->header) return false;
    if ((node.op == OP_USUB_SAT || node.op == OP_SUB) && !node.predicate)
        first = lanes_from_counter(reducer, &node, lanes);
    if (node.op == OP_PARAM) first = lanes_from_param(reducer, length, lanes);
    if (!first) return false;
    Ref left = count_from(reducer, first, lanes);
    node_at(builder->function, mask)->args[0] = left;
    reducer->loops->is_out_of_order = true;
    return true;
}

static void survey_loops(Reducer *reducer) {
    const Loops *loops = reducer->loops;
    const BlockFacts *blocks = loops->cfg->blocks;
    reducer->target_state = NEW_ZEROED(reducer->builder.scratch, LoopFacts, loops->cfg->block_count);
    for (uint32_t i = 0; i < loops->cfg->reachable_count; i++) {
        BlockId id = loops->cfg->order[i];
        if (blocks[id].loop == id && blocks[id].outer_loop != NO_BLOCK)
            facts_of(reducer, blocks[id].outer_loop)->needs_counter = true;
    }
    for (Ref ref = 1; ref < loops->node_count; ref++) {
        const Node *node = node_at(loops->function, ref);
        if (node->op != OP_CALL && node->op != OP_FIRST && node->op != OP_GATHER && node->op != OP_SCATTER) continue;
        if (!loops->uses[ref] || blocks[node->block].loop == NO_BLOCK) continue;
        LoopFacts *facts = facts_of(reducer, blocks[node->block].loop);
        if (node->op == OP_CALL)
            facts->needs_counter = true;
        else if (node->op != OP_FIRST)
            PUSH(reducer->builder.scratch, facts->scattered, ref);
        else if (!facts->length_mask)
            facts->length_mask = ref;
    }
}

static void step_gathers(Reducer *reducer) {
    if (current_loop(reducer)->latch.block != reducer->header) return;
    FOR_EACH (const Ref, access, facts_of(reducer, reducer->header)->scattered) mve_step_access(reducer, *access);
}

static bool use_counter(Reducer *reducer) {
    if (facts_of(reducer, reducer->header)->needs_counter) return false;
    if (count_lanes(reducer)) return true;
    ExitTest test;
    Ref last = find_exit_test(reducer, &test) ? build_last_value(reducer, &test) : 0;
    return last && count_trips(reducer, &test, last);
}

const LoopHooks mve_loops = {survey_loops, step_gathers, use_counter};

// SVE's part in optimize-loops. Its counters step by multiples of vscale, which the usual steps leave alone.
#include "codegen/targets/aarch64/generated.h"
#include "codegen/targets/aarch64/sve/sve.h"
#include "ir/alias.h"
#include "ir/rule_support.h"
#include "legalize/lengths.h"
#include "passes/loops/reducer.h"

enum { MAX_TERMS = 6, MAX_DEPTH = 6, MAX_BASES = 14 };

typedef struct {
    Ref value;
    unsigned shift;
} Addend;

// An address as one term that changes in the loop, and others that do not.
typedef struct {
    Addend moving, fixed[MAX_TERMS];
    unsigned fixed_count;
    bool has_base; // some fixed term is more than a count of registers
} Sum;

static bool collect_terms(const Reducer *reducer, Sum *sum, Addend term, unsigned depth) {
    const Builder *builder = &reducer->builder;
    const Node *node = node_of(builder, term.value);
    if (is_invariant(reducer, term.value)) {
        if (sum->fixed_count == MAX_TERMS) return false;
        sum->fixed[sum->fixed_count++] = term;
        sum->has_base |= !multiple_of_vscale(builder, term.value);
        return true;
    }
    if (term.value >= reducer->loops->node_count || reducer->steps[term.value].step) return false;
    bool is_open = depth < MAX_DEPTH && !node->predicate;
    if (is_open && node->op == OP_ADD)
        return collect_terms(reducer, sum, (Addend){node->args[0], term.shift}, depth + 1) &&
               collect_terms(reducer, sum, (Addend){node->args[1], term.shift}, depth + 1);
    const Node *amount = node_of(builder, node->op == OP_SHL ? node->args[1] : 0);
    if (is_open && amount->op == OP_CONST && const_bits(amount) < 64 - term.shift)
        return collect_terms(reducer, sum, (Addend){node->args[0], term.shift + (unsigned)const_bits(amount)},
                             depth + 1);
    if (sum->moving.value) return false;
    sum->moving = term;
    return true;
}

static Ref build_term(Reducer *reducer, Addend term) {
    count_use(reducer->loops, term.value);
    return build_with_number(&reducer->builder, OP_SHL, term.value, term.shift);
}

// Gives the access a base of its own from before the loop, so that one counter indexes them all. False if it does not.
static bool index_access(Reducer *reducer, Ref ref) {
    const Node *access = node_of(&reducer->builder, ref);
    unsigned operand = address_operand(access);
    unsigned scale_log2 = floor_log2(lane_bits(governed_type(&reducer->builder, access))) - 3;
    Sum sum = {0};
    if (!collect_terms(reducer, &sum, (Addend){access->args[operand], 0}, 0)) return false;
    if (!sum.moving.value || !sum.has_base || sum.moving.shift < scale_log2) return false;
    if (sum.fixed_count == 1 && sum.moving.shift == scale_log2 && !sum.fixed->shift) return false;
    Builder *builder = in_preheader(reducer);
    Ref base = build_term(reducer, sum.fixed[0]);
    for (unsigned i = 1; i < sum.fixed_count; i++)
        base = build_binary(builder, OP_ADD, base, build_term(reducer, sum.fixed[i]));
    building_in(reducer, access->block);
    Ref index = build_term(reducer, (Addend){sum.moving.value, sum.moving.shift - scale_log2});
    Ref address = build_binary(builder, OP_ADD, base, build_with_number(builder, OP_SHL, index, scale_log2));
    node_at(builder->function, ref)->args[operand] = address;
    return reducer->loops->is_out_of_order = true;
}

// What a value is on entering the loop, or on going round it; 0 unless it is a parameter or invariant.
static Ref on_edge(const Reducer *reducer, Ref value, bool goes_round) {
    const Refs *params = &block_at(reducer->builder.function, reducer->header)->params;
    for (uint32_t i = 0; i < params->count; i++)
        if (params->items[i] == value && value < reducer->loops->node_count && !reducer->steps[value].step)
            return *(goes_round ? next_argument : first_argument)(reducer->loops, reducer->header, i);
    return is_invariant(reducer, value) ? value : 0;
}

// The loop goes round while `low` is less than `high`.
typedef struct {
    Ref low, high;
    bool is_signed;
} Order;

static bool find_order(const Reducer *reducer, Order *order) {
    const Builder *builder = &reducer->builder;
    Predecessor latch = current_loop(reducer)->latch;
    const Block *block = block_at(builder->function, latch.block);
    const Node *test = node_of(builder, block->value);
    if (block->exit != EXIT_BRANCH || test->op != OP_SETCC || lane_bits(type_of(builder, test->args[0])) < 32)
        return false;
    Cond cond = latch.edge ? inverse_cond(test->aux) : (Cond)test->aux;
    if (cond == COND_NE && is_zero_constant(builder, test->args[1])) cond = COND_UGT;
    bool is_swapped = cond == COND_SGT || cond == COND_UGT;
    *order = (Order){test->args[is_swapped], test->args[!is_swapped], cond == COND_SGT || cond == COND_SLT};
    return is_swapped || cond == COND_SLT || cond == COND_ULT;
}

static bool subtracts(const Node *node, Order order) {
    return !node->predicate && (node->op == OP_SUB || (node->op == OP_USUB_SAT && !order.is_signed));
}

// Whether the length is `high` less `low` on the next trip, if there is one.
static bool counts_what_is_left(const Reducer *reducer, Ref length, Order order) {
    const Builder *builder = &reducer->builder;
    Ref next = on_edge(reducer, length, true);
    if (next == order.high && is_zero_constant(builder, order.low)) return true;
    const Node *difference = node_of(builder, next ? next : length);
    if (!subtracts(difference, order)) return false;
    if (next) return difference->args[0] == order.high && difference->args[1] == order.low;
    return on_edge(reducer, difference->args[0], true) == order.high &&
           on_edge(reducer, difference->args[1], true) == order.low;
}

// Makes the mask of a length a parameter. The `while` that computes its next value then also tests for the end.
static void close_with_mask(Reducer *reducer, Ref mask) {
    Function *function = reducer->builder.function;
    const Loop *loop = current_loop(reducer);
    const Node first = *node_at(function, mask), length = *node_at(function, first.args[0]);
    Order order;
    if (!find_order(reducer, &order) || !counts_what_is_left(reducer, first.args[0], order)) return;
    Builder *builder = in_preheader(reducer);
    Ref at_start = on_edge(reducer, first.args[0], false);
    if (!at_start)
        at_start = build_binary(builder, length.op, on_edge(reducer, length.args[0], false),
                                on_edge(reducer, length.args[1], false));
    at_start = build_cast(builder, OP_FIRST, first.type, at_start);
    building_in(reducer, loop->latch.block);
    Ref left =
        is_zero_constant(builder, order.low) ? order.high : build_binary(builder, OP_USUB_SAT, order.high, order.low);
    Ref next = order.is_signed ? build_op(builder, NODE_WHILE_LESS, first.type, order.low, order.high, 0, 0)
                               : build_cast(builder, OP_FIRST, first.type, left);
    Ref goes_on = build_op(builder, OP_REDUCE, LANE_I1, next, 0, 0, OP_OR);
    Block *latch = block_at(function, loop->latch.block);
    latch->value = loop->latch.edge ? build_not(builder, goes_on) : goes_on;
    *node_at(function, mask) = (Node){.op = OP_PARAM, .type = first.type, .block = reducer->header, .line = first.line};
    PUSH(function->arena, block_at(function, reducer->header)->params, mask);
    PUSH(function->arena, block_at(function, loop->preheader)->edges.items[0].args, at_start);
    PUSH(function->arena, latch->edges.items[loop->latch.edge].args, next);
}

static bool is_contiguous_access(const Builder *builder, const Node *node) {
    if (node->op < OP_LOAD || node->op > OP_STORE_FIELDS) return false;
    Type type = governed_type(builder, node);
    return scaled_lanes(type) && !is_mask(type) && type_of(builder, node->args[address_operand(node)]) == LANE_I64;
}

static void survey(Reducer *reducer) {
    const Loops *loops = reducer->loops;
    Builder *builder = &reducer->builder;
    if (!loops->function->module->has_scalable_types) return;
    uint8_t *bases = NEW_ZEROED(builder->scratch, uint8_t, loops->function->blocks.count); // by header
    FOR_EACH (const Ref, ref, loops->in_loops) {
        const Node *node = node_of(builder, *ref);
        reducer->header = loops->cfg->blocks[node->block].loop;
        if (reducer->header == NO_BLOCK) continue;
        builder->line = node->line;
        if (is_contiguous_access(builder, node) && bases[reducer->header] < MAX_BASES)
            bases[reducer->header] += index_access(reducer, *ref);
        else if (node->op == OP_FIRST && scaled_lanes(node->type) && type_fits(builder, node->type) &&
                 current_loop(reducer)->latch.block != NO_BLOCK)
            close_with_mask(reducer, *ref);
    }
}

static void leave_loop(Reducer *reducer) { (void)reducer; }

static bool is_closed_by_mask(Reducer *reducer) {
    return block_at(reducer->builder.function, current_loop(reducer)->latch.block)->value >= reducer->loops->node_count;
}

const LoopHooks sve_loops = {survey, leave_loop, is_closed_by_mask};

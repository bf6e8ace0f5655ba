// Replaces addresses that are computed from a counter by ones that are stepped, or that the machine indexes for free,
// and makes the exit test cheap.
#include "ir/alias.h"
#include "passes/loops/steps.h"

#include <stdlib.h>

// A loop with more stepping addresses than this keeps the rest as they are.
enum { MAX_ROOTS = 24 };

// A stepping value that something else than such arithmetic needs.
typedef struct {
    Ref value, first; // `first` is its value on the first trip
    int32_t step;
} Root;

typedef ARRAY(Root) Roots;

typedef struct {
    Builder builder;
    Loops *loops;
    Stepping *steps;
    Roots *roots; // by header
    BlockId header;
} Reducer;

// Sees each new node: counts its uses of old ones, and notes if the target lacks it.
static Ref observe_node(Builder *builder, const Node *node) {
    Loops *loops = ((Reducer *)builder)->loops;
    for (unsigned i = 0; i < 3; i++)
        if (node->args[i] < loops->node_count) loops->uses[node->args[i]]++;
    if (!loops->context->is_legal) return 0;
    builder->rewrite = NULL; // asking the target may build nodes
    loops->context->is_legal = builder->machine->is_native(builder, node);
    builder->rewrite = observe_node;
    return 0;
}

static void release(Reducer *reducer, Ref value) {
    if (value >= reducer->loops->node_count || !reducer->steps[value].step || --reducer->loops->uses[value]) return;
    const Node *node = node_of(&reducer->builder, value);
    release(reducer, node->args[0]);
    release(reducer, node->args[1]);
}

static const Loop *current_loop(const Reducer *reducer) { return &reducer->loops->by_header[reducer->header]; }

static Builder *building_in(Reducer *reducer, BlockId block) {
    reducer->builder.block = block;
    return &reducer->builder;
}

static Builder *in_preheader(Reducer *reducer) { return building_in(reducer, current_loop(reducer)->preheader); }

static bool is_invariant(const Reducer *reducer, Ref value) {
    return is_invariant_at(reducer->loops->cfg, reducer->header, node_of(&reducer->builder, value)->block);
}

// Adds a parameter to the loop's list and to both its edges, and returns its value on the next trip.
static Ref step_param(Reducer *reducer, Ref param, Ref first, int64_t step) {
    Function *function = reducer->loops->function;
    const Loop *loop = current_loop(reducer);
    Builder *builder = building_in(reducer, loop->latch.block);
    Ref next = build_binary(builder, OP_ADD, param, build_const(builder, type_of(builder, param), (uint64_t)step));
    if (first < reducer->loops->node_count) reducer->loops->uses[first]++;
    PUSH(function->arena, block_at(function, reducer->header)->params, param);
    PUSH(function->arena, block_at(function, loop->preheader)->edges.items[0].args, first);
    PUSH(function->arena, block_at(function, loop->latch.block)->edges.items[loop->latch.edge].args, next);
    return next;
}

static Ref new_param(Reducer *reducer, Type type) {
    Function *function = reducer->loops->function;
    PUSH(function->arena, function->nodes,
         (Node){.op = OP_PARAM, .type = type, .block = reducer->header, .line = reducer->builder.line});
    return function->nodes.count - 1;
}

// Makes the root another node in place, which spares finding its users.
static void redefine(Reducer *reducer, Ref root, Op op, Ref a, Ref b, BlockId block) {
    Node *node = node_at(reducer->loops->function, root), old = *node;
    *node = (Node){.op = op, .type = old.type, .args = {a, b}, .block = block, .line = old.line};
    reducer->steps[root].step = 0;
    release(reducer, old.args[0]);
    release(reducer, old.args[1]);
}

static void step_directly(Reducer *reducer, const Root *root) {
    redefine(reducer, root->value, OP_PARAM, 0, 0, reducer->header);
    step_param(reducer, root->value, root->first, root->step);
}

// A parameter of the loop that can index addresses.
typedef struct {
    Ref param, first;
    int32_t step;
} Index;

// The scale at which the index moves as fast as `step`, if the machine has it; else 0.
static unsigned scale_for(const Reducer *reducer, Index index, int32_t step) {
    if (!index.step || step % index.step) return 0;
    int32_t scale = step / index.step;
    return scale > 0 && is_power_of_two((uint64_t)scale) ? (unsigned)scale & reducer->builder.machine->index_scales : 0;
}

static void index_by(Reducer *reducer, const Root *root, Index index, unsigned scale) {
    Builder *builder = in_preheader(reducer);
    BlockId block = node_of(builder, root->value)->block;
    Ref amount = build_const(builder, type_of(builder, root->value), floor_log2(scale));
    Ref base = build_binary(builder, OP_SUB, root->first, build_binary(builder, OP_SHL, index.first, amount));
    Ref scaled = build_binary(building_in(reducer, block), OP_SHL, index.param, amount);
    if (node_of(builder, base)->op == OP_CONST)
        redefine(reducer, root->value, OP_ADD, scaled, base, block);
    else
        redefine(reducer, root->value, OP_ADD, base, scaled, block);
    if (base < reducer->loops->node_count) reducer->loops->uses[base]++;
    if (scaled < reducer->loops->node_count) reducer->loops->uses[scaled]++;
    reducer->loops->is_out_of_order = true;
}

static Index find_counter(const Reducer *reducer, const Root *root) {
    const Loops *loops = reducer->loops;
    const Refs *params = &block_at(loops->function, reducer->header)->params;
    for (uint32_t i = 0; i < params->count; i++) {
        Ref param = params->items[i];
        if (param >= loops->node_count || type_of(&reducer->builder, param) != type_of(&reducer->builder, root->value))
            continue;
        Index index = {param, *first_argument(loops, reducer->header, i), reducer->steps[param].step};
        if (scale_for(reducer, index, root->step)) return index;
    }
    return (Index){0};
}

static int compare_speeds(const void *left, const void *right) {
    const Root *a = left, *b = right;
    return abs(a->step) != abs(b->step) ? abs(a->step) - abs(b->step) : (int)a->value - (int)b->value;
}

// Addresses share a counter or a new index where a scale allows it. One that is left alone is stepped itself.
static void index_roots(Reducer *reducer, Roots *roots) {
    qsort(roots->items, roots->count, sizeof(Root), compare_speeds);
    Index shared = {0};
    for (uint32_t i = 0; i < roots->count; i++) {
        const Root *root = &roots->items[i];
        Index index = scale_for(reducer, shared, root->step) ? shared : find_counter(reducer, root);
        Index own = {.step = root->step};
        if (!index.param && i + 1 < roots->count && scale_for(reducer, own, root[1].step)) {
            Type type = type_of(&reducer->builder, root->value);
            own.param = new_param(reducer, type);
            own.first = build_const(&reducer->builder, type, 0);
            step_param(reducer, own.param, own.first, own.step);
            index = shared = own;
        }
        if (index.param)
            index_by(reducer, root, index, scale_for(reducer, index, root->step));
        else
            step_directly(reducer, root);
    }
}

static void reduce_roots(Reducer *reducer) {
    Roots *roots = &reducer->roots[reducer->header];
    // One root may be part of another, so all are copied before any changes.
    for (uint32_t i = 0; i < roots->count; i++)
        roots->items[i].first =
            build_first_value(reducer->loops, reducer->steps, in_preheader(reducer), roots->items[i].value);
    if (roots->count && reducer->builder.machine->index_scales)
        index_roots(reducer, roots);
    else
        for (uint32_t i = 0; i < roots->count; i++) step_directly(reducer, &roots->items[i]);
}

// The branch at the end of the latch: the loop goes on while `counter`, or `next` if `is_next`, is `cond` to `limit`.
typedef struct {
    Ref compare, counter, next, first, limit;
    Cond cond;
    bool is_next;
    int64_t step;
} ExitTest;

static bool find_exit_test(const Reducer *reducer, ExitTest *test) {
    const Loops *loops = reducer->loops;
    const Builder *builder = &reducer->builder;
    Predecessor latch = current_loop(reducer)->latch;
    const Block *block = block_at(loops->function, latch.block);
    const Node *compare = node_of(builder, block->value);
    if (block->exit != EXIT_BRANCH || (compare->op != OP_ICMP && compare->op != OP_SETCC)) return false;
    if (loops->uses[block->value] != 1 || loops->cfg->blocks[latch.block].loop != reducer->header) return false;
    bool is_swapped = is_invariant(reducer, compare->args[0]);
    Ref tested = compare->args[is_swapped], limit = compare->args[!is_swapped];
    if (!reducer->steps[tested].step || is_invariant(reducer, tested) || !is_invariant(reducer, limit)) return false;
    Ref counter = node_of(builder, tested)->op == OP_ADD ? node_of(builder, tested)->args[0] : tested;
    const Node *param = node_of(builder, counter);
    if (param->op != OP_PARAM || param->block != reducer->header || !reducer->steps[counter].step) return false;
    Stepping stepping = reducer->steps[counter];
    Ref next = *next_argument(loops, reducer->header, stepping.param);
    Cond cond = is_swapped ? swapped_cond(compare->aux) : (Cond)compare->aux;
    *test = (ExitTest){.compare = block->value,
                       .counter = counter,
                       .next = next,
                       .first = *first_argument(loops, reducer->header, stepping.param),
                       .limit = limit,
                       .cond = latch.edge ? inverse_cond(cond) : cond,
                       .is_next = tested == next,
                       .step = stepping.step};
    return tested == next || tested == counter;
}

static bool has_value(const Builder *builder, Ref value, int64_t *number) {
    const Node *node = node_of(builder, value);
    *number = sign_extend(const_bits(node), lane_bits(node->type));
    return node->op == OP_CONST && *number >= 0 && *number <= (int64_t)(lane_sign_bit(node->type) / 4);
}

// The value of `next` on the trip that fails the test, or 0 if that is not known.
static Ref build_last_value(Reducer *reducer, const ExitTest *test) {
    Builder *builder = in_preheader(reducer);
    Type type = type_of(builder, test->counter);
    Ref step = build_const(builder, type, (uint64_t)test->step);
    if (test->cond == COND_NE) return test->is_next ? test->limit : build_binary(builder, OP_ADD, test->limit, step);
    unsigned order = test->cond & (IF_LESS | IF_GREATER | IF_EQUAL);
    if (test->step <= 0 || !(order & IF_LESS)) return 0;
    int64_t first, limit;
    if (has_value(builder, test->first, &first) && has_value(builder, test->limit, &limit) &&
        test->step <= (int64_t)(lane_sign_bit(type) / 4)) {
        limit += (order & IF_EQUAL) + (test->is_next ? 0 : test->step);
        int64_t distance = (int64_t)round_up((uint64_t)max_of(limit - first, 1), (uint64_t)test->step);
        return build_const(builder, type, (uint64_t)(first + distance));
    }
    // Where a branch can compare, a test for order costs no more than one for zero.
    if (order != IF_LESS || test->step != 1 || !test->is_next || !builder->machine || builder->machine->index_scales)
        return 0;
    Ref second = build_binary(builder, OP_ADD, test->first, step);
    return build_binary(builder, test->cond & COND_UNSIGNED ? OP_UMAX : OP_SMAX, test->limit, second);
}

static void exit_when_equal(Reducer *reducer, const ExitTest *test, Ref a, Ref b) {
    Predecessor latch = current_loop(reducer)->latch;
    Builder *builder = building_in(reducer, latch.block);
    Op op = node_of(builder, test->compare)->op;
    Ref compare = build_op(builder, op, LANE_I1, a, b, 0, latch.edge ? COND_EQ : COND_NE);
    block_at(builder->function, latch.block)->value = compare;
}

// A counter that only counts trips counts down to zero instead. Any other is tested after its step, so that the old
// value is dead by then and the two can share a register.
static void simplify_exit_test(Reducer *reducer) {
    ExitTest test;
    if (!find_exit_test(reducer, &test)) return;
    const uint32_t *uses = reducer->loops->uses;
    bool only_counts = uses[test.counter] + uses[test.next] == 3;
    const Node *limit = node_of(&reducer->builder, test.limit);
    if (test.is_next && (!only_counts || (limit->op == OP_CONST && !const_bits(limit)))) return;
    reducer->builder.line = node_of(&reducer->builder, test.compare)->line;
    Ref last = build_last_value(reducer, &test);
    if (!last) return;
    if (!only_counts) {
        node_at(reducer->loops->function, test.next)->flags = 0; // the last step used to be ignored
        exit_when_equal(reducer, &test, test.next, last);
        return;
    }
    Builder *builder = in_preheader(reducer);
    Type type = type_of(builder, test.counter);
    Ref distance = build_binary(builder, OP_SUB, last, test.first);
    uint32_t param = reducer->steps[test.counter].param;
    *first_argument(reducer->loops, reducer->header, param) = distance;
    if (distance < reducer->loops->node_count) reducer->loops->uses[distance]++;
    builder = building_in(reducer, current_loop(reducer)->latch.block);
    Ref left = build_binary(builder, OP_ADD, test.counter, build_const(builder, type, (uint64_t)-test.step));
    *next_argument(reducer->loops, reducer->header, param) = left;
    exit_when_equal(reducer, &test, left, build_const(builder, type, 0));
}

static bool is_counter(const Reducer *reducer, Ref value) {
    const Node *node = node_of(&reducer->builder, value);
    return node->op == OP_PARAM && reducer->steps[value].step;
}

static bool is_scaled_counter(const Reducer *reducer, Ref value) {
    const Node *node = node_of(&reducer->builder, value);
    if (node->op != OP_SHL) return is_counter(reducer, value);
    uint64_t scale = UINT64_C(1) << (const_bits(node_of(&reducer->builder, node->args[1])) & 63);
    return scale & reducer->builder.machine->index_scales && is_counter(reducer, node->args[0]);
}

static bool is_free_address(const Reducer *reducer, Ref address) {
    const Node *sum = node_of(&reducer->builder, address);
    if (sum->op != OP_ADD || !reducer->builder.machine->index_scales) return sum->op == OP_PARAM;
    for (unsigned i = 0; i < 2; i++)
        if (!reducer->steps[sum->args[!i]].step || is_counter(reducer, sum->args[!i]) ||
            is_invariant(reducer, sum->args[!i]))
            if (is_scaled_counter(reducer, sum->args[i])) return true;
    return false;
}

static void add_root(Reducer *reducer, Ref value) {
    Roots *roots = &reducer->roots[reducer->header];
    if (roots->count >= (uint32_t)min_of(MAX_ROOTS, reducer->builder.machine->scalar_registers * 2 / 3)) return;
    for (uint32_t i = 0; i < roots->count; i++)
        if (roots->items[i].value == value) return;
    PUSH(reducer->builder.scratch, *roots, (Root){.value = value, .step = reducer->steps[value].step});
}

static void consider_operand(Reducer *reducer, const Node *user, unsigned operand) {
    const Cfg *cfg = reducer->loops->cfg;
    Ref value = user->args[operand];
    bool is_address = user->op >= OP_LOAD && user->op <= OP_SCATTER && operand == address_operand(user);
    if (is_address) value = split_address(reducer->loops->function, value).base;
    reducer->header = cfg->blocks[node_of(&reducer->builder, value)->block].loop;
    if (reducer->header != cfg->blocks[user->block].loop || !reducer->steps[value].step) return;
    // Stepping costs an instruction on every trip, and a register.
    bool is_sure = dominates(cfg, user->block, current_loop(reducer)->latch.block);
    unsigned size = reducer->steps[value].size;
    if (is_address ? !is_free_address(reducer, value) && (is_sure || size > 1 || reducer->builder.machine->index_scales)
                   : !reducer->builder.machine->index_scales && is_sure && size > 1)
        add_root(reducer, value);
}

static void find_roots(Reducer *reducer) {
    const Loops *loops = reducer->loops;
    for (Ref ref = 1; ref < loops->node_count; ref++) {
        const Node *node = node_at(loops->function, ref);
        if (!loops->uses[ref] || node->op == OP_CONST || reducer->steps[ref].step) continue;
        for (unsigned i = 0; i < 3; i++)
            if (reducer->steps[node->args[i]].step) consider_operand(reducer, node, i);
    }
}

void reduce_inductions(Loops *loops) {
    PassContext *context = loops->context;
    const Cfg *cfg = loops->cfg;
    Reducer reducer = {
        .loops = loops, .steps = find_steps(loops), .roots = NEW_ZEROED(context->scratch, Roots, cfg->block_count)};
    builder_init(&reducer.builder, loops->function, context->scratch, 0);
    reducer.builder.machine = context->machine;
    reducer.builder.rewrite = observe_node;
    if (context->machine) find_roots(&reducer);
    // Inner loops go first: their preheaders use the values of the outer ones.
    for (uint32_t i = cfg->reachable_count; i--;) {
        reducer.header = cfg->order[i];
        if (cfg->blocks[reducer.header].loop != reducer.header || current_loop(&reducer)->latch.block == NO_BLOCK)
            continue;
        reducer.builder.line = block_at(loops->function, current_loop(&reducer)->latch.block)->line;
        reduce_roots(&reducer);
        simplify_exit_test(&reducer);
    }
}

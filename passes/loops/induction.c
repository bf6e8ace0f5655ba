// Replaces addresses that are computed from a counter by ones that are stepped, or that the machine indexes for free.
#include "ir/alias.h"
#include "passes/loops/reducer.h"

#include <stdlib.h>

// A loop with more stepping addresses than this keeps the rest as they are.
enum { MAX_ROOTS = 24, MAX_SPLATS = 2 };

static void release(Reducer *reducer, Ref value) {
    if (value >= reducer->loops->node_count || !reducer->steps[value].step || --reducer->loops->uses[value]) return;
    const Node *node = node_of(&reducer->builder, value);
    release(reducer, node->args[0]);
    release(reducer, node->args[1]);
}

void step_param(Reducer *reducer, Ref param, Ref first, int64_t step) {
    Function *function = reducer->loops->function;
    const Loop *loop = current_loop(reducer);
    Builder *builder = building_in(reducer, loop->latch.block);
    Ref next = build_binary(builder, OP_ADD, param, build_const(builder, type_of(builder, param), (uint64_t)step));
    PUSH(function->arena, block_at(function, reducer->header)->params, param);
    PUSH(function->arena, block_at(function, loop->preheader)->edges.items[0].args, first);
    PUSH(function->arena, block_at(function, loop->latch.block)->edges.items[loop->latch.edge].args, next);
    reducer->latest = (Index){param, first, (int32_t)step};
    reducer->latest_next = next;
}

Ref new_param(Reducer *reducer, Type type) {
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

// New uses are counted before old ones are released, or a value of an outer loop would pass for dead in between.
static void step_directly(Reducer *reducer, const Root *root) {
    count_use(reducer->loops, root->first);
    redefine(reducer, root->value, OP_PARAM, 0, 0, reducer->header);
    step_param(reducer, root->value, root->first, root->step);
}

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
    count_use(reducer->loops, base);
    count_use(reducer->loops, scaled);
    if (node_of(builder, base)->op == OP_CONST)
        redefine(reducer, root->value, OP_ADD, scaled, base, block);
    else
        redefine(reducer, root->value, OP_ADD, base, scaled, block);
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

static void step_splats(Reducer *reducer) {
    FOR_EACH (const Ref, ref, reducer->splats[reducer->header]) {
        Builder *builder = in_preheader(reducer);
        Ref scalar = node_of(builder, *ref)->args[0];
        Ref first = build_first_value(reducer->loops, reducer->steps, builder, scalar);
        first = build_cast(builder, OP_SPLAT, type_of(builder, *ref), first);
        step_directly(reducer, &(Root){*ref, first, reducer->steps[scalar].step});
    }
    reducer->latest = (Index){0};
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

// After its loop, a counter is had back from its next value, so that the two are never live together.
static void use_next_value(Reducer *reducer, Ref user, unsigned operand) {
    Loops *loops = reducer->loops;
    Builder *builder = building_in(reducer, node_at(loops->function, user)->block);
    Ref counter = node_of(builder, user)->args[operand];
    Ref next = *next_argument(loops, reducer->header, reducer->steps[counter].param);
    if (next > user || !dominates(loops->cfg, node_of(builder, next)->block, builder->block)) return;
    node_at(loops->function, next)->flags = 0; // the last step used to be ignored
    builder->line = node_of(builder, user)->line;
    Ref back = build_const(builder, type_of(builder, counter), -(uint64_t)reducer->steps[counter].step);
    Ref value = build_binary(builder, OP_ADD, next, back);
    node_at(loops->function, user)->args[operand] = value;
    loops->uses[counter]--;
    loops->is_out_of_order = true;
}

static void consider_operand(Reducer *reducer, Ref ref, unsigned operand) {
    const Node *user = node_of(&reducer->builder, ref);
    const Cfg *cfg = reducer->loops->cfg;
    Ref value = user->args[operand];
    bool is_address = user->op >= OP_LOAD && user->op <= OP_SCATTER && operand == address_operand(user);
    reducer->header = cfg->blocks[node_of(&reducer->builder, value)->block].loop;
    if (is_counter(reducer, value) && !loop_contains(cfg, reducer->header, user->block))
        use_next_value(reducer, ref, operand);
    if (!reducer->builder.machine || reducer->header != cfg->blocks[user->block].loop) return;
    if (is_address) value = split_address(reducer->loops->function, value).base;
    // Stepping costs an instruction on every trip, and a register.
    bool is_sure = dominates(cfg, user->block, current_loop(reducer)->latch.block);
    unsigned size = reducer->steps[value].size;
    Refs *splats = &reducer->splats[reducer->header];
    if (user->op == OP_SPLAT && is_sure && size && reducer->builder.machine->index_scales > 1 &&
        splats->count < MAX_SPLATS)
        PUSH(reducer->builder.scratch, *splats, ref);
    if (is_address ? !is_free_address(reducer, value) && (is_sure || size > 1 || reducer->builder.machine->index_scales)
                   : !reducer->builder.machine->index_scales && is_sure && size > 1)
        add_root(reducer, value);
}

static void find_roots(Reducer *reducer) {
    const Loops *loops = reducer->loops;
    for (Ref ref = 1; ref < loops->node_count; ref++) {
        const Node *node = node_at(loops->function, ref);
        if (!loops->uses[ref] || node->op == OP_CONST) continue;
        if (reducer->steps[ref].step) {
            if (node->op == OP_ADD)
                PUSH(reducer->builder.scratch, reducer->sums[loops->cfg->blocks[node->block].loop], ref);
            continue;
        }
        if (!(reducer->steps[node->args[0]].step | reducer->steps[node->args[1]].step |
              reducer->steps[node->args[2]].step))
            continue;
        for (unsigned i = 0; i < 3; i++)
            if (reducer->steps[node_at(loops->function, ref)->args[i]].step) consider_operand(reducer, ref, i);
    }
}

void reduce_inductions(Loops *loops) {
    Reducer reducer;
    reducer_init(&reducer, loops);
    if (fix_low_bits(&reducer)) {
        restore_node_order(loops->context, loops->function);
        *loops = find_loops(loops->context, loops->function);
        hoist_invariants(loops);
        reducer_init(&reducer, loops);
    }
    const Cfg *cfg = loops->cfg;
    find_roots(&reducer);
    const LoopHooks *hooks = reducer.builder.machine ? reducer.builder.machine->loops : NULL;
    if (hooks) hooks->survey(&reducer);
    // Inner loops go first: their preheaders use the values of the outer ones.
    for (uint32_t i = cfg->reachable_count; i--;) {
        reducer.header = cfg->order[i];
        if (cfg->blocks[reducer.header].loop != reducer.header || current_loop(&reducer)->latch.block == NO_BLOCK)
            continue;
        reducer.builder.line = block_at(loops->function, current_loop(&reducer)->latch.block)->line;
        reducer.latest = (Index){0};
        if (hooks) hooks->before_reducing(&reducer);
        step_splats(&reducer);
        reduce_roots(&reducer);
        if (!hooks || !hooks->replace_test(&reducer)) simplify_exit_test(&reducer);
    }
}

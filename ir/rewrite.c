#include "ir/rewrite.h"

#include "ir/alias.h"
#include "ir/names.h"
#include "ir/rule_log.h"

void fail_rule_depth(const Rewrite *rewrite) { fail_rule_loop(rewrite->builder.log, &rewrite->builder); }

void begin_rewrite(Rewrite *rewrite, PassContext *context, Function *function) {
    Arena *scratch = context->scratch;
    uint32_t count = function->nodes.count;
    if (!context->has_regions) assign_regions(function, scratch);
    context->has_regions = true;
    *rewrite = (Rewrite){.context = context, .old = *function, .cfg = current_cfg(function)};
    rewrite->old_uses = count_uses(function, rewrite->cfg, scratch);
    rewrite->renamed = NEW_ZEROED(scratch, Ref, count);
    rewrite->has_changed = NEW_ZEROED(scratch, bool, count);

    function->blocks.items = NEW_ZEROED(function->arena, Block, function->blocks.count);
    function->blocks.capacity = function->blocks.count;
    function->nodes.items = context->spare_nodes;
    function->nodes.capacity = context->spare_capacity;
    function->nodes.count = 0;
    PUSH(function->arena, function->nodes, (Node){.block = NO_BLOCK});
    context->spare_nodes = rewrite->old.nodes.items;
    context->spare_capacity = rewrite->old.nodes.capacity;

    Builder *builder = &rewrite->builder;
    builder_init(builder, function, scratch, count);
    builder->machine = context->machine;
    builder->log = context->log;
    builder->memo = context->memo;
    builder->cfg = rewrite->cfg;
    builder->uses = (Refs){NEW_ZEROED(scratch, Ref, count), count, count};
}

static inline Type for_machine(const Builder *builder, Type type) {
    return is_pointer(type) && builder->machine ? with_integer_lanes(type, builder->machine->pointer_bits) : type;
}

RARE static void grow_uses(Builder *builder) {
    Refs *uses = &builder->uses;
    uint32_t count = (uint32_t)max_of(builder->function->nodes.count, uses->count) * 2;
    Ref *items = NEW_ZEROED(builder->scratch, Ref, count);
    *uses = (Refs){memcpy(items, uses->items, uses->count * sizeof *items), count, count};
}

static inline void note_uses(Rewrite *rewrite, Ref old, Ref value) {
    Refs *uses = &rewrite->builder.uses;
    if (value >= uses->count) grow_uses(&rewrite->builder);
    // A node that folds to its operand takes over that one use.
    const Node *node = node_at(&rewrite->old, old);
    if (uses->items[value] && node->op != OP_CONST && value == rewrite->renamed[node->args[0]]) uses->items[value]--;
    uses->items[value] += rewrite->old_uses[old];
    rewrite->renamed[old] = value;
}

APART static Ref retype_constant(Builder *builder, Node node, Type type) {
    node.type = type;
    return node.op == OP_CONST ? build_const(builder, type, const_bits(&node)) : build_verbatim(builder, &node);
}

APART static Ref rebuild_constant(Rewrite *rewrite, Ref old) {
    const Node *node = node_at(&rewrite->old, old);
    Builder *builder = &rewrite->builder;
    Type type = for_machine(builder, node->type);
    Ref value = type == node->type ? build_verbatim(builder, node) : retype_constant(builder, *node, type);
    note_uses(rewrite, old, value);
    return value;
}

static inline Ref renamed(Rewrite *rewrite, Ref old) {
    Ref value = rewrite->renamed[old];
    return value || !old ? value : rebuild_constant(rewrite, old);
}

APART static void fit_to_machine(Builder *builder, Node *node) {
    node->type = for_machine(builder, node->type);
    if (node->op == OP_PTRADD) {
        node->op = OP_ADD;
        node->flags = 0;
        node->args[1] = build_resize(builder, node->type, node->args[1], true);
    } else if (node->op == OP_PTRTOINT || node->op == OP_INTTOPTR) {
        node->op = lane_bits(node->type) < lane_bits(type_of(builder, node->args[0])) ? OP_TRUNC : OP_ZEXT;
    }
}

// A length that covers every lane is no length, and one of 0 is an empty mask.
APART static Ref rebuild_predicate(Rewrite *rewrite, const Node *user) {
    Builder *builder = &rewrite->builder;
    const Ref *parts = node_at(&rewrite->old, user->predicate)->args;
    Ref mask = renamed(rewrite, parts[PREDICATE_MASK]), length = renamed(rewrite, parts[PREDICATE_LENGTH]);
    Type shape = is_vector(user->type) ? user->type : type_of(builder, user->args[user->op == OP_ACCUMULATE]);
    const Node *limit = node_of(builder, length);
    if (limit->op == OP_CONST && !is_scalable(shape) && const_bits(limit) >= lane_count(shape)) length = 0;
    return build_predicate(builder, mask, length, renamed(rewrite, parts[PREDICATE_ELSE]));
}

static inline bool needs_fitting(const Node *node) {
    static const bool ops[OP_FIRST_TARGET] = {[OP_PTRADD] = true, [OP_PTRTOINT] = true};
    return is_pointer(node->type) || (node->op < OP_FIRST_TARGET && ops[node->op]);
}

static inline void build_anew(Rewrite *rewrite, Ref old, Node *node, bool has_changed) {
    Builder *builder = &rewrite->builder;
    const Node *original = node_at(&rewrite->old, old);
    unsigned marks = has_changed ? 0 : original->marks & rewrite->kept_marks;
    rewrite->current = old;
    if (node->predicate) node->predicate = rebuild_predicate(rewrite, node);
    if (needs_fitting(node) && builder->machine) fit_to_machine(builder, node);
    Ref value = marks ? build_folded(builder, node) : build_in_place(builder, node);
    Node *built = node_at(builder->function, value);
    has_changed = has_changed || built->op != original->op || built->type != original->type ||
                  built->args[0] != node->args[0] || built->args[1] != node->args[1] || built->aux != original->aux;
    rewrite->has_changed[old] = has_changed;
    if (marks && !has_changed) built->marks |= marks;
    note_uses(rewrite, old, value);
}

static inline void rebuild_node(Rewrite *rewrite, Ref old) {
    Builder *builder = &rewrite->builder;
    const Node *original = node_at(&rewrite->old, old);
    if (original->op == OP_PREDICATE) return;
    Node node = *original;
    builder->line = node.line;
    bool has_changed = node.predicate;
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        Ref operand = node.args[i];
        if (i && !operand) continue;
        node.args[i] = renamed(rewrite, operand);
        has_changed |= rewrite->has_changed[operand];
    }
    unsigned marks = node.marks & rewrite->kept_marks;
    if (has_changed || !(marks & rewrite->skips)) {
        build_anew(rewrite, old, &node, has_changed);
        return;
    }
    Ref copy = rewrite->renamed[old] = build_unshared(builder, &node);
    if (copy >= builder->uses.count) grow_uses(builder);
    builder->uses.items[copy] = rewrite->old_uses[old];
    node_at(builder->function, copy)->marks = builder->marks | marks;
}

APART static void rebuild_nodes(Rewrite *rewrite, const Ref *refs, uint32_t count) {
    for (const Ref *end = refs + count; refs < end; refs++) rebuild_node(rewrite, *refs);
}

void rewrite_node(Rewrite *rewrite, Ref old) { rebuild_nodes(rewrite, &old, 1); }
Ref rewritten(Rewrite *rewrite, Ref old) { return renamed(rewrite, old); }

static void rebuild_params(Rewrite *rewrite, BlockId id) {
    Builder *builder = &rewrite->builder;
    const Refs *params = &block_at(&rewrite->old, id)->params;
    Refs *new_params = &block_at(builder->function, id)->params;
    if (!new_params->count) RESERVE(builder->function->arena, *new_params, params->count);
    for (uint32_t i = 0; i < params->count; i++) {
        Ref old = params->items[i];
        if (id && !rewrite->old_uses[old]) continue;
        const Node *node = node_at(&rewrite->old, old);
        Type type = for_machine(builder, node->type);
        builder->line = node->line;
        Ref value = rewrite->receive ? rewrite->receive(rewrite, old, type) : build_param(builder, id, type);
        if (node->flags && node_of(builder, value)->op == OP_PARAM) {
            node_at(builder->function, value)->flags = node->flags;
            node_at(builder->function, value)->aux = node->aux;
        }
        rewrite->has_changed[old] = node_of(builder, value)->op != OP_PARAM;
        note_uses(rewrite, old, value);
    }
}

static Edge rebuild_edge(Rewrite *rewrite, const Edge *old) {
    Builder *builder = &rewrite->builder;
    Edge edge = {.target = old->target, .value = old->value};
    edge.args = (Refs){NEW_ARRAY(builder->function->arena, Ref, old->args.count), 0, old->args.count};
    for (uint32_t i = 0; i < old->args.count; i++) {
        Ref param = old->target == NO_BLOCK ? 0 : block_at(&rewrite->old, old->target)->params.items[i];
        if (param && !rewrite->old_uses[param]) continue;
        Ref value = renamed(rewrite, rewrite->sent = old->args.items[i]);
        if (rewrite->send)
            rewrite->send(rewrite, param, value, &edge.args);
        else
            edge.args.items[edge.args.count++] = value;
    }
    return edge;
}

static uint32_t edge_taken(const Block *block, uint64_t value) {
    if (block->exit == EXIT_BRANCH) return !value;
    for (uint32_t i = 1; i < block->edges.count; i++)
        if (block->edges.items[i].value == value) return i;
    return 0;
}

static void rebuild_exit(Rewrite *rewrite, BlockId id) {
    Builder *builder = &rewrite->builder;
    const Block *old = block_at(&rewrite->old, id);
    Block *block = block_at(builder->function, builder->block);
    builder->line = block->line = old->line;
    block->exit = old->exit;
    block->value = renamed(rewrite, old->value);
    uint32_t first = 0, count = old->edges.count, flip = 0;
    const Node *value = node_of(builder, block->value);
    if (value->op == OP_CONST) {
        first = edge_taken(old, const_bits(value));
        count = 1;
        block->exit = EXIT_JUMP;
        block->value = 0;
    } else if (old->exit == EXIT_BRANCH && value->op == OP_XOR && !value->predicate &&
               node_of(builder, value->args[1])->op == OP_CONST) {
        block->value = value->args[0];
        flip = 1;
    }
    block->edges.items = NEW_ARRAY(builder->function->arena, Edge, count);
    block->edges.count = block->edges.capacity = count;
    for (uint32_t i = 0; i < count; i++)
        block->edges.items[i ^ flip] = rebuild_edge(rewrite, &old->edges.items[first + i]);
}

// Results are sent like any other values, so their new types are those of a return that sends undefined ones.
static void rebuild_result_types(Rewrite *rewrite) {
    Builder *builder = &rewrite->builder;
    Function *function = builder->function;
    Refs values = {0};
    rewrite->sent = 0;
    for (uint32_t i = 0; i < function->results.count; i++) {
        Ref value = build_undef(builder, for_machine(builder, function->results.items[i]));
        if (rewrite->send)
            rewrite->send(rewrite, 0, value, &values);
        else
            PUSH(function->arena, values, value);
    }
    function->results.count = 0;
    for (uint32_t i = 0; i < values.count; i++)
        PUSH(function->arena, function->results, type_of(builder, values.items[i]));
}

void finish_rewrite(Rewrite *rewrite) {
    Builder *builder = &rewrite->builder;
    const Cfg *cfg = rewrite->cfg;
    PassContext *context = rewrite->context;
    rewrite->kept_marks = context->has_marks && builder->marks ? ~0U : 0;
    context->has_marks = true;
    context->rewrites++;
    BlockNodes nodes = list_block_nodes(&rewrite->old, rewrite->old_uses, builder->scratch);
    for (BlockId id = 0; id < cfg->block_count; id++) block_at(builder->function, id)->exit = EXIT_UNREACHABLE;
    for (uint32_t position = 0; position < cfg->reachable_count; position++) {
        BlockId id = builder->block = cfg->order[position];
        block_at(builder->function, id)->is_rare = block_at(&rewrite->old, id)->is_rare;
        rebuild_params(rewrite, id);
        if (rewrite->visit_block)
            rewrite->visit_block(rewrite, id, nodes.refs + nodes.start[id], nodes.start[id + 1] - nodes.start[id]);
        else
            rebuild_nodes(rewrite, nodes.refs + nodes.start[id], nodes.start[id + 1] - nodes.start[id]);
        rewrite->current = 0;
        rebuild_exit(rewrite, id);
    }
    builder->block = 0;
    rebuild_result_types(rewrite);
    if (builder->function->names) move_names(builder->function, rewrite->renamed);
}

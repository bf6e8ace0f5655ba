#include "ir/rewrite.h"

#include "ir/alias.h"
#include "ir/fold.h"
#include "ir/names.h"
#include "ir/rule_log.h"

void fail_rule_depth(const Rewrite *rewrite) { fail_rule_loop(rewrite->builder.log, &rewrite->builder); }

void begin_rewrite(Rewrite *rewrite, PassContext *context, Function *function) {
    Arena *scratch = context->scratch;
    uint32_t count = function->nodes.count;
    if (!context->stage.has_regions) assign_regions(function, scratch);
    context->stage.has_regions = true;
    *rewrite = (Rewrite){.context = context, .old = *function, .cfg = current_cfg(function)};
    if (function->names) forget_value_names(function);
    rewrite->old_uses = count_uses(function, rewrite->cfg, scratch);
    rewrite->renamed = NEW_ZEROED(scratch, Ref, count);
    rewrite->has_changed = NEW_ZEROED(scratch, bool, count);

    function->blocks.items = NEW_ZEROED(function->arena, Block, function->blocks.count);
    function->blocks.capacity = function->blocks.count;
    arena_hand_over(function->arena, scratch, rewrite->old.blocks.items);
    function->nodes.count = 1;

    Builder *builder = &rewrite->builder;
    uint32_t room = count + count / 2;
    function->nodes.capacity = 0;
    builder_init(builder, function, scratch, room);
    builder->machine = context->machine;
    builder->log = context->log;
    builder->memo = context->memo;
    builder->cfg = rewrite->cfg;
    builder->uses = (Refs){NEW_ZEROED(scratch, Ref, room + 1), room + 1, room + 1};
}

static inline Type for_machine(const Builder *builder, Type type) {
    return is_pointer(type) && builder->machine ? with_integer_lanes(type, builder->machine->pointer_bits) : type;
}

RARE static void grow_uses(Builder *builder) {
    Refs *uses = &builder->uses;
    uint32_t count = (uint32_t)max_of(builder->function->nodes.capacity, uses->count + 1);
    Ref *items = NEW_ZEROED(builder->scratch, Ref, count);
    *uses = (Refs){memcpy(items, uses->items, uses->count * sizeof *items), count, count};
}

static inline void note_value(Rewrite *rewrite, Ref old, Ref value) {
    Refs *uses = &rewrite->builder.uses;
    if (value >= uses->count) grow_uses(&rewrite->builder);
    uses->items[value] += rewrite->old_uses[old];
    rewrite->renamed[old] = value;
}

APART static Ref retype_constant(Builder *builder, Node node, Type type) {
    node.type = type;
    return node.op == OP_CONST ? build_const(builder, type, const_bits(&node)) : build_verbatim(builder, &node);
}

static inline void rebuild_constant(Rewrite *rewrite, Ref old) {
    const Node *node = node_at(&rewrite->old, old);
    Builder *builder = &rewrite->builder;
    Type type = for_machine(builder, node->type);
    builder->line = node->line;
    note_value(rewrite, old,
               type == node->type ? build_verbatim(builder, node) : retype_constant(builder, *node, type));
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
    Ref mask = rewrite->renamed[parts[PREDICATE_MASK]], length = rewrite->renamed[parts[PREDICATE_LENGTH]];
    Type shape = is_vector(user->type) ? user->type : type_of(builder, user->args[user->op == OP_ACCUMULATE]);
    const Node *limit = node_of(builder, length);
    if (limit->op == OP_CONST && !is_scalable(shape) && const_bits(limit) >= lane_count(shape)) length = 0;
    return build_predicate(builder, mask, length, rewrite->renamed[parts[PREDICATE_ELSE]]);
}

static inline bool needs_fitting(const Node *node) {
    return is_pointer(node->type) || node->op == OP_PTRTOINT || node->op == OP_PTRADD;
}

APART static void note_replacement(Rewrite *rewrite, Ref old, Ref value) {
    Refs *uses = &rewrite->builder.uses;
    // A node that folds to its operand takes over that one use.
    if (value == rewrite->renamed[node_at(&rewrite->old, old)->args[0]] && value < uses->count && uses->items[value])
        uses->items[value]--;
    rewrite->has_changed[old] = true;
    note_value(rewrite, old, value);
}

static inline bool has_changed_operand(const bool *has_changed, const Node *node) {
    return has_changed[node->args[0]] | has_changed[node->args[1]] | has_changed[node->args[2]] | !!node->predicate;
}

static inline void rename_operands(const Ref *renamed, Node *to, const Node *from) {
    Ref a = renamed[from->args[0]], b = renamed[from->args[1]], c = renamed[from->args[2]];
    *to = *from;
    to->args[0] = a;
    to->args[1] = b;
    to->args[2] = c;
}

static inline void build_anew(Rewrite *rewrite, Ref old, const Node *original, bool has_changed) {
    Builder *builder = &rewrite->builder;
    unsigned marks = has_changed ? 0 : original->marks & rewrite->kept_marks;
    Node node;
    rename_operands(rewrite->renamed, &node, original);
    builder->line = original->line;
    rewrite->current = old;
    if (node.predicate) node.predicate = rebuild_predicate(rewrite, &node);
    if (needs_fitting(&node) && builder->machine) {
        fit_to_machine(builder, &node);
        has_changed = true;
    }
    Ref value = marks ? 0 : fold_node(builder, &node);
    if (!value && builder->rewrite) value = builder->rewrite(builder, &node);
    if (value) {
        note_replacement(rewrite, old, value);
        return;
    }
    value = build_verbatim(builder, &node);
    node_at(builder->function, value)->marks |= marks;
    rewrite->has_changed[old] = has_changed | (node.aux != original->aux);
    note_value(rewrite, old, value);
}

static inline void copy_unseen(Rewrite *rewrite, Ref old, const Node *original) {
    Builder *builder = &rewrite->builder;
    Function *function = builder->function;
    if (function->nodes.count == function->nodes.capacity) reserve_nodes(builder, function->nodes.count * UINT64_C(2));
    Ref ref = function->nodes.count++;
    Node *copy = node_at(function, ref);
    rename_operands(rewrite->renamed, copy, original);
    copy->block = builder->block;
    copy->marks |= builder->marks;
    if (copy->is_effect) block_at(function, builder->block)->last_write = ref;
    note_value(rewrite, old, ref);
}

APART static void rebuild_nodes(Rewrite *rewrite, const Ref *refs, uint32_t count) {
    const Node *old_nodes = rewrite->old.nodes.items;
    unsigned skips = rewrite->skips & rewrite->kept_marks;
    for (const Ref *end = refs + count; refs < end; refs++) {
        const Node *original = &old_nodes[*refs];
        if (original->op == OP_PREDICATE) continue;
        bool has_changed = has_changed_operand(rewrite->has_changed, original);
        if (original->marks & skips && !has_changed)
            copy_unseen(rewrite, *refs, original);
        else
            build_anew(rewrite, *refs, original, has_changed);
    }
}

void rewrite_node(Rewrite *rewrite, Ref old) { rebuild_nodes(rewrite, &old, 1); }

Ref rewritten(Rewrite *rewrite, Ref old) {
    if (old && !rewrite->renamed[old]) rebuild_constant(rewrite, old);
    return rewrite->renamed[old];
}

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
        bool is_received = rewrite->receive && !(id && type_in(type, rewrite->crossing_as_they_are));
        Ref value = is_received ? rewrite->receive(rewrite, old, type) : build_param(builder, id, type);
        if (node->flags && node_of(builder, value)->op == OP_PARAM) {
            node_at(builder->function, value)->flags = node->flags;
            node_at(builder->function, value)->aux = node->aux;
        }
        rewrite->has_changed[old] = node_of(builder, value)->op != OP_PARAM;
        note_value(rewrite, old, value);
    }
}

static void rebuild_edge(Rewrite *rewrite, const Edge *old, Edge *edge) {
    const Ref *params = old->target == NO_BLOCK ? NULL : block_at(&rewrite->old, old->target)->params.items;
    uint32_t count = old->args.count;
    *edge = (Edge){old->target, {NEW_ARRAY(rewrite->builder.function->arena, Ref, count), 0, count}, old->value};
    for (uint32_t i = 0; i < count; i++) {
        if (params && !rewrite->old_uses[params[i]]) continue;
        Ref value = rewrite->renamed[rewrite->sent = old->args.items[i]];
        if (rewrite->send && !(params && type_in(type_of(&rewrite->builder, value), rewrite->crossing_as_they_are)))
            rewrite->send(rewrite, params ? params[i] : 0, value, &edge->args);
        else
            PUSH(rewrite->builder.function->arena, edge->args, value);
    }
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
    block->value = rewrite->renamed[old->value];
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
        rebuild_edge(rewrite, &old->edges.items[first + i], &block->edges.items[i ^ flip]);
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
    rewrite->kept_marks = context->stage.has_marks && builder->marks ? ~0U : 0;
    context->stage.has_marks = true;
    BlockNodes nodes = list_block_nodes(&rewrite->old, rewrite->old_uses, builder->scratch);
    for (uint32_t i = 0; i < nodes.constants.count; i++) rebuild_constant(rewrite, nodes.constants.items[i]);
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
    if (rewrite->old.names) move_names(builder->function, &rewrite->old, rewrite->renamed);
}

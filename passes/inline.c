// Builds each inline function in the place of its call, and so in turn those that it calls. The callee's entry goes on
// in the block of the call, and the rest of that block follows where the callee returns.
#include "passes/inline.h"

#include "ir/edit.h"
#include "ir/names.h"
#include "ir/rewrite.h"

// One copy of a function.
typedef struct {
    Builder *builder;
    const Function *from;
    const Cfg *cfg;         // NULL if it has one block
    const uint32_t *uses;   // likewise
    Ref *values;            // by node
    const Ref **results;    // by call that was inlined
    BlockId *heads, *tails; // by block: where its copy starts, and where that has got to
    uint32_t first_slot;
} Copy;

static const Ref *expand_call(Builder *builder, const Function *callee, const Ref *arguments);

static bool is_live(const Copy *copy, Ref ref) { return !copy->uses || copy->uses[ref]; }
static bool is_run(const Copy *copy, BlockId id) { return !copy->cfg || is_reachable(copy->cfg, id); }

// The `argument` nodes of a call, in their order.
static Refs list_arguments(const Function *function, const Node *call, Arena *scratch) {
    uint32_t count = 0;
    for (Ref link = call->args[1]; link; link = node_at(function, link)->args[1]) count++;
    Refs links = {NEW_ARRAY(scratch, Ref, count), count, count};
    for (Ref link = call->args[1]; link; link = node_at(function, link)->args[1]) links.items[--count] = link;
    return links;
}

static uint32_t copy_list(const Copy *copy, ListId list) {
    Function *function = copy->builder->function;
    const Interned *items = interned(&copy->from->lists, list);
    return intern(&function->lists, function->arena, items->bytes, items->size);
}

static Ref copy_node(const Copy *copy, Ref ref) {
    Builder *builder = copy->builder;
    Node node = *node_at(copy->from, ref);
    for (unsigned i = 0; i < operand_count(copy->from, &node); i++) node.args[i] = copy->values[node.args[i]];
    if (node.predicate) {
        const Ref *parts = node_at(copy->from, node.predicate)->args;
        node.predicate =
            build_predicate(builder, copy->values[parts[0]], copy->values[parts[1]], copy->values[parts[2]]);
    }
    if (node.op == OP_SLOT) node.aux += copy->first_slot;
    if (node.op == OP_LANES || node.op == OP_PACKED || node.op == OP_SHUFFLE || node.op == OP_NATIVE_SHUFFLE)
        node.aux = copy_list(copy, node.aux);
    if (node.op == OP_CALL) node.aux &= ~(uint32_t)CALL_MAY_TAIL;
    if (node.op == OP_CALL && node.aux & CALL_ASSEMBLY)
        node.aux = (node.aux & low_bits(CALL_LIST_SHIFT)) | copy_list(copy, node.aux >> CALL_LIST_SHIFT)
                                                                << CALL_LIST_SHIFT;
    return node.block == NO_BLOCK ? build_verbatim(builder, &node) : build(builder, &node);
}

// Arguments are built with their call, since a block may have been split since the last call that shared them.
static void copy_call(const Copy *copy, Ref ref) {
    const Node *call = node_at(copy->from, ref);
    const Symbol *callee = inline_callee(copy->from, call);
    Refs arguments = list_arguments(copy->from, call, copy->builder->scratch);
    FOR_EACH (Ref, link, arguments)
        if (callee)
            *link = copy->values[node_at(copy->from, *link)->args[0]];
        else
            copy->values[*link] = copy_node(copy, *link);
    if (callee)
        copy->results[ref] = expand_call(copy->builder, callee->function, arguments.items);
    else
        copy->values[ref] = copy_node(copy, ref);
}

static void copy_nodes(const Copy *copy) {
    Builder *builder = copy->builder;
    for (Ref ref = 1; ref < copy->from->nodes.count; ref++) {
        const Node *node = node_at(copy->from, ref);
        if (!is_live(copy, ref) || node->op == OP_PARAM || node->op == OP_PREDICATE || node->op == OP_ARGUMENT)
            continue;
        BlockId *tail = &copy->tails[node->block == NO_BLOCK ? 0 : node->block];
        builder->block = *tail;
        if (node->op == OP_CALL)
            copy_call(copy, ref);
        else if (node->op == OP_RESULT && copy->results[node->args[0]])
            copy->values[ref] = copy->results[node->args[0]][node->aux];
        else
            copy->values[ref] = copy_node(copy, ref);
        *tail = builder->block;
    }
}

static void add_blocks(const Copy *copy) {
    Builder *builder = copy->builder;
    Function *function = builder->function;
    bool is_rare = block_at(function, builder->block)->is_rare;
    copy->heads[0] = copy->tails[0] = builder->block;
    for (BlockId id = 1; id < copy->from->blocks.count; id++) {
        if (!is_run(copy, id)) continue;
        BlockId head = copy->heads[id] = copy->tails[id] = add_block(function);
        block_at(function, head)->is_rare = is_rare;
        if (block_name(copy->from, id)) name_block(function, head, block_name(copy->from, id));
        FOR_EACH (const Ref, param, block_at(copy->from, id)->params)
            if (is_live(copy, *param))
                copy->values[*param] = build_param(builder, head, node_at(copy->from, *param)->type);
    }
}

static Jump copy_edge(const Copy *copy, const Edge *edge, BlockId after) {
    bool returns = edge->target == NO_BLOCK;
    Ref *args = NEW_ARRAY(copy->builder->scratch, Ref, edge->args.count + 1);
    Jump jump = {returns ? after : copy->heads[edge->target], args, 0};
    for (uint32_t i = 0; i < edge->args.count; i++)
        if (returns || is_live(copy, block_at(copy->from, edge->target)->params.items[i]))
            args[jump.count++] = copy->values[edge->args.items[i]];
    return jump;
}

// NO_BLOCK unless just one block returns.
static BlockId only_return(const Copy *copy) {
    BlockId found = NO_BLOCK;
    for (BlockId id = 0; id < copy->from->blocks.count; id++) {
        if (!is_run(copy, id) || block_at(copy->from, id)->exit != EXIT_RETURN) continue;
        if (found != NO_BLOCK) return NO_BLOCK;
        found = id;
    }
    return found;
}

// Leaves the builder where the caller goes on, and returns the results.
static const Ref *copy_exits(const Copy *copy) {
    Builder *builder = copy->builder;
    const Function *from = copy->from;
    BlockId last = only_return(copy), after = last == NO_BLOCK ? add_block(builder->function) : copy->tails[last];
    for (BlockId id = 0; id < from->blocks.count; id++) {
        if (id == last || !is_run(copy, id)) continue;
        const Block *block = block_at(from, id);
        builder->block = copy->tails[id];
        end_block(builder, block->exit == EXIT_RETURN ? EXIT_JUMP : block->exit, copy->values[block->value]);
        FOR_EACH (const Edge, edge, block->edges) add_jump(builder, copy_edge(copy, edge, after))->value = edge->value;
    }
    builder->block = after;
    if (last != NO_BLOCK) return copy_edge(copy, block_at(from, last)->edges.items, after).args;
    block_at(builder->function, after)->is_rare = block_at(builder->function, copy->heads[0])->is_rare;
    Ref *results = NEW_ARRAY(builder->scratch, Ref, from->results.count + 1);
    for (uint32_t i = 0; i < from->results.count; i++) results[i] = build_param(builder, after, from->results.items[i]);
    return results;
}

static bool may_write(const Function *function) {
    FOR_EACH (const Node, node, function->nodes)
        if (has_trait(function, node, TRAIT_WRITES)) return true;
    return false;
}

static Ref copy_by_value(Builder *builder, const Node *param, Ref address) {
    uint32_t slot = add_slot(builder->function, byval_size(param), byval_alignment(param));
    Ref home = build_op(builder, OP_SLOT, param->type, 0, 0, 0, slot);
    Ref bytes = build_op(builder, OP_LOAD, vector_of(LANE_I8, byval_size(param)), address, 0, 0, 0);
    build_op(builder, OP_STORE, LANE_VOID, bytes, home, 0, 0);
    return home;
}

// The copy that `byval` asks for is left out if nothing could tell.
static void receive_arguments(const Copy *copy, const Ref *arguments) {
    const Refs *params = &block_at(copy->from, 0)->params;
    bool is_asked = false, writes = false;
    for (uint32_t i = 0; i < params->count; i++) {
        const Node *param = node_at(copy->from, params->items[i]);
        bool has_bytes = param->flags & FLAG_BYVAL && byval_size(param);
        if (has_bytes && !is_asked) writes = may_write(copy->from);
        is_asked |= has_bytes;
        copy->values[params->items[i]] =
            has_bytes && writes ? copy_by_value(copy->builder, param, arguments[i]) : arguments[i];
    }
}

static void copy_value_names(const Copy *copy) {
    Function *function = copy->builder->function;
    for (Ref ref = 1; ref < copy->from->nodes.count; ref++) {
        const Node *node = node_at(copy->from, ref);
        bool is_own = copy->values[ref] && (node->op != OP_PARAM || node->block);
        if (is_own && value_name(copy->from, ref)) name_value(function, copy->values[ref], value_name(copy->from, ref));
    }
}

static const Ref *expand_call(Builder *builder, const Function *callee, const Ref *arguments) {
    Arena *scratch = builder->scratch;
    Copy copy = {.builder = builder,
                 .from = callee,
                 .values = NEW_ZEROED(scratch, Ref, callee->nodes.count),
                 .results = NEW_ZEROED(scratch, const Ref *, callee->nodes.count),
                 .heads = NEW_ARRAY(scratch, BlockId, callee->blocks.count),
                 .tails = NEW_ARRAY(scratch, BlockId, callee->blocks.count),
                 .first_slot = builder->function->slots.count};
    if (callee->blocks.count > 1) {
        copy.cfg = analyze_cfg(callee, scratch);
        copy.uses = count_uses(callee, copy.cfg, scratch);
    }
    if (callee->lane_mask_line) builder->function->lane_mask_line = callee->lane_mask_line;
    FOR_EACH (const Slot, slot, callee->slots) add_slot(builder->function, slot->size, slot->alignment);
    receive_arguments(&copy, arguments);
    add_blocks(&copy);
    copy_nodes(&copy);
    if (callee->names) copy_value_names(&copy);
    return copy_exits(&copy);
}

typedef struct {
    Rewrite rewrite;
    const Ref **results; // by old call
} Inliner;

static void rewrite_call(Inliner *inliner, Ref ref) {
    Rewrite *rewrite = &inliner->rewrite;
    const Node *call = node_at(&rewrite->old, ref);
    const Symbol *callee = inline_callee(&rewrite->old, call);
    Refs arguments = list_arguments(&rewrite->old, call, rewrite->builder.scratch);
    FOR_EACH (Ref, link, arguments)
        if (callee)
            *link = rewritten(rewrite, node_at(&rewrite->old, *link)->args[0]);
        else
            rewrite_node(rewrite, *link);
    rewrite->builder.line = call->line;
    if (callee)
        inliner->results[ref] = expand_call(&rewrite->builder, callee->function, arguments.items);
    else
        rewrite_node(rewrite, ref);
}

static void inline_in_block(Rewrite *rewrite, BlockId id, const Ref *nodes, uint32_t count) {
    (void)id;
    Inliner *inliner = (Inliner *)rewrite;
    for (const Ref *ref = nodes; ref < nodes + count; ref++) {
        const Node *node = node_at(&rewrite->old, *ref);
        if (node->op == OP_CALL)
            rewrite_call(inliner, *ref);
        else if (node->op == OP_RESULT && inliner->results[node->args[0]])
            rewrite->renamed[*ref] = inliner->results[node->args[0]][node->aux];
        else if (node->op != OP_ARGUMENT)
            rewrite_node(rewrite, *ref);
    }
}

static bool calls_inline_function(const Function *function) {
    for (Ref ref = 1; function->module->has_inline_functions && ref < function->nodes.count; ref++)
        if (inline_callee(function, node_at(function, ref))) return true;
    return false;
}

void inline_calls(PassContext *context, Function *function) {
    if (!calls_inline_function(function)) return;
    // Without a machine, pointers keep the type that callees expect. Regions wait until the callees' accesses are seen.
    PassContext portable = {.scratch = context->scratch, .stage.has_regions = true};
    Inliner inliner = {.results = NEW_ZEROED(context->scratch, const Ref *, function->nodes.count)};
    begin_rewrite(&inliner.rewrite, &portable, function);
    inliner.rewrite.visit_block = inline_in_block;
    finish_rewrite(&inliner.rewrite);
}

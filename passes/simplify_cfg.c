#include "passes/passes.h"

#include "ir/rewrite.h"

// Drops what is dead and numbers the nodes in reverse postorder, so that joining two blocks keeps their order.
static void tidy(PassContext *context, Function *function) {
    Rewrite rewrite;
    begin_rewrite(&rewrite, context, function);
    finish_rewrite(&rewrite);
}

static Refs copy_refs(Arena *arena, Refs refs) {
    if (!refs.count) return (Refs){0};
    return (Refs){arena_copy(arena, refs.items, refs.count * sizeof(Ref)), refs.count, refs.count};
}

static bool are_same_edge(const Edge *a, const Edge *b) {
    return a->target == b->target &&
           (!a->args.count || !memcmp(a->args.items, b->args.items, a->args.count * sizeof(Ref)));
}

// Later blocks go first, so that a chain of empty ones takes one step for each.
static void skip_empty_blocks(Function *function, Arena *scratch) {
    const Cfg *cfg = analyze_cfg(function, scratch);
    bool *has_nodes = NEW_ZEROED(scratch, bool, cfg->block_count);
    for (Ref ref = 1; ref < function->nodes.count; ref++)
        if (node_at(function, ref)->block != NO_BLOCK) has_nodes[node_at(function, ref)->block] = true;
    for (uint32_t position = cfg->reachable_count; position--;) {
        Block *block = block_at(function, cfg->order[position]);
        bool has_one_way = block->exit == EXIT_BRANCH || block->exit == EXIT_SWITCH;
        for (uint32_t i = 0; i < block->edges.count; i++) {
            Edge *edge = &block->edges.items[i];
            if (edge->target != NO_BLOCK && !has_nodes[edge->target] &&
                block_at(function, edge->target)->exit == EXIT_JUMP) {
                const Edge *next = block_at(function, edge->target)->edges.items;
                *edge = (Edge){next->target, copy_refs(function->arena, next->args), edge->value};
            }
            has_one_way &= are_same_edge(block->edges.items, edge);
        }
        if (!has_one_way) continue;
        block->exit = EXIT_JUMP;
        block->value = 0;
        block->edges.count = 1;
    }
}

// The one value that a parameter receives apart from itself, or the parameter if there are several.
static Ref only_argument(const Function *function, const BlockFacts *facts, const Ref *same, Ref param,
                         uint32_t index) {
    Ref only = 0;
    for (uint32_t i = 0; i < facts->predecessor_count; i++) {
        Predecessor from = facts->predecessors[i];
        Ref value = same[block_at(function, from.block)->edges.items[from.edge].args.items[index]];
        if (value == param) continue;
        if (only && only != value) return param;
        only = value;
    }
    return only ? only : param;
}

static void replace_values(Function *function, const Ref *same, const BlockId *joined) {
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        Node *node = node_at(function, ref);
        if (node->block == NO_BLOCK) continue;
        if (node->op != OP_PARAM) node->block = joined[node->block];
        for (unsigned i = 0; i < 3; i++) node->args[i] = same[node->args[i]];
    }
    for (BlockId id = 0; id < function->blocks.count; id++) {
        Block *block = block_at(function, id);
        block->value = same[block->value];
        for (uint32_t e = 0; e < block->edges.count; e++) {
            Refs *args = &block->edges.items[e].args;
            for (uint32_t i = 0; i < args->count; i++) args->items[i] = same[args->items[i]];
        }
    }
}

static void join_blocks(Function *function, Arena *scratch) {
    const Cfg *cfg = analyze_cfg(function, scratch);
    Ref *same = NEW_ARRAY(scratch, Ref, function->nodes.count);
    BlockId *joined = NEW_ARRAY(scratch, BlockId, cfg->block_count);
    for (Ref ref = 0; ref < function->nodes.count; ref++) same[ref] = ref;
    for (BlockId id = 0; id < cfg->block_count; id++) joined[id] = id;
    for (uint32_t position = 1; position < cfg->reachable_count; position++) {
        BlockId id = cfg->order[position];
        const BlockFacts *facts = &cfg->blocks[id];
        const Refs *params = &block_at(function, id)->params;
        for (uint32_t i = 0; i < params->count; i++)
            same[params->items[i]] = only_argument(function, facts, same, params->items[i], i);
        if (facts->predecessor_count == 1 && block_at(function, facts->dominator)->exit == EXIT_JUMP)
            joined[id] = joined[facts->dominator];
    }
    for (uint32_t position = 1; position < cfg->reachable_count; position++) {
        BlockId id = cfg->order[position];
        if (joined[id] == id) continue;
        Block *into = block_at(function, joined[id]), *block = block_at(function, id);
        block->params = into->params;
        *into = *block;
        *block = (Block){.exit = EXIT_UNREACHABLE};
    }
    replace_values(function, same, joined);
}

void simplify_cfg(PassContext *context, Function *function) {
    if (function->blocks.count == 1) return;
    tidy(context, function);
    skip_empty_blocks(function, context->scratch);
    join_blocks(function, context->scratch);
    tidy(context, function);
    context->stage.is_legal = false; // new constant operands may have folded
}

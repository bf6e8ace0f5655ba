// Which nodes are live, and how often each is used.
#include "ir/cfg.h"

typedef struct {
    uint32_t *uses;
    Ref *pending;
    uint32_t pending_count;
} Marker;

static inline void mark_used(Marker *marker, Ref ref) {
    marker->pending[marker->pending_count] = ref;
    marker->pending_count += !marker->uses[ref]++;
}

static void mark_exit(Marker *marker, const Block *block) {
    mark_used(marker, block->value);
    if (block->exit != EXIT_RETURN) return;
    const Refs *results = &block->edges.items[0].args;
    for (uint32_t i = 0; i < results->count; i++) mark_used(marker, results->items[i]);
}

// A call keeps all of its results, since their types decide where each is found and how much stack the callee fills.
static void keep_results(const Function *function, uint32_t *uses) {
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op == OP_RESULT && !uses[ref] && uses[node->args[0]]) uses[ref] = 1;
    }
}

uint32_t *count_uses(const Function *function, const Cfg *cfg, Arena *arena) {
    uint32_t count = function->nodes.count;
    Marker marker = {NEW_ZEROED(arena, uint32_t, count), NEW_ARRAY(arena, Ref, count + 1), 0};
    uint32_t *param_index = NEW_ARRAY(arena, uint32_t, count);
    marker.uses[0] = 1; // absent operands are marked like any other, and never followed
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        const Block *block = block_at(function, cfg->order[i]);
        for (uint32_t p = 0; p < block->params.count; p++) param_index[block->params.items[p]] = p;
        mark_exit(&marker, block);
    }
    for (Ref ref = 1; ref < count; ref++) {
        const Node *node = node_at(function, ref);
        if (has_effect(function, node) && is_reachable(cfg, node->block)) mark_used(&marker, ref);
    }
    bool has_calls = false;
    while (marker.pending_count) {
        Ref ref = marker.pending[--marker.pending_count];
        const Node *node = node_at(function, ref);
        if (node->op == OP_PARAM) {
            const BlockFacts *facts = &cfg->blocks[node->block];
            for (uint32_t p = 0; p < facts->predecessor_count; p++) {
                const Edge *edge =
                    &block_at(function, facts->predecessors[p].block)->edges.items[facts->predecessors[p].edge];
                mark_used(&marker, edge->args.items[param_index[ref]]);
            }
        } else if (node->op != OP_CONST) {
            has_calls |= node->op == OP_CALL;
            for (unsigned i = 0; i < 3; i++) mark_used(&marker, node->args[i]);
            mark_used(&marker, node->predicate);
        }
    }
    if (has_calls) keep_results(function, marker.uses);
    marker.uses[0] = 0;
    return marker.uses;
}

static inline bool is_listed(const Node *node, uint32_t uses) {
    return uses && node->block != NO_BLOCK && node->op != OP_PARAM;
}

BlockNodes list_block_nodes(const Function *function, const uint32_t *uses, Arena *arena) {
    // Counted two places ahead, so that filling moves each entry to its final value.
    uint32_t *start = NEW_ZEROED(arena, uint32_t, function->blocks.count + 2);
    for (Ref ref = 1; ref < function->nodes.count; ref++)
        if (is_listed(node_at(function, ref), uses[ref])) start[node_at(function, ref)->block + 2]++;
    for (BlockId id = 0; id < function->blocks.count; id++) start[id + 2] += start[id + 1];
    Ref *refs = NEW_ARRAY(arena, Ref, start[function->blocks.count + 1]);
    for (Ref ref = 1; ref < function->nodes.count; ref++)
        if (is_listed(node_at(function, ref), uses[ref])) refs[start[node_at(function, ref)->block + 1]++] = ref;
    return (BlockNodes){refs, start};
}

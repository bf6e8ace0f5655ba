// Which nodes are live, and how often each is used.
#include "ir/cfg.h"

// One sweep from the last node to the first finds most uses. Only a back edge can wake a node that it has passed.
typedef struct {
    const Function *function;
    const Cfg *cfg;
    uint32_t *uses, *param_index;
    Ref *woken;
    uint32_t woken_count;
    Ref sweep;
} Marker;

static inline void mark_used(Marker *marker, Ref ref) {
    marker->woken[marker->woken_count] = ref;
    marker->woken_count += !marker->uses[ref]++ & (ref > marker->sweep);
}

static inline void mark_incoming(Marker *marker, Ref param) {
    const BlockFacts *facts = &marker->cfg->blocks[node_at(marker->function, param)->block];
    for (const Predecessor *from = facts->predecessors; from != facts->predecessors + facts->predecessor_count; from++)
        mark_used(
            marker,
            block_at(marker->function, from->block)->edges.items[from->edge].args.items[marker->param_index[param]]);
}

static inline void follow_param(Marker *marker, Ref param) {
    marker->sweep = param;
    mark_incoming(marker, param);
    while (marker->woken_count) {
        Ref ref = marker->woken[--marker->woken_count];
        const Node *node = node_at(marker->function, ref);
        if (node->op == OP_PARAM) mark_incoming(marker, ref);
        if (node->op == OP_PARAM || node->op == OP_CONST) continue;
        for (unsigned i = 0; i < 3; i++) mark_used(marker, node->args[i]);
        mark_used(marker, node->predicate);
    }
}

static void mark_exit(uint32_t *uses, const Block *block) {
    uses[block->value]++;
    if (block->exit != EXIT_RETURN) return;
    const Refs *results = &block->edges.items[0].args;
    for (uint32_t i = 0; i < results->count; i++) uses[results->items[i]]++;
}

// A call keeps all of its results, since their types decide where each is found and how much stack the callee fills.
static void keep_results(const Function *function, uint32_t *uses) {
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op == OP_RESULT && !uses[ref] && uses[node->args[0]]) uses[ref] = 1;
    }
}

uint32_t *count_uses(const Function *function, const Cfg *cfg, Arena *arena) {
    uint32_t count = function->nodes.count, *uses = NEW_ZEROED(arena, uint32_t, count);
    Marker marker = {function, cfg, uses, NEW_ARRAY(arena, uint32_t, count), NEW_ARRAY(arena, Ref, count + 1), 0, 0};
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        const Block *block = block_at(function, cfg->order[i]);
        for (uint32_t p = 0; p < block->params.count; p++) marker.param_index[block->params.items[p]] = p;
        mark_exit(uses, block);
    }
    bool has_calls = false;
    const Node *node = node_at(function, count - 1);
    for (Ref ref = count - 1; ref; ref--, node--) {
        if (node->is_effect && is_reachable(cfg, node->block)) {
            uses[ref]++;
            has_calls |= node->op == OP_CALL;
        }
        if (!uses[ref]) continue;
        if (node->op > OP_PARAM) {
            uses[node->args[0]]++;
            uses[node->args[1]]++;
            if (!(node->args[2] | node->predicate)) continue;
            uses[node->args[2]]++;
            uses[node->predicate]++;
        } else if (node->op == OP_PARAM) {
            follow_param(&marker, ref);
        }
    }
    if (has_calls) keep_results(function, uses);
    uses[0] = 0;
    return uses;
}

// Live nodes that follow each other in one block.
typedef struct {
    BlockId block;
    uint32_t first;
} Run;

BlockNodes list_block_nodes(const Function *function, const uint32_t *uses, Arena *arena) {
    uint32_t node_count = function->nodes.count, count = 0, run_count = 0, constant_count = 0;
    Ref *live = NEW_ARRAY(arena, Ref, node_count), *constants = NEW_ARRAY(arena, Ref, node_count);
    Run *runs = NEW_ARRAY(arena, Run, node_count);
    const Node *node = function->nodes.items + 1;
    BlockId block = NO_BLOCK;
    for (Ref ref = 1; ref < node_count; ref++, node++) {
        if (!uses[ref]) continue;
        if (node->op > OP_PARAM) {
            if (node->block != block) runs[run_count++] = (Run){block = node->block, count};
            live[count++] = ref;
        } else if (node->op != OP_PARAM) {
            constants[constant_count++] = ref;
        }
    }
    runs[run_count].first = count;
    // Counted two places ahead, so that filling moves each entry to its final value.
    uint32_t *start = NEW_ZEROED(arena, uint32_t, function->blocks.count + 2);
    for (const Run *run = runs; run < runs + run_count; run++) start[run->block + 2] += run[1].first - run->first;
    for (BlockId id = 0; id < function->blocks.count; id++) start[id + 2] += start[id + 1];
    Ref *refs = NEW_ARRAY(arena, Ref, count);
    for (const Run *run = runs; run < runs + run_count; run++) {
        uint32_t length = run[1].first - run->first;
        memcpy(refs + start[run->block + 1], live + run->first, length * sizeof *refs);
        start[run->block + 1] += length;
    }
    return (BlockNodes){refs, start, {constants, constant_count, constant_count}};
}

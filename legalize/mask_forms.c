// Chooses the lane width of masks that cross edges. Masks joined by logic or by block parameters form a web, and the
// compares that feed it and the operations that it governs vote on one width for all its parameters.
#include "legalize/legalizer.h"

enum { WIDTHS = 4 }; // 8, 16, 32 and 64 bits

typedef struct {
    const Function *function;
    Ref *parent;
    uint32_t (*votes)[WIDTHS];
} Webs;

static Ref web_of(Webs *webs, Ref mask) {
    while (webs->parent[mask]) {
        Ref above = webs->parent[mask];
        if (webs->parent[above]) webs->parent[mask] = webs->parent[above];
        mask = above;
    }
    return mask;
}

static bool is_member(const Webs *webs, Ref ref) {
    const Node *node = node_at(webs->function, ref);
    return is_mask(node->type) && node->block != NO_BLOCK;
}

static void join(Webs *webs, Ref a, Ref b) {
    if (!is_member(webs, a) || !is_member(webs, b)) return;
    a = web_of(webs, a);
    b = web_of(webs, b);
    if (a == b) return;
    webs->parent[a] = b;
    for (unsigned i = 0; i < WIDTHS; i++) webs->votes[b][i] += webs->votes[a][i];
}

static void vote(Webs *webs, Ref mask, Type data) {
    if (is_member(webs, mask) && is_vector(data) && lane_bits(data) >= 8)
        webs->votes[web_of(webs, mask)][floor_log2(lane_bits(data) / 8)]++;
}

static void visit_node(Webs *webs, Ref ref) {
    const Node *node = node_at(webs->function, ref);
    if (node->block == NO_BLOCK) return;
    Type first = node_at(webs->function, node->args[0])->type;
    vote(webs, ref, first);
    vote(webs, predicate_part(webs->function, node, PREDICATE_MASK), node->type ? node->type : first);
    for (unsigned i = 0; i < 3; i++) {
        join(webs, ref, node->args[i]);
        vote(webs, node->args[i], node->type);
    }
}

static bool has_mask_params(const Function *function) {
    for (BlockId id = 1; id < function->blocks.count; id++) {
        const Refs *params = &block_at(function, id)->params;
        for (uint32_t i = 0; i < params->count; i++)
            if (is_mask(node_at(function, params->items[i])->type)) return true;
    }
    return false;
}

static void join_edges(Webs *webs, const Block *block) {
    for (uint32_t e = 0; e < block->edges.count; e++) {
        const Edge *edge = &block->edges.items[e];
        for (uint32_t i = 0; edge->target != NO_BLOCK && i < edge->args.count; i++)
            join(webs, edge->args.items[i], block_at(webs->function, edge->target)->params.items[i]);
    }
}

uint8_t *choose_param_mask_bits(const Rewrite *rewrite) {
    const Function *function = &rewrite->old;
    if (!has_mask_params(function)) return NULL;
    Arena *scratch = rewrite->context->scratch;
    uint32_t count = function->nodes.count;
    Webs webs = {function, NEW_ZEROED(scratch, Ref, count), arena_zeroed(scratch, count * sizeof *webs.votes)};
    for (Ref ref = 1; ref < count; ref++)
        if (rewrite->old_uses[ref]) visit_node(&webs, ref);
    for (uint32_t i = 0; i < rewrite->cfg->reachable_count; i++)
        join_edges(&webs, block_at(function, rewrite->cfg->order[i]));

    uint8_t *bits = NEW_ZEROED(scratch, uint8_t, count);
    for (Ref ref = 1; ref < count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op != OP_PARAM || !is_mask(node->type) || !node->block) continue;
        const uint32_t *votes = webs.votes[web_of(&webs, ref)];
        unsigned best = 0;
        for (unsigned i = 1; i < WIDTHS; i++)
            if (votes[i] > votes[best]) best = i;
        if (votes[best]) bits[ref] = (uint8_t)(8 << best);
    }
    return bits;
}

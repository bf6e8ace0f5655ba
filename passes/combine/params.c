#include "passes/combine/params.h"

// Each round can only rule parameters out. A function that needs more keeps them all as they are.
enum { MAX_ROUNDS = 4 };

static bool can_hold_mask(Type type) { return is_vector(type) && is_integer(type) && !is_mask(type); }

static bool is_extended_mask(const Function *function, const Node *node, const bool *known) {
    const Ref *args = node->args;
    if (node->predicate) return false;
    switch (node->op) {
    case OP_CONST: return !const_bits(node) || const_bits(node) == lane_ones(node->type);
    case OP_SEXT: return is_mask(node_at(function, args[0])->type);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return known[args[0]] && known[args[1]];
    case OP_SELECT: return known[args[1]] && known[args[2]];
    default: return false;
    }
}

// Rules out the parameters that receive anything else, and returns how many those are.
static unsigned check_edges(const Rewrite *rewrite, bool *known) {
    unsigned failed = 0;
    for (uint32_t position = 0; position < rewrite->cfg->reachable_count; position++) {
        const Block *block = block_at(&rewrite->old, rewrite->cfg->order[position]);
        FOR_EACH (const Edge, edge, block->edges) {
            for (uint32_t i = 0; edge->target != NO_BLOCK && i < edge->args.count; i++) {
                Ref param = block_at(&rewrite->old, edge->target)->params.items[i];
                if (!known[param] || known[edge->args.items[i]]) continue;
                known[param] = false;
                failed++;
            }
        }
    }
    return failed;
}

const bool *find_extended_masks(const Rewrite *rewrite) {
    const Function *function = &rewrite->old;
    bool *known = NULL;
    unsigned candidates = 0;
    for (BlockId id = 1; id < function->blocks.count; id++) {
        const Refs *params = &block_at(function, id)->params;
        for (uint32_t i = 0; i < params->count; i++) {
            if (!can_hold_mask(node_at(function, params->items[i])->type)) continue;
            if (!candidates++) known = NEW_ZEROED(rewrite->builder.scratch, bool, function->nodes.count);
            known[params->items[i]] = true;
        }
    }
    for (unsigned round = 0; round < MAX_ROUNDS && candidates; round++) {
        for (Ref ref = 1; ref < function->nodes.count; ref++) {
            const Node *node = node_at(function, ref);
            if (node->op != OP_PARAM && can_hold_mask(node->type)) known[ref] = is_extended_mask(function, node, known);
        }
        unsigned failed = check_edges(rewrite, known);
        if (!failed) return known;
        candidates -= failed;
    }
    return NULL;
}

// A value with at least as many zeros at the bottom.
static uint64_t granule(const Function *function, Ref value, Ref param) {
    const Node *node = node_at(function, value),
               *second = node_at(function, node->op == OP_CONST ? value : node->args[1]);
    if (second->op != OP_CONST || node->predicate) return 1;
    bool keeps_zeros = node == second || node->op == OP_AND || (node->op == OP_ADD && node->args[0] == param);
    return keeps_zeros ? const_bits(second) : 1;
}

uint64_t zero_low_bits(const Rewrite *rewrite, Ref old_param, uint32_t index) {
    const Function *function = &rewrite->old;
    const BlockFacts *facts = &rewrite->cfg->blocks[node_at(function, old_param)->block];
    uint64_t bits = 0;
    for (uint32_t i = 0; i < facts->predecessor_count && !(bits & 1); i++) {
        const Edge *edge = &block_at(function, facts->predecessors[i].block)->edges.items[facts->predecessors[i].edge];
        bits |= granule(function, edge->args.items[index], old_param);
    }
    return facts->predecessor_count ? low_bits(trailing_zeros(bits)) : 0;
}

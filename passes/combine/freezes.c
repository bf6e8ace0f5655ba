// Two uses of a value can differ only if a rewrite sees why its bits are unspecified, and serves each use in another
// way. What comes from a caller, a callee or memory is one value in one register, and so is all that is computed from
// such values by operations that are specified for every input.
#include "passes/combine/freezes.h"

enum { MAX_ROUNDS = 4, PROMISES = FLAG_NSW | FLAG_NUW | FLAG_NNAN | FLAG_NINF };

// Each is worse than the one before.
typedef enum { STEADY, STEADY_WITHOUT_FLAGS, MAY_VARY } Steadiness;

typedef struct {
    const Function *function;
    uint8_t *steadiness; // by node
    bool may_forward;    // a store has been passed whose value, if forwarded to a load, would not be steady
} Survey;

static bool is_below(const Function *function, Ref value, unsigned limit) {
    const Node *node = node_at(function, value), *mask = node_at(function, node->op == OP_AND ? node->args[1] : 0);
    if (mask->op == OP_CONST && !node->predicate) return const_bits(mask) < limit;
    if (node->op == OP_CONST) return const_bits(node) < limit;
    for (unsigned lane = 0; node->op == OP_LANES && lane < lane_count(node->type); lane++)
        if (constant_lane(function, node, lane) >= limit) return false;
    return node->op == OP_LANES;
}

// A shift that is too far counts, since no rewrite looks into one or makes it undef.
static bool is_always_specified(const Function *function, const Node *node) {
    Type first = node_at(function, node->args[0])->type;
    if (node->predicate && !predicate_part(function, node, PREDICATE_ELSE) && node->op != OP_REDUCE) return false;
    // Arithmetic on floats would be slower without its promises, and a reduction would get another identity.
    if (node->flags & (FLAG_NNAN | FLAG_NINF) && node->op != OP_FCMP) return false;
    switch (node->op) {
    case OP_EXTRACT:
    case OP_PERMUTE: return is_below(function, node->args[1], lane_count(first));
    case OP_INSERT: return is_below(function, node->args[2], lane_count(first));
    case OP_SLICE: return node->aux + lane_count(node->type) <= lane_count(first);
    case OP_SPLICE:
    case OP_FPTOSI:
    case OP_FPTOUI:
    case OP_COMPRESS:
    case OP_EXPAND: return false;
    default: return node->op < OP_FIRST_TARGET && !has_trait(function, node, TRAIT_LOWERED);
    }
}

// The values whose bits reach the node's; 0 in the other places.
static void list_sources(const Function *function, const Node *node, Ref sources[6]) {
    bool hides_operands = node->op <= OP_PARAM || freezes(node->op) || node->op == OP_RESULT;
    for (unsigned i = 0; i < 3; i++) {
        sources[i] = hides_operands || has_trait(function, node, TRAIT_READS) ? 0 : node->args[i];
        sources[3 + i] = predicate_part(function, node, i);
    }
    if (node->op != OP_SHUFFLE) return;
    const int16_t *lanes = shuffle_lanes(function, node);
    bool reads_second = false, is_broadcast = true;
    for (unsigned i = 0; i < lane_count(node->type); i++) {
        reads_second |= lanes[i] >= (int)lane_count(node_at(function, node->args[0])->type);
        is_broadcast &= !lanes[i];
    }
    if (!reads_second) sources[1] = 0;
    // This is how LLVM spells a splat.
    const Node *insert = node_at(function, node->args[0]);
    if (is_broadcast && insert->op == OP_INSERT && is_below(function, insert->args[2], 1)) sources[0] = insert->args[1];
}

static bool has_open_lanes(const Function *function, const Node *node) {
    for (unsigned i = 0; node->op == OP_SHUFFLE && i < lane_count(node->type); i++)
        if (shuffle_lanes(function, node)[i] == ANY_LANE) return true;
    return false;
}

static Steadiness judge(Survey *survey, const Node *node) {
    const Function *function = survey->function;
    if (has_trait(function, node, TRAIT_WRITES)) {
        survey->may_forward |= node->op == OP_STORE && survey->steadiness[node->args[0]];
        return STEADY;
    }
    if (!is_always_specified(function, node) || has_open_lanes(function, node)) return MAY_VARY;
    // A slot's address counts as varying, since a load from it may become the value that was stored, or undef.
    if (has_trait(function, node, TRAIT_READS) &&
        (survey->may_forward || survey->steadiness[node->args[0]] == MAY_VARY))
        return MAY_VARY;
    Ref sources[6];
    list_sources(function, node, sources);
    int64_t worst = node->flags & PROMISES ? STEADY_WITHOUT_FLAGS : STEADY;
    for (unsigned i = 0; i < 6; i++) worst = max_of(worst, survey->steadiness[sources[i]]);
    return (Steadiness)worst;
}

// Returns whether a parameter of an earlier block has become worse.
static bool pass_along_edges(Survey *survey, const Cfg *cfg, BlockId id) {
    bool has_changed = false;
    FOR_EACH (const Edge, edge, block_at(survey->function, id)->edges) {
        for (uint32_t i = 0; edge->target != NO_BLOCK && i < edge->args.count; i++) {
            uint8_t *param = &survey->steadiness[block_at(survey->function, edge->target)->params.items[i]];
            if (*param >= survey->steadiness[edge->args.items[i]]) continue;
            *param = survey->steadiness[edge->args.items[i]];
            has_changed |= cfg->blocks[edge->target].position <= cfg->blocks[id].position;
        }
    }
    return has_changed;
}

// NULL if the parameters do not settle in a few rounds.
static uint8_t *find_steadiness(const Rewrite *rewrite) {
    const Function *function = &rewrite->old;
    const Cfg *cfg = rewrite->cfg;
    Arena *scratch = rewrite->builder.scratch;
    Survey survey = {function, NEW_ZEROED(scratch, uint8_t, function->nodes.count), false};
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        Op op = node_at(function, ref)->op;
        if (op == OP_UNDEF || op == OP_SLOT) survey.steadiness[ref] = MAY_VARY;
    }
    BlockNodes nodes = list_block_nodes(function, rewrite->old_uses, scratch);
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        bool has_changed = survey.may_forward = false;
        for (uint32_t position = 0; position < cfg->reachable_count; position++) {
            BlockId id = cfg->order[position];
            for (uint32_t i = nodes.start[id]; i < nodes.start[id + 1]; i++)
                survey.steadiness[nodes.refs[i]] = (uint8_t)judge(&survey, node_at(function, nodes.refs[i]));
            has_changed |= pass_along_edges(&survey, cfg, id);
        }
        if (!has_changed) return survey.steadiness;
    }
    return NULL;
}

static void push_incoming(const Rewrite *rewrite, Ref param, Refs *pending) {
    BlockId id = node_at(&rewrite->old, param)->block;
    const BlockFacts *facts = &rewrite->cfg->blocks[id];
    uint32_t index = 0;
    while (block_at(&rewrite->old, id)->params.items[index] != param) index++;
    for (const Predecessor *from = facts->predecessors; from != facts->predecessors + facts->predecessor_count; from++)
        PUSH(rewrite->builder.scratch, *pending,
             block_at(&rewrite->old, from->block)->edges.items[from->edge].args.items[index]);
}

void drop_needless_freezes(Rewrite *rewrite) {
    const Function *function = &rewrite->old;
    Arena *scratch = rewrite->builder.scratch;
    uint8_t *steadiness = find_steadiness(rewrite);
    Refs pending = {0};
    for (Ref ref = 1; steadiness && ref < function->nodes.count; ref++) {
        Node *node = node_at(function, ref);
        if (node->op != OP_FREEZE || !rewrite->old_uses[ref] || steadiness[node->args[0]] == MAY_VARY) continue;
        node->op = OP_BITCAST; // to its own type, which the builder folds
        node->marks = 0;
        PUSH(scratch, pending, node->args[0]);
    }
    while (pending.count) {
        Ref ref = pending.items[--pending.count], sources[6];
        if (steadiness[ref] == STEADY) continue;
        steadiness[ref] = STEADY;
        Node *node = node_at(function, ref);
        node->flags &= ~PROMISES;
        if (node->op == OP_PARAM) push_incoming(rewrite, ref, &pending);
        list_sources(function, node, sources);
        for (unsigned i = 0; i < 6; i++) PUSH(scratch, pending, sources[i]);
    }
}

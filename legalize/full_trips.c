// Where a length has to become a mask, a block of a loop is built twice: without the length, for the trips on which it
// covers every lane, and as it was.
#include "ir/edit.h"
#include "legalize/legalizer.h"

typedef enum { AFTER, BEFORE, TWICE } Placement;

typedef struct {
    Rewrite rewrite;
    uint8_t *placement;    // by old node
    uint32_t *uses_within; // by old node: its uses among those that are built twice
    Ref full_length;       // the new value that is known to be full, or 0
} Versioner;

static Ref length_of(const Function *function, const Node *node) {
    return node->op == OP_FIRST ? node->args[0] : predicate_part(function, node, PREDICATE_LENGTH);
}

static Ref drop_full_length(Builder *builder, const Node *node) {
    Ref full = ((Versioner *)builder)->full_length;
    if (!full || length_of(builder->function, node) != full) return 0;
    if (node->op == OP_FIRST) return build_const(builder, node->type, 1);
    const Ref *parts = node_of(builder, node->predicate)->args;
    Node plain = *node;
    plain.predicate = build_predicate(builder, parts[PREDICATE_MASK], 0, parts[PREDICATE_ELSE]);
    return build(builder, &plain);
}

static unsigned inputs_of(const Function *function, const Node *node, Ref inputs[6]) {
    for (unsigned i = 0; i < 3; i++) {
        inputs[i] = node->args[i];
        inputs[3 + i] = predicate_part(function, node, i);
    }
    return node->op == OP_PREDICATE ? 0 : 6;
}

// Returns the most lanes that `length` governs, or 0 if the block cannot be built twice.
static unsigned place_nodes(Versioner *versioner, const Ref *nodes, uint32_t count, Ref length) {
    const Function *old = &versioner->rewrite.old;
    unsigned lanes = 0;
    Ref inputs[6];
    for (uint32_t i = 0; i < count; i++) {
        const Node *node = node_at(old, nodes[i]);
        if (acts_like_call(node->op) || is_scalable(node->type)) return 0;
        bool is_governed = length_of(old, node) == length,
             twice = is_governed || (lanes && has_trait(old, node, TRAIT_READS | TRAIT_WRITES));
        for (unsigned k = inputs_of(old, node, inputs); k--;) {
            const Node *input = node_at(old, inputs[k]);
            if (is_scalable(input->type)) return 0;
            twice |= input->block == node->block && versioner->placement[inputs[k]] == TWICE;
            if (is_governed) lanes = (unsigned)max_of(lanes, max_of(lane_count(input->type), lane_count(node->type)));
        }
        versioner->placement[nodes[i]] = twice                                              ? TWICE
                                         : has_trait(old, node, TRAIT_READS | TRAIT_WRITES) ? BEFORE
                                                                                            : AFTER;
    }
    for (uint32_t i = count; i--;) {
        const Node *node = node_at(old, nodes[i]);
        // An address folds into the accesses of each version, but only if it is theirs alone.
        if (node->op == OP_ADD && !is_vector(node->type) && nodes[i] != length &&
            versioner->uses_within[nodes[i]] == versioner->rewrite.old_uses[nodes[i]])
            versioner->placement[nodes[i]] = TWICE;
        for (unsigned k = versioner->placement[nodes[i]] == AFTER ? 0 : inputs_of(old, node, inputs); k--;) {
            if (node_at(old, inputs[k])->block != node->block) continue;
            if (versioner->placement[inputs[k]] == AFTER) versioner->placement[inputs[k]] = BEFORE;
            versioner->uses_within[inputs[k]] += k < 3 && versioner->placement[nodes[i]] == TWICE;
        }
    }
    return lanes <= lane_ones(node_at(old, length)->type) ? lanes : 0;
}

static void rewrite_placed(Versioner *versioner, const Ref *nodes, uint32_t count, Placement placement) {
    for (uint32_t i = 0; i < count; i++)
        if (versioner->placement[nodes[i]] == placement) rewrite_node(&versioner->rewrite, nodes[i]);
}

static bool is_needed_after(const Versioner *versioner, Ref old) {
    return versioner->placement[old] == TWICE && node_at(&versioner->rewrite.old, old)->type &&
           versioner->rewrite.old_uses[old] > versioner->uses_within[old];
}

static void build_version(Versioner *versioner, const Ref *nodes, uint32_t count, BlockId block, BlockId join) {
    Builder *builder = &versioner->rewrite.builder;
    builder->block = block;
    block_at(builder->function, block)->is_rare = !versioner->full_length;
    rewrite_placed(versioner, nodes, count, TWICE);
    Refs results = {0};
    for (uint32_t i = 0; i < count; i++)
        if (is_needed_after(versioner, nodes[i])) PUSH(builder->scratch, results, versioner->rewrite.renamed[nodes[i]]);
    end_with_jump(builder, (Jump){join, results.items, results.count});
}

// Where one instruction makes a length's mask, that is cheap until the parts of a split vector each need their own.
static bool makes_masks_dear(const Machine *machine, const Node *node) {
    if (!counts_lanes(machine)) return true;
    if (!is_vector(node->type)) return false;
    return !fits_register(machine, needs_pair(machine, node->type) ? narrower_lanes(node->type) : node->type);
}

// The first that is not constant, if the block is worth building twice for it.
static Ref length_to_drop(const Rewrite *rewrite, const Ref *nodes, uint32_t count) {
    const Function *function = &rewrite->old;
    Ref length = 0;
    bool is_dear = false;
    for (uint32_t i = 0; i < count && !(length && is_dear); i++) {
        const Node *node = node_at(function, nodes[i]);
        if (!length) length = length_of(function, node);
        if (length && node_at(function, length)->op == OP_CONST) length = 0;
        is_dear |= makes_masks_dear(rewrite->builder.machine, node);
    }
    return is_dear ? length : 0;
}

static void remark_kept_mask(const Rewrite *rewrite, const Ref *nodes, Ref length) {
    while (length_of(&rewrite->old, node_at(&rewrite->old, *nodes)) != length) nodes++;
    rewrite->context->remark(rewrite->context->user, node_at(&rewrite->old, *nodes)->line,
                             "this loop keeps its mask on every trip");
}

static void visit_block(Rewrite *rewrite, BlockId id, const Ref *nodes, uint32_t count) {
    Versioner *versioner = (Versioner *)rewrite;
    Builder *builder = &rewrite->builder;
    Ref length = rewrite->cfg->blocks[id].loop == NO_BLOCK ? 0 : length_to_drop(rewrite, nodes, count);
    unsigned lanes = length ? place_nodes(versioner, nodes, count, length) : 0;
    if (length && !lanes && rewrite->context->remark) remark_kept_mask(rewrite, nodes, length);
    if (lanes < 2) {
        for (uint32_t i = 0; i < count; i++) rewrite_node(rewrite, nodes[i]);
        return;
    }
    rewrite_placed(versioner, nodes, count, BEFORE);
    length = rewritten(rewrite, length);
    Ref is_full = build_compare(builder, COND_UGE, length, build_const(builder, type_of(builder, length), lanes));
    BlockId join = add_block(builder->function), full = add_block(builder->function),
            partial = add_block(builder->function);
    end_with_branch(builder, is_full, (Jump){.target = full}, (Jump){.target = partial});
    versioner->full_length = length;
    build_version(versioner, nodes, count, full, join);
    versioner->full_length = 0;
    build_version(versioner, nodes, count, partial, join);
    builder->block = join;
    for (uint32_t i = 0; i < count; i++)
        if (is_needed_after(versioner, nodes[i]))
            rewrite->renamed[nodes[i]] = build_param(builder, join, type_of(builder, rewrite->renamed[nodes[i]]));
    rewrite_placed(versioner, nodes, count, AFTER);
}

static bool has_lengths(const Function *function) {
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op == OP_FIRST || (node->op == OP_PREDICATE && node->args[PREDICATE_LENGTH])) return true;
    }
    return false;
}

static bool has_dear_masks(const Machine *machine, const Function *function) {
    FOR_EACH (const Node, node, function->nodes)
        if (makes_masks_dear(machine, node)) return true;
    return false;
}

void separate_full_trips(PassContext *context, Function *function) {
    if (function->blocks.count < 2 || !has_lengths(function) || !has_dear_masks(context->machine, function)) return;
    Versioner versioner = {0};
    begin_rewrite(&versioner.rewrite, context, function);
    versioner.placement = NEW_ZEROED(context->scratch, uint8_t, versioner.rewrite.old.nodes.count);
    versioner.uses_within = NEW_ZEROED(context->scratch, uint32_t, versioner.rewrite.old.nodes.count);
    versioner.rewrite.visit_block = visit_block;
    versioner.rewrite.builder.rewrite = drop_full_length;
    finish_rewrite(&versioner.rewrite);
}

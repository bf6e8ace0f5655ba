// Loops whose counter is also the active length of every vector instruction.
//
// Such a loop is selected like any other, with a mask for its length. Only once the allocator is known to have added
// no vector instruction to it, which would lose its last lanes too, is the mask taken out.
#include "codegen/selector.h"
#include "codegen/targets/arm-mve/generated.h"
#include "codegen/targets/arm-mve/mve.h"

// Keeps the loop within reach of a short branch.
enum { MAX_TAIL_LOOP = 100 };

static bool is_within(const Selector *selector, Ref mask, Ref length_mask) {
    const Node *node = selected_node(selector, mask);
    return mask == length_mask ||
           (node->op == OP_AND && (node->args[0] == length_mask || node->args[1] == length_mask));
}

// Whether a lane of 0 in the first operand adds nothing to the result.
static bool is_sum(const Node *node) {
    static const uint16_t sums[] = {NODE_SUM_SIGNED,      NODE_SUM_UNSIGNED,     NODE_DOT_SIGNED,
                                    NODE_DOT_UNSIGNED,    NODE_HIGH_SUM_SIGNED,  NODE_HIGH_SUM_UNSIGNED,
                                    NODE_HIGH_DOT_SIGNED, NODE_HIGH_DOT_UNSIGNED};
    for (unsigned i = 0; i < COUNT_OF(sums); i++)
        if (sums[i] == node->op) return true;
    return node->op == OP_REDUCE && node->aux == OP_ADD;
}

static bool has_zero_tail(const Selector *selector, Ref vector, Ref mask) {
    const Node *node = selected_node(selector, vector), *rest = selected_node(selector, node->args[2]);
    return node->op == OP_SELECT && is_within(selector, node->args[0], mask) && rest->op == OP_CONST &&
           !const_bits(rest);
}

// Whether the node can do without the lanes that are past the length.
static bool ignores_tail(const Selector *selector, const Node *node, Ref mask) {
    const Function *function = source_of(selector);
    unsigned lanes = lane_count(selected_node(selector, mask)->type);
    bool has_vectors = is_vector(node->type);
    if (node->op == OP_CALL || (has_vectors && lane_count(node->type) != lanes)) return false;
    for (unsigned i = 0; node->op != OP_PREDICATE && i < 3; i++) {
        Type type = selected_node(selector, node->args[i])->type;
        if (is_vector(type) && lane_count(type) != lanes) return false;
        has_vectors |= is_vector(type);
    }
    if (!has_vectors || has_trait(function, node, TRAIT_LANEWISE)) return true;
    switch (node->op) {
    case OP_BITCAST: return is_vector(node->type) && is_vector(selected_node(selector, node->args[0])->type);
    case OP_FIRST:
    case OP_SPLAT: return true;
    case OP_LOAD:
    case OP_GATHER: return !(node->flags & FLAG_VOLATILE);
    case OP_STORE:
    case OP_SCATTER: return is_within(selector, predicate_part(function, node, PREDICATE_MASK), mask);
    default: return is_sum(node) && has_zero_tail(selector, node->args[0], mask);
    }
}

// Whether nothing after the loop reads a lane that its last trip would leave unwritten.
static bool keeps_tail_inside(const Selector *selector, const Ref *refs, uint32_t count, const Edge *back, Ref mask) {
    const Function *function = source_of(selector);
    for (uint32_t i = 0; i < count; i++) {
        const Node *node = node_at(function, refs[i]), *kept = node_at(function, node->args[2]);
        if (!is_vector(node->type)) continue;
        if (node->op == OP_SELECT && node->args[0] == mask && kept->op == OP_PARAM && !is_mask(node->type)) continue;
        uint32_t uses = 0;
        for (uint32_t k = 0; k < back->args.count; k++) uses += back->args.items[k] == refs[i];
        for (uint32_t user = i + 1; user < count; user++)
            for (unsigned k = 0; k < 3 && node_at(function, refs[user])->op != OP_PREDICATE; k++)
                uses += (node_at(function, refs[user])->args[k] == refs[i]) +
                        (predicate_part(function, node_at(function, refs[user]), k) == refs[i]);
        if (uses < selector->uses[refs[i]]) return false;
    }
    return true;
}

void mve_note_tail_loop(Selector *selector, const Ref *refs, uint32_t count) {
    BlockId id = selector->builder.block;
    const Block *block = block_at(source_of(selector), id);
    const Node *test = selected_node(selector, block->value), *limit = selected_node(selector, test->args[1]);
    if (block->exit != EXIT_BRANCH || test->op != OP_SETCC || limit->op != OP_CONST || count > MAX_TAIL_LOOP) return;
    unsigned back = test->aux == COND_ULE;
    if ((!back && test->aux != COND_UGT) || block->edges.items[back].target != id) return;
    Ref next = counted_down(&selector->builder, test->args[0], (int64_t)const_bits(limit), back), mask = 0;
    if (!next || !selector->is_stepped[next]) return;
    for (uint32_t i = 0; i < count; i++) {
        const Node *node = selected_node(selector, refs[i]);
        if (node->op == OP_FIRST && node->args[0] == test->args[0] && lane_count(node->type) == const_bits(limit))
            mask = refs[i];
    }
    for (uint32_t i = 0; mask && i < count; i++)
        if (!ignores_tail(selector, selected_node(selector, refs[i]), mask)) return;
    if (mask && keeps_tail_inside(selector, refs, count, &block->edges.items[back], mask))
        selector->code->blocks.items[id].length_mask = selector->vreg_of[mask];
}

static bool is_mention(const Operand *operand, VReg mask) {
    return operand->kind == OPERAND_STATE && operand->id == mask;
}

// Every instruction under the mask must have a form without one.
static bool can_drop_mask(const MFunction *function, const MBlock *block) {
    unsigned scalars = class_for(function->target, LANE_I32);
    FOR_EACH (const Inst, inst, block->insts)
        for (const Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++) {
            if (inst->is_inserted && operand->kind == OPERAND_REGISTER && reg_class(operand->reg) != scalars)
                return false;
            if (is_mention(operand, block->length_mask) && operand->role == ROLE_USE && !operand->number) return false;
        }
    return block->insts.count <= MAX_TAIL_LOOP;
}

// Without the mask, the state may still hold what it is set to next.
static void drop_mask(const StateRegister *state, MBlock *block) {
    uint32_t kept = 0;
    VReg held = 0;
    FOR_EACH (const Inst, inst, block->insts) {
        VReg written = inst->form == state->set ? inst->operands->vreg : 0;
        for (Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++) {
            if (operand->kind == OPERAND_STATE && operand->role != ROLE_USE) written = operand->id;
            if (is_mention(operand, block->length_mask)) operand->kind = OPERAND_NONE;
        }
        if (written && (written == block->length_mask || written == held)) continue;
        if (written) held = written;
        block->insts.items[kept++] = *inst;
    }
    block->insts.count = kept;
}

static bool is_read(const MBlock *block, const MEdge *back, VReg vreg) {
    FOR_EACH (const Inst, inst, block->insts)
        for (const Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
            if (operand->vreg == vreg && operand->role == ROLE_USE) return true;
    FOR_EACH (const VReg, argument, back->args)
        if (*argument == vreg) return true;
    return false;
}

// The machine turns the last lanes off, so to logic on masks in ordinary registers they may as well be on.
static void settle_saves(const Target *target, MBlock *block, const MEdge *back) {
    for (uint32_t i = block->insts.count; i--;) {
        Inst *inst = &block->insts.items[i];
        if (inst->form != target->states->save) continue;
        if (inst->operands->vreg == block->length_mask) inst->form = FORM_ALL_LANES;
        if (!is_read(block, back, inst->operands->vreg))
            memmove(inst, inst + 1, (--block->insts.count - i) * sizeof *inst);
    }
}

static void predicate_tails(MFunction *function) {
    for (BlockId id = 0; id < function->blocks.count; id++) {
        MBlock *block = &function->blocks.items[id];
        if (!block->length_mask) continue;
        MEdge *edges = block->edges.items, back = edges[edges[1].target == id], out = edges[edges[1].target != id];
        unsigned lanes = lane_count(function->vregs.items[block->length_mask].type);
        const Form *start = lanes == 4    ? FORM_START_TAIL_LOOP_32
                            : lanes == 8  ? FORM_START_TAIL_LOOP_16
                            : lanes == 16 ? FORM_START_TAIL_LOOP_8
                                          : NULL;
        if (!start || out.target == id || back.moves.count || !can_drop_mask(function, block)) continue;
        drop_mask(function->target->states, block);
        settle_saves(function->target, block, &back);
        block->insts.items[block->insts.count - 1].form = FORM_END_TAIL_LOOP;
        edges[0] = back;
        edges[1] = out;
        const BlockFacts *facts = &function->cfg->blocks[id];
        for (uint32_t i = 0; i < facts->predecessor_count; i++) {
            MBlock *from = &function->blocks.items[facts->predecessors[i].block];
            if (from == block) continue;
            FOR_EACH (MEdge, edge, from->edges)
                if (edge->target == id) PUSH(function->arena, edge->moves, (Inst){.form = start});
        }
    }
}

const Pass arm_mve_passes[] = {
    {"predicate-tails", .needs_target = true, .summary = "Takes the mask out of loops that dlstp and letp can limit.",
     .run_allocated = predicate_tails},
    {0},
};

// One scan gives each value a list of uses and an interval, and each loop its register pressure. No set of live
// values is ever built, so the cost is linear however many of them there are.
#include "codegen/regalloc/allocator.h"

// An instruction that is cheaper if its result takes the register of `use` or `other`.
typedef struct {
    VReg def, use, other;
    bool is_copy;
} Tie;

typedef ARRAY(Tie) Ties;

static void number_blocks(Allocation *a) {
    Position position = 1;
    for (uint32_t i = 0; i < a->cfg->reachable_count; i++) {
        BlockId id = a->function->order[i], header = a->cfg->blocks[id].loop;
        BlockState *block = &a->blocks[id];
        block->start = position;
        block->end = position + a->function->blocks.items[id].insts.count + 1;
        position = block->end + 1;
        if (header == NO_BLOCK) continue;
        block->loop = header == id ? NEW_ZEROED(a->scratch, Loop, 1) : a->blocks[header].loop;
        block->loop->end = block->end;
        block->loop->last_block = id;
    }
    a->uses.capacity = 2 * position + 64;
    a->uses.items = NEW_ARRAY(a->scratch, Use, a->uses.capacity);
    PUSH(a->scratch, a->uses, (Use){.position = NEVER});
}

static inline void note_def(Allocation *a, VReg vreg) {
    Value *value = &a->values[vreg];
    value->def = a->now;
    value->block = value->spill_block = a->block_id;
    a->defined.items[a->defined.count++] = vreg;
}

static inline void reserve_uses(Allocation *a, uint32_t count) {
    while (a->uses.capacity - a->uses.count < count)
        a->uses.items = arena_grow(a->scratch, a->uses.items, &a->uses.capacity, sizeof(Use));
}

static inline void note_use(Allocation *a, VReg vreg, uint8_t depth, bool can_fold) {
    Value *value = &a->values[vreg];
    uint32_t index = a->uses.count++;
    a->uses.items[index] = (Use){.vreg = vreg, .position = a->now, .depth = depth, .can_fold = can_fold};
    a->uses.items[value->last_use].next = index; // that of use 0 is never followed
    value->next_use = value->last_use ? value->next_use : index;
    value->last_use = index;
    value->end = a->now;
    value->last_block = a->block_id;
}

static void note_fixed(Loop *loop, Reg reg) {
    if (loop) loop->fixed[reg_class(reg)] |= reg_bit(reg);
}

static void note_tie(Allocation *a, const Inst *inst, const Operand *def, Ties *ties) {
    Tie tie = {.def = def->vreg, .use = inst->operands[def->tied - 1].vreg};
    if (def->or_tied && inst->operands[def->or_tied - 1].kind == OPERAND_REGISTER)
        tie.other = inst->operands[def->or_tied - 1].vreg;
    PUSH(a->scratch, *ties, tie);
}

static inline void scan_result(Allocation *a, const Inst *inst, const Operand *def, Ties *ties) {
    note_def(a, def->vreg);
    a->values[def->vreg].is_early = def->role == ROLE_EARLY_DEF;
    if (def->tied) note_tie(a, inst, def, ties);
}

// For a register operand that is fixed, or limited to a subset.
APART static void scan_constrained(Allocation *a, const Inst *inst, const Operand *operand, uint8_t depth, Ties *ties) {
    Value *value = &a->values[operand->vreg];
    if (operand->subset) value->subset = operand->subset;
    if (operand->reg && inst->kind != INST_CALL) note_fixed(a->block->loop, operand->reg);
    if (operand->role != ROLE_USE) {
        scan_result(a, inst, operand, ties);
        if (!operand->tied || !operand->reg || inst->kind != INST_BRANCH) return;
        Value *counter = &a->values[inst->operands[operand->tied - 1].vreg];
        counter->is_counter = true;
        counter->hint = operand->reg;
    } else if (!operand->reg) {
        note_use(a, operand->vreg, depth, operand->memory_bytes);
    } else if ((is_grouped(a, value) && note_mask_use(a, operand)) || !value->is_constant) {
        // Any other constant is as well rebuilt in place.
        note_use(a, operand->vreg, depth, false);
        if (!value->hint && !value->is_carried) value->hint = operand->reg;
    }
}

static inline void scan_instruction(Allocation *a, Inst *inst, uint8_t depth, Ties *ties) {
    uint32_t first_use = a->uses.count, first_def = a->defined.count;
    bool has_address = false, commutes = false, is_plain = inst->kind <= INST_MASKED || inst->kind == INST_BRANCH;
    reserve_uses(a, 2U * inst->operand_count);
    for (const Operand *operand = inst->operands, *end = operand + inst->operand_count; operand < end; operand++) {
        if (operand->kind == OPERAND_REGISTER) {
            commutes |= operand->commutes;
            if (operand->reg || operand->subset) {
                scan_constrained(a, inst, operand, depth, ties);
                is_plain = false;
            } else if (operand->role == ROLE_USE) {
                note_use(a, operand->vreg, depth, operand->memory_bytes);
            } else {
                scan_result(a, inst, operand, ties);
                is_plain &= operand->role == ROLE_DEF;
            }
        } else if (operand->kind == OPERAND_ADDRESS) {
            has_address = true;
            is_plain &= !operand->reg && !operand->subset;
            if (operand->subset) a->values[operand->vreg].subset = operand->subset;
            if (operand->vreg) note_use(a, operand->vreg, depth, false);
            if (operand->index) note_use(a, operand->index, depth, false);
        }
    }
    for (uint32_t i = first_use; (has_address || commutes) && i < a->uses.count; i++)
        a->uses.items[i].can_fold = !has_address;
    if (inst->operand_count > a->most_operands) a->most_operands = inst->operand_count;
    inst->is_plain = is_plain && a->defined.count - first_def < 2 && !inst->has_run && !inst->form->clobbers[0];
    if (inst->is_plain) return;
    if (inst->has_run) hint_run(a, inst);
    if (inst->kind == INST_MOVE)
        PUSH(a->scratch, *ties, (Tie){.def = inst->operands[0].vreg, .use = inst->operands[1].vreg, .is_copy = true});
    for (unsigned i = 0; inst->kind != INST_CALL && inst->form && i < MAX_CLOBBERS && inst->form->clobbers[i]; i++)
        note_fixed(a->block->loop, inst->form->clobbers[i]);
}

static void scan_edge(Allocation *a, BlockState *block, const MEdge *edge, uint8_t depth) {
    BlockState *target = &a->blocks[edge->target];
    bool goes_back = target->start <= block->start;
    target->edges_in++;
    if (goes_back) {
        block->back = (Position)max_of(block->back, target->start);
        a->is_irreducible |= !dominates(a->cfg, edge->target, a->block_id);
    } else {
        block->resume = (Position)min_of(block->resume, target->start);
    }
    const VReg *params = a->function->blocks.items[edge->target].params.items;
    reserve_uses(a, edge->args.count);
    for (uint32_t i = 0; i < edge->args.count; i++) {
        Value *value = &a->values[edge->args.items[i]];
        if (value->is_constant || !params[i]) continue;
        note_use(a, edge->args.items[i], depth, false);
        if (value->is_carried) continue;
        if (goes_back && value->def >= target->start) {
            value->is_carried = true;
            value->hint = 0;
            a->values[params[i]].refilled = value->def;
        }
        if (value->is_carried || !value->flows_to) value->flows_to = params[i];
    }
}

static void scan_block(Allocation *a, BlockId id, Ties *ties) {
    const MBlock *code = &a->function->blocks.items[id];
    BlockState *block = &a->blocks[id];
    uint8_t depth = is_rare(a->function, id) ? 0 : (uint8_t)min_of(a->cfg->blocks[id].loop_depth, UINT8_MAX);
    a->block_id = id;
    a->block = block;
    a->now = block->start;
    if (a->cfg->blocks[id].loop == id) block->loop->first_use = a->uses.count;
    for (uint32_t i = 0; i < code->params.count; i++)
        if (code->params.items[i]) note_def(a, code->params.items[i]);
    for (uint32_t i = 0; i < code->insts.count; i++) {
        a->now++;
        scan_instruction(a, &code->insts.items[i], depth, ties);
        if (code->insts.items[i].kind != INST_CALL) continue;
        PUSH(a->scratch, a->calls, a->now);
        block->has_call = true;
    }
    a->now++;
    block->resume = NEVER;
    for (uint32_t i = 0; i < code->edges.count; i++) scan_edge(a, block, &code->edges.items[i], depth);
    if (!block->loop) return;
    block->loop->end_use = a->uses.count;
    block->loop->always_calls |= block->has_call && dominates(a->cfg, id, block->loop->last_block);
}

// Inner loops come later in the order, so going backwards finishes each before the one around it.
static void summarize_loops(Allocation *a) {
    for (uint32_t i = a->cfg->reachable_count; i--;) {
        BlockId id = a->function->order[i], around = a->cfg->blocks[id].outer_loop;
        if (a->cfg->blocks[id].loop != id || around == NO_BLOCK) continue;
        Loop *inner = a->blocks[id].loop, *outer = a->blocks[around].loop;
        outer->end = (Position)max_of(outer->end, inner->end);
        outer->end_use = (uint32_t)max_of(outer->end_use, inner->end_use);
        outer->height = (uint32_t)max_of(outer->height, inner->height + 1);
        outer->always_calls |= inner->always_calls;
        for (unsigned class = 1; class < REG_CLASSES; class ++) outer->fixed[class] |= inner->fixed[class];
    }
}

static void extend_over_loops(Allocation *a, uint32_t value_count) {
    for (VReg vreg = 1; vreg < value_count; vreg++) {
        Value *value = &a->values[vreg];
        BlockId header = a->cfg->blocks[value->last_block].loop;
        while (header != NO_BLOCK && a->blocks[header].start > value->def) {
            const BlockFacts *facts = &a->cfg->blocks[header];
            value->end = a->blocks[header].loop->end;
            bool can_leap = facts->far_loop != header && a->blocks[facts->far_loop].start > value->def;
            header = can_leap ? facts->far_loop : facts->outer_loop;
        }
        if (info_of(a, vreg)->is_undefined) value->end = 0;
    }
}

static bool inherit_wishes(Value *use, const Value *def) {
    if (use->end != def->def) return false;
    if (!use->subset) use->subset = def->subset;
    if (use->hint || use->flows_to) return true;
    use->hint = def->hint;
    use->flows_to = def->flows_to;
    return true;
}

// Last to first, so that the start of a chain of tied instructions knows where the end has to be.
static void follow_ties(Allocation *a, const Ties *ties) {
    for (uint32_t i = ties->count; i--;) {
        const Tie *tie = &ties->items[i];
        Value *def = &a->values[tie->def];
        bool reuses = inherit_wishes(&a->values[tie->use], def);
        if (tie->other) reuses |= inherit_wishes(&a->values[tie->other], def);
        if (!tie->is_copy) def->is_early = !reuses;
    }
}

static inline void raise_peak(int32_t *restrict peak, const int32_t *restrict live) {
    for (unsigned class = 0; class < REG_CLASSES; class ++)
        peak[class] = live[class] > peak[class] ? live[class] : peak[class];
}

static void measure_pressure(Allocation *a) {
    typedef int32_t Counts[REG_CLASSES];
    Counts *changes = NEW_ZEROED(a->scratch, Counts, a->now + 2), live = {0};
    for (uint32_t i = 0; i < a->defined.count; i++) {
        const Value *value = &a->values[a->defined.items[i]];
        changes[value->def - value->is_early][value->class] += size_of(value);
        changes[max_of(value->end, value->def + 1)][value->class] -= size_of(value);
    }
    for (uint32_t i = 0; i < a->cfg->reachable_count; i++) {
        BlockId id = a->function->order[i];
        const BlockState *block = &a->blocks[id];
        if (a->cfg->blocks[id].loop == id) memcpy(block->loop->through, live, sizeof live);
        Counts peak = {0};
        for (Position position = block->start; position <= block->end; position++) {
            for (unsigned class = 0; class < REG_CLASSES; class ++) live[class] += changes[position][class];
            raise_peak(peak, live);
        }
        if (block->loop && !is_rare(a->function, id)) raise_peak(block->loop->peak, peak);
    }
    for (uint32_t i = a->cfg->reachable_count; i--;) {
        BlockId id = a->function->order[i], around = a->cfg->blocks[id].outer_loop;
        if (a->cfg->blocks[id].loop == id && around != NO_BLOCK)
            raise_peak(a->blocks[around].loop->peak, a->blocks[id].loop->peak);
    }
}

void analyze_liveness(Allocation *a) {
    uint32_t value_count = a->function->vregs.count;
    a->values = NEW_ARRAY(a->scratch, Value, value_count + 1);
    a->blocks = NEW_ZEROED(a->scratch, BlockState, a->function->blocks.count);
    a->defined.items = NEW_ARRAY(a->scratch, VReg, value_count + 1);
    a->values[0] = (Value){.is_constant = true};
    for (VReg vreg = 1; vreg < value_count; vreg++) {
        const VRegInfo *info = info_of(a, vreg);
        a->values[vreg] = (Value){.class = info->class, .span = 1, .is_constant = info->rebuild || info->is_undefined};
    }
    if (a->group_class) measure_groups(a);
    number_blocks(a);
    Ties ties = {0};
    bool has_loops = false;
    for (uint32_t i = 0; i < a->cfg->reachable_count; i++) {
        scan_block(a, a->function->order[i], &ties);
        has_loops |= a->block->loop != NULL;
    }
    PUSH(a->scratch, a->calls, NEVER);
    if (has_loops) summarize_loops(a);
    extend_over_loops(a, value_count);
    follow_ties(a, &ties);
    if (has_loops) measure_pressure(a);
}

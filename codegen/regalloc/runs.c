// Operands that must be in consecutive registers. They are values of their own: the run is placed where the fewest of
// them have to move, and then they are operands with fixed registers like any others.
#include "codegen/regalloc/allocator.h"

enum { MOVE_COST = 4, NUISANCE_COST = 1 };

static bool is_in_run(const Operand *operand) { return operand->kind == OPERAND_REGISTER && operand->run.length; }

static const Operand *first_in_run(const Inst *inst) {
    const Operand *operand = inst->operands;
    while (!is_in_run(operand)) operand++;
    return operand;
}

static Reg place_in_run(const Allocation *a, const Operand *member, Reg start) {
    return (Reg)(start + member->run.index * size_of(&a->values[member->vreg]));
}

// The numbers at which a run may start.
static RegSet possible_starts(const Allocation *a, const Operand *member) {
    unsigned class = a->values[member->vreg].class;
    RegSet single = class == a->group_class ? group_starts(a, info_of(a, member->vreg)->type, a->allocatable[class])
                                            : a->allocatable[class],
           starts = single;
    for (int i = 1; i < member->run.length; i++) starts &= single >> i * size_of(&a->values[member->vreg]);
    if (!class_at(a->target, class)->aligns_tuples) return starts;
    RegSet aligned = 0;
    for (unsigned number = 0; number < REGS_PER_CLASS; number += member->run.length) aligned |= (RegSet)1 << number;
    return starts & aligned;
}

void hint_run(Allocation *a, const Inst *inst) {
    const Operand *first = first_in_run(inst);
    // Other values are handed registers from the other end.
    Reg start = make_reg(a->values[first->vreg].class, floor_log2(possible_starts(a, first)));
    for (const Operand *member = first; member < inst->operands + inst->operand_count; member++) {
        if (!is_in_run(member) || member->role != ROLE_USE) continue;
        Value *value = &a->values[member->vreg];
        Reg reg = place_in_run(a, member, start);
        if (a->block->loop) a->block->loop->fixed[value->class] |= group_at(value, reg);
        if (!value->hint && !value->is_carried) value->hint = reg;
    }
}

static unsigned cost_at(const Allocation *a, const Operand *member, Reg reg) {
    const Value *value = &a->values[member->vreg];
    unsigned class = value->class, cost = 0;
    if (member->role == ROLE_USE && value->reg == reg) return 0;
    Reg wanted = member->role == ROLE_USE ? value->reg : wanted_register(a, value);
    if (wanted && wanted != reg) cost += MOVE_COST;
    if (a->occupied[class] & group_at(value, reg)) cost += 2 * MOVE_COST;
    if (a->block->loop && a->block->loop->claimed[class] & group_at(value, reg)) cost += 2 * NUISANCE_COST;
    return a->preserved[class] & reg_bit(reg) ? cost + NUISANCE_COST : cost;
}

void place_run(Allocation *a, Inst *inst) {
    const Operand *first = first_in_run(inst), *end = inst->operands + inst->operand_count;
    unsigned class = a->values[first->vreg].class, least = UINT32_MAX;
    Reg best = 0;
    for (RegSet rest = possible_starts(a, first); rest && least; rest &= rest - 1) {
        Reg start = make_reg(class, trailing_zeros(rest));
        unsigned cost = 0;
        for (const Operand *member = first; member < end && cost < least; member++)
            if (is_in_run(member)) cost += cost_at(a, member, place_in_run(a, member, start));
        if (cost >= least) continue;
        least = cost;
        best = start;
    }
    for (Operand *member = inst->operands; member < end; member++)
        if (is_in_run(member)) member->reg = place_in_run(a, member, best);
}

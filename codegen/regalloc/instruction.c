// Gives each instruction its registers.
#include "codegen/regalloc/allocator.h"

typedef struct {
    Inst *inst;
    unsigned read_count;
    bool is_constrained, has_ties, has_early_defs, has_address;
    RegSet read[REG_CLASSES];    // must keep their contents until the instruction runs
    RegSet written[REG_CLASSES]; // chosen for its results, or clobbered by its form
} Needs;

static inline bool is_def(const Operand *operand) {
    return operand->kind == OPERAND_REGISTER && operand->role != ROLE_USE;
}

// Higher for a use whose register the result can better take over.
static unsigned tie_merit(Allocation *a, const Operand *use, Reg wanted) {
    Value *value = &a->values[use->vreg];
    if (!value->reg) return 1;
    return lives_on(a, value) ? 0 : value->reg == wanted ? 3 : 2;
}

static void trade_places(Operand *one, Operand *other) {
    VReg vreg = one->vreg;
    one->vreg = other->vreg;
    other->vreg = vreg;
}

static void settle_tie(Allocation *a, Inst *inst, Operand *def) {
    Operand *use = &inst->operands[def->tied - 1], *other = def->or_tied ? &inst->operands[def->or_tied - 1] : NULL;
    if (other && other->kind == OPERAND_REGISTER && !use->reg && !other->reg) {
        Reg wanted = def->reg ? def->reg : wanted_register(a, &a->values[def->vreg]);
        if (tie_merit(a, other, wanted) > tie_merit(a, use, wanted)) trade_places(use, other);
    }
    if (def->reg) use->reg = def->reg;
    def->reg = use->reg;
}

// Puts a value that is not in a register where it can be read from memory.
static void commute(const Allocation *a, const Inst *inst, Operand *foldable) {
    for (Operand *other = inst->operands; other < inst->operands + inst->operand_count; other++)
        if (other->kind == OPERAND_REGISTER && other->role == ROLE_USE && !a->values[other->vreg].reg) {
            trade_places(foldable, other);
            return;
        }
}

static inline void add_read(Allocation *a, Needs *needs, Operand *operand, VReg vreg, Reg *reg) {
    const Value *value = &a->values[vreg];
    a->reads[needs->read_count++] = (Read){.vreg = vreg, .reg = reg, .operand = operand};
    if (value->reg) needs->read[value->class] |= group_at(value, value->reg);
    needs->is_constrained |= *reg;
}

static void survey(Allocation *a, Needs *needs) {
    Inst *inst = needs->inst;
    Operand *end = inst->operands + inst->operand_count;
    for (Operand *operand = inst->operands; operand < end; operand++) {
        if (operand->commutes && a->values[operand->vreg].reg) commute(a, inst, operand);
        if (!is_def(operand)) continue;
        if (operand->tied) settle_tie(a, inst, operand);
        needs->has_ties |= operand->tied;
        needs->has_early_defs |= operand->role == ROLE_EARLY_DEF;
        if (!operand->reg) continue;
        needs->is_constrained = true;
        needs->written[reg_class(operand->reg)] |= group_at(&a->values[operand->vreg], operand->reg);
    }
    for (Operand *operand = inst->operands; operand < end; operand++) {
        if (operand->kind == OPERAND_REGISTER && operand->role == ROLE_USE) {
            add_read(a, needs, operand, operand->vreg, &operand->reg);
        } else if (operand->kind == OPERAND_ADDRESS) {
            needs->has_address = true;
            if (operand->vreg) add_read(a, needs, operand, operand->vreg, &operand->reg);
            if (operand->index) add_read(a, needs, operand, operand->index, &operand->index_reg);
        }
    }
    for (Operand *def = inst->operands; needs->has_ties && def < end; def++)
        for (unsigned i = 0; is_def(def) && def->tied && i < needs->read_count; i++)
            a->reads[i].is_tied |= a->reads[i].operand == &inst->operands[def->tied - 1];
    for (unsigned i = 0; inst->form && i < MAX_CLOBBERS && inst->form->clobbers[i]; i++) {
        needs->written[reg_class(inst->form->clobbers[i])] |= reg_bit(inst->form->clobbers[i]);
        needs->is_constrained = true;
    }
    needs->is_constrained |= inst->kind == INST_CALL;
}

// The registers in which the value would not outlive the instruction.
static RegSet fatal_registers(const Allocation *a, const Needs *needs, VReg vreg) {
    RegSet written = needs->written[a->values[vreg].class];
    return needs->inst->kind == INST_CALL ? written | ~call_survivors(a, vreg) : written;
}

static bool is_read_anywhere(const Allocation *a, const Needs *needs, VReg vreg) {
    for (unsigned i = 0; i < needs->read_count; i++)
        if (a->reads[i].vreg == vreg && !*a->reads[i].reg) return true;
    return false;
}

// Moves a value out of the way: to a free register, or to one whose value can wait longer, or else nowhere.
static void displace(Allocation *a, Needs *needs, VReg vreg, RegSet forbidden) {
    Value *value = &a->values[vreg];
    Reg from = value->reg, to = 0;
    RegSet candidates = ~(forbidden | needs->read[value->class] | group_at(value, from));
    if (!value->is_constant || value->kept_until > a->now) {
        to = choose_free_register(a, vreg, candidates);
        if (!to && needs->inst->kind != INST_CALL && !is_grouped(a, value)) {
            to = cheapest_to_vacate(a, vreg, candidates);
            if (to && idle_time(a, &a->values[a->holder[to]]) <= idle_time(a, value)) to = 0;
        }
    }
    release(a, value);
    if (!to) return;
    vacate(a, value->class, group_at(value, to));
    add_move(a, vreg, to, vreg, from);
    bind(a, vreg, to);
    needs->read[value->class] |= group_at(value, to);
}

// Fills the fixed registers and empties those about to be overwritten, in one parallel move.
static void meet_constraints(Allocation *a, Needs *needs) {
    RegSet fixed[REG_CLASSES] = {0}, overwritten_early[REG_CLASSES] = {0};
    for (unsigned i = 0; i < needs->read_count; i++) {
        const Read *read = &a->reads[i];
        const Value *value = &a->values[read->vreg];
        if (!*read->reg || fixed[value->class] & reg_bit(*read->reg)) continue;
        fixed[value->class] |= group_at(value, *read->reg);
        if (value->reg == *read->reg) continue;
        add_move(a, read->vreg, *read->reg, read->vreg, value->reg);
        overwritten_early[value->class] |= group_at(value, *read->reg);
    }
    for (unsigned i = 0; i < needs->inst->operand_count; i++) {
        const Operand *def = &needs->inst->operands[i];
        if (is_def(def) && def->role == ROLE_EARLY_DEF && def->reg)
            overwritten_early[reg_class(def->reg)] |= group_at(&a->values[def->vreg], def->reg);
    }
    for (unsigned class = 1; class < REG_CLASSES; class ++) {
        RegSet at_risk = needs->inst->kind == INST_CALL ? ~(RegSet)0 : overwritten_early[class] | needs->written[class];
        for (RegSet rest = at_risk; (rest &= a->occupied[class]); rest &= rest - 1) {
            VReg vreg = a->holder[make_reg(class, trailing_zeros(rest))];
            Value *value = &a->values[vreg];
            RegSet unfit = overwritten_early[class];
            bool is_needed = lives_on(a, value);
            if (is_needed) unfit |= fatal_registers(a, needs, vreg);
            if (!(group_at(value, value->reg) & unfit)) continue;
            if (is_needed || is_read_anywhere(a, needs, vreg))
                displace(a, needs, vreg, unfit | fixed[class]);
            else
                release(a, value);
        }
    }
    RegSet kept[REG_CLASSES];
    for (unsigned class = 0; class < REG_CLASSES; class ++) {
        kept[class] = a->occupied[class] | fixed[class];
        needs->read[class] = fixed[class] | overwritten_early[class];
    }
    emit_moves(a, kept);
    for (unsigned i = 0; i < needs->read_count; i++) {
        const Value *value = &a->values[a->reads[i].vreg];
        if (value->reg && !*a->reads[i].reg) needs->read[value->class] |= group_at(value, value->reg);
    }
}

// Puts a copy of the value in `reg`, from its register or wherever else it is.
static void copy_to(Allocation *a, Needs *needs, VReg vreg, Reg reg) {
    const Value *value = &a->values[vreg];
    RegSet kept[REG_CLASSES];
    for (unsigned class = 0; class < REG_CLASSES; class ++) kept[class] = a->occupied[class] | needs->read[class];
    add_move(a, vreg, reg, vreg, value->reg);
    emit_moves(a, kept);
    needs->read[value->class] |= group_at(value, reg);
}

// Reads the value straight from memory, unless a register is to spare and would serve another use.
static bool fold_into_operand(Allocation *a, Needs *needs, const Read *read) {
    Operand *operand = read->operand;
    Value *value = &a->values[read->vreg];
    const VRegInfo *info = info_of(a, read->vreg);
    if (!operand->memory_bytes || needs->has_address) return false;
    if (value->is_constant && !info->memory_operand) return false;
    if (operand->memory_bytes > register_bytes(a->target, info->type)) return false;
    Position horizon = (Position)min_of(*a->next_call, a->block->loop ? a->block->loop->end : NEVER - 1);
    RegSet spare = free_registers(a, value->class) & ~needs->read[value->class];
    if (spare & (spare - 1) && next_use(a, value)->position <= horizon) return false;
    if (!value->is_constant) note_reload(a, read->vreg);
    *operand = value->is_constant ? info->rebuild->operands[info->memory_operand - 1]
                                  : (Operand){.kind = OPERAND_ADDRESS, .base = BASE_SPILL, .id = read->vreg};
    needs->has_address = true;
    return true;
}

// Moves a value into one of `allowed`, whose holder gets any free register in exchange.
static void move_within(Allocation *a, Needs *needs, VReg vreg, RegSet allowed) {
    Value *value = &a->values[vreg];
    allowed &= ~needs->read[value->class];
    Reg reg = choose_free_register(a, vreg, allowed);
    if (!reg) {
        reg = cheapest_to_vacate(a, vreg, allowed);
        displace(a, needs, a->holder[reg], needs->written[value->class]);
    }
    copy_to(a, needs, vreg, reg);
    release(a, value);
    bind(a, vreg, reg);
}

static void place_reads(Allocation *a, Needs *needs) {
    for (const Read *read = a->reads; read < a->reads + needs->read_count; read++) {
        if (*read->reg || read->is_tied) continue;
        Value *value = &a->values[read->vreg];
        unsigned subset = read->reg == &read->operand->reg ? read->operand->subset : 0;
        if (subset && !(value->reg && subset_of(a, value, subset) & reg_bit(value->reg)))
            move_within(a, needs, read->vreg, subset_of(a, value, subset));
        if (!value->reg) {
            if (fold_into_operand(a, needs, read)) continue;
            Reg reg = choose_register(a, read->vreg, needs->read[value->class]);
            copy_to(a, needs, read->vreg, reg);
            bind(a, read->vreg, reg);
        }
        *read->reg = value->reg;
    }
}

static bool can_overwrite(const Allocation *a, const Needs *needs, const Operand *def, const Operand *use) {
    const Value *value = &a->values[use->vreg];
    if (!value->reg || group_at(value, value->reg) & (needs->written[value->class] | ~subset_of(a, value, def->subset)))
        return false;
    for (unsigned i = 0; def->role == ROLE_EARLY_DEF && i < needs->read_count; i++)
        if (a->reads[i].vreg == use->vreg && a->reads[i].operand != use) return false;
    return true;
}

static void place_tied(Allocation *a, Needs *needs, Operand *def) {
    Operand *use = &needs->inst->operands[def->tied - 1];
    Value *value = &a->values[use->vreg];
    RegSet excluded = needs->read[value->class] | needs->written[value->class] | ~subset_of(a, value, def->subset);
    bool in_place = can_overwrite(a, needs, def, use);
    Reg reg = in_place && !lives_on(a, value) ? value->reg : choose_free_register(a, def->vreg, ~excluded);
    if (!reg && in_place) reg = cheapest_to_vacate(a, def->vreg, ~excluded | group_at(value, value->reg));
    if (!reg) reg = choose_register(a, def->vreg, excluded);
    if (!in_place || reg != value->reg) {
        vacate(a, value->class, group_at(value, reg));
        copy_to(a, needs, use->vreg, reg);
    }
    def->reg = use->reg = reg;
    needs->written[value->class] |= group_at(value, reg);
}

static inline void place_def(Allocation *a, Needs *needs, Operand *def, RegSet excluded) {
    const Value *value = &a->values[def->vreg];
    def->reg =
        choose_register(a, def->vreg, excluded | needs->written[value->class] | ~subset_of(a, value, def->subset));
    needs->written[value->class] |= group_at(value, def->reg);
}

// The register that a result wants may hold a value that is cheap to drop and not needed while the result lives, or one
// that the coming call would evict anyway.
static inline void clear_the_way(Allocation *a, VReg vreg, RegSet excluded) {
    const Value *value = &a->values[vreg];
    Reg wanted = value->hint || value->flows_to ? wanted_register(a, value) : 0;
    if (!wanted || reg_class(wanted) != value->class) return;
    if (!(a->occupied[value->class] & ~excluded & reg_bit(wanted))) return;
    Value *holder = &a->values[a->holder[wanted]];
    Position needed = next_use(a, holder)->position;
    bool is_doomed = value->end == *a->next_call && needed > value->end && value->end <= a->block->end &&
                     !call_survivors(a, a->holder[wanted]);
    bool is_stale = (holder->is_constant || holder->is_spilled) && holder->kept_until <= a->now && value->is_carried &&
                    a->block->loop && needed > a->block->loop->end;
    if (is_doomed || is_stale) release(a, holder);
}

static void release_overwritten(Allocation *a, const Needs *needs) {
    for (unsigned class = 1; class < REG_CLASSES; class ++) {
        vacate(a, class, needs->written[class]);
        a->function->written[class] |= needs->written[class];
        if (needs->inst->kind != INST_CALL) continue;
        for (RegSet rest = a->occupied[class]; (rest &= a->occupied[class]); rest &= rest - 1) {
            VReg vreg = a->holder[make_reg(class, trailing_zeros(rest))];
            if (rest & -rest & ~call_survivors(a, vreg)) release(a, &a->values[vreg]);
        }
    }
}

APART static void allocate_in_general(Allocation *a, Inst *inst) {
    if (inst->has_run) place_run(a, inst);
    Needs needs = {.inst = inst};
    Operand *first = inst->operands, *end = first + inst->operand_count;
    survey(a, &needs);
    if (needs.is_constrained) meet_constraints(a, &needs);
    place_reads(a, &needs);
    for (Operand *def = first; needs.has_ties && def < end; def++)
        if (is_def(def) && def->tied && !def->reg) place_tied(a, &needs, def);
    for (Operand *def = first; needs.has_early_defs && def < end; def++)
        if (is_def(def) && def->role == ROLE_EARLY_DEF && !def->reg)
            place_def(a, &needs, def, needs.read[a->values[def->vreg].class]);
    PUSH(a->arena, a->code, *inst);

    for (unsigned i = 0; i < needs.read_count; i++) {
        Value *value = &a->values[a->reads[i].vreg];
        if (!lives_on(a, value)) release(a, value);
    }
    if (needs.is_constrained || needs.has_ties) release_overwritten(a, &needs);
    if (inst->kind == INST_CALL) a->next_call++;
    if (inst->kind == INST_MOVE && !wanted_register(a, &a->values[first->vreg]))
        a->values[first->vreg].hint = first[1].reg;
    for (Operand *def = first; def < end; def++) {
        if (!is_def(def)) continue;
        if (!def->reg) {
            clear_the_way(a, def->vreg, needs.written[a->values[def->vreg].class]);
            place_def(a, &needs, def, 0);
        }
        bind(a, def->vreg, def->reg);
        if (!a->values[def->vreg].end) release(a, &a->values[def->vreg]);
    }
}

// The register of the use that a plain instruction's result is tied to, if the result can simply take it over; else 0.
static Reg inherited_register(Allocation *a, const Inst *inst, const Operand *def) {
    const Operand *use = &inst->operands[def->tied - 1], *other = &inst->operands[def->or_tied ? def->or_tied - 1 : 0];
    Value *value = &a->values[use->vreg];
    if (lives_on(a, value)) return 0;
    bool is_other_better = def->or_tied && other->kind == OPERAND_REGISTER &&
                           other->reg == wanted_register(a, &a->values[def->vreg]) && other->reg != value->reg;
    return is_other_better ? 0 : value->reg;
}

// Most instructions are plain, and find their operands in registers. False if this one does not.
static inline bool allocate_plainly(Allocation *a, Inst *inst) {
    Value *values = a->values, **read = a->read_values;
    Operand *def = NULL;
    for (Operand *operand = inst->operands, *end = operand + inst->operand_count; operand < end; operand++) {
        if (operand->kind == OPERAND_ADDRESS) {
            if (operand->vreg && !(operand->reg = (*read++ = &values[operand->vreg])->reg)) return false;
            if (operand->index && !(operand->index_reg = (*read++ = &values[operand->index])->reg)) return false;
        } else if (operand->kind == OPERAND_REGISTER) {
            if (operand->role != ROLE_USE)
                def = operand;
            else if (!(operand->reg = (*read++ = &values[operand->vreg])->reg))
                return false;
        }
    }
    if (def && def->tied && !(def->reg = inherited_register(a, inst, def))) return false;
    for (Value **value = a->read_values; value < read; value++)
        if (!lives_on(a, *value)) release(a, *value);
    PUSH(a->arena, a->code, *inst);
    if (!def) return true;
    if (!def->tied) {
        clear_the_way(a, def->vreg, 0);
        def->reg = choose_register(a, def->vreg, 0);
    }
    bind(a, def->vreg, def->reg);
    if (!values[def->vreg].end) release(a, &values[def->vreg]);
    return true;
}

void allocate_instructions(Allocation *a, Inst *inst, uint32_t count) {
    for (; count; count--, inst++) {
        a->now++;
        a->line = inst->line;
        if (inst->is_plain && allocate_plainly(a, inst)) continue;
        for (unsigned i = 0; inst->is_plain && i < inst->operand_count; i++)
            inst->operands[i].reg = inst->operands[i].index_reg = 0;
        allocate_in_general(a, inst);
    }
}

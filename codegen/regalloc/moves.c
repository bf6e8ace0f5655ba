// Turns a parallel move among registers, spill slots and constants into instructions.
#include "codegen/regalloc/allocator.h"

typedef struct {
    Allocation *a;
    RegSet settled[REG_CLASSES]; // hold their final contents, or are on loan
    unsigned temporaries_in_use;
} Mover;

// A register for a moment's use, whose contents wait in `saved` if it was not free.
typedef struct {
    Place place, saved;
} Loan;

static Operand operand_for(Place place, OperandRole role) {
    if (place.reg) return (Operand){.role = role, .reg = place.reg, .type = place.type, .vreg = place.vreg};
    return (Operand){.kind = OPERAND_ADDRESS, .base = BASE_SPILL, .id = place.vreg};
}

void emit_copy(Allocation *a, Place to, Place from) {
    Operand *operands = NEW_ARRAY(a->arena, Operand, 2);
    if (to.reg) {
        to.type = from.type;
        operands[0] = operand_for(to, ROLE_DEF);
        operands[1] = operand_for(from, ROLE_USE);
        a->function->written[reg_class(to.reg)] |= reg_bit(to.reg);
    } else {
        from.type = to.type;
        operands[0] = operand_for(from, ROLE_USE);
        operands[1] = operand_for(to, ROLE_USE);
    }
    InstKind kind = !to.reg ? INST_STORE : from.reg ? INST_MOVE : INST_LOAD;
    PUSH(a->arena, a->code,
         (Inst){.kind = kind, .operands = operands, .operand_count = 2, .is_inserted = true, .line = a->line});
}

static Place place_of(const Allocation *a, VReg vreg, Reg reg) {
    return (Place){.reg = reg, .vreg = vreg, .type = info_of(a, vreg)->type};
}

void emit_store(Allocation *a, VReg vreg, Reg reg) { emit_copy(a, place_of(a, vreg, 0), place_of(a, vreg, reg)); }

Place new_spill_place(Allocation *a, Type type) {
    VRegInfo info = {.type = type,
                     .class = (uint8_t)class_for(a->target, type),
                     .spill_offset = reserve_spill_bytes(a->function, type)};
    PUSH(a->arena, a->function->vregs, info);
    return place_of(a, a->function->vregs.count - 1, 0);
}

static unsigned spill_order(const Allocation *a, Type type) {
    return 2 * register_bytes(a->target, type) + !!scaled_lanes(type);
}

static Type widest_type(const Allocation *a, unsigned class) {
    Type widest = 0;
    for (VReg vreg = 1; vreg < a->function->vregs.count; vreg++) {
        const VRegInfo *info = info_of(a, vreg);
        if (info->class == class && (!widest || spill_order(a, info->type) > spill_order(a, widest)))
            widest = info->type;
    }
    return widest;
}

// A spill slot that can hold any register of the class. They are given back in the opposite order.
static Place take_temporary(Mover *mover, unsigned class) {
    Allocation *a = mover->a;
    if (mover->temporaries_in_use == MAX_TEMPORARIES)
        fail_internally(a->arena->failure, a->line, "a constant needs too many scratch registers");
    VReg *vreg = &a->temporaries[class][mover->temporaries_in_use++];
    if (!*vreg) *vreg = new_spill_place(a, widest_type(a, class)).vreg;
    return place_of(a, *vreg, 0);
}

static Reg idle_register(const Mover *mover, unsigned class, RegSet excluded) {
    const Allocation *a = mover->a;
    for (const Reg *reg = class_at(a->target, class)->allocatable; *reg; reg++)
        if (reg_bit(*reg) & a->allocatable[class] & ~(mover->settled[class] | excluded) && !a->traffic[*reg].readers)
            return *reg;
    return 0;
}

static Loan borrow(Mover *mover, unsigned class, RegSet excluded) {
    Allocation *a = mover->a;
    Loan loan = {.place.reg = idle_register(mover, class, excluded)};
    if (loan.place.reg) return loan;
    RegSet others = a->allocatable[class] & ~excluded;
    if (!others) fail_internally(a->arena->failure, a->line, "a constant needs more registers than there are");
    loan.place.reg = make_reg(class, trailing_zeros(others));
    loan.saved = take_temporary(mover, class);
    emit_copy(a, loan.saved, loan.place);
    return loan;
}

static void give_back(Mover *mover, const Loan *loan) {
    if (!loan->saved.vreg) return;
    emit_copy(mover->a, loan->place, loan->saved);
    mover->temporaries_in_use--;
}

static void rebuild(Mover *mover, VReg vreg, Reg reg) {
    Allocation *a = mover->a;
    Inst inst = *info_of(a, vreg)->rebuild;
    inst.operands = arena_copy(a->arena, inst.operands, inst.operand_count * sizeof(Operand));
    inst.is_inserted = true;
    inst.line = a->line;
    Loan loans[MAX_TEMPORARIES];
    unsigned loan_count = 0;
    RegSet taken[REG_CLASSES] = {0};
    taken[reg_class(reg)] = reg_bit(reg);
    for (Operand *operand = inst.operands; operand < inst.operands + inst.operand_count; operand++) {
        if (operand->kind != OPERAND_REGISTER) continue;
        operand->reg = reg;
        unsigned class = info_of(a, operand->vreg)->class;
        if (operand->vreg != vreg) {
            if (loan_count == MAX_TEMPORARIES)
                fail_internally(a->arena->failure, a->line, "a constant needs too many scratch registers");
            loans[loan_count] = borrow(mover, class, taken[class]);
            operand->reg = loans[loan_count++].place.reg;
            taken[class] |= reg_bit(operand->reg);
        }
        a->function->written[class] |= reg_bit(operand->reg);
    }
    PUSH(a->arena, a->code, inst);
    while (loan_count) give_back(mover, &loans[--loan_count]);
}

static void transfer(Mover *mover, unsigned class, Place to, Place from) {
    bool is_rebuilt = !from.reg && info_of(mover->a, from.vreg)->rebuild;
    if (!to.reg && !from.reg) {
        Loan loan = borrow(mover, class, 0);
        transfer(mover, class, loan.place, from);
        emit_copy(mover->a, to, loan.place);
        give_back(mover, &loan);
    } else if (is_rebuilt) {
        rebuild(mover, from.vreg, to.reg);
    } else {
        emit_copy(mover->a, to, from);
    }
}

// Constants, and slots before they are assigned, all count as slot 0, which no move writes.
static Traffic *traffic_at(const Allocation *a, VReg vreg, Reg reg) {
    return &a->traffic[reg ? reg : FIRST_SLOT_PLACE + a->values[vreg].slot];
}

static Traffic *source_of(const Allocation *a, const Move *move) { return traffic_at(a, move->from_value, move->from); }

static Traffic *destination_of(const Allocation *a, const Move *move) {
    return traffic_at(a, move->to_value, move->to);
}

static void finish_move(Mover *mover, Move *move, Place from) {
    Allocation *a = mover->a;
    unsigned class = a->values[move->to_value].class;
    transfer(mover, class, place_of(a, move->to_value, move->to), from);
    if (move->to) mover->settled[class] |= reg_bit(move->to);
    destination_of(a, move)->writer = 0;
    move->is_done = true;
}

// Performs the move if nothing still reads its destination, then the one that was waiting for it, and so on.
static void run_chain(Mover *mover, Move *move) {
    Allocation *a = mover->a;
    while (!move->is_done && !destination_of(a, move)->readers) {
        finish_move(mover, move, place_of(a, move->from_value, move->from));
        Traffic *source = source_of(a, move);
        source->readers--;
        if (!source->writer) return;
        move = &a->moves.items[source->writer - 1];
    }
}

static void break_cycle(Mover *mover, Move *move) {
    Allocation *a = mover->a;
    unsigned class = a->values[move->to_value].class;
    Place from = place_of(a, move->from_value, move->from);
    Place aside = {.reg = idle_register(mover, class, 0)};
    if (!aside.reg) aside = take_temporary(mover, class);
    aside.type = from.type;
    transfer(mover, class, aside, from);
    if (aside.reg) mover->settled[class] |= reg_bit(aside.reg);
    Traffic *source = source_of(a, move);
    source->readers--;
    move->is_done = true; // so that the chain stops short of it
    run_chain(mover, &a->moves.items[source->writer - 1]);
    finish_move(mover, move, aside);
    if (aside.reg)
        mover->settled[class] &= ~reg_bit(aside.reg);
    else
        mover->temporaries_in_use--;
}

void add_move(Allocation *a, VReg to_value, Reg to, VReg from_value, Reg from) {
    if (info_of(a, from_value)->is_undefined) {
        if (to) a->function->written[reg_class(to)] |= reg_bit(to);
        return;
    }
    if (!from && !a->values[from_value].is_constant) note_reload(a, from_value);
    PUSH(a->scratch, a->moves, (Move){.to_value = to_value, .from_value = from_value, .to = to, .from = from});
}

void emit_moves(Allocation *a, const RegSet kept[REG_CLASSES]) {
    if (a->group_class) emit_group_moves(a, kept[a->group_class]);
    Mover mover = {.a = a};
    memcpy(mover.settled, kept, sizeof mover.settled);
    Move *first = a->moves.items, *end = first ? first + a->moves.count : NULL;
    for (Move *move = first; move != end; move++) {
        move->is_done = source_of(a, move) == destination_of(a, move);
        if (move->to) mover.settled[reg_class(move->to)] &= ~reg_bit(move->to);
        if (move->is_done) {
            if (move->to) mover.settled[reg_class(move->to)] |= reg_bit(move->to);
            continue;
        }
        source_of(a, move)->readers++;
        destination_of(a, move)->writer = (uint32_t)(move - first) + 1;
    }
    // Stores go first: they free registers, and may need some.
    for (Move *move = first; move != end; move++)
        if (!move->to) run_chain(&mover, move);
    for (Move *move = first; move != end; move++) run_chain(&mover, move);
    for (Move *move = first; move != end; move++)
        if (!move->is_done) break_cycle(&mover, move);
    a->moves.count = 0;
}

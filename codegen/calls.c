// Moves arguments and results to and from the places that convention.c gives them.
#include "codegen/convention.h"
#include "codegen/selector.h"

static Operand address_at(const Selector *selector, AddressBase base, uint32_t offset) {
    return (Operand){.kind = OPERAND_ADDRESS, .base = base, .type = pointer_type(selector), .number = offset};
}

static void add_access(Selector *selector, InstKind kind, VReg value, Operand address) {
    Operand *operands = add_inst(selector, kind, 2);
    operands[0] = register_operand(selector, value, kind == INST_STORE ? ROLE_USE : ROLE_DEF);
    operands[1] = address;
}

typedef ARRAY(Operand) Operands;

// A value that fills only a piece of its register.
typedef struct {
    VReg vreg;
    Place place;
} Sharer;

// The values of one entry, return, or side of a call.
typedef struct {
    Selector *selector;
    Convention convention;
    Operands fixed;
    VReg shared[MAX_ABI_REGISTERS]; // by number: what a register that is shared holds
    ARRAY(Sharer) sharers;
} Passage;

static Passage new_passage(Selector *selector, bool is_for_results, bool is_variadic) {
    return (Passage){.selector = selector, .convention = new_convention(selector->target, is_for_results, is_variadic)};
}

static void add_fixed(Passage *passage, VReg vreg, OperandRole role, Reg reg) {
    Operand operand = register_operand(passage->selector, vreg, role);
    operand.reg = reg;
    PUSH(passage->selector->code->arena, passage->fixed, operand);
}

static void add_inst_with(Selector *selector, InstKind kind, const Operands *operands) {
    Operand *copy = add_inst(selector, kind, operands->count);
    for (uint32_t i = 0; i < operands->count; i++) copy[i] = operands->items[i];
}

static Type type_of_vreg(const Selector *selector, VReg vreg) { return selector->code->vregs.items[vreg].type; }

static VReg new_whole_register(Selector *selector) {
    return new_vreg(selector, vector_of(LANE_I32, selector->target->machine.max_lanes[LANE_I32]));
}

static Operand *add_piece_move(Selector *selector, VReg to, VReg from, Type type, unsigned operand_count) {
    const Abi *abi = &selector->target->abi;
    const VRegInfo *vregs = selector->code->vregs.items;
    Operand *operands = add_inst(selector, INST_FORM, operand_count);
    selector->reversed.items[selector->reversed.count - 1].form =
        vregs[to].class != vregs[from].class                   ? abi->move_across
        : register_bytes(selector->target, type) > PIECE_BYTES ? abi->move_doubleword
                                                               : abi->move_word;
    operands[0] = register_operand(selector, to, ROLE_DEF);
    operands[1] = register_operand(selector, from, ROLE_USE);
    return operands;
}

static void take_piece(Selector *selector, VReg to, VReg whole, unsigned piece) {
    add_piece_move(selector, to, whole, type_of_vreg(selector, to), 2)[1].piece = piece & 3;
}

// Defines `whole`, and returns what it must be before that.
static VReg put_piece(Selector *selector, VReg whole, VReg from, unsigned piece) {
    VReg before = new_vreg(selector, type_of_vreg(selector, whole));
    Operand *operands = add_piece_move(selector, whole, from, type_of_vreg(selector, from), 3);
    operands[0].piece = piece & 3;
    operands[0].tied = 3;
    operands[2] = register_operand(selector, before, ROLE_USE);
    return before;
}

static VReg shared_register(Passage *passage, Reg reg, OperandRole role) {
    VReg *whole = &passage->shared[reg_number(reg)];
    if (!*whole) add_fixed(passage, *whole = new_whole_register(passage->selector), role, reg);
    return *whole;
}

// Instructions are added last first, so this comes before the one that has the fixed operands is added.
static void receive(Passage *passage, VReg vreg, Place place, AddressBase area) {
    Selector *selector = passage->selector;
    if (!vreg) return;
    if (!place.reg)
        add_access(selector, INST_LOAD, vreg, address_at(selector, area, place.offset));
    else if (!place.is_shared)
        add_fixed(passage, vreg, ROLE_DEF, place.reg);
    else if (place.piece)
        take_piece(selector, vreg, shared_register(passage, place.reg, ROLE_DEF), place.piece);
    else {
        VReg whole = shared_register(passage, place.reg, ROLE_DEF);
        selector->alias_of.items[vreg] = whole;
    }
}

static void send_in_register(Passage *passage, VReg vreg, Place place) {
    if (!place.is_shared) {
        add_fixed(passage, vreg, ROLE_USE, place.reg);
        return;
    }
    shared_register(passage, place.reg, ROLE_USE);
    PUSH(passage->selector->code->arena, passage->sharers, (Sharer){vreg, place});
}

static void send(Passage *passage, VReg vreg, Place place, AddressBase area) {
    if (place.reg)
        send_in_register(passage, vreg, place);
    else
        add_access(passage->selector, INST_STORE, vreg, address_at(passage->selector, area, place.offset));
}

// A shared register starts as the value that has its first piece.
static void fill_shared_registers(Passage *passage) {
    Selector *selector = passage->selector;
    const Sharer *first = passage->sharers.items, *end = first ? first + passage->sharers.count : NULL;
    for (const Sharer *at = first; at != end; at++) {
        VReg *whole = &passage->shared[reg_number(at->place.reg)];
        if (at->place.piece) *whole = put_piece(selector, *whole, at->vreg, at->place.piece);
    }
    for (const Sharer *at = first; at != end; at++) {
        VReg whole = passage->shared[reg_number(at->place.reg)];
        selector->code->vregs.items[whole].is_undefined = true;
        if (!at->place.piece) selector->alias_of.items[whole] = at->vreg;
    }
}

static Operand slot_at(const Selector *selector, uint32_t slot, uint32_t offset) {
    Operand address = address_at(selector, BASE_SLOT, offset);
    address.id = slot;
    return address;
}

// One that starts in registers is put together in a slot.
static void receive_copy(Passage *passage, const Node *param, VReg vreg) {
    Selector *selector = passage->selector;
    Type word = pointer_type(selector);
    uint32_t size = (uint32_t)round_up(byval_size(param), type_bytes(word)), slot = 0;
    bool is_split = start_copy(&passage->convention, param);
    if (vreg && is_split)
        slot = add_slot(source_of(selector), size, (uint32_t)max_of(byval_alignment(param), type_bytes(word)));
    if (!is_split) {
        Place place = place_copy(&passage->convention, param);
        if (vreg) add_access(selector, INST_ADDRESS, vreg, address_at(selector, BASE_INCOMING, place.offset));
        return;
    }
    if (vreg) add_access(selector, INST_ADDRESS, vreg, slot_at(selector, slot, 0));
    for (uint32_t done = 0; done < size; done += type_bytes(word)) {
        VReg part = vreg ? new_vreg(selector, word) : 0;
        if (part) add_access(selector, INST_STORE, part, slot_at(selector, slot, done));
        receive(passage, part, place_value(&passage->convention, word), BASE_INCOMING);
    }
}

void select_entry(Selector *selector) {
    const Refs *params = &block_at(source_of(selector), 0)->params;
    Passage passage = new_passage(selector, false, false);
    for (uint32_t i = 0; i < params->count; i++) {
        const Node *param = selected_node(selector, params->items[i]);
        VReg vreg = selector->vreg_of[params->items[i]];
        if (is_copied(selector->target, param))
            receive_copy(&passage, param, vreg);
        else
            receive(&passage, vreg, place_node(&passage.convention, param, param->type), BASE_INCOMING);
    }
    add_inst_with(selector, INST_ENTRY, &passage.fixed);
}

void select_return(Selector *selector, const Refs *values) {
    Refs address = {&selector->result_address, 1, 1};
    if (!values->count && selector->result_address && selector->target->abi.returns_result_address) values = &address;
    Passage passage = new_passage(selector, true, false);
    Place *places = NEW_ARRAY(selector->code->arena, Place, values->count);
    for (uint32_t i = 0; i < values->count; i++) {
        places[i] = place_value(&passage.convention, selected_node(selector, values->items[i])->type);
        if (places[i].reg) send_in_register(&passage, vreg_for(selector, values->items[i]), places[i]);
    }
    add_inst_with(selector, INST_RETURN, &passage.fixed);
    fill_shared_registers(&passage);
    for (uint32_t i = 0; i < values->count; i++)
        if (!places[i].reg) send(&passage, vreg_for(selector, values->items[i]), places[i], BASE_INCOMING);
}

static void reserve_outgoing(Selector *selector, const Convention *convention) {
    MFunction *code = selector->code;
    code->outgoing_bytes = (uint32_t)max_of(code->outgoing_bytes, convention->stack_bytes);
    code->outgoing_alignment = (uint32_t)max_of(code->outgoing_alignment, convention->stack_alignment);
}

static void receive_result(Passage *passage, Type type, VReg vreg) {
    Selector *selector = passage->selector;
    unsigned words = start_words(&passage->convention, type);
    if (!words) receive(passage, vreg, place_value(&passage->convention, type), BASE_OUTGOING);
    for (unsigned i = 0; i < words; i++) {
        VReg word = vreg ? new_vreg(selector, LANE_I32) : 0;
        if (vreg) vreg = put_piece(selector, vreg, word, i);
        receive(passage, word, place_value(&passage->convention, LANE_I32), BASE_OUTGOING);
    }
    if (words && vreg) selector->code->vregs.items[vreg].is_undefined = true;
}

// Whole words: the legalizer has already moved the bytes into a slot that is padded to them.
static void send_copy(Passage *passage, const Node *argument) {
    Selector *selector = passage->selector;
    Type type = pointer_type(selector);
    bool is_split = start_copy(&passage->convention, argument);
    uint32_t offset = is_split ? 0 : place_copy(&passage->convention, argument).offset;
    for (uint32_t done = 0; done < byval_size(argument); done += type_bytes(type)) {
        VReg word = new_vreg(selector, type);
        send(passage, word, is_split ? place_value(&passage->convention, type) : (Place){.offset = offset + done},
             BASE_OUTGOING);
        add_access(selector, INST_LOAD, word, slot_at(selector, selected_node(selector, argument->args[0])->aux, done));
    }
}

static void send_argument(Passage *passage, const Node *argument) {
    Selector *selector = passage->selector;
    Type type = selected_node(selector, argument->args[0])->type;
    VReg vreg = vreg_for(selector, argument->args[0]);
    unsigned words = start_words(&passage->convention, type);
    if (!words) send(passage, vreg, place_node(&passage->convention, argument, type), BASE_OUTGOING);
    for (unsigned i = 0; i < words; i++) {
        VReg word = new_vreg(selector, LANE_I32);
        send(passage, word, place_value(&passage->convention, LANE_I32), BASE_OUTGOING);
        take_piece(selector, word, vreg, i);
    }
}

static void pass_arguments(Passage *passage, const Node *call) {
    Selector *selector = passage->selector;
    const Target *target = selector->target;
    Refs reversed = {0};
    for (Ref ref = call->args[1]; ref; ref = selected_node(selector, ref)->args[1])
        PUSH(selector->code->arena, reversed, ref);
    for (uint32_t i = reversed.count; i--;) {
        const Node *argument = selected_node(selector, reversed.items[i]);
        (is_copied(target, argument) ? send_copy : send_argument)(passage, argument);
    }
    fill_shared_registers(passage);
    reserve_outgoing(selector, &passage->convention);
    if (!(call->flags & FLAG_VARIADIC) || !target->abi.variadic_vector_count) return;
    Ref count = add_constant(selector, LANE_I32, passage->convention.taken[class_for(target, LANE_F64)]);
    add_fixed(passage, vreg_for(selector, count), ROLE_USE, target->abi.variadic_vector_count);
}

void select_call(Selector *selector, Ref call, const Ref *results, uint32_t result_count) {
    bool is_variadic = selected_node(selector, call)->flags & FLAG_VARIADIC;
    Passage back = new_passage(selector, true, is_variadic), there = new_passage(selector, false, is_variadic);
    selector->code->has_calls = true;
    for (uint32_t i = 0; i < result_count; i++)
        receive_result(&back, selected_node(selector, results[i])->type, selector->vreg_of[results[i]]);
    reserve_outgoing(selector, &back.convention);
    select_node(selector, call);
    uint32_t position = selector->reversed.count - 1;
    there.fixed = back.fixed;
    pass_arguments(&there, selected_node(selector, call));

    Inst *inst = &selector->reversed.items[position];
    append_operands(selector, inst, there.fixed.items, there.fixed.count);
    inst->kind = INST_CALL;
}

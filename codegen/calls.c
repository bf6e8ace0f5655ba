// The calling convention: values take their class's registers in order, and then the stack. Results that find no
// register go where the stack arguments were.
#include "codegen/selector.h"

typedef struct {
    const Target *target;
    bool is_for_results, all_on_stack;
    unsigned taken[REG_CLASSES];
    uint32_t stack_bytes, stack_alignment;
    uint32_t members_left, next_member; // of a record that is on the stack; the second is an offset
} Convention;

// A register, or else an offset on the stack.
typedef struct {
    Reg reg;
    uint32_t offset;
} Place;

static Place place_on_stack(Convention *convention, uint32_t size, uint32_t alignment) {
    uint32_t least = convention->target->abi.stack_argument_bytes;
    alignment = (uint32_t)max_of(alignment, least);
    uint32_t offset = (uint32_t)round_up(convention->stack_bytes, alignment);
    convention->stack_bytes = offset + (uint32_t)round_up(size, least);
    convention->stack_alignment = (uint32_t)max_of(convention->stack_alignment, alignment);
    return (Place){.offset = offset};
}

static Place place_value(Convention *convention, Type type) {
    const Target *target = convention->target;
    unsigned class = class_for(target, type);
    const Reg *list =
        convention->is_for_results ? class_at(target, class)->results : class_at(target, class)->arguments;
    if (!convention->all_on_stack && list[convention->taken[class]])
        return (Place){.reg = list[convention->taken[class]++]};
    unsigned size = register_bytes(target, type);
    return place_on_stack(convention, size, size);
}

static bool is_copied(const Target *target, const Node *node) {
    return node->flags & FLAG_BYVAL && !target->abi.byval_by_address;
}

// A record that finds too few registers leaves those unused for good.
static void start_record(Convention *convention, const Node *first, Type member) {
    const Target *target = convention->target;
    unsigned class = class_for(target, member), *taken = &convention->taken[class], available = 0;
    while (class_at(target, class)->arguments[available]) available++;
    if (is_integer(member) && !is_vector(member) && byval_alignment(first) > type_bytes(member)) *taken += *taken % 2;
    if (*taken + byval_size(first) <= available) return;
    *taken = available;
    convention->members_left = byval_size(first);
    convention->next_member =
        place_on_stack(convention, byval_size(first) * type_bytes(member), byval_alignment(first)).offset;
}

// For a parameter or an argument.
static Place place_node(Convention *convention, const Node *node, Type type) {
    const Target *target = convention->target;
    if (node->flags & FLAG_RECORD && target->abi.keeps_records_whole) start_record(convention, node, type);
    if (convention->members_left) {
        Place place = {.offset = convention->next_member};
        convention->next_member += type_bytes(type);
        convention->stack_bytes = (uint32_t)max_of(convention->stack_bytes, convention->next_member);
        convention->members_left--;
        return place;
    }
    if (is_copied(target, node)) return place_on_stack(convention, byval_size(node), byval_alignment(node));
    if (node->flags & FLAG_SRET && target->abi.result_address) return (Place){.reg = target->abi.result_address};
    return place_value(convention, type);
}

static Operand address_at(const Selector *selector, AddressBase base, uint32_t offset) {
    return (Operand){.kind = OPERAND_ADDRESS, .base = base, .type = pointer_type(selector), .number = offset};
}

static void add_access(Selector *selector, InstKind kind, VReg value, Operand address) {
    Operand *operands = add_inst(selector, kind, 2);
    operands[0] = register_operand(selector, value, kind == INST_STORE ? ROLE_USE : ROLE_DEF);
    operands[1] = address;
}

typedef ARRAY(Operand) Operands;

static void add_fixed(Selector *selector, Operands *operands, VReg vreg, OperandRole role, Reg reg) {
    Operand operand = register_operand(selector, vreg, role);
    operand.reg = reg;
    PUSH(selector->code->arena, *operands, operand);
}

static void add_inst_with(Selector *selector, InstKind kind, const Operands *operands) {
    Operand *copy = add_inst(selector, kind, operands->count);
    for (uint32_t i = 0; i < operands->count; i++) copy[i] = operands->items[i];
}

void select_entry(Selector *selector) {
    const Refs *params = &block_at(source_of(selector), 0)->params;
    Convention convention = {.target = selector->target};
    Operands defs = {0};
    for (uint32_t i = 0; i < params->count; i++) {
        const Node *param = selected_node(selector, params->items[i]);
        Place place = place_node(&convention, param, param->type);
        VReg vreg = selector->vreg_of[params->items[i]];
        if (!vreg) continue;
        if (place.reg)
            add_fixed(selector, &defs, vreg, ROLE_DEF, place.reg);
        else
            add_access(selector, is_copied(selector->target, param) ? INST_ADDRESS : INST_LOAD, vreg,
                       address_at(selector, BASE_INCOMING, place.offset));
    }
    add_inst_with(selector, INST_ENTRY, &defs);
}

void select_return(Selector *selector, const Refs *values) {
    Refs address = {&selector->result_address, 1, 1};
    if (!values->count && selector->result_address && selector->target->abi.returns_result_address) values = &address;
    Convention convention = {.target = selector->target, .is_for_results = true};
    Place *places = NEW_ARRAY(selector->code->arena, Place, values->count);
    Operands uses = {0};
    for (uint32_t i = 0; i < values->count; i++) {
        places[i] = place_value(&convention, selected_node(selector, values->items[i])->type);
        if (places[i].reg) add_fixed(selector, &uses, vreg_for(selector, values->items[i]), ROLE_USE, places[i].reg);
    }
    add_inst_with(selector, INST_RETURN, &uses);
    for (uint32_t i = 0; i < values->count; i++)
        if (!places[i].reg)
            add_access(selector, INST_STORE, vreg_for(selector, values->items[i]),
                       address_at(selector, BASE_INCOMING, places[i].offset));
}

static void reserve_outgoing(Selector *selector, const Convention *convention) {
    MFunction *code = selector->code;
    code->outgoing_bytes = (uint32_t)max_of(code->outgoing_bytes, convention->stack_bytes);
    code->outgoing_alignment = (uint32_t)max_of(code->outgoing_alignment, convention->stack_alignment);
}

static void receive_results(Selector *selector, const Ref *results, uint32_t count, Operands *fixed) {
    Convention convention = {.target = selector->target, .is_for_results = true};
    for (uint32_t i = 0; i < count; i++) {
        Place place = place_value(&convention, selected_node(selector, results[i])->type);
        VReg vreg = selector->vreg_of[results[i]];
        if (vreg && place.reg)
            add_fixed(selector, fixed, vreg, ROLE_DEF, place.reg);
        else if (vreg)
            add_access(selector, INST_LOAD, vreg, address_at(selector, BASE_OUTGOING, place.offset));
    }
    reserve_outgoing(selector, &convention);
}

// Whole words: the legalizer has already moved the bytes into a slot that is padded to them.
static void copy_to_stack(Selector *selector, const Node *argument, uint32_t offset) {
    for (uint32_t done = 0; done < byval_size(argument); done += type_bytes(pointer_type(selector))) {
        VReg word = new_vreg(selector, pointer_type(selector));
        Operand source = address_at(selector, BASE_SLOT, done);
        source.id = selected_node(selector, argument->args[0])->aux;
        add_access(selector, INST_STORE, word, address_at(selector, BASE_OUTGOING, offset + done));
        add_access(selector, INST_LOAD, word, source);
    }
}

static void pass_arguments(Selector *selector, const Node *call, Operands *fixed) {
    const Target *target = selector->target;
    Refs reversed = {0};
    for (Ref ref = call->args[1]; ref; ref = selected_node(selector, ref)->args[1])
        PUSH(selector->code->arena, reversed, ref);
    Convention convention = {.target = target,
                             .all_on_stack = call->flags & FLAG_VARIADIC && target->abi.variadic_on_stack};
    for (uint32_t i = reversed.count; i--;) {
        const Node *argument = selected_node(selector, reversed.items[i]);
        Ref value = argument->args[0];
        Place place = place_node(&convention, argument, selected_node(selector, value)->type);
        if (place.reg)
            add_fixed(selector, fixed, vreg_for(selector, value), ROLE_USE, place.reg);
        else if (is_copied(target, argument))
            copy_to_stack(selector, argument, place.offset);
        else
            add_access(selector, INST_STORE, vreg_for(selector, value),
                       address_at(selector, BASE_OUTGOING, place.offset));
    }
    reserve_outgoing(selector, &convention);
    if (!(call->flags & FLAG_VARIADIC) || !target->abi.variadic_vector_count) return;
    Ref count = add_constant(selector, LANE_I32, convention.taken[class_for(target, LANE_F64)]);
    add_fixed(selector, fixed, vreg_for(selector, count), ROLE_USE, target->abi.variadic_vector_count);
}

void select_call(Selector *selector, Ref call, const Ref *results, uint32_t result_count) {
    Operands fixed = {0};
    selector->code->has_calls = true;
    receive_results(selector, results, result_count, &fixed);
    select_node(selector, call);
    uint32_t position = selector->reversed.count - 1;
    pass_arguments(selector, selected_node(selector, call), &fixed);

    Inst *inst = &selector->reversed.items[position];
    append_operands(selector, inst, fixed.items, fixed.count);
    inst->kind = INST_CALL;
}

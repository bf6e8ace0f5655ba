// What the operations on frames and threads need besides their rules.
#include "codegen/convention.h"
#include "codegen/finalize.h"
#include "codegen/operands.h"
#include "codegen/selector.h"

enum { SAVED_VECTOR_BYTES = 16 };

unsigned saved_argument_bytes(const Target *target, unsigned class) {
    return class == 1 ? target->machine.pointer_bits / 8 : SAVED_VECTOR_BYTES;
}

uint32_t saved_arguments_start(const Target *target, unsigned class) {
    uint32_t start = 0;
    for (unsigned earlier = 1; earlier < class; earlier++)
        for (const Reg *reg = class_at(target, earlier)->arguments; *reg; reg++)
            start += saved_argument_bytes(target, earlier);
    return start;
}

static void store_va_field(Selector *selector, const VaField *field, VReg list) {
    const CallSignature *signature = selector->signature;
    Operand address = address_at(selector, BASE_REGISTER, field->offset);
    address.vreg = list;
    if (field->value == VA_TAKEN) {
        int64_t bytes = (int64_t)signature->taken[field->class] * saved_argument_bytes(selector->target, field->class);
        Ref number = add_constant(selector, LANE_I32, (uint64_t)(bytes + field->addend));
        add_copy_inst(selector, INST_STORE, vreg_for(selector, number), address);
        return;
    }
    VReg pointer = new_vreg(selector, pointer_type(selector));
    add_copy_inst(selector, INST_STORE, pointer, address);
    add_copy_inst(selector, INST_ADDRESS, pointer,
                  field->value == VA_STACK ? address_at(selector, BASE_INCOMING, signature->stack_bytes)
                                           : slot_at(selector, selector->saved_arguments - 1, (uint32_t)field->addend));
}

static void select_va_start(Selector *selector, Ref list) {
    const Target *target = selector->target;
    if (!selector->signature->is_variadic)
        fail_at(selector->code->arena->failure, selector->builder.line, 0, "va_start needs a variadic function");
    if (!target->abi.va_list->value) return; // the rule does it all
    if (!selector->saved_arguments)
        selector->saved_arguments =
            1 + add_slot(source_of(selector), saved_arguments_start(target, 3), SAVED_VECTOR_BYTES);
    for (unsigned i = MAX_VA_FIELDS; i--;)
        if (target->abi.va_list[i].value) store_va_field(selector, &target->abi.va_list[i], vreg_for(selector, list));
}

// The general way to a thread's data is a call.
static void select_thread_address(Selector *selector, Ref ref) {
    const Node *symbol = selected_node(selector, selected_node(selector, ref)->args[0]);
    const Symbol *data = symbol_at(source_of(selector)->module, symbol->aux);
    if (!data->threading)
        fail_at(selector->code->arena->failure, selector->builder.line, 0, "@%.100s is not thread-local", data->name);
    select_node(selector, ref);
    if (data->threading == THREAD_INITIAL_EXEC) return;
    selector->reversed.items[selector->reversed.count - 1].kind = INST_CALL;
    selector->code->has_calls = true;
}

void select_platform_operation(Selector *selector, Ref ref) {
    const Node *node = selected_node(selector, ref);
    MFunction *code = selector->code;
    code->has_frame_record |= node->op == OP_FRAME_ADDRESS || node->op == OP_RETURN_ADDRESS;
    code->has_dynamic_stack |= node->op == OP_STACK_ALLOCATE;
    if (node->op == OP_STACK_ALLOCATE)
        add_copy_inst(selector, INST_ADDRESS, vreg_for(selector, ref), address_at(selector, BASE_DYNAMIC, 0));
    if (node->op == OP_VA_START) select_va_start(selector, node->args[0]);
    if (node->op == OP_THREAD_ADDRESS)
        select_thread_address(selector, ref);
    else if (node->op != OP_PREFETCH || selector->target->machine.is_native(&selector->builder, node))
        select_node(selector, ref);
}

bool is_initial_exec(const Builder *builder, const Node *symbol) {
    return symbol_at(builder->function->module, symbol->aux)->threading == THREAD_INITIAL_EXEC;
}

Operand thread_data_finder(Selector *selector) { return symbol_named(source_of(selector)->module, THREAD_DATA_FINDER); }

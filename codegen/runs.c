// Selects the operands that lie in consecutive registers, and the fields of records that do.
#include "codegen/operands.h"
#include "codegen/selector.h"

// The first is returned for the text to name. The others wait until the instruction is complete.
static Operand start_run(Selector *selector, const VReg *vregs, unsigned length, OperandRole role) {
    for (unsigned i = 0; i < length; i++) {
        selector->run[i] = register_operand(selector, vregs[i], role);
        selector->run[i].run.length = (uint8_t)length;
        selector->run[i].run.index = (uint8_t)i;
    }
    selector->run_length = length;
    return selector->run[0];
}

Operand run_operand(Selector *selector, Ref a, Ref b, Ref c, Ref d) {
    const Ref values[MAX_TUPLE] = {a, b, c, d};
    VReg vregs[MAX_TUPLE];
    unsigned length = 0;
    for (; length < MAX_TUPLE && values[length]; length++) vregs[length] = vreg_for(selector, values[length]);
    return start_run(selector, vregs, length, ROLE_USE);
}

unsigned field_count(const Selector *selector, const Node *records) {
    Type field = records->op == OP_INTERLEAVE ? selected_node(selector, records->args[1])->type
                                              : selector->code->vregs.items[selector->vreg_of[selector->root]].type;
    return least_lanes(records->type) / least_lanes(field);
}

Operand fields_operand(Selector *selector, Ref records) {
    Ref fields[MAX_TUPLE] = {0};
    const Node *node = selected_node(selector, records);
    unsigned count = field_count(selector, node);
    if (count > MAX_TUPLE) fail_to_select(selector, node);
    for (; count > 1; node = selected_node(selector, node->args[0])) {
        if (node->op != OP_INTERLEAVE) fail_to_select(selector, node);
        fields[--count] = node->args[1];
        fields[0] = node->args[0];
    }
    return run_operand(selector, fields[0], fields[1], fields[2], fields[3]);
}

// The vreg of a load_fields is that of its first field, and the others follow it.
void select_field(Selector *selector, Ref ref) {
    const Node *node = selected_node(selector, ref), *load = selected_node(selector, node->args[0]);
    unsigned count = least_lanes(load->type) / least_lanes(node->type);
    VReg *first = &selector->vreg_of[node->args[0]];
    if (!*first) {
        *first = selector->code->vregs.count;
        for (unsigned i = 0; i < count; i++) new_vreg(selector, node->type);
    }
    if ((load->op != OP_LOAD_FIELDS && load->op < OP_FIRST_TARGET) || count > MAX_TUPLE ||
        selector->code->vregs.items[*first].type != node->type)
        fail_to_select(selector, node);
    make_alias(selector, selector->vreg_of[ref], *first + node->aux);
}

// An instruction that reads a run and gives records overwrites that run with their last fields.
static void tie_fields_to_run(Selector *selector, Inst *inst, unsigned count) {
    unsigned length = selector->run_length, untied = count - length, first_use = 0,
             first_appended = inst->operand_count;
    while (inst->operands[first_use].kind != OPERAND_REGISTER || !inst->operands[first_use].run.length) first_use++;
    append_operands(selector, inst, selector->run + 1, length - 1);
    for (unsigned i = 0; i < length; i++) {
        Operand def = register_operand(selector, inst->operands[0].vreg + untied + i, ROLE_DEF);
        def.tied = (uint8_t)(1 + (i ? first_appended + i - 1 : first_use));
        if (untied + i)
            append_operands(selector, inst, &def, 1);
        else
            inst->operands[0] = def;
    }
    if (length == 1) inst->operands[first_use].run.length = 0; // any register will do
}

void finish_run(Selector *selector, Ref ref) {
    Inst *inst = &selector->reversed.items[selector->reversed.count - 1];
    unsigned count = 0;
    if (gives_records(selector, ref))
        count = least_lanes(selected_node(selector, ref)->type) / least_lanes(inst->operands[0].type);
    if (count && selector->run_length) {
        tie_fields_to_run(selector, inst, count);
    } else {
        VReg first = inst->operands[0].vreg, vregs[MAX_TUPLE] = {first, first + 1, first + 2, first + 3};
        if (count) inst->operands[0] = start_run(selector, vregs, count, ROLE_DEF);
        append_operands(selector, inst, selector->run + 1, selector->run_length - 1);
    }
    inst->has_run = selector->run_length > 1;
    selector->run_length = 0;
}

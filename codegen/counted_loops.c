// Instructions that also step a loop's parameter.
#include "codegen/operands.h"
#include "codegen/selector.h"

bool is_passed_on(const Builder *builder, Ref value, unsigned other_uses) {
    const Node *node = node_of(builder, value);
    if (value >= builder->uses.count || builder->uses.items[value] != other_uses + 1) return false;
    if (node->block != builder->block) return false;
    const Block *block = block_at(builder->function, node->block);
    FOR_EACH (const Edge, edge, block->edges)
        for (uint32_t i = 0; edge->target != NO_BLOCK && i < edge->args.count; i++)
            if (edge->args.items[i] == value) return true;
    return false;
}

bool is_only_test(const Builder *builder) {
    return is_used_once(builder, block_at(builder->function, builder->block)->value);
}

Ref counted_down(const Builder *builder, Ref left, int64_t step, unsigned edge) {
    const Edge *back = &block_at(builder->function, builder->block)->edges.items[edge];
    const Refs *params = &block_at(builder->function, back->target)->params;
    for (uint32_t i = 0; i < params->count; i++) {
        if (params->items[i] != left) continue;
        const Node *next = node_of(builder, back->args.items[i]), *addend = node_of(builder, next->args[1]);
        bool falls = next->op == OP_ADD && !next->predicate && next->args[0] == left && addend->op == OP_CONST &&
                     sign_extend(const_bits(addend), lane_bits(next->type)) == -step;
        return falls && is_passed_on(builder, back->args.items[i], 0) ? back->args.items[i] : 0;
    }
    return 0;
}

Operand stepped_operand(Selector *selector, Ref sum) {
    selector->stepped = sum;
    return register_operand(selector, vreg_for(selector, sum), ROLE_EARLY_DEF);
}

void finish_step(Selector *selector) {
    Operand old = use_operand(selector, selected_node(selector, selector->stepped)->args[0]);
    Inst *inst = &selector->reversed.items[selector->reversed.count - 1];
    append_operands(selector, inst, &old, 1);
    for (Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
        if (operand->vreg == selector->vreg_of[selector->stepped]) operand->tied = (uint8_t)inst->operand_count;
    selector->is_stepped[selector->stepped] = true;
    selector->stepped = 0;
}

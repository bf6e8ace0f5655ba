#include "tools/rulegen/coder.h"

static void code_form(Coder *coder, const Instruction *instruction) {
    if (instruction->paired_text)
        EMIT(coder, "static const Form paired = {.text = %s}; ", quoted(instruction->paired_text));
    EMIT(coder, "static const Form form = {.text = %s", quoted(instruction->text));
    if (instruction->paired_text) EMIT(coder, ", .paired = &paired");
    if (instruction->inverse_text) EMIT(coder, ", .inverse_text = %s", quoted(instruction->inverse_text));
    for (uint32_t i = 0; i < instruction->clobbers.count; i++)
        EMIT(coder, ", .clobbers[%u] = %s", i, instruction->clobbers.items[i]);
    EMIT(coder, "}; ");
}

static const char *code_operand(Coder *coder, const InstructionOperand *operand) {
    if (!operand->expression) return "result_operand(selector)";
    if (!operand->is_scratch) return code_as(coder, operand->expression, KIND_OPERAND, NULL);
    return format("scratch_operand(selector, %s)", code_as(coder, operand->expression, KIND_TYPE, NULL));
}

static void code_result_constraints(Coder *coder, const Instruction *instruction, uint32_t result) {
    if (instruction->is_early) EMIT(coder, "operands[%u].role = ROLE_EARLY_DEF; ", result);
    if (instruction->tied) EMIT(coder, "operands[%u].tied = %u; ", result, instruction->tied);
    if (instruction->or_tied)
        EMIT(coder, "if (operands[%u].kind == OPERAND_REGISTER) { operands[%u].or_tied = %u; } ",
             instruction->or_tied - 1, result, instruction->or_tied);
}

void code_instruction(Coder *coder, const Instruction *instruction) {
    code_form(coder, instruction);
    EMIT(coder, "Operand *operands = select_form(selector, &form, %u); ", instruction->operands.count);
    for (uint32_t i = 0; i < instruction->operands.count; i++) {
        const InstructionOperand *operand = &instruction->operands.items[i];
        const char *code = code_operand(coder, operand);
        EMIT(coder, "operands[%u] = %s; ", i, code);
        if (operand->subset) EMIT(coder, "operands[%u].subset = %s; ", i, operand->subset);
        if (operand->fixed) EMIT(coder, "operands[%u].reg = %s; ", i, operand->fixed);
    }
    for (uint32_t i = 0; i < instruction->operands.count; i++)
        if (!instruction->operands.items[i].expression) code_result_constraints(coder, instruction, i);
}

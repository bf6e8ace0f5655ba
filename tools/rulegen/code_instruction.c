#include "codegen/rows.h"
#include "tools/rulegen/coder.h"
#include "tools/rulegen/table.h"

// The letters before the first computed piece are hashed now.
static const char *code_name(Coder *coder, const InstructionOperand *operand) {
    Expression **piece = operand->pieces.items, **end = piece + operand->pieces.count;
    uint32_t start = EMPTY_NAME;
    for (; piece < end && (*piece)->kind == EXPRESSION_STRING; piece++) start = extend_name(start, (*piece)->text);
    const char *hash = format("%#xU", start);
    for (; piece < end; piece++) {
        Code code = code_expression(coder, *piece, NULL);
        hash = code.kind == KIND_INT
                   ? format("extend_name_by_number(%s, %s)", hash, code.text)
                   : format("extend_name(%s, %s)", hash, convert(coder, code, KIND_TEXT, NULL, (*piece)->at));
    }
    return format("named_%s(selector, %s)", operand->is_mnemonic ? "opcode" : "word", hash);
}

static void set_operand(Coder *coder, uint32_t index, const char *code) {
    EMIT(coder, "operands[%u] = %s; ", index, code);
}

static void code_operand(Coder *coder, const InstructionOperand *operand, uint32_t index) {
    if (!operand->expression) {
        EMIT(coder, "set_result(selector, &operands[%u]); ", index);
    } else if (operand->pieces.count) {
        set_operand(coder, index, code_name(coder, operand));
    } else if (operand->is_scratch) {
        const char *type = code_as(coder, operand->expression, KIND_TYPE, NULL);
        set_operand(coder, index, format("scratch_operand(selector, %s)", type));
    } else {
        Code code = code_expression(coder, operand->expression, NULL);
        if (code.kind == KIND_VALUE && coder->has_selector)
            EMIT(coder, "set_use(selector, &operands[%u], %s); ", index, code.text);
        else if (code.kind == KIND_TEXT && coder->program->table && coder->program->table->has_encodings)
            set_operand(coder, index, format("named_word(selector, extend_name(EMPTY_NAME, %s))", code.text));
        else
            set_operand(coder, index, convert(coder, code, KIND_OPERAND, NULL, operand->expression->at));
    }
}

static void code_result_constraints(Coder *coder, const Instruction *instruction, uint32_t result) {
    if (instruction->is_early) EMIT(coder, "operands[%u].role = ROLE_EARLY_DEF; ", result);
    if (instruction->tied) EMIT(coder, "operands[%u].tied = %u; ", result, instruction->tied);
    if (instruction->or_tied)
        EMIT(coder, "if (operands[%u].kind == OPERAND_REGISTER) { operands[%u].or_tied = %u; } ",
             instruction->or_tied - 1, result, instruction->or_tied);
}

void code_instruction(Coder *coder, const Instruction *instruction, const char *form) {
    EMIT(coder, "Operand *operands = select_form(selector, &%s, %u); ", form, instruction->operands.count);
    for (uint32_t i = 0; i < instruction->operands.count; i++) {
        const InstructionOperand *operand = &instruction->operands.items[i];
        code_operand(coder, operand, i);
        if (operand->subset) EMIT(coder, "operands[%u].subset = %s; ", i, operand->subset);
        if (operand->masking) EMIT(coder, "use_as_mask(selector, &operands[%u], %s); ", i, operand->masking);
        if (operand->fixed) EMIT(coder, "operands[%u].reg = %s; ", i, operand->fixed);
    }
    for (uint32_t i = 0; i < instruction->operands.count; i++)
        if (!instruction->operands.items[i].expression) code_result_constraints(coder, instruction, i);
}

// The templates of a rule, and the constraints after `with`.
#include "codegen/mir.h"
#include "tools/rulegen/parse.h"

unsigned operand_index(Instruction *instruction, const char *spelling, Expression *expression) {
    for (uint32_t i = 0; i < instruction->operands.count; i++)
        if (equal(instruction->operands.items[i].spelling, spelling)) return i;
    APPEND(instruction->operands,
           (InstructionOperand){.spelling = spelling, .expression = equal(spelling, "d") ? NULL : expression});
    return instruction->operands.count - 1;
}

static unsigned parse_operand_name(Cursor *cursor, Instruction *instruction) {
    const Token *name = expect_kind(cursor, TOKEN_NAME, "an operand");
    return operand_index(instruction, name->text, new_expression(EXPRESSION_NAME, name->text, name->at));
}

static const char *parse_register(Cursor *cursor) {
    return format("REG_%s", upper_case(expect_kind(cursor, TOKEN_NAME, "a register")->text));
}

// In `d = a or b` the text may name b only through a helper, as in `rm(b)`.
static unsigned parse_alternative(Cursor *cursor, Instruction *instruction) {
    for (uint32_t i = 0; i < instruction->operands.count; i++)
        if (is_next(cursor, instruction->operands.items[i].spelling)) return parse_operand_name(cursor, instruction);
    for (uint32_t i = 0; i < instruction->operands.count && !at_end(cursor); i++) {
        if (!is_memory_operand(&instruction->operands.items[i], cursor->next->text)) continue;
        cursor->next++;
        return i;
    }
    return parse_operand_name(cursor, instruction);
}

static void parse_constraint(const Program *program, Cursor *cursor, Instruction *instruction) {
    if (accept(cursor, "early")) {
        expect(cursor, "d");
        operand_index(instruction, "d", NULL);
        instruction->is_early = true;
        return;
    }
    if (accept(cursor, "pair")) {
        // The other half's operand is added when the pair is made.
        unsigned count = instruction->operands.count;
        instruction->paired = parse_template(program, cursor, instruction);
        if (instruction->operands.count-- != count + 1 || !equal(instruction->operands.items[count].spelling, "next"))
            error_at(next_location(cursor), "a pair has the instruction's own operands, and 'next'");
        return;
    }
    if (accept(cursor, "clobbers")) {
        do {
            if (instruction->clobbers.count == MAX_CLOBBERS) error_at(next_location(cursor), "too many clobbers");
            APPEND(instruction->clobbers, parse_register(cursor));
        } while (next_kind(cursor) == TOKEN_NAME);
        return;
    }
    bool merges = accept(cursor, "masked");
    if (merges || accept(cursor, "zeroing")) {
        unsigned mask = parse_operand_name(cursor, instruction);
        instruction->operands.items[mask].masking = merges ? "MASK_MERGES" : "MASK_ZEROES";
        return;
    }
    bool is_scratch = accept(cursor, "temp"), is_result = is_next(cursor, "d");
    unsigned index = parse_operand_name(cursor, instruction);
    if (is_scratch) {
        expect(cursor, ":");
        instruction->operands.items[index].expression = parse_expression(program, cursor);
        instruction->operands.items[index].is_scratch = true;
        if (!is_next(cursor, "in")) return;
    } else if (is_result && accept(cursor, "=")) {
        instruction->tied = 1 + parse_operand_name(cursor, instruction);
        if (accept(cursor, "or")) instruction->or_tied = 1 + parse_alternative(cursor, instruction);
        return;
    }
    if (accept(cursor, "among")) {
        const Token *name = expect_kind(cursor, TOKEN_NAME, "a subset of registers");
        instruction->operands.items[index].subset = format("SUBSET_%s", upper_case(name->text));
        return;
    }
    expect(cursor, "in");
    instruction->operands.items[index].fixed = parse_register(cursor);
}

static bool always_has_result(const Program *program, const RuleDefinition *rule) {
    if (rule->kind != RULE_SELECT) return false;
    if (rule->pattern->kind != PATTERN_OPERATION) return true;
    const Operation *operation = find_operation(program, rule->pattern->text);
    return operation && !(operation->traits & TRAIT_WRITES);
}

Instruction *parse_instruction(const Program *program, Cursor *cursor, const RuleDefinition *rule) {
    Instruction *instruction = NEW(Instruction);
    if (always_has_result(program, rule)) operand_index(instruction, "d", NULL);
    instruction->template = parse_template(program, cursor, instruction);
    if (rule->kind == RULE_BRANCH) {
        expect(cursor, "else");
        instruction->inverse = parse_template(program, cursor, instruction);
    }
    for (bool more = accept(cursor, "with"); more; more = accept(cursor, ","))
        parse_constraint(program, cursor, instruction);
    return instruction;
}

Instruction *parse_named_form(const Program *program, Cursor *cursor) {
    Instruction *instruction = NEW(Instruction);
    expect(cursor, "(");
    for (bool more = !is_next(cursor, ")"); more; more = accept(cursor, ",")) parse_operand_name(cursor, instruction);
    expect(cursor, ")");
    expect(cursor, "=");
    uint32_t count = instruction->operands.count;
    instruction->template = parse_template(program, cursor, instruction);
    if (instruction->operands.count > count)
        error_at(instruction->template->at, "'%s' is no parameter of this form",
                 instruction->operands.items[count].spelling);
    return instruction;
}

// Assembly text with operands in braces, and the constraints after `with`.
#include "codegen/mir.h"
#include "tools/rulegen/parse.h"

#include <stdlib.h>

// The index of the operand, which is added if it is new.
static unsigned operand_index(Instruction *instruction, const char *spelling, Expression *expression) {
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

static char parse_width(Cursor *cursor) {
    if (!accept(cursor, ":")) return FORM_OWN_WIDTH;
    if (next_kind(cursor) == TOKEN_NAME) {
        const Token *letter = cursor->next++;
        if (letter->text[1]) error_at(letter->at, "a modifier is one letter");
        return letter->text[0];
    }
    const Token *token = expect_kind(cursor, TOKEN_INTEGER, "a width in bits");
    uint64_t bits = strtoull(token->text, NULL, 0);
    if (bits < 8 || !is_power_of_two(bits) || 1 + floor_log2(bits / 8) >= FORM_OWN_WIDTH)
        error_at(token->at, "no register has this width");
    uint64_t piece = accept(cursor, "+") ? strtoull(expect_kind(cursor, TOKEN_INTEGER, "a piece")->text, NULL, 0) : 0;
    if (piece > 3) error_at(token->at, "a register has at most four pieces");
    return (char)(1 + floor_log2(bits / 8) + piece * FORM_PIECE);
}

static void parse_operand(const Program *program, Instruction *instruction, Text *form, const char *text, Location at) {
    if (equal(text, "target")) {
        text_char(form, FORM_TARGET);
        return;
    }
    const Token *first = tokenize(text, at);
    if (first->kind == TOKEN_END) error_at(at, "expected an operand");
    Cursor cursor = statement_at(first);
    Expression *expression = parse_expression(program, &cursor);
    Text spelling = new_text();
    for (const Token *token = first; token < cursor.next; token++) text_string(&spelling, token->text);
    text_char(form, FORM_OPERAND);
    text_char(form, (char)(1 + operand_index(instruction, text_finish(&spelling), expression)));
    text_char(form, parse_width(&cursor));
    if (!at_end(&cursor)) expected(&cursor, "'}'");
}

// Strings that follow one another are one text.
static const char *parse_template(const Program *program, Cursor *cursor, Instruction *instruction) {
    Text form = new_text();
    do {
        const Token *token = expect_kind(cursor, TOKEN_STRING, "an instruction");
        const char *text = string_value(token);
        for (const char *c = text; *c; c++) {
            if ((*c == '{' || *c == '}') && c[1] == *c) {
                text_char(&form, *c++);
            } else if (*c == '{') {
                Location at = token->at;
                at.column += (uint32_t)(c - text) + 2;
                size_t length = strcspn(++c, "}");
                if (!c[length]) error_at(at, "this operand is never closed");
                parse_operand(program, instruction, &form, arena_string(&arena, c, length), at);
                c += length;
            } else if (*c == ';') {
                text_char(&form, '\n');
                c += strspn(c + 1, " ");
            } else {
                text_char(&form, *c);
            }
        }
    } while (next_kind(cursor) == TOKEN_STRING);
    return text_finish(&form);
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
        instruction->paired_text = parse_template(program, cursor, instruction);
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
    instruction->text = parse_template(program, cursor, instruction);
    if (rule->kind == RULE_BRANCH) {
        expect(cursor, "else");
        instruction->inverse_text = parse_template(program, cursor, instruction);
    }
    for (bool more = accept(cursor, "with"); more; more = accept(cursor, ","))
        parse_constraint(program, cursor, instruction);
    return instruction;
}

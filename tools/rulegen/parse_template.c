// Assembly text with operands in braces.
#include "codegen/mir.h"
#include "tools/rulegen/parse.h"
#include "tools/rulegen/table.h"

#include <ctype.h>
#include <stdlib.h>

enum { UNPRINTED = '_' };

// A character, or an operand.
typedef struct {
    char character; // FORM_OPERAND for an operand, '\n' between lines, and 0 at the end
    char width;
    const char *spelling;
    Expression *expression;
} Part;

typedef ARRAY(Part) Parts;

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

static Part parse_operand(const Program *program, const char *text, Location at) {
    if (equal(text, "target")) return (Part){.character = FORM_TARGET};
    const Token *first = tokenize(text, at);
    if (first->kind == TOKEN_END) error_at(at, "expected an operand");
    Cursor cursor = statement_at(first);
    Expression *expression = parse_expression(program, &cursor);
    Text spelling = new_text();
    for (const Token *token = first; token < cursor.next; token++) text_string(&spelling, token->text);
    char width = parse_width(&cursor);
    if (!at_end(&cursor)) expected(&cursor, "'}'");
    return (Part){FORM_OPERAND, width, text_finish(&spelling), expression};
}

static void parse_parts(const Program *program, const Token *token, Parts *parts) {
    const char *text = string_value(token);
    for (const char *c = text; *c; c++) {
        if ((*c == '{' || *c == '}') && c[1] == *c) {
            APPEND(*parts, (Part){.character = *c++});
        } else if (*c == '{') {
            Location at = token->at;
            at.column += (uint32_t)(c - text) + 2;
            size_t length = strcspn(++c, "}");
            if (!c[length]) error_at(at, "this operand is never closed");
            APPEND(*parts, parse_operand(program, arena_string(&arena, c, length), at));
            c += length;
        } else if (*c == ';') {
            APPEND(*parts, (Part){.character = '\n'});
            c += strspn(c + 1, " ");
        } else {
            APPEND(*parts, (Part){.character = *c});
        }
    }
}

static void spell_operand(Text *out, unsigned index, char width) {
    if (width != UNPRINTED) text_bytes(out, (const char[]){FORM_OPERAND, (char)(1 + index), width}, 3);
}

static void spell_part(Text *out, Instruction *instruction, const Part *part) {
    if (part->character == FORM_OPERAND)
        spell_operand(out, operand_index(instruction, part->spelling, part->expression), part->width);
    else
        text_char(out, part->character);
}

// Letters, digits and operands with no modifier.
static const Part *end_of_name(const Part *part) {
    while (isalnum((unsigned char)part->character) || part->character == '_' || part->width == FORM_OWN_WIDTH) part++;
    return part;
}

static const char *pattern_of(const Part *start, const Part *end) {
    Text pattern = new_text();
    for (const Part *part = start; part < end; part++) text_char(&pattern, part->expression ? '*' : part->character);
    return text_finish(&pattern);
}

static unsigned computed_name(Instruction *instruction, const Part *start, const Part *end, bool is_mnemonic,
                              Location at) {
    InstructionOperand name = {.is_mnemonic = is_mnemonic};
    Text spelling = new_text();
    for (const Part *part = start; part < end; part++) {
        const char *text = part->expression ? part->spelling : format("%c", part->character);
        text_format(&spelling, "%s%s", part > start ? " " : "", text);
        APPEND(name.pieces, part->expression ? part->expression : new_expression(EXPRESSION_STRING, text, at));
    }
    name.spelling = text_finish(&spelling);
    name.expression = name.pieces.items[0];
    uint32_t count = instruction->operands.count, index = operand_index(instruction, name.spelling, name.expression);
    if (index == count) instruction->operands.items[index] = name;
    return index;
}

static TemplateLine parse_line(const Table *table, Instruction *instruction, const Part **next, Location at) {
    const Part *part = *next;
    Text spelling = new_text();
    TemplateLine line = {0};
    while (part->width == UNPRINTED) spell_part(&spelling, instruction, part++);
    if (!isdigit((unsigned char)part->character)) {
        const Part *end = end_of_name(part + (part->character == '.'));
        while (table->has_dotted_mnemonics && end->character == '.') end = end_of_name(end + 1);
        line.mnemonic = pattern_of(part, end);
        if (strchr(line.mnemonic, '*')) line.opcode_operand = 1 + computed_name(instruction, part, end, true, at);
        part = end;
    }
    while (part->character && part->character != '\n') {
        const Part *end = end_of_name(part);
        if (table->has_encodings && end > part + 1 && strchr(pattern_of(part, end), '*')) {
            spell_operand(&spelling, computed_name(instruction, part, end, false, at), FORM_OWN_WIDTH);
            part = end;
        } else {
            spell_part(&spelling, instruction, part++);
        }
    }
    *next = part + (part->character == '\n');
    line.spelling = text_finish(&spelling);
    return line;
}

Template *parse_template(const Program *program, Cursor *cursor, Instruction *instruction) {
    Template *template = NEW(Template);
    template->at = next_location(cursor);
    Parts parts = {0};
    do parse_parts(program, expect_kind(cursor, TOKEN_STRING, "an instruction"), &parts);
    while (next_kind(cursor) == TOKEN_STRING);
    APPEND(parts, (Part){0});
    if (program->table) {
        for (const Part *part = parts.items; part->character;)
            APPEND(template->lines, parse_line(program->table, instruction, &part, template->at));
        return template;
    }
    Text text = new_text();
    for (const Part *part = parts.items; part->character; part++) spell_part(&text, instruction, part);
    template->text = text_finish(&text);
    return template;
}

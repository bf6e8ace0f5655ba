#include "tools/rulegen/parse.h"

static Pattern *new_pattern(PatternKind kind, const char *text, Location at) {
    Pattern *pattern = NEW(Pattern);
    *pattern = (Pattern){.kind = kind, .text = text, .at = at, .types = ALL_TYPES};
    return pattern;
}

static const char *name_unless_blank(const char *name) { return equal(name, "_") ? NULL : name; }

static void parse_modifiers(const Program *program, Cursor *cursor, Pattern *pattern) {
    for (;;) {
        if (accept(cursor, "<")) {
            pattern->types &= parse_type_set(program, cursor);
            expect(cursor, ">");
        } else if (accept(cursor, ":")) {
            expect(cursor, "once");
            pattern->once = true;
        } else if (pattern->kind == PATTERN_OPERATION && accept(cursor, "[")) {
            pattern->immediate = accept(cursor, "_") ? NULL : parse_expression(program, cursor);
            expect(cursor, "]");
        } else if (pattern->kind == PATTERN_OPERATION && accept(cursor, ".")) {
            pattern->flags |= parse_flag(cursor);
        } else {
            return;
        }
    }
}

static void parse_operands(const Program *program, Cursor *cursor, Pattern *pattern) {
    bool more = !is_next(cursor, ")") && !is_next(cursor, ";");
    for (unsigned i = 0; more; i++, more = accept(cursor, ",")) {
        if (i == MAX_OPERANDS) error_at(next_location(cursor), "too many operands");
        pattern->operands[i] = parse_pattern(program, cursor);
    }
    if (accept(cursor, ";")) {
        pattern->any_predicate = accept(cursor, "any");
        for (more = !pattern->any_predicate; more; more = accept(cursor, ",")) {
            unsigned part = parse_predicate_part(cursor);
            pattern->predicate[part] = parse_pattern(program, cursor);
        }
    }
    expect(cursor, ")");
}

static void expand_shorthand(Pattern *pattern) {
    bool is_not = equal(pattern->text, "not"), is_neg = equal(pattern->text, "neg");
    if ((is_not || is_neg) && (!pattern->operands[0] || pattern->operands[1]))
        error_at(pattern->at, "'%s' takes 1 operand", pattern->text);
    Cond cond = find_condition(pattern->text);
    if (is_not) {
        pattern->text = "xor";
        pattern->operands[1] = new_pattern(PATTERN_INTEGER, "-1", pattern->at);
    } else if (is_neg) {
        pattern->text = "sub";
        pattern->operands[1] = pattern->operands[0];
        pattern->operands[0] = new_pattern(PATTERN_INTEGER, "0", pattern->at);
    } else if (cond) {
        pattern->immediate = new_expression(EXPRESSION_NAME, pattern->text, pattern->at);
        pattern->text = cond & COND_INTEGER ? "icmp" : "fcmp";
    }
}

static Pattern *parse_variable_or_operation(const Program *program, Cursor *cursor) {
    const Token *name = expect_kind(cursor, TOKEN_NAME, "a pattern");
    Pattern *pattern = new_pattern(PATTERN_OPERATION, name->text, name->at);
    parse_modifiers(program, cursor, pattern);
    if (accept(cursor, "(")) {
        parse_operands(program, cursor, pattern);
        expand_shorthand(pattern);
        return pattern;
    }
    if (pattern->immediate || pattern->flags) expected(cursor, "'('");
    pattern->kind = PATTERN_ANY;
    pattern->name = name_unless_blank(name->text);
    if (!accept(cursor, "@")) return pattern;
    Pattern *named = parse_pattern(program, cursor);
    if (named->name) error_at(named->at, "this value already has a name");
    named->name = pattern->name;
    named->types &= pattern->types;
    named->once |= pattern->once;
    return named;
}

static Pattern *parse_primary(const Program *program, Cursor *cursor) {
    Location at = next_location(cursor);
    if (accept(cursor, "#")) return new_pattern(PATTERN_CONSTANT, name_unless_blank(expect_name(cursor)), at);
    const char *sign = accept(cursor, "-") ? "-" : "";
    TokenKind kind = next_kind(cursor);
    if (kind == TOKEN_INTEGER || kind == TOKEN_REAL)
        return new_pattern(kind == TOKEN_REAL ? PATTERN_REAL : PATTERN_INTEGER,
                           format("%s%s", sign, cursor->next++->text), at);
    if (*sign) expected(cursor, "a number");
    return parse_variable_or_operation(program, cursor);
}

Pattern *parse_pattern(const Program *program, Cursor *cursor) {
    Pattern *pattern = parse_primary(program, cursor);
    parse_modifiers(program, cursor, pattern);
    return pattern;
}

void resolve_pattern(const Program *program, Pattern *pattern) {
    if (!pattern || pattern->kind == PATTERN_ANY) return;
    const Operation *operation = find_operation(program, pattern->kind == PATTERN_OPERATION ? pattern->text : "const");
    if (!operation) error_at(pattern->at, "unknown operation '%s'", pattern->text);
    if (operation->operand_count < MAX_OPERANDS && pattern->operands[operation->operand_count])
        error_at(pattern->operands[operation->operand_count]->at, "too many operands for '%s'", operation->name);
    pattern->operation = operation;
    for (unsigned i = 0; i < MAX_OPERANDS; i++) resolve_pattern(program, pattern->operands[i]);
    for (unsigned i = 0; i < PREDICATE_PARTS; i++) resolve_pattern(program, pattern->predicate[i]);
}

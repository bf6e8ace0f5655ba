#include "tools/rulegen/parse.h"

Expression *new_expression(ExpressionKind kind, const char *text, Location at) {
    Expression *expression = NEW(Expression);
    *expression = (Expression){.kind = kind, .text = text, .at = at};
    return expression;
}

TypeSet parse_type_set(const Program *program, Cursor *cursor) {
    TypeSet set = 0;
    do {
        bool both_shapes = accept(cursor, "*");
        const Token *name = expect_kind(cursor, TOKEN_NAME, "a set of types");
        TypeSet part = find_type_set(program, name->text);
        if (!part) error_at(name->at, "unknown set of types '%s'", name->text);
        set |= both_shapes ? part | part << TYPE_VECTOR | part >> TYPE_VECTOR : part;
    } while (accept(cursor, "|"));
    return set;
}

unsigned parse_flag(Cursor *cursor) {
    const Token *name = expect_kind(cursor, TOKEN_NAME, "a flag");
    if (!find_flag(name->text)) error_at(name->at, "unknown flag '%s'", name->text);
    return find_flag(name->text);
}

unsigned parse_predicate_part(Cursor *cursor) {
    if (accept(cursor, "mask")) return PREDICATE_MASK;
    if (accept(cursor, "len")) return PREDICATE_LENGTH;
    if (accept(cursor, "else")) return PREDICATE_ELSE;
    expected(cursor, "'mask', 'len' or 'else'");
}

// The `>` that closes a stated type at the cursor, or NULL if the next token is no `<` or only a comparison.
static const Token *end_of_stated_type(const Cursor *cursor) {
    if (!is_next(cursor, "<") || cursor->next->follows_space) return NULL;
    int depth = 0;
    for (const Token *token = cursor->next; token + 1 < cursor->end && depth >= 0; token++) {
        depth += equal(token->text, "(") - equal(token->text, ")");
        if (depth || !equal(token->text, ">")) continue;
        return !token[1].follows_space && strchr("([.", token[1].text[0]) ? token : NULL;
    }
    return NULL;
}

static void parse_modifiers(const Program *program, Cursor *cursor, Expression *call) {
    for (;;) {
        const Token *close = end_of_stated_type(cursor);
        if (close) {
            Cursor inside = {cursor->next + 1, close};
            call->type = parse_expression(program, &inside);
            cursor->next = inside.next;
            expect(cursor, ">");
        } else if (accept(cursor, "[")) {
            call->immediate = parse_expression(program, cursor);
            expect(cursor, "]");
        } else if (!accept(cursor, ".")) {
            return;
        } else if (accept(cursor, "keep")) {
            call->keeps_flags = true;
        } else {
            call->flags |= parse_flag(cursor);
        }
    }
}

static void parse_arguments(const Program *program, Cursor *cursor, Expression *call) {
    expect(cursor, "(");
    if (!is_next(cursor, ")") && !is_next(cursor, ";")) {
        do APPEND(call->operands, parse_expression(program, cursor));
        while (accept(cursor, ","));
    }
    if (accept(cursor, ";")) {
        call->keeps_predicate = accept(cursor, "keep");
        for (bool more = !call->keeps_predicate; more; more = accept(cursor, ",")) {
            unsigned part = parse_predicate_part(cursor);
            call->predicate[part] = parse_expression(program, cursor);
        }
    }
    expect(cursor, ")");
}

static Expression *parse_name_or_call(const Program *program, Cursor *cursor) {
    const Token *name = expect_kind(cursor, TOKEN_NAME, "an expression");
    Expression *call = new_expression(EXPRESSION_NAME, name->text, name->at);
    parse_modifiers(program, cursor, call);
    if (cursor->next == name + 1 && !is_next(cursor, "(")) return call;
    call->kind = EXPRESSION_CALL;
    parse_arguments(program, cursor, call);
    return call;
}

static Expression *parse_let(const Program *program, Cursor *cursor) {
    const Token *name = expect_kind(cursor, TOKEN_NAME, "a name");
    Expression *let = new_expression(EXPRESSION_LET, name->text, name->at);
    expect(cursor, "=");
    APPEND(let->operands, parse_expression(program, cursor));
    bool has_more = accept(cursor, ",");
    if (!has_more) expect(cursor, "in");
    APPEND(let->operands, has_more ? parse_let(program, cursor) : parse_expression(program, cursor));
    return let;
}

static Expression *parse_unary(const Program *program, Cursor *cursor) {
    const Token *token = cursor->next;
    if (accept(cursor, "let")) return parse_let(program, cursor);
    if (accept(cursor, "-") || accept(cursor, "~") || accept(cursor, "!")) {
        Expression *unary = new_expression(EXPRESSION_UNARY, token->text, token->at);
        APPEND(unary->operands, parse_unary(program, cursor));
        return unary;
    }
    if (accept(cursor, "(")) {
        Expression *inner = parse_expression(program, cursor);
        expect(cursor, ")");
        return inner;
    }
    switch (next_kind(cursor)) {
    case TOKEN_INTEGER: return new_expression(EXPRESSION_INTEGER, cursor->next++->text, token->at);
    case TOKEN_REAL: return new_expression(EXPRESSION_REAL, cursor->next++->text, token->at);
    case TOKEN_STRING: return new_expression(EXPRESSION_STRING, string_value(cursor->next++), token->at);
    default: return parse_name_or_call(program, cursor);
    }
}

// As in C; 0 if the next token is no binary operator.
static unsigned next_precedence(const Cursor *cursor) {
    static const char *const levels[][5] = {
        {"||"},       {"&&"},     {"|"},           {"^"}, {"&"}, {"==", "!="}, {"<", "<=", ">", ">=", "is"},
        {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
    };
    for (unsigned level = 0; level < COUNT_OF(levels); level++)
        for (unsigned i = 0; i < COUNT_OF(levels[0]) && levels[level][i]; i++)
            if (is_next(cursor, levels[level][i])) return level + 1;
    return 0;
}

static Expression *parse_binary(const Program *program, Cursor *cursor, unsigned least) {
    Expression *left = parse_unary(program, cursor);
    for (unsigned precedence; (precedence = next_precedence(cursor)) >= least;) {
        const Token *token = cursor->next++;
        Expression *binary = new_expression(EXPRESSION_BINARY, token->text, token->at);
        APPEND(binary->operands, left);
        if (equal(token->text, "is")) {
            binary->kind = EXPRESSION_IS;
            expect(cursor, "<");
            binary->types = parse_type_set(program, cursor);
            expect(cursor, ">");
        } else {
            APPEND(binary->operands, parse_binary(program, cursor, precedence + 1));
        }
        left = binary;
    }
    return left;
}

Expression *parse_expression(const Program *program, Cursor *cursor) {
    Expression *condition = parse_binary(program, cursor, 1);
    if (!is_next(cursor, "?")) return condition;
    Expression *choice = new_expression(EXPRESSION_CHOICE, "?", cursor->next++->at);
    APPEND(choice->operands, condition);
    APPEND(choice->operands, parse_expression(program, cursor));
    expect(cursor, ":");
    APPEND(choice->operands, parse_expression(program, cursor));
    return choice;
}

#include "tools/intrin/syntax.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { MAX_NESTING = 200 };

typedef struct {
    const char *at;
    Place place;
    unsigned nesting;
} Parser;

// As in C, except that compares bind more loosely than the bit operations. Longer spellings come first.
static const struct {
    const char *spelling;
    int precedence;
} operators[] = {
    {"||", 1}, {"&&", 2}, {"<<", 7}, {">>", 7}, {"==", 3}, {"!=", 3}, {"<=", 3}, {">=", 3}, {"<", 3},
    {">", 3},  {"|", 4},  {"^", 5},  {"&", 6},  {"+", 8},  {"-", 8},  {"*", 9},  {"/", 9},  {"%", 9},
};

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

static char peek(Parser *parser) {
    for (; isspace((unsigned char)*parser->at); parser->at++)
        parser->place.line += *parser->at == '\n' && parser->at[1];
    return *parser->at;
}

static bool is_at(Parser *parser, const char *word) {
    size_t length = strlen(word);
    return peek(parser) == *word && !strncmp(parser->at, word, length) &&
           !(is_name_character(*word) && is_name_character(parser->at[length]));
}

static bool accept(Parser *parser, const char *word) {
    if (!is_at(parser, word)) return false;
    parser->at += strlen(word);
    return true;
}

static _Noreturn void fail_expecting(Parser *parser, const char *what) {
    if (!peek(parser)) fail(parser->place, "expected %s at the end", what);
    int length = (int)strcspn(parser->at, "\n");
    fail(parser->place, "expected %s before '%.*s'", what, length < 20 ? length : 20, parser->at);
}

static void expect(Parser *parser, const char *word) {
    if (!accept(parser, word)) fail_expecting(parser, format("'%s'", word));
}

static const char *expect_name(Parser *parser) {
    if (!is_name_character(peek(parser)) || isdigit((unsigned char)*parser->at)) fail_expecting(parser, "a name");
    const char *start = parser->at;
    while (is_name_character(*parser->at)) parser->at++;
    return arena_string(&arena, start, (size_t)(parser->at - start));
}

static void add_operand(Expr *expr, const Expr *operand) {
    PUSH(&arena, expr->operands, operand);
    if (operand->height >= expr->height) expr->height = operand->height + 1;
    if (expr->height > MAX_NESTING) fail(expr->place, "nested more than %d deep", MAX_NESTING);
}

static Expr *new_expr(const Parser *parser, ExprKind kind, const char *name, const Expr *first) {
    Expr *expr = NEW_ARRAY(&arena, Expr, 1);
    *expr = (Expr){.kind = kind, .place = first ? first->place : parser->place, .name = name};
    if (first) add_operand(expr, first);
    return expr;
}

static void nest(Parser *parser) {
    if (++parser->nesting > MAX_NESTING) fail(parser->place, "nested more than %d deep", MAX_NESTING);
}

static const Expr *parse_expression(Parser *parser);

static Expr *parse_arguments(Parser *parser, Expr *call) {
    if (accept(parser, ")")) return call;
    do add_operand(call, parse_expression(parser));
    while (accept(parser, ","));
    expect(parser, ")");
    return call;
}

static const Expr *parse_number(Parser *parser) {
    Expr *expr = new_expr(parser, EXPR_NUMBER, NULL, NULL);
    char *end;
    errno = 0;
    expr->number = (int64_t)strtoull(parser->at, &end, 0);
    if (*end == '.' && isdigit((unsigned char)end[1])) {
        expr->kind = EXPR_REAL;
        errno = 0;
        expr->real = strtod(parser->at, &end);
    }
    if (errno) fail(parser->place, "this number is out of range");
    parser->at = end;
    return expr;
}

static const Expr *parse_primary(Parser *parser) {
    if (isdigit((unsigned char)peek(parser))) return parse_number(parser);
    if (accept(parser, "(")) {
        const Expr *inner = parse_expression(parser);
        expect(parser, ")");
        return inner;
    }
    if (!is_name_character(*parser->at)) fail_expecting(parser, "a value");
    Expr *expr = new_expr(parser, EXPR_NAME, expect_name(parser), NULL);
    if (!accept(parser, "(")) return expr;
    expr->kind = EXPR_CALL;
    return parse_arguments(parser, expr);
}

static const Expr *parse_postfix(Parser *parser) {
    for (const Expr *expr = parse_primary(parser);;) {
        if (!is_at(parser, "..") && accept(parser, ".")) {
            Expr *member = new_expr(parser, EXPR_MEMBER, expect_name(parser), expr);
            expr = accept(parser, "(") ? parse_arguments(parser, member) : member;
        } else if (accept(parser, "(")) {
            expr = parse_arguments(parser, new_expr(parser, EXPR_CALL, NULL, expr));
        } else if (accept(parser, "[")) {
            Expr *index = new_expr(parser, EXPR_INDEX, NULL, expr);
            add_operand(index, parse_expression(parser));
            expect(parser, "]");
            expr = index;
        } else {
            return expr;
        }
    }
}

static const Expr *parse_unary(Parser *parser) {
    nest(parser);
    const char *name = accept(parser, "-") ? "-" : accept(parser, "~") ? "~" : accept(parser, "!") ? "!" : NULL;
    const Expr *expr = name ? new_expr(parser, EXPR_OPERATOR, name, parse_unary(parser)) : parse_postfix(parser);
    parser->nesting--;
    return expr;
}

static const Expr *parse_binary(Parser *parser, int loosest) {
    for (const Expr *left = parse_unary(parser);;) {
        size_t i = 0;
        while (i < COUNT_OF(operators) && !is_at(parser, operators[i].spelling)) i++;
        if (i == COUNT_OF(operators) || operators[i].precedence < loosest) return left;
        expect(parser, operators[i].spelling);
        Expr *expr = new_expr(parser, EXPR_OPERATOR, operators[i].spelling, left);
        add_operand(expr, parse_binary(parser, operators[i].precedence + 1));
        left = expr;
    }
}

static const Expr *parse_expression(Parser *parser) {
    const Expr *value = parse_binary(parser, 0);
    if (!accept(parser, "if")) return value;
    nest(parser);
    Expr *choice = new_expr(parser, EXPR_CHOICE, NULL, value);
    add_operand(choice, parse_binary(parser, 0));
    expect(parser, "else");
    add_operand(choice, parse_expression(parser));
    parser->nesting--;
    return choice;
}

static const Expr *parse_statements(Parser *parser) {
    nest(parser);
    const Expr *value = parse_expression(parser);
    const char *name = value->kind == EXPR_NAME && accept(parser, "=") ? value->name : NULL;
    if (name) value = parse_expression(parser);
    if (!name && !peek(parser)) return value;
    expect(parser, ";");
    Expr *sequence = new_expr(parser, EXPR_SEQUENCE, name, value);
    add_operand(sequence, parse_statements(parser));
    return sequence;
}

const Expr *parse_body(Field field) { return parse_statements(&(Parser){.at = field.text, .place = field.place}); }

static Declaration parse_declaration(Parser *parser) {
    Declaration declaration = {0};
    if (accept(parser, "int")) {
        declaration.name = expect_name(parser);
        expect(parser, "in");
        declaration.low = parse_expression(parser);
        expect(parser, "..");
        declaration.high = parse_expression(parser);
        if (accept(parser, "by")) declaration.step = parse_expression(parser);
        declaration.doubles = !declaration.step && accept(parser, "doubling");
        return declaration;
    }
    declaration.is_const = accept(parser, "const");
    declaration.type = parse_postfix(parser);
    declaration.is_pointer = accept(parser, "*");
    declaration.name = expect_name(parser);
    return declaration;
}

Prototype parse_prototype(Field field) {
    Parser parser = {.at = field.text, .place = field.place};
    Prototype prototype = {.result = parse_postfix(&parser)};
    peek(&parser);
    const char *start = parser.at;
    for (bool in_braces = false; *parser.at && (in_braces || *parser.at != '('); parser.at++)
        in_braces = *parser.at == '{' || (in_braces && *parser.at != '}');
    prototype.name = arena_string(&arena, start, (size_t)(parser.at - start));
    expect(&parser, "(");
    if (!is_at(&parser, ")")) {
        do PUSH(&arena, prototype.parameters, parse_declaration(&parser));
        while (accept(&parser, ","));
    }
    expect(&parser, ")");
    if (peek(&parser)) fail_expecting(&parser, "the end");
    return prototype;
}

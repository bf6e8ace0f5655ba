// The expressions and prototypes inside a definition, as trees.
#pragma once

#include "tools/intrin/source.h"

typedef enum {
    EXPR_NUMBER,
    EXPR_REAL,
    EXPR_NAME,
    EXPR_CALL,     // of `name`, or if that is NULL of operand 0, which is a type
    EXPR_MEMBER,   // operand 0 `.name`, with the other operands in parentheses
    EXPR_INDEX,    // operand 0 [operand 1]
    EXPR_OPERATOR, // `name` on one or two operands
    EXPR_CHOICE,   // operand 0 if operand 1 else operand 2
    EXPR_SEQUENCE, // `name` = operand 0; operand 1. The name may be NULL
} ExprKind;

typedef struct Expr Expr;

struct Expr {
    ExprKind kind;
    Place place;
    const char *name;
    int64_t number;
    double real;
    unsigned height;
    ARRAY(const Expr *) operands;
};

typedef struct {
    const char *name;
    const Expr *type; // NULL for an immediate
    bool is_const, is_pointer, doubles;
    const Expr *low, *high, *step; // of an immediate; `step` may be NULL
} Declaration;

typedef struct {
    const Expr *result;
    const char *name; // with its placeholders
    ARRAY(Declaration) parameters;
} Prototype;

const Expr *parse_body(Field field);
Prototype parse_prototype(Field field);

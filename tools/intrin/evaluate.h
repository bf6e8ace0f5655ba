// Evaluates expressions for one instance. What is known while generating is computed; the rest becomes steps.
#pragma once

#include "tools/intrin/library.h"

typedef enum { VALUE_NUMBER, VALUE_REAL, VALUE_TYPE, VALUE_SET, VALUE_STEP } ValueKind;

typedef struct {
    ValueKind kind;
    Type type; // of a type or a step
    int64_t number;
    double real;
    Indices set;
    unsigned step;
} Value;

typedef struct Binding Binding;

struct Binding {
    const char *name;
    Value value;
    const Binding *outer;
};

typedef struct {
    Library *library;
    Intrinsic *intrinsic;
    Place place; // of the expression at hand
    unsigned depth, work;
} Evaluator;

static inline Value number_value(int64_t number) { return (Value){.kind = VALUE_NUMBER, .number = number}; }
static inline Value type_value(Type type) { return (Value){.kind = VALUE_TYPE, .type = type}; }
static inline bool is_literal(Value value) { return value.kind <= VALUE_REAL; }

// evaluate.c

Value evaluate(Evaluator *evaluator, const Expr *expr, const Binding *scope);

// values.c

const char *describe(Value value);
int64_t as_number(const Evaluator *evaluator, Value value);
// A value stands for its own type.
Type as_type(const Evaluator *evaluator, Value value);
Type checked_type(const Evaluator *evaluator, Type type);
// The type of a value that must be a scalar or vector; of one that must be a vector.
Type plain_type(const Evaluator *evaluator, Value value);
Type vector_type(const Evaluator *evaluator, Value value);
Value add_step(Evaluator *evaluator, Step step, const Value *operands, unsigned count);
// Whether the value becomes that type with no cast: a literal, an immediate, or a scalar for a vector of it.
bool adapts(const Evaluator *evaluator, Value value, Type type);
Value adapt(Evaluator *evaluator, Value value, Type type);
Value convert(Evaluator *evaluator, Value value, Type type);
// A condition as lanes of the size and count of `type`.
Value as_mask(Evaluator *evaluator, Value condition, Type type);
// Adapts the operands to one type, and returns it.
Type unify(Evaluator *evaluator, Value *operands, unsigned count);
Value operate(Evaluator *evaluator, const char *name, Value *operands, unsigned count);

// members.c: false if there is no such derived type or fact. `argument` may be NULL.
bool find_member(const Evaluator *evaluator, Type type, const char *name, const Value *argument, Value *result);
bool member_takes_argument(const char *name);

// builtins.c: false if there is no such function.
bool call_builtin(Evaluator *evaluator, const char *name, Value *arguments, unsigned count, Value *result);

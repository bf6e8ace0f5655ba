// Writes the C statements that compute expressions and match patterns.
#pragma once

#include "tools/rulegen/program.h"

// A C expression that has no effect; whatever it needed has been written out as statements.
typedef struct {
    Kind kind;
    const char *text;
    bool is_literal; // an int that is written as a number, and so means that number even in a float
} Code;

typedef struct {
    const char *name;
    Code code;
} Binding;

// One for each C function. `builder` is always in scope there.
typedef struct {
    const Program *program;
    Text *out;
    ARRAY(Binding) scope;
    unsigned temporaries, open_blocks;
    bool has_selector;
} Coder;

#define EMIT(coder, ...) text_format((coder)->out, __VA_ARGS__)

extern const char *const c_types[KIND_BUILDER];

// Declares a C variable.
Code hold(Coder *coder, Kind kind, const char *text);
void bind(Coder *coder, const char *name, Code code);
// NULL if the name is not bound.
const Code *find_binding(const Coder *coder, const char *name);
// What is written from now until close_blocks runs only if the condition holds.
void require(Coder *coder, const char *condition);
void close_blocks(Coder *coder);

// `type` is C for the type that the context expects of a value, or NULL.
Code code_expression(Coder *coder, const Expression *expression, const char *type);
// Converts to the kind. A number becomes a constant of `type`.
const char *convert(Coder *coder, Code code, Kind kind, const char *type, Location at);
const char *code_as(Coder *coder, const Expression *expression, Kind kind, const char *type);
const char *code_truth(Coder *coder, const Expression *expression);
static inline const char *code_type_of(const char *value) { return format("type_of(builder, %s)", value); }

// A call of an operation, a shorthand for one, or a helper.
Code code_call(Coder *coder, const Expression *call, const char *type);
// An operation whose operands, of which one at least is a value, have been coded.
Code code_arithmetic(Coder *coder, const char *constant, Code left, Code right, Location at);

// Requires the rule's pattern and guard, and binds their names. The root is the C variable `self`, or the Ref `root`
// for a branch or jump table.
void code_match(Coder *coder, const RuleDefinition *rule);
// Whether a `select` rule can match only if the selector lets it swallow an operand.
bool needs_folding(const Pattern *root);

// `form` is the C name of its Form.
void code_instruction(Coder *coder, const Instruction *instruction, const char *form);

// The `intrinsic` statements of a target, which say what LLVM's intrinsics for its machine mean.
#pragma once

#include "tools/rulegen/lexer.h"
#include "tools/rulegen/program.h"

typedef struct {
    const char *name;
    bool is_constant;
    TypeSet types;    // 0 unless it may be any of a set
    Expression *type; // NULL unless it has exactly this one
} IntrinsicParameter;

struct IntrinsicDefinition {
    Location at;
    Strings names;
    TypeSet results; // 0 for none
    unsigned members;
    ARRAY(IntrinsicParameter) parameters;
    Expression *guard, *result;
};

// From after the keyword. Each name gets the prefix.
IntrinsicDefinition *parse_intrinsic(const Program *program, Cursor *cursor, const char *prefix);
// Defines TARGET_intrinsics. The target's nodes come first.
void emit_intrinsics(const Program *program, Text *out, const char *target);

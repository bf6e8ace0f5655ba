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

// What a `prefix` statement says of the intrinsics after it.
typedef struct {
    const char *prefix, *type_test; // the start of their names, and the helper that must hold for all their types
} IntrinsicFamily;

struct IntrinsicDefinition {
    const char *type_test, *refusal; // a statement has a refusal or a result
    Location at;
    Strings names;
    TypeSet results; // 0 for none
    unsigned members;
    ARRAY(IntrinsicParameter) parameters;
    Expression *guard, *result;
};

// From after the keyword. Each name gets the prefix.
IntrinsicFamily parse_family(Cursor *cursor);
IntrinsicDefinition *parse_intrinsic(const Program *program, Cursor *cursor, IntrinsicFamily family);
// Defines TARGET_intrinsics. The target's nodes come first.
void emit_intrinsics(const Program *program, Text *out, const char *target);

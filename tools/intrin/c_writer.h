// Writes bodies as C for clang, and collects the types and primitives that they use.
#pragma once

#include "tools/intrin/emit.h"

typedef struct {
    const Library *library;
    Text types, primitives; // which go before all intrinsics
    Interner declared;
} CWriter;

// c_types.c. Each returns the name that it has declared. Only the public types leave the reserved names.
const char *declare_public_type(CWriter *writer, Type type);
const char *declare_type(CWriter *writer, Type type);

// c_primitives.c

// The C name for a reserved symbol.
const char *primitive_identifier(const char *symbol);
// Everything up to the statements of a function that Lanewise replaces; `macro` makes it one.
const char *begin_primitive(const char *macro, const char *symbol, const char *attribute, const char *result,
                            const char *parameters);
// The call that does a step which C cannot say.
const char *call_primitive(CWriter *writer, const Intrinsic *intrinsic, const Step *step, const char **operands);
// Fills in the $ signs of an operation's C.
const char *fill_operands(const char *pattern, const char *const *operands, Type result);

// c_body.c: the statements of a function whose parameters have their names after two underscores.
void write_c_body(CWriter *writer, const Intrinsic *intrinsic, Text *out);
// The function that other bodies call, whose immediates need not be constant.
const char *inner_name(const Library *library, const Intrinsic *intrinsic);

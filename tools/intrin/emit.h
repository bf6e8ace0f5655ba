// The things that vintrin writes. Each covers the intrinsics that the filter chose, and what those need.
#pragma once

#include "tools/intrin/library.h"

void emit_header(const Library *library, Text *out);
void emit_vir(const Library *library, Text *out);
void emit_table(const Library *library, Text *out);
void emit_reference(const Library *library, Text *out);
void emit_tests(const Library *library, Text *out);
void emit_calls(const Library *library, Text *out);

// What they share: names.c.

// As a header's user spells it.
const char *public_type(const Library *library, Type type);
// "int32x4_t a, const int n"; `prefix` goes before each name.
const char *parameter_list(const Library *library, const Intrinsic *intrinsic, const char *prefix);
// "from 1 to 32"
const char *describe_range(const Parameter *parameter);
// The reserved name of an intrinsic's node, which driver/primitives.h explains.
const char *node_symbol(const Intrinsic *intrinsic);
// Whether the string is new to the set.
bool is_first(Interner *seen, const char *string);
// Which steps the result and the effects need.
const bool *find_live_steps(const Intrinsic *intrinsic);

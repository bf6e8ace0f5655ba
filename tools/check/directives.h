// Finds the directives in a pattern file.
#pragma once

#include "tools/check/pattern.h"

typedef enum {
    CHECK_PLAIN,
    CHECK_NEXT,
    CHECK_SAME,
    CHECK_NOT,
    CHECK_DAG,
    CHECK_LABEL,
    CHECK_EMPTY,
    CHECK_COUNT
} CheckKind;

typedef struct {
    CheckKind kind;
    unsigned count; // how many times the pattern must match
    Span name;      // as written, such as "CHECK-NEXT"
    Pattern pattern;
} Directive;

typedef struct {
    Directive *items;
    size_t count;
} Directives;

typedef struct {
    Span *items;
    size_t count;
} Prefixes;

void directives_add(Directives *directives, Directive directive);

bool is_valid_prefix(Span prefix);

// Reports every malformed directive, and every prefix that has none.
bool directives_parse(Directives *directives, const Source *source, Prefixes prefixes);

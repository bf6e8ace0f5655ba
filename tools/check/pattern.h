// Searches for one directive's pattern, by translating it to a regular expression.
#pragma once

#include "tools/check/variables.h"

typedef struct {
    const Source *source;
    Span text;
    bool is_literal; // `{{` and `[[` stand for themselves
} Pattern;

typedef enum { SEARCH_FOUND, SEARCH_NOT_FOUND, SEARCH_ERROR } SearchResult;

// Finds the first match within `range` of `input`, and sets the variables that it defines. Reports an error.
SearchResult pattern_search(const Pattern *pattern, Variables *variables, const Source *input, Span range, Span *match);

// Notes the values of the variables that the pattern uses, and the line of `range` that comes nearest to matching.
void pattern_explain_miss(const Pattern *pattern, const Variables *variables, const Source *input, Span range);

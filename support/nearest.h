// Finds the valid name that a misspelt one was meant to be.
#pragma once

#include <stddef.h>

// Start as {.wanted = text, .length = n}, then offer each valid name.
typedef struct {
    const char *wanted; // need not end in a zero byte
    size_t length;
    const char *name; // the nearest so far; NULL if none was offered
    size_t distance;
} Nearest;

// `name` must outlive the search. The first of equally near names wins.
void offer_name(Nearest *nearest, const char *name);
// The nearest name if it is near enough to be a slip of the hand, else NULL.
const char *likely_name(const Nearest *nearest);

typedef struct {
    char text[128];
} Suggestion;

// "; did you mean 'name'?" to end a message with, or "" if `name` is NULL.
Suggestion suggest(const char *name);

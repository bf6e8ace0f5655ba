// Files, memory and errors. rulegen runs once and exits, so it has one arena, and stops at the first error.
#pragma once

#include "support/text.h"

#include <stdbool.h>

typedef struct {
    const char *file;
    uint32_t line, column;
} Location;

extern Arena arena;
void start_afresh(Failure *failure);

#define NEW(Item) NEW_ZEROED(&arena, Item, 1)
#define APPEND(array, ...) PUSH(&arena, array, __VA_ARGS__)

typedef ARRAY(const char *) Strings;

_Noreturn void error_at(Location at, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool equal(const char *a, const char *b) { return !strcmp(a, b); }
static inline Text new_text(void) { return (Text){.arena = &arena}; }
const char *format(const char *format, ...) PRINTF_LIKE(1, 2);
const char *upper_case(const char *text);
// As a C string literal.
const char *quoted(const char *text);
// Makes the C compiler blame `at` for what follows.
void line_directive(Text *out, Location at);

const char *path_beside(const char *path, const char *name);
// A failure is blamed on `wanted_at`.
const char *read_file(const char *path, Location wanted_at);
// Leaves the file alone if it already holds the text, so that what depends on it is not rebuilt.
void write_file(const char *path, const char *text);
// Every file read so far.
const Strings *files_read(void);

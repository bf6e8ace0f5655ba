// The tool's memory, and errors that point into a file of definitions.
#pragma once

#include "support/text.h"
#include "tools/common/files.h"

#include <stdbool.h>

// Lasts until the tool ends.
extern Arena arena;

typedef struct {
    const Input *file;
    uint32_t line;
} Place;

// A scalar of the YAML file; `text` is NULL if the key is absent.
typedef struct {
    const char *text;
    Place place;
} Field;

// What errors say that they are in: the entry's name as written, and the instance.
typedef struct {
    const char *entry, *instance;
} Subject;

static inline Text new_text(void) { return (Text){.arena = &arena}; }
static inline bool equals(const char *a, const char *b) { return !strcmp(a, b); }
const char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);

// Returns the subject that it replaces.
Subject set_subject(Subject subject);
_Noreturn void fail(Place place, const char *pattern, ...) PRINTF_LIKE(2, 3);
_Noreturn void fail_at_column(Place place, uint32_t column, const char *message);

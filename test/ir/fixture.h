// What the IR's unit tests share: arenas, and calls that return their failure as text.
#pragma once

#include "ir/interpret.h"

#include <stdarg.h>

#include <cmocka.h>

extern Failure failure;
extern Arena arena;

int open_arena(void **state);
int close_arena(void **state);

// "line:column: message"
const char *failure_text(void);
// Returns the failure's text, or "" if there is none.
const char *try_parsing(Module *module, const char *text);
Module *parse(const char *text);
const char *print(const Module *module);
void assert_starts_with(const char *text, const char *start);

// Counts what compiles use of one target. They get a copy of it whose hooks count, so the library needs none.
#pragma once

#include "codegen/target.h"

typedef struct {
    const char *text; // "FILE:LINE: WHAT"
    unsigned uses;
} Item;

// The rules that select, then the rows.
typedef ARRAY(Item) Inventory;

// Returns the copy, which lasts until the next call.
const Target *watch_target(const Target *target, Inventory inventory);

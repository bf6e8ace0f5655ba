// A target's one-instruction shuffles: the `shuffles:` part of its description.
#pragma once

#include "ir/machine.h"

enum { MAX_SHUFFLE_ROWS = 64 };

typedef struct {
    const char *name;
} ShuffleRow;

struct ShuffleTable {
    ShuffleRow rows[MAX_SHUFFLE_ROWS];
};

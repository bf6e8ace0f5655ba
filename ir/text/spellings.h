// Makes the names that a front end gave fit for text: each stands for one thing, and a label is a plain word.
#pragma once

#include "support/interner.h"

// One for a function's values, and one for its labels.
typedef struct {
    Arena *arena;
    Interner taken;
} Spellings;

// `number` is what it would be called without a name, and tells it from others of the same name.
const char *spell_value(Spellings *spellings, const char *name, uint32_t number);
const char *spell_label(Spellings *spellings, const char *name, uint32_t number);

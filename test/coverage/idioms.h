// A file of idioms: short expressions, each of which becomes a program for the fuzzer to run. README.md describes it.
#pragma once

#include "support/arena.h"

typedef enum {
    TREAT_USUAL,
    TREAT_BARE,     // with no passes but those that make it legal
    TREAT_UNPACKED, // with a strict pipeline that lacks pack-constants
    TREATMENTS
} Treatment;

typedef struct {
    const char *text; // with its choices made
    unsigned line;
} Idiom;

typedef ARRAY(Idiom) Idioms;

Idioms list_idioms(const char *file, Treatment treatment, Arena *arena);
// What is wrong with an idiom shows when the program is read.
const char *program_of(const Idiom *idiom, uint64_t seed, Arena *arena);

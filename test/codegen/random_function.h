#pragma once

#include "test/codegen/tiny_target.h"

// A function for the tiny target with any control flow and every kind of operand. The `id` of each register operand
// repeats its constraint, which allocation overwrites.
MFunction *random_function(Arena *arena, uint64_t seed);

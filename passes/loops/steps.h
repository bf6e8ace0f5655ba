// Integers that change by the same constant on every trip of their loop.
#pragma once

#include "passes/loops/loops.h"

typedef struct {
    int32_t step;   // 0 if the node is no such value
    uint8_t size;   // of its expression, in instructions
    uint8_t flags;  // FLAG_NSW and FLAG_NUW, if they hold all through the expression
    uint32_t param; // of a parameter: its place in the block's list
} Stepping;

// By node. Only loops with one latch have any.
Stepping *find_steps(const Loops *loops);

// What the loop's parameter number `param` receives from the preheader, and from the latch.
Ref *first_argument(const Loops *loops, BlockId header, uint32_t param);
Ref *next_argument(const Loops *loops, BlockId header, uint32_t param);

// Builds the value that a stepping node has on the first trip.
Ref build_first_value(const Loops *loops, const Stepping *steps, Builder *builder, Ref value);

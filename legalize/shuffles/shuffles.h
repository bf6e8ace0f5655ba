// Shuffles: cutting them down to registers, and finding the instructions that perform them. See docs/shuffles.md.
#pragma once

#include "ir/rewrite.h"
#include "legalize/shuffles/table.h"

// For a shuffle whose result or operands have too many lanes for a register. Builds shuffles that fit one.
Ref split_shuffle(Builder *builder, const Node *node);

// For a shuffle, slice or concat that is no mask and whose types all fit registers. Builds native shuffles, bitcasts,
// slices at offset 0, and lane-wise operations.
Ref lower_shuffle(Builder *builder, const Node *node);

// Before a walk that lowers shuffles: changes the lanes of the old function's shuffles, so that fewer cross halves.
void reorder_webs(Rewrite *rewrite);

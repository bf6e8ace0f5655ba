// The passes that improve a function on any target, or without one.
#pragma once

#include "ir/pass.h"

// Replaces nodes by cheaper ones, with the rules of passes/combine/ and the target's own. With `legal_only`, which
// needs a target, it makes only what the target has an instruction for.
void dag_combine(PassContext *context, Function *function, bool legal_only);

// Replaces calls to the C library's math functions by operations, on whole vectors where they went lane by lane.
void inline_math(PassContext *context, Function *function);

// Makes `sdot` and its like of the sums of products that spell them out. With `only_bytes`, just those of bytes into
// words.
void find_dot_products(PassContext *context, Function *function, bool only_bytes);

// Moves work out of loops and branches that do not need it, and makes addresses and counters cheaper to step.
void optimize_loops(PassContext *context, Function *function);

// Turns stack slots that are only loaded and stored, at constant offsets, into values and block parameters.
void promote_slots(PassContext *context, Function *function);
// The same for just the slots that have a type, which are only ever loaded and stored whole, as that type.
void promote_whole_slots(Function *function, const Type *types, Arena *scratch);

// Skips empty blocks, joins blocks that always run together, and drops parameters that only ever get one value.
void simplify_cfg(PassContext *context, Function *function);

// For a context that has `remark`.
void remark_slow_code(const PassContext *context, Function *function);

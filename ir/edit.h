// The one way to add control flow: add_block, build in it, and end it with one of these. To split a block, a rewrite's
// visit_block ends it early and goes on in a new one, which then gets the old block's exit.
#pragma once

#include "ir/builder.h"

typedef struct {
    BlockId target;
    const Ref *args; // copied
    uint32_t count;
} Jump;

// Each of these ends the builder's block, at the builder's line.
void end_with_jump(Builder *builder, Jump jump);
void end_with_branch(Builder *builder, Ref condition, Jump if_true, Jump if_false);
// For any kind of exit; add_jump then gives it its edges.
void end_block(Builder *builder, ExitKind exit, Ref value);
Edge *add_jump(Builder *builder, Jump jump);

// Jumps to a new block that has a parameter for each of `values`, and goes on there. They become those parameters.
BlockId begin_loop(Builder *builder, Ref *values, uint32_t count);
// Goes round again if `condition` holds, and else on in a new block.
void end_loop(Builder *builder, Ref condition, Jump again);

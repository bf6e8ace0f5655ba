// Combines that add or change a node's predicate, whatever its operation. Each returns 0 if it does not apply.
#pragma once

#include "ir/builder.h"

// Drops a node with no active lane, and turns a mask of the first lanes into a length where the target has one.
Ref simplify_predicate(Builder *builder, const Node *node);

// Whether `select(mask, value, otherwise)` can be the operation of `value` under that mask.
bool can_mask(Builder *builder, Ref mask, Ref value, Ref otherwise);
Ref build_masked(Builder *builder, Ref mask, Ref value, Ref otherwise);

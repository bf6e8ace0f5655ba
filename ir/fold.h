// The builder's own simplifications: those that every pass may rely on.
#pragma once

#include "ir/builder.h"

// Returns the node's value if that is a constant or an existing node. Else returns 0, and leaves the node in its
// canonical form: constants and then splats last, and a shuffle that reads its first operand first.
Ref fold_node(Builder *builder, Node *node);

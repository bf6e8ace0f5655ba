// The operations that move lanes by a pattern which holds for any lane count: zips, unzips, `reverse` and `splice`.
#pragma once

#include "ir/builder.h"

// The same value from a shuffle, or from permutes where only the running program knows which lanes move where.
Ref expand_lane_move(Builder *builder, const Node *node);
// The lanes of `a`, and of `b` unless that is 0, that `indices` picks. 0 unless they are constant and the types fixed.
Ref shuffle_by_constant(Builder *builder, Ref a, Ref b, Ref indices);

// How many lanes a vector type has, as a scalar of the type `integer`.
Ref build_lane_count(Builder *builder, Type integer, Type vector);

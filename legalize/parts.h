// The parts of a value that no register holds. Such a value is only ever `concat`, `pair` or `tomask` of legal ones,
// and its users reach through to those, which leaves it dead.
#pragma once

#include "ir/builder.h"

// A vector splits after the largest power of two below its lane count.
static inline unsigned low_lane_count(unsigned count) { return (unsigned)ceil_power_of_two(count) / 2; }
Ref low_lanes(Builder *builder, Ref vector);
Ref high_lanes(Builder *builder, Ref vector);

// A slice and a concat that also take vxNT, and then count its lanes in units of vscale.
Ref build_part(Builder *builder, Ref vector, unsigned offset, unsigned count);
Ref build_join(Builder *builder, Ref low, Ref high);
// A permute as two, each with half of its indices or of its table, whichever has more lanes.
Ref permute_in_halves(Builder *builder, const Node *node);
// An operation that moves the lanes of masks, done on bytes.
Ref move_as_bytes(Builder *builder, const Node *node);
// The halves of each lane of an integer.
Ref low_word(Builder *builder, Ref integer);
Ref high_word(Builder *builder, Ref integer);

// The same lane-wise operation or access, with its vector operands and its predicate cut down to some of their lanes.
Node node_for_lanes(Builder *builder, const Node *node, unsigned offset, unsigned count);

// A shuffle that picks the same lanes as `shuffle`, from other operands.
static inline Ref shuffle_other_operands(Builder *builder, const Node *shuffle, Ref a, Ref b) {
    return build_op(builder, OP_SHUFFLE, with_lane(shuffle->type, type_of(builder, a)), a, b, 0, shuffle->aux);
}
// Lane i of the result is lane i + distance of the vector, or 0 if there is none.
Ref slide_lanes(Builder *builder, Ref vector, int distance);
// `a`, but for one lane of `b`.
Ref blend_lane(Builder *builder, Ref a, Ref b, unsigned lane);
// Lanes 0, step, 2 * step and so on.
Ref every_nth_lane(Builder *builder, Ref vector, unsigned step, unsigned count);

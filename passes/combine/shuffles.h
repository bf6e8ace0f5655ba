// Combines that follow lanes through the nodes that only move them. Each returns 0 if it does not apply.
#pragma once

#include "ir/builder.h"

// An extract straight from where the lane was made.
Ref trace_extract(Builder *builder, Ref vector, uint64_t lane);
// A shuffle that is really a splat, a slice or a concat, as that.
Ref simple_shuffle(Builder *builder, const Node *shuffle);
// One shuffle in place of a shuffle or slice and the moves that only it needs.
Ref merge_shuffles(Builder *builder, const Node *node);
// The same where bitcasts lie between them.
Ref merge_across_bitcasts(Builder *builder, const Node *shuffle);
// One load for a shuffle or insert whose lanes were all loaded from consecutive addresses.
Ref load_adjacent(Builder *builder, const Node *node);

// `vector` with lane `from` of `source` in its lane `to`, as one shuffle.
Ref shuffle_for_insert(Builder *builder, Ref vector, uint64_t to, Ref source, uint64_t from);
// A select by a constant mask, as a shuffle.
Ref shuffle_for_select(Builder *builder, Ref mask, Ref a, Ref b);
Ref broadcast_lane(Builder *builder, Type type, Ref vector, uint64_t lane);
// Whether an insert is the last of a chain that puts one scalar in every lane.
bool completes_splat(const Builder *builder, const Node *insert);
// If `shuffle` takes one field out of each lane of `wide` in its first operand, the field's number; else -1.
int extracted_field(const Builder *builder, Ref shuffle, Type wide);
// A shuffle that interleaves two or four runs of narrow integers, by shifting them into lanes of up to `wide_bits`.
Ref interleave_as_fields(Builder *builder, const Node *shuffle, unsigned wide_bits);
// If a shuffle never takes the same lane of both operands, the constant mask of those that it takes from the first.
Ref blend_mask(Builder *builder, const Node *shuffle);
// That shuffle, from the blend of its operands.
Ref shuffle_blend(Builder *builder, const Node *shuffle, Ref blend);
// Whether every lane is the same as the first, or else unspecified.
bool has_equal_lanes(const Builder *builder, Ref value);
// Whether each lane of a value holds its own number.
bool is_iota(const Builder *builder, Ref value);

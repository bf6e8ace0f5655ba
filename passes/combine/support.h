// The smaller helpers behind passes/combine/support.rules.
#pragma once

#include "ir/rule_support.h"

static inline bool keeps_masks_in_bits(const Builder *builder) {
    return builder->machine && builder->machine->masks == MASKS_IN_BITS;
}
static inline bool has_active_length(const Builder *builder) {
    return builder->machine && (builder->machine->has_length || counts_lanes(builder->machine));
}
// Whether the target holds the type's lanes in wider ones, which makes a bitcast to or from it real work.
static inline bool has_padded_lanes(const Builder *builder, Type type) {
    return builder->machine && is_vector(type) && pads_lanes(builder->machine, type);
}
// A rule that recomputes a value from another block could drag work into a loop.
static inline bool is_local(const Builder *builder, Ref value) {
    return node_of(builder, value)->block == builder->block;
}

static inline Ref same_shuffle(Builder *builder, const Node *shuffle, Ref source) {
    return build_op(builder, OP_SHUFFLE, shuffle->type, source, shuffle->args[1], 0, shuffle->aux);
}

// A compare whose result has a given form of mask.
static inline Ref build_compare_as(Builder *builder, Type type, Cond cond, Ref a, Ref b) {
    return build_op(builder, cond & COND_INTEGER ? OP_ICMP : OP_FCMP, type, a, b, 0, cond);
}
static inline Cond signed_cond(Cond cond) { return (Cond)(cond & ~COND_UNSIGNED); }
static inline Cond unsigned_cond(Cond cond) {
    return cond == COND_EQ || cond == COND_NE ? cond : (Cond)(cond | COND_UNSIGNED);
}
static inline bool holds_if_equal(Cond cond) { return cond & IF_EQUAL; }

// The bits of 1 / k, or 0 unless k and its reciprocal are both normal powers of two.
static inline int64_t exact_reciprocal(Type type, int64_t k) {
    uint64_t sign = (uint64_t)k & lane_sign_bit(type), magnitude = (uint64_t)k & (lane_sign_bit(type) - 1);
    uint64_t two_ones = 2 * float_bits(type, 1.0);
    if (magnitude & low_bits(fraction_bits(type)) || !magnitude || magnitude >= two_ones) return 0;
    return (int64_t)(sign | (two_ones - magnitude));
}

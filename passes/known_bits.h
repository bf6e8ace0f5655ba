// What holds for the bits of every lane of an integer value. Answers are cached in the builder.
#pragma once

#include "ir/builder.h"

struct KnownBits {
    uint64_t zeros, ones; // within the lane's width
    unsigned sign_bits;   // how many bits at the top are equal; at least 1
};

KnownBits known_bits(Builder *builder, Ref value);
// For a parameter, of which nothing is known otherwise.
void assume_zeros(Builder *builder, Ref param, uint64_t zeros);

static inline uint64_t known_zeros(Builder *builder, Ref value) { return known_bits(builder, value).zeros; }
static inline uint64_t known_ones(Builder *builder, Ref value) { return known_bits(builder, value).ones; }
static inline unsigned sign_bit_count(Builder *builder, Ref value) { return known_bits(builder, value).sign_bits; }
// The bits that may be set, which is also the largest unsigned value.
static inline uint64_t possible_bits(Builder *builder, Ref value) {
    return ~known_zeros(builder, value) & lane_ones(type_of(builder, value));
}
static inline bool fits_unsigned_bits(Builder *builder, Ref value, unsigned bits) {
    return possible_bits(builder, value) <= low_bits(bits);
}
static inline bool fits_signed_bits(Builder *builder, Ref value, unsigned bits) {
    return lane_bits(type_of(builder, value)) - sign_bit_count(builder, value) < bits;
}
// Whether each lane is all ones or all zeros.
static inline bool is_all_sign_bits(Builder *builder, Ref value) { return fits_signed_bits(builder, value, 1); }
static inline bool is_non_negative(Builder *builder, Ref value) {
    return known_zeros(builder, value) & lane_sign_bit(type_of(builder, value));
}
static inline bool have_disjoint_bits(Builder *builder, Ref a, Ref b) {
    return !(possible_bits(builder, a) & possible_bits(builder, b));
}

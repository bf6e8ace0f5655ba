// The value of one lane of a lane-wise operation: the definition that folding and the interpreter share.
#pragma once

#include "ir/op.h"

typedef enum {
    OUTCOME_VALUE,
    OUTCOME_UNSPECIFIED, // any bits would do; `*result` is one choice
    OUTCOME_UNDEFINED,   // a division that traps
} Outcome;

// For every generic operation with TRAIT_LANEWISE but select, ptradd, ptrtoint and inttoptr. It reads the node's op,
// flags, aux and type; `operand` is the type of the one that typed_operand names. Lanes are bits, extended with zeros.
Outcome evaluate_lane(const Node *node, Type operand, const uint64_t lanes[3], uint64_t *result);
// The operand whose type does not follow from the others' and the result's.
static inline unsigned typed_operand(unsigned op) { return op == OP_CRC32C; }

// Between the bits of any float lane type and a double; rounds to nearest, ties to even.
double float_value(Type type, uint64_t bits);
uint64_t float_bits(Type type, double value);

// Also the bits of infinity.
static inline uint64_t float_exponent_mask(Type type) {
    return (lane_sign_bit(type) - 1) & ~low_bits(fraction_bits(type));
}
static inline uint64_t float_quiet_bit(Type type) { return (low_bits(fraction_bits(type)) + 1) / 2; }
static inline bool is_nan_bits(Type type, uint64_t bits) {
    return (bits & ~lane_sign_bit(type)) > float_exponent_mask(type);
}

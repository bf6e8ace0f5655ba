// The C behind ir/prelude.rules.
#pragma once

#include "ir/builder.h"
#include "ir/evaluate.h"

static inline Type wider_lanes(Type type) { return with_integer_lanes(type, lane_bits(type) * 2); }
static inline Type narrower_lanes(Type type) { return with_integer_lanes(type, lane_bits(type) / 2); }
// A vector as large as `type`, with other lanes.
static inline Type recut(Type type, Type lane) {
    unsigned bits = lane_bits(type) * least_lanes(type);
    return with_least_lanes(with_lane(type, lane), (bits + lane_bits(lane) - 1) / lane_bits(lane));
}
static inline uint64_t unsigned_bits(int64_t value, Type type) { return (uint64_t)value & lane_ones(type); }
static inline int64_t signed_minimum(Type type) { return (int64_t)-lane_sign_bit(type); }
static inline int64_t signed_maximum(Type type) { return (int64_t)(lane_sign_bit(type) - 1); }
static inline bool has_flag(const Node *node, unsigned flag) { return node->flags & flag; }
static inline unsigned access_alignment(const Node *node) { return 1U << node->access.align_log2; }
static inline bool is_unsigned_cond(Cond cond) { return cond & COND_INTEGER && cond & COND_UNSIGNED; }
static inline bool has_machine(const Builder *builder) { return builder->machine; }
static inline bool masks_are_numbers(const Builder *builder) {
    return builder->machine && builder->machine->masks_are_numbers;
}
static inline bool is_constant_value(const Builder *builder, Ref ref) { return is_constant(node_of(builder, ref)); }

static inline bool is_undef_value(const Builder *builder, Ref ref) { return node_of(builder, ref)->op == OP_UNDEF; }

static inline bool is_on_scaled_lanes(const Builder *builder, const Node *node) {
    if (node->op == OP_CONST) return scaled_lanes(node->type);
    return scaled_lanes(node->type | type_of(builder, node->args[0]) | type_of(builder, node->args[1]));
}

// Whether one register of the target holds the type.
static inline bool fits_register(const Machine *machine, Type type) {
    if (is_vector(type)) return max_of(least_lanes(type), 1) <= machine->max_lanes[lane_of(type)];
    return !is_integer(type) || lane_bits(type) <= machine->integer_bits;
}
static inline bool type_fits(const Builder *builder, Type type) {
    return builder->machine && fits_register(builder->machine, type);
}

// Whether the target has an instruction for `op` from operands of `operand` lanes to `result`, at as many of the lanes
// as fit a register. False without a target.
bool has_instruction(Builder *builder, unsigned op, Type result, Type operand, uint32_t aux);
static inline bool has_native_op(Builder *builder, unsigned op, Type type) {
    return has_instruction(builder, op, type, type, 0);
}
static inline bool has_native_cast(Builder *builder, unsigned op, Type result, Type operand) {
    return has_instruction(builder, op, result, operand, 0);
}
bool has_native_compare(Builder *builder, Cond cond, Type operand);

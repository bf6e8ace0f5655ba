// What the C that rulegen writes is made of.
#pragma once

#include "ir/rule_log.h"
#include "ir/rule_support.h"

#include <math.h>

// The rules for one opcode. Inlined into their switch, they would make every node pay for the largest stack frame.
#define RULE_FUNCTION static __attribute__((noinline))

// These are calls, unlike build_op, because rules use them thousands of times.
Ref build_alike(Builder *builder, unsigned op, Ref a, Ref b);
Ref build_typed(Builder *builder, unsigned op, Type type, Ref a, Ref b, Ref c, uint32_t aux);
// An integer or a float.
Ref build_number(Builder *builder, Type type, int64_t number);

// It began to build at node `first`.
static inline void rule_gave_none(Builder *builder, Rule rule, Ref first) {
    if (builder->function->nodes.count != first) retract_effects(builder, first);
    if (builder->log && builder->log->retract) builder->log->retract(builder->log->user, &rule);
}

static inline bool const_is_real(const Node *node, double number) {
    return is_float(node->type) && const_bits(node) == float_bits(node->type, number);
}
// An integer lane may hold the number as signed or as unsigned.
static inline bool const_is_integer(const Node *node, int64_t number) {
    if (!number) return !const_bits(node);
    if (is_float(node->type)) return const_is_real(node, (double)number);
    return number < 0 ? const_signed(node) == number : const_bits(node) == (uint64_t)number;
}

// The arithmetic of `int`, which has no undefined cases.
static inline int64_t wrapping_add(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }
static inline int64_t wrapping_subtract(int64_t a, int64_t b) { return (int64_t)((uint64_t)a - (uint64_t)b); }
static inline int64_t wrapping_multiply(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }
static inline int64_t total_quotient(int64_t a, int64_t b) { return !b || b == -1 ? wrapping_multiply(a, b) : a / b; }
static inline int64_t total_remainder(int64_t a, int64_t b) { return !b ? a : b == -1 ? 0 : a % b; }
static inline int64_t total_shift_left(int64_t a, int64_t count) {
    return (uint64_t)count < 64 ? (int64_t)((uint64_t)a << count) : 0;
}
static inline int64_t total_shift_right(int64_t a, int64_t count) { return a >> ((uint64_t)count < 64 ? count : 63); }

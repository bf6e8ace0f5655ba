// The math operations. Their rules are their definition: the legalizer applies them to values, and the interpreter and
// the folder apply them to constants.
#pragma once

#include "ir/builder.h"

// Builds the node, whose predicate it ignores, from other operations. The code may go on in a new block.
Ref build_math(Builder *builder, const Node *node);

// Whether the machine computes with the f32 or f64 that math on this type takes. True without a machine.
static inline bool can_expand_math(const Machine *machine, Type type) {
    return !machine || !(type_in(type, machine->refused) || type_in(with_lane(type, LANE_F32), machine->refused));
}

// The operation that the C library's function is, if it has that many operands of the type; or else OP_NONE.
// For a vector, the name is that of the vector function ABI, such as `_ZGVdN8v_expf`.
Op math_op_named(const char *name, Type type, unsigned operands);

// One lane, as a machine with a fused multiply-add computes it.
uint64_t evaluate_math(const Node *node, const uint64_t lanes[3]);

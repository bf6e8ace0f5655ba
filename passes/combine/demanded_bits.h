// Simpler forms of an integer for a user that needs only some of its bits.
#pragma once

#include "ir/builder.h"

// A value that `value` is computed from and that agrees with it in the `demanded` bits, or 0.
Ref without_undemanded(Builder *builder, Ref value, uint64_t demanded);
// A cheaper value that is zero exactly where `value` is, or 0.
Ref without_placement(Builder *builder, Ref value);

// Whether vectors of `type` take less room on the target than those of `wide`.
bool is_really_narrower(const Builder *builder, Type type, Type wide);
// How many truncations are left if `value` is computed in the lanes of `type` as far as it can be.
unsigned truncations_needed(Builder *builder, Ref value, Type type);
// The lane width to which two extended or constant vectors can be cut for free and without loss, or 0.
unsigned common_source_bits(Builder *builder, Ref a, Ref b, bool is_signed);

// The truncation with the no-wrap flags that its operand's known bits justify, or 0 if it has them all.
Ref with_known_flags(Builder *builder, const Node *trunc);
// 1 or 0 if the known bits of `a` decide its compare with a constant, else -1.
int known_outcome(Builder *builder, Cond cond, Ref a, int64_t constant);

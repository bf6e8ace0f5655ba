// Combines of memory accesses. Each returns 0 if it does not apply.
#pragma once

#include "ir/builder.h"

// The access with the constants in its address gathered at the end, where they fold into the instruction.
Ref isolate_offset(Builder *builder, const Node *access);
// The gather or scatter with a scalar base, a scale and narrow offsets, as far as its addresses spell them out.
Ref isolate_base(Builder *builder, const Node *access);
// What a recent store left where `load` reads.
Ref stored_value(Builder *builder, const Node *load);
// A load of `type` that starts `lane` lanes into an earlier load, for which can_reload holds.
Ref load_part(Builder *builder, Ref load, Type type, unsigned lane);
// Whether the target, if any, has one instruction for that load, however it is aligned.
bool is_cheap_part(Builder *builder, Ref load, Type type, unsigned lane);
// The same store, of another value and under a mask, which may be 0.
Ref store_instead(Builder *builder, const Node *store, Ref value, Ref mask);

// The C behind codegen/intrinsics.rules.
#pragma once

#include "ir/builder.h"

// A shuffle of `a` and `b` by the lanes of a constant.
Ref pick_lanes(Builder *builder, Ref a, Ref b, Ref indices);
// The S-box of AES, or its inverse, as a constant of 256 bytes.
Ref substitution_box(Builder *builder, bool is_inverse);
Ref sm4_substitution_box(Builder *builder);
// The immediate of a gather or scatter whose offsets count `scale` bytes. `narrow` is the lane in memory, or LANE_VOID.
uint32_t indexed_access(unsigned scale, bool has_signed_offsets, unsigned alignment, Type narrow, bool extends_sign);

// What holds for a block's parameter on every edge. The rules cannot see that, as the walk rebuilds the edges later.
#pragma once

#include "ir/rewrite.h"

// C's vector extensions keep masks as integer lanes of all ones or all zeros, even from block to block. Making such a
// parameter a mask again lets the rules cancel the extensions and compares around it.
// By old node, whether it is such a value; NULL if no parameter is.
const bool *find_extended_masks(const Rewrite *rewrite);

// The low bits that are always zero in a scalar parameter, such as a counter that steps by a vector's length.
// `index` is its place in the block's list.
uint64_t zero_low_bits(const Rewrite *rewrite, Ref old_param, uint32_t index);

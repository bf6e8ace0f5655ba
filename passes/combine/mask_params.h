// C's vector extensions keep masks as integer lanes of all ones or all zeros, even from block to block. Making such a
// parameter a mask again lets the rules cancel the extensions and compares around it.
#pragma once

#include "ir/rewrite.h"

// By old node, whether it is such a value; NULL if no parameter is.
const bool *find_extended_masks(const Rewrite *rewrite);

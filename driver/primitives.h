// Functions with reserved names stand for one operation each, which is how C and libraries reach what they cannot
// spell:
//
//   lanewise.OPERATION[.SETTING...].RESULT[.OPERAND...][..COMMENT]     lanewise.gather.scale4.v4f32.ptr.v4i32
//   lanewise.TARGET.NODE.RESULT[.OPERAND...][..COMMENT] lanewise.x86-avx2.multiply_add_halves.v8i32.v8i32.v8i32
//
// docs/intrinsics.md has the details.
#pragma once

#include "driver/context.h"

// Makes each such function an inline one that does its operation, in place of any body that the text gave it.
void bind_primitives(lw_module *module);

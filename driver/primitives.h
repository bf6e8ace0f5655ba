// Functions with reserved names stand for one operation each, which is how C and libraries reach what they cannot
// spell:
//
//   lanewise.OPERATION[.SETTING...].RESULT[.OPERAND...][..COMMENT]     lanewise.gather.scale4.v4f32.ptr.v4i32
//   lanewise.TARGET.NODE.RESULT[.OPERAND...][..COMMENT]
//
// docs/intrinsics.md has the details.
#pragma once

#include "driver/context.h"

// Makes each such function an inline one that does its operation, in place of any body that the text gave it.
void bind_primitives(lw_module *module);
// The same for those that one function names, and that have no body yet.
void bind_called_primitives(lw_module *module, const Function *function);

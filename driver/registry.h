// The passes that a pipeline can name.
#pragma once

#include "codegen/named_pass.h"
#include "driver/context.h"

// The built-in passes, the user's, and then those of the target, which may be NULL. NULL past the last.
const Pass *pass_at(const lw_context *context, const Target *target, size_t index);
bool is_inlining(const Step *step);

// Between the API's arguments and results and the interpreter's values. Calls of loaded code use the same.
#pragma once

#include "driver/context.h"
#include "ir/interpret.h"

// Finds the function, and fills in the arguments and buffers. `execution->scale` must be set.
const Function *bind_call(const lw_module *module, const char *name, const lw_argument *arguments, size_t count,
                          Execution *execution, Arena *arena);
lw_outcome describe_outcome(const Execution *execution, Arena *arena);

// Runs a function on the processor.
#pragma once

#include "lanewise/lanewise.h"

// Names that the module lacks are those of the tool's own process: the C library and libm. A fault ends the tool.
lw_outcome call_natively(lw_module *module, const char *function, const lw_argument *arguments, size_t count);

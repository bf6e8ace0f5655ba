// Feeds the library, and aborts on an internal error. Any other failure is a fair answer to a fuzzer's input.
#pragma once

#include "lanewise/lanewise.h"
#include "test/readers/fuzzer.h"

// Its memory is capped, so that an input which asks for too much gets LW_OUT_OF_MEMORY.
lw_context *new_context(void);
// The same one for the same input.
const lw_target *pick_target(size_t size);
// Reads, verifies and compiles. Also checks that the module's printed text reads back.
void compile_text(lw_context *context, const lw_target *target, const lw_pipeline *pipeline, lw_format format,
                  const char *text, size_t size);

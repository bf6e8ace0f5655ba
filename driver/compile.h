#pragma once

#include "codegen/object/object.h"
#include "driver/context.h"

// Like an entry point, this reports its own failures. The object lasts until the next one.
lw_status compile_for_memory(lw_module *module, const lw_pipeline *pipeline, bool wants_lines, Object **object);

// Turns a plan into nodes.
#pragma once

#include "ir/builder.h"
#include "legalize/shuffles/plan.h"

// The sources have the lanes of `type`, and any lane count.
Ref emit_plan(Builder *builder, const Step *plan, const Ref sources[2], Type type);

// A load of the bytes of `value` from `offset` on, if it comes from memory and the target prefers that; else 0.
Ref reload_part(Builder *builder, Ref value, unsigned offset, Type type);

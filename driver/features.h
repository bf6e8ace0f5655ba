// Targets with optional features.
#pragma once

#include "driver/context.h"

// The target with these features too, at the highest level that they make up. A new instance comes from `arena`.
const Target *with_features(const Target *target, Features features, bool follows_input, Instances *known,
                            Arena *arena);
// With all that this processor has.
const Target *with_host_features(lw_context *context, const Target *target);

// The optional extensions of a machine, and the levels that some of them make together.
#pragma once

#include "ir/machine.h"

// The feature of that name in LLVM's spelling, with those that it implies; 0 if the machine has no such one.
Features feature_named(const Machine *machine, const char *name, size_t length);
// That of the lowest bit.
const char *feature_name(const Machine *machine, Features features);

// The highest level from `machine` on that `features` make up.
const Machine *level_for(const Machine *machine, Features features);
// Those that a level can use: not a part of the next one, nor what builds on such a part.
Features usable_features(const Machine *level, Features features);

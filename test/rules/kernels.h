// For rules that no made-up node fits: the kernels among the tests, which run on every target against the interpreter.
#pragma once

#include "test/rules/suite.h"

// Compiles the kernels, and sets `fires[i]` for each of the rules that takes part.
void find_rules_in_kernels(const RuleCase *const *rules, size_t count, bool *fires);

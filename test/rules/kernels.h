// For rules that no made-up node fits: the kernels among the tests, which run on every target against the interpreter.
#pragma once

#include "test/rules/suite.h"

// Counts in `results` how often each rule gives a value while the .vir and .ll kernels are compiled for every target.
void find_rules_in_kernels(const RuleCase *const *rules, size_t count, unsigned *results);

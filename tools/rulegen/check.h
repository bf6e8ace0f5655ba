// The checks that make a set of rules come to an end, and leave none of them dead.
#pragma once

#include "tools/rulegen/program.h"

// Rejects a combine that does not lower the measure of docs/rules.md.
void check_measure(const Program *program, const RuleDefinition *rule);
// Rejects a rule if an earlier one takes every node that it matches.
void check_reachable(const Program *program, uint32_t index);

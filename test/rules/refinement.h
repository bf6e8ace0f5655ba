// Runs a node and what a rule made of it on the same inputs.
#pragma once

#include "support/text.h"
#include "test/rules/instance.h"

typedef struct {
    const Instance *instance;
    const Function *source, *replacement;
    Random *random;
    Text *complaint; // says what went wrong
    uint64_t lanes_compared;
} Comparison;

// Whether the inputs have so few bits that all their values can be tried.
bool has_few_inputs(const Function *function);

// Whether the replacement is at least as specified as the source, and agrees with it.
bool refines_on_all_inputs(Comparison *comparison);
bool refines_on_samples(Comparison *comparison, unsigned runs);

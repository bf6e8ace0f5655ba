// Tests one rule on every lane type that it admits, at several widths.
#pragma once

#include "test/rules/suite.h"

#include <stdio.h>

typedef enum { RULE_NEVER_FIRED, RULE_HELD, RULE_WRONG } RuleVerdict;

typedef struct {
    unsigned effort; // multiplies the instances that are tried
    uint64_t seed;
    FILE *report;              // gets a counterexample; may be NULL
    uint64_t instances, lanes; // that have been compared
} Campaign;

RuleVerdict check_rule(Campaign *campaign, const RuleSuite *suite, const RuleCase *rule);

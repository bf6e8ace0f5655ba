// Watches rules fire: for tracing, for the budget that stops a loop of rules, and for bisecting a wrong result.
#pragma once

#include "ir/builder.h"

enum { RECENT_RULES = 8 };

struct RuleLog {
    uint64_t fired;
    uint64_t combine_limit; // combines after this many rules do not fire; UINT64_MAX for no limit
    uint64_t budget;        // more rules than this is an error that names the latest ones
    Rule recent[RECENT_RULES];
    void (*observe)(void *user, const Rule *rule, uint32_t line); // may be NULL
    void (*retract)(void *user, const Rule *rule);                // likewise: an observed rule did not apply after all
    void *user;
};

// The error for rules that do not come to an end.
_Noreturn void fail_rule_loop(const RuleLog *log, const Builder *builder);

// Runs both sides of every IR-to-IR rule in the interpreter.
// usage: rule_soundness_test [TEXT [EFFORT [SEED]]], for the rules with TEXT in their name or their file's.
#include "test/rules/check_rule.h"
#include "test/rules/kernels.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

extern const RuleSuite wrong_suite;

static const char *wanted = "";
static Campaign settings = {.effort = 1};

enum { MAX_RARE_RULES = 512 };

// Those that no made-up node has fitted.
static const RuleCase *rare_rules[MAX_RARE_RULES];
static size_t rare_count;

static void every_rule_refines_what_it_replaces(void **state) {
    (void)state;
    Campaign campaign = settings;
    campaign.report = stdout;
    unsigned counts[RULE_WRONG + 1] = {0};
    for (const RuleSuite *const *suite = all_suites; *suite; suite++)
        for (const RuleCase *rule = (*suite)->cases; rule->name; rule++) {
            if (!strstr(rule->name, wanted) && !strstr(rule->file, wanted)) continue;
            RuleVerdict verdict = check_rule(&campaign, *suite, rule);
            // A generic rule may be for a kind of machine that this build lacks.
            if (verdict == RULE_NEVER_FIRED && (HAS_ALL_TARGETS || (*suite)->machine)) {
                assert_true(rare_count < MAX_RARE_RULES);
                rare_rules[rare_count++] = rule;
            }
            fflush(stdout);
            counts[verdict]++;
        }
    printf("%u rules held, %u are wrong and %u fit no made-up node; %" PRIu64 " instances, %" PRIu64 " lanes\n",
           counts[RULE_HELD], counts[RULE_WRONG], counts[RULE_NEVER_FIRED], campaign.instances, campaign.lanes);
    assert_int_equal(counts[RULE_WRONG], 0);
    assert_int_not_equal(counts[RULE_HELD], 0);
}

static void every_other_rule_fires_in_a_kernel(void **state) {
    (void)state;
    unsigned results[MAX_RARE_RULES] = {0};
    if (rare_count) find_rules_in_kernels(rare_rules, rare_count, results);
    unsigned untested = 0;
    for (size_t i = 0; i < rare_count; i++) {
        if (results[i]) continue;
        printf("%s:%u:1: error: no test fires rule '%s'; add a kernel that does, or delete it\n", rare_rules[i]->file,
               rare_rules[i]->line, rare_rules[i]->name);
        untested++;
    }
    assert_int_equal(untested, 0);
}

static void wrong_rules_are_caught(void **state) {
    (void)state;
    Campaign campaign = {.effort = 1};
    for (const RuleCase *rule = wrong_suite.cases; rule->name; rule++)
        if (check_rule(&campaign, &wrong_suite, rule) != RULE_WRONG) fail_msg("'%s' was not caught", rule->name);
}

int main(int count, char **arguments) {
    if (count > 1) wanted = arguments[1];
    if (count > 2) settings.effort = (unsigned)strtoul(arguments[2], NULL, 0);
    if (count > 3) settings.seed = strtoull(arguments[3], NULL, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_refines_what_it_replaces),
        cmocka_unit_test(every_other_rule_fires_in_a_kernel),
        cmocka_unit_test(wrong_rules_are_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

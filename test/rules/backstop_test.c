// What finds a faulty rule once it is in a target: the limit on depth, and bisecting by LW_RULE_LIMIT.
#include "codegen/target.h"
#include "test/driver/fixture.h"

#include <stdio.h>

RuleSet faulty_combine, faulty_expand;

static Transcript messages;
static lw_context *context;
static Target target;

static bool lacks_min_and_max(Builder *builder, const Node *node) {
    (void)builder;
    return node->op != OP_SMIN && node->op != OP_SMAX;
}

static int start(void **state) {
    (void)state;
    messages = (Transcript){0};
    context = context_with(NULL, &messages);
    target = *all_targets[0];
    target.machine.combine = faulty_combine;
    target.machine.expand = faulty_expand;
    target.machine.is_native = lacks_min_and_max;
    return 0;
}

static int finish(void **state) {
    (void)state;
    lw_context_destroy(context);
    return 0;
}

static lw_status transform(const char *text, const char *yaml, lw_module **module) {
    lw_pipeline *pipeline;
    const lw_target *handle = (const lw_target *)&target;
    assert_int_equal(lw_pipeline_create(context, handle, "pipeline", yaml, strlen(yaml), &pipeline), LW_OK);
    assert_int_equal(lw_module_create(context, handle, "module", module), LW_OK);
    assert_int_equal(lw_module_read(*module, LW_FORMAT_VIR, text, strlen(text)), LW_OK);
    lw_status status = lw_module_transform(*module, pipeline);
    lw_pipeline_destroy(pipeline);
    return status;
}

static void a_loop_of_rules_is_named(void **state) {
    (void)state;
    const char *text = "func @f(%a: i16, %b: i16) -> i16 {\n%c = smin i16 %a, %b\nret %c\n}";
    lw_module *module;
    assert_int_equal(transform(text, "passes: [legalize-ops]", &module), LW_INTERNAL_ERROR);
    lw_module_destroy(module);
    assert_int_equal(messages.diagnostics, 1);
    assert_non_null(strstr(messages.text, "rules do not terminate"));
    assert_non_null(strstr(messages.text, "min_by_max (test/rules/faulty.rules:2)"));
    assert_non_null(strstr(messages.text, "max_by_min (test/rules/faulty.rules:3)"));
}

// Right rules fire before and after the wrong one.
static bool is_right_with_limit(uint64_t limit) {
    const char *text = "func @f(%a: i16, %b: i16) -> i16 {\n"
                       "%c = add i16 %a, %b\n%d = sub i16 %c, %b\n"
                       "%e = mul i16 %d, 3\n"
                       "%f = sub i16 0, %e\n%g = sub i16 0, %f\nret %g\n}";
    lw_context_set_option(context, LW_RULE_LIMIT, limit);
    lw_module *module;
    assert_int_equal(transform(text, "passes: [dag-combine]", &module), LW_OK);
    lw_outcome outcome;
    assert_int_equal(lw_interpret(module, "f", (lw_argument[]){{.literal = "5"}, {.literal = "9"}}, 2, &outcome),
                     LW_OK);
    bool is_right = outcome.results[0].lanes[0] == 15;
    lw_module_destroy(module);
    return is_right;
}

static void bisecting_finds_the_wrong_rule(void **state) {
    (void)state;
    uint64_t right = 0, wrong = 1000;
    assert_true(is_right_with_limit(right));
    while (right + 1 < wrong) {
        uint64_t middle = (right + wrong) / 2;
        *(is_right_with_limit(middle) ? &right : &wrong) = middle;
    }
    assert_int_not_equal(right, 0);

    lw_context_set_option(context, LW_TRACE_RULES, true);
    lw_context_set_trace(context, output_to(&messages));
    assert_false(is_right_with_limit(UINT64_MAX));
    char line[64];
    snprintf(line, sizeof line, "; rule %u: drops_a_factor ", (unsigned)wrong);
    assert_non_null(strstr(messages.text, line));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_loop_of_rules_is_named, start, finish),
        cmocka_unit_test_setup_teardown(bisecting_finds_the_wrong_rule, start, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

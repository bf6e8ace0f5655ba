// What compiled rules do, and what rulegen refuses to compile.
#include "ir/module.h"
#include "ir/rule_support.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>

#include <cmocka.h>

RuleSet features_expand;

static Failure failure;
static Arena arena;
static Builder builder;

static int start_function(void **state) {
    (void)state;
    arena_init(&arena, (Allocator){0}, &failure);
    Module *module = new_module(&arena);
    Function *function = new_function(module, &arena, module_symbol(module, "f", 1));
    if (!function->blocks.count) add_block(function);
    builder_init(&builder, function, &arena, 64);
    return 0;
}

static int release_function(void **state) {
    (void)state;
    arena_release(&arena);
    return 0;
}

static Ref input(Type type) { return build_param(&builder, 0, type); }
static Ref number(Type type, int64_t value) { return build_const(&builder, type, (uint64_t)value); }
static Ref binary(Op op, Ref a, Ref b) { return build_binary(&builder, op, a, b); }
static Ref expand(Op op, Ref a, Ref b, Ref predicate) {
    return features_expand(&builder,
                           &(Node){.op = op, .type = type_of(&builder, a), .args = {a, b}, .predicate = predicate});
}

static void rules_are_tried_in_order(void **state) {
    (void)state;
    Ref x = input(LANE_I32), twice = binary(OP_ADD, x, x);
    assert_int_equal(expand(OP_SUB, x, x, 0), number(LANE_I32, 0));
    assert_int_equal(expand(OP_SUB, x, input(LANE_I32), 0), 0);
    assert_int_equal(expand(OP_SUB, x, number(LANE_I32, 5), 0), binary(OP_ADD, x, number(LANE_I32, -5)));
    assert_int_equal(expand(OP_SUB, x, number(LANE_I32, 7), 0), binary(OP_ADD, twice, twice));
}

static void operands_commute_and_count_their_uses(void **state) {
    (void)state;
    Ref a = input(LANE_I8), b = input(LANE_I8), inverse = build_not(&builder, a);
    assert_int_equal(expand(OP_AND, inverse, b, 0), binary(OP_SUB, b, a));
    assert_int_equal(expand(OP_AND, b, inverse, 0), binary(OP_SUB, b, a));
    while (builder.uses.count <= inverse) PUSH(&arena, builder.uses, 2);
    assert_int_equal(expand(OP_AND, inverse, b, 0), 0);
}

static void a_splat_is_found_on_either_side(void **state) {
    (void)state;
    Type words = vector_of(LANE_I32, 4);
    Ref splat = build_cast(&builder, OP_SPLAT, words, input(LANE_I32)), others[] = {input(words), number(words, 5)};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        Node ordered = *node_of(&builder, binary(OP_OR, splat, others[i]));
        assert_int_equal(features_expand(&builder, &ordered), binary(OP_SUB, others[i], splat));
    }
}

static void numbers_wrap_and_take_their_neighbours_type(void **state) {
    (void)state;
    assert_int_equal(expand(OP_MUL, input(LANE_I64), number(LANE_I64, INT64_MAX), 0), number(LANE_I64, -4));
    Ref x = input(LANE_F32);
    assert_int_equal(expand(OP_FDIV, x, build_float(&builder, LANE_F32, 2), 0),
                     binary(OP_FMUL, x, build_float(&builder, LANE_F32, 3)));
    assert_int_equal(expand(OP_FDIV, x, number(LANE_F32, 2), 0), 0);
}

static void predicates_and_types_match_exactly(void **state) {
    (void)state;
    Type bytes = vector_of(LANE_I8, 3);
    Ref a = input(bytes), b = input(bytes), mask = input(mask_of(bytes));
    assert_int_equal(expand(OP_XOR, a, b, build_predicate(&builder, mask, 0, 0)), build_select(&builder, mask, a, b));
    assert_int_equal(expand(OP_XOR, a, b, build_predicate(&builder, mask, 0, a)), 0);
    assert_int_equal(expand(OP_XOR, a, b, 0), 0);
    assert_int_equal(expand(OP_UMAX, a, b, 0), number(bytes, 2));
    assert_int_equal(expand(OP_UMAX, a, b, build_predicate(&builder, mask, 0, 0)), 0);
    assert_int_equal(expand(OP_UMIN, input(LANE_I16), input(LANE_I16), 0), number(LANE_I16, 1));
    assert_int_equal(expand(OP_UMIN, input(LANE_I8), input(LANE_I8), 0), 0);
}

// `message` is how the error must start after the file's name, or NULL if the rules are good.
static void expect_verdict(const char *rules, const char *message) {
    FILE *file = fopen(SCRATCH_DIRECTORY "/case.rules", "w");
    assert_non_null(file);
    fputs(rules, file);
    fclose(file);
    char output[512] = "", expected[512] = "";
    FILE *pipe = popen("cd '" SCRATCH_DIRECTORY "' && '" RULEGEN "' --root '" SOURCE_DIRECTORY
                       "' --name x -o case.c case.rules 2>&1",
                       "r");
    assert_non_null(pipe);
    size_t length = fread(output, 1, sizeof output - 1, pipe);
    int status = pclose(pipe);
    if (message) length = (size_t)snprintf(expected, sizeof expected, "case.rules:%s", message);
    output[length] = 0;
    assert_string_equal(output, expected);
    assert_int_equal(WEXITSTATUS(status), message ? 1 : 0);
}

static void faults_are_located(void **state) {
    (void)state;
    expect_verdict("expand a: sum(x) => x", "1:11: error: unknown operation 'sum'");
    expect_verdict("expand a: abs(x) =>\n    y", "2:5: error: unknown name 'y'");
    expect_verdict("expand a: abs(x, y) => x", "1:18: error: too many operands for 'abs'");
    expect_verdict("expand a: abs<word>(x) => x", "1:15: error: unknown set of types 'word'");
    expect_verdict("expand a: abs(x) => smax(x)", "1:21: error: 'smax' takes 2 arguments");
    expect_verdict("expand a: abs(x) => T", "1:21: error: expected 'value', not 'type'");
    expect_verdict("expand a: abs(x) if x < 0 => x", "1:23: error: cannot compare 'value' and 'int'");
    expect_verdict("expand a: abs(x) => (x", "1:23: error: expected ')'");
    expect_verdict("expand a: x => x", "1:11: error: this pattern must start with an operation");
    expect_verdict("def value f(value x) = trunc(x)", "1:24: error: 'trunc' needs a type");
    expect_verdict("for A in abs {\n  expand a: $B(x) => x\n}", "2:13: error: no enclosing 'for' has this variable");
    expect_verdict("select abs(x) => \"abs {x}", "1:18: error: this string is never closed");
    expect_verdict("select abs(x) => \"abs {x}\"", "1:1: error: only a target can select instructions");
    expect_verdict("import \"absent.rules\"", "1:8: error: cannot read");
}

static void combines_must_lower_the_measure(void **state) {
    (void)state;
    const char *refusal = "1:1: error: 'a' does not lower the measure";
    expect_verdict("combine a: add(x, y) => y + x", refusal);
    expect_verdict("combine a: add(x, #k) => x - -k", refusal);
    expect_verdict("combine a: sub(x, #k) => x + -k", NULL);
    expect_verdict("combine a: mul(x, add(y, z):once) => x * y + x * z", refusal);
    expect_verdict("combine a: add(mul(x, y):once, mul(x, z):once) => x * (y + z)", NULL);
    expect_verdict("combine a: add(mul(x, y), mul(x, z)) => x * (y + z)", refusal);
    expect_verdict("combine a: sub(x, #k) => k ? x + -k : x * x", refusal);
    expect_verdict("combine a: sub(x, 1) => x + x", refusal);
    expect_verdict("combine a: abs(x) => f(x)\ndef value f(value x) = abs(abs(x))", refusal);
    expect_verdict("combine a: abs(x) => f(x)\ndef value f(value x) = f(x)",
                   "1:1: error: the size of a recursive result");
    expect_verdict("combine a: abs(x) => abs(f(x))\nextern value f(value x) = f",
                   "1:26: error: a combine can use 'f' only");
    expect_verdict("combine a: abs(x) => abs(f(x))\nextern value f(value x) = f like x", refusal);
    expect_verdict("combine a: abs(x) => abs(f(x))\nextern value f(value x) = f below x", NULL);
    expect_verdict("combine a: ult(x, 1) => eq(x, 0)\nassume a: \"nothing makes ult\"", NULL);
    expect_verdict("assume a: \"it is gone\"", "1:8: error: no combine before this has the name 'a'");
}

static void hidden_rules_are_refused(void **state) {
    (void)state;
    const char *refusal = "2:1: error: this rule is hidden by the one at case.rules:1";
    expect_verdict("expand a: add(x, y) => x\nexpand b: add<vint>(x, 1) => x", refusal);
    expect_verdict("expand a: add(abs(x), y) => x\nexpand b: add(z, abs(z)) => z", refusal);
    expect_verdict("expand a: icmp[c](x, #k; any) => 0\nexpand b: eq(x, 0; mask m) => 0", refusal);
    expect_verdict("expand a: sub(x, x) => 0\nexpand b: sub.nsw(y, y) => 0", refusal);
    expect_verdict("expand a: sub(x, x) => 0\nexpand b: sub(x, y) => x", NULL);
    expect_verdict("expand a: sub(abs(x), y) => x\nexpand b: sub(y, abs(x)) => x", NULL);
    expect_verdict("expand a: add<vint>(x, y) => x\nexpand b: add(x, y) => x", NULL);
    expect_verdict("expand a: abs(x:once) => x\nexpand b: abs(x) => x", NULL);
    expect_verdict("expand a: abs(x) if bits(T) > 8 => x\nexpand b: abs(x) => x", NULL);
    expect_verdict("expand a: abs(x) => bits(T) > 8 ? x : none\nexpand b: abs(x) => x", NULL);
    expect_verdict("combine a: abs(x) => x\nexpand b: abs(x) => x", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_are_tried_in_order),
        cmocka_unit_test(operands_commute_and_count_their_uses),
        cmocka_unit_test(a_splat_is_found_on_either_side),
        cmocka_unit_test(numbers_wrap_and_take_their_neighbours_type),
        cmocka_unit_test(predicates_and_types_match_exactly),
        cmocka_unit_test(faults_are_located),
        cmocka_unit_test(combines_must_lower_the_measure),
        cmocka_unit_test(hidden_rules_are_refused),
    };
    return cmocka_run_group_tests(tests, start_function, release_function);
}

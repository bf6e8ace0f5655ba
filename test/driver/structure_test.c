// The builder's variables, `if`, loop, names and failures.
#include "test/driver/building.h"

#include <string.h>

static lw_builder *b;

static lw_value word(uint64_t bits) { return lw_constant(b, LW_I32, bits); }

// @f takes an i32, which this returns, and gives one.
static lw_value begin(void) {
    assert_int_equal(lw_function_begin(module, "f", LW_EXPORTED, (lw_type[]){LW_I32}, 1, &b), LW_OK);
    return lw_add_parameter(b, LW_ENTRY, LW_I32, 0);
}

static void end_with(lw_value result) {
    lw_return(b, &result, 1);
    assert_int_equal(lw_function_end(b), LW_OK);
    assert_int_equal(lw_module_verify(module), LW_OK);
    assert_int_equal(lw_module_print(module, output_to(&printed)), LW_OK);
}

static const char *result_of(const lw_argument *arguments, size_t count) {
    lw_outcome outcome;
    assert_int_equal(lw_interpret(module, "f", arguments, count, &outcome), LW_OK);
    return outcome.results[0].text;
}

static const char *result_for(const char *literal) { return result_of(&(lw_argument){.literal = literal}, 1); }

static void expect_error(const char *message) {
    assert_int_equal(lw_function_end(b), LW_BAD_INPUT);
    assert_string_equal(diagnostics.text, message);
    diagnostics.length = 0;
}

// Counts the steps of Collatz's sequence. The loop's blocks are built out of order.
static void variables_become_values(void **state) {
    (void)state;
    lw_value start = begin();
    lw_variable n = lw_add_variable(b, "n", start);
    lw_variable steps = lw_add_variable(b, "steps", word(0)), one = lw_add_variable(b, NULL, word(1));
    lw_block test = lw_add_block(b), body = lw_add_block(b), done = lw_add_block(b);
    lw_jump(b, (lw_edge){.block = test});
    lw_set_block(b, body);
    lw_if(b, lw_unary(b, "trunc", LW_I1, lw_get(b, n)));
    lw_set(b, n, lw_binary(b, "add", lw_binary(b, "mul", lw_get(b, n), word(3)), lw_get(b, one)));
    lw_else(b);
    lw_set(b, n, lw_binary(b, "lshr", lw_get(b, n), lw_get(b, one)));
    lw_end(b);
    lw_set(b, steps, lw_binary(b, "add", lw_get(b, steps), word(1)));
    lw_jump(b, (lw_edge){.block = test});
    lw_set_block(b, test);
    lw_branch(b, lw_compare(b, "eq", lw_get(b, n), word(1)), (lw_edge){.block = done}, (lw_edge){.block = body});
    lw_set_block(b, done);
    end_with(lw_get(b, steps));
    assert_string_equal(result_for("27"), "111");
    assert_null(strstr(printed.text, "slot"));
    assert_non_null(strstr(printed.text, "%steps"));
}

static void a_part_may_return(void **state) {
    (void)state;
    lw_value n = begin();
    lw_loop loop = lw_for(b, n, LW_I32);
    lw_if(b, lw_compare(b, "ugt", lw_binary(b, "mul", loop.index, loop.index), n));
    lw_return(b, &loop.index, 1);
    lw_end(b);
    lw_end(b);
    end_with(lw_select(b, lw_compare(b, "eq", n, word(0)), word(100), word(200)));
    assert_string_equal(result_for("50"), "8");
    assert_string_equal(result_for("0"), "100");
    assert_string_equal(result_for("2"), "200");
}

// Sums the elements whose bits are set, doubles them all, and flips the bits. Nothing past the count is touched.
static void a_loop_hands_out_its_length(void **state) {
    (void)state;
    lw_type shorts = lw_scalable_type(LW_I16, 8), mask = lw_scalable_type(LW_I1, 8);
    lw_value count = begin(), data = lw_add_parameter(b, LW_ENTRY, LW_PTR, 0),
             bits = lw_add_parameter(b, LW_ENTRY, LW_PTR, 0);
    lw_variable sums = lw_add_variable(b, "sums", lw_constant(b, shorts, 0)),
                seen = lw_add_variable(b, "seen", word(0));
    lw_loop loop = lw_for(b, count, shorts);
    lw_value x = lw_load(b, shorts, data, loop.index, loop.length), on = lw_load(b, mask, bits, loop.index, 0);
    lw_set_masked(b, sums, lw_binary(b, "add", lw_get(b, sums), lw_binary(b, "or", x, lw_constant(b, shorts, 1))), on,
                  loop.length);
    lw_store(b, lw_binary(b, "add", x, x), data, loop.index, loop.length);
    lw_store(b, lw_binary(b, "xor", on, lw_constant(b, mask, 1)), bits, loop.index, loop.length);
    lw_set(b, seen, lw_binary(b, "add", lw_get(b, seen), loop.length));
    lw_end(b);
    lw_value total = lw_build(b, &(lw_instruction){"reduce", LW_I16, {lw_get(b, sums)}, .variant = "add"});
    end_with(
        lw_binary(b, "add", lw_unary(b, "zext", LW_I32, total), lw_binary(b, "mul", lw_get(b, seen), word(10000))));
    for (uint64_t size = 128; size <= 768; size += 128) {
        enum { COUNT = 40 };
        int16_t numbers[COUNT];
        uint8_t bitmap[16];
        for (int i = 0; i < COUNT; i++) numbers[i] = (int16_t)i;
        memset(bitmap, 0xaa, sizeof bitmap);
        assert_int_equal(lw_context_set_option(context, LW_VECTOR_BITS, size), LW_OK);
        lw_argument arguments[] = {
            {.literal = "40"}, {.buffer = numbers, .size = sizeof numbers}, {.buffer = bitmap, .size = sizeof bitmap}};
        assert_string_equal(result_of(arguments, 3), "400400");
        assert_int_equal(numbers[COUNT - 1], 2 * (COUNT - 1));
        assert_memory_equal(bitmap, "\x55\x55\x55\x55\x55\xaa", 6);
    }
}

static void any_name_prints_and_reads_back(void **state) {
    static const char *const names[] = {"x",       "x",     "x.2",  "7",         "s0",   "a b\"\n\\\xff",
                                        "a_b____", "entry", "jump", "ret",       "line", "func",
                                        "b1",      "i32",   "-1",   "addresses", "",     NULL,
                                        "_",       "undef", "%@",   "1e+5",      "x.1",  "unreachable"};
    (void)state;
    lw_value sum = begin(), slot = lw_slot(b, 4, 4);
    lw_name_block(b, LW_ENTRY, "addresses");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        lw_block next = lw_add_block(b);
        lw_name_block(b, next, names[i]);
        lw_store(b, lw_name_value(b, lw_binary(b, "add", sum, word(1)), names[i]), slot, 0, 0);
        lw_jump(b, (lw_edge){next, (lw_value[]){lw_load(b, LW_I32, slot, 0, 0)}, 1});
        lw_set_block(b, next);
        sum = lw_name_value(b, lw_add_parameter(b, next, LW_I32, 0), names[i]);
    }
    end_with(sum);
    assert_non_null(strstr(printed.text, "%x = add i32"));
    assert_non_null(strstr(printed.text, "%\"a b\\22\\0a\\5c\\ff\" = add i32"));
    lw_module_destroy(module);
    assert_int_equal(lw_module_create(context, NULL, "again", &module), LW_OK);
    assert_int_equal(lw_module_read(module, LW_FORMAT_VIR, printed.text, printed.length), LW_OK);
    assert_string_equal(result_for("100"), "124");
}

static void names_outlast_passes(void **state) {
    static const char yaml[] = "passes: [inline, dag-combine]";
    (void)state;
    assert_int_equal(lw_function_begin(module, "helper", LW_INLINE, (lw_type[]){LW_I32}, 1, &b), LW_OK);
    lw_value given = lw_name_value(b, lw_add_parameter(b, LW_ENTRY, LW_I32, 0), "given");
    for (int i = 0; i < 50; i++) given = lw_binary(b, "add", given, word(i % 2 ? 5 : (uint32_t)-5));
    end_with(lw_name_value(b, lw_unary(b, "bswap", LW_I32, given), "swapped"));
    lw_value x = begin(), result;
    lw_call(b, lw_symbol(b, "helper"), &x, 1, (lw_type[]){LW_I32}, &result, 1);
    end_with(lw_name_value(b, lw_unary(b, "abs", LW_I32, result), "size"));
    lw_pipeline *pipeline;
    assert_int_equal(lw_pipeline_create(context, NULL, "pipeline", yaml, strlen(yaml), &pipeline), LW_OK);
    assert_int_equal(lw_module_transform(module, pipeline), LW_OK);
    lw_pipeline_destroy(pipeline);
    printed.length = 0;
    assert_int_equal(lw_module_print(module, output_to(&printed)), LW_OK);
    assert_non_null(strstr(printed.text, "%swapped = bswap i32 %0\n  %size = abs i32 %swapped\n"));
}

static void diagnostics_have_names(void **state) {
    (void)state;
    lw_value x = begin();
    lw_name_value(b, x, "x");
    lw_if(b, lw_compare(b, "eq", x, word(0)));
    lw_value inner = lw_name_value(b, lw_load(b, LW_I32, lw_symbol(b, "p"), x, 0), "price");
    lw_end(b);
    lw_return(b, &inner, 1);
    expect_error("0: in @f: the 'load' 'price' in block 'then' does not dominate its use in block 'end_if'");

    x = begin();
    lw_binary(b, "add", x, lw_name_value(b, lw_unary(b, "zext", LW_I64, x), "wide\n"));
    expect_error("0: the second operand of 'add' must be i32, not i64 (it is 'wide\\0a')");

    x = begin();
    lw_block next = lw_add_block(b);
    lw_name_block(b, next, "next");
    lw_jump(b, (lw_edge){next, &x, 1});
    expect_error("0: in @f: a jump to block 'next' passes 1 values instead of 0");

    x = begin();
    lw_set(b, lw_add_variable(b, "total", x), lw_constant(b, LW_I8, 0));
    expect_error("0: 'total' holds i32, not i8");
}

static void misuse_is_an_error(void **state) {
    (void)state;
    begin();
    lw_end(b);
    expect_error("0: lw_end has no lw_if or lw_for");
    lw_value x = begin();
    lw_for(b, x, LW_I8);
    lw_else(b);
    expect_error("0: lw_else has no lw_if");
    x = begin();
    lw_for(b, x, LW_I8);
    expect_error("0: lw_for has no lw_end");
    x = begin();
    lw_if(b, x);
    expect_error("0: the condition of lw_if must be i1, not i32");
    begin();
    lw_for(b, lw_constant(b, LW_I8, 1), LW_I8);
    expect_error("0: the count of lw_for must be i32 or i64, not i8");
    x = begin();
    lw_binary(b, "fadd", lw_name_value(b, x, "count"), x);
    expect_error("0: the type of 'fadd' must be a float type, not i32 (its first operand is 'count')");
    begin();
    lw_get(b, 1);
    expect_error("0: 1 is not a variable of this function");
    x = begin();
    lw_load(b, lw_scalable_type(LW_I1, 4), lw_symbol(b, "p"), x, 0);
    expect_error("0: an index into bits needs a mask of whole bytes, not vx4i1");
    begin();
    lw_load(b, lw_vector_type(LW_I1, 8), lw_symbol(b, "p"), lw_constant(b, LW_I32, 3), 0);
    expect_error("0: an index into bits must be a multiple of 8");
    assert_int_equal(lw_scalable_type(LW_I8, 129), LW_VOID);
}

static void a_function_can_be_abandoned(void **state) {
    (void)state;
    lw_value x = begin();
    lw_if(b, lw_compare(b, "eq", x, x));
    assert_int_equal(lw_builder_status(b), LW_OK);
    lw_function_abandon(b);
    assert_int_equal(diagnostics.diagnostics, 0);

    x = begin();
    lw_binary(b, "fadd", x, x);
    assert_int_equal(lw_builder_status(b), LW_BAD_INPUT);
    lw_function_abandon(b);
    lw_function_abandon(NULL);

    x = begin();
    end_with(x);
    assert_string_equal(result_for("3"), "3");
}

static void a_register_is_as_wide_as_its_target_says(void **state) {
    static const char text[] = "func @f() -> i32 {\n  %n = reduce add i32 vx128i32 1\n  ret %n\n}\n";
    (void)state;
    const lw_target *target;
    for (size_t i = 0; (target = lw_target_at(i)); i++) {
        lw_module_destroy(module);
        assert_int_equal(lw_module_create(context, target, "test", &module), LW_OK);
        assert_int_equal(lw_module_read(module, LW_FORMAT_VIR, text, strlen(text)), LW_OK);
        lw_outcome outcome;
        bool fits = lw_target_vector_bits(target) <= 4096;
        assert_int_equal(lw_interpret(module, "f", NULL, 0, &outcome), fits ? LW_OK : LW_BAD_INPUT);
        if (fits) assert_int_equal(outcome.results[0].lanes[0], lw_target_vector_bits(target));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(variables_become_values),
        TEST(a_part_may_return),
        TEST(a_loop_hands_out_its_length),
        TEST(any_name_prints_and_reads_back),
        TEST(names_outlast_passes),
        TEST(diagnostics_have_names),
        TEST(misuse_is_an_error),
        TEST(a_function_can_be_abandoned),
        TEST(a_register_is_as_wide_as_its_target_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Building IR and adding passes through the API, rightly and wrongly.
#include "test/driver/building.h"

#include <string.h>

static lw_builder *builder;

// A function of one i32, which it returns.
static lw_value begin(const char *name, lw_type result) {
    assert_int_equal(lw_function_begin(module, name, LW_EXPORTED, &result, 1, &builder), LW_OK);
    return lw_add_parameter(builder, LW_ENTRY, LW_I32, 0);
}

static void end_with(lw_value result) {
    lw_return(builder, &result, 1);
    assert_int_equal(lw_function_end(builder), LW_OK);
}

static const char *result_of(const char *name, const char *argument) {
    lw_outcome outcome;
    assert_int_equal(lw_interpret(module, name, &(lw_argument){.literal = argument}, 1, &outcome), LW_OK);
    return outcome.results[0].text;
}

static void expect_error(lw_status status, const char *message) {
    assert_int_equal(status, LW_BAD_INPUT);
    assert_string_equal(diagnostics.text, message);
    diagnostics.length = 0;
}

static void gathers_shuffles_and_masks(void **state) {
    static const int8_t table[] = {10, -20, 30, -40, 50};
    (void)state;
    assert_int_equal(lw_module_add_data(module, "table", LW_INTERNAL, table, sizeof table, 1, true), LW_OK);
    lw_type type = lw_vector_type(LW_I32, 4);
    lw_value first = begin("f", type);
    lw_value offsets = lw_binary(builder, "add", lw_unary(builder, "splat", type, first),
                                 lw_lanes(builder, type, (uint64_t[]){0, 1, 2, 3}));
    lw_instruction gather = {"gather", type, {lw_symbol(builder, "table"), offsets}, .flags = LW_SIGN_EXTENDS};
    gather.memory_lane = LW_I8;
    gather.mask = lw_compare(builder, "ult", offsets, lw_constant(builder, type, sizeof table));
    gather.otherwise = lw_constant(builder, type, 99);
    lw_value found = lw_build(builder, &gather);
    end_with(
        lw_build(builder, &(lw_instruction){"shuffle", type, {found, offsets}, .shuffle = (int16_t[]){3, 1, 4, -1}}));
    assert_string_equal(result_of("f", "2"), "[99, -40, 2, undef]");
}

static void switches_calls_and_slots(void **state) {
    (void)state;
    lw_value x = begin("square", LW_I32);
    end_with(lw_binary(builder, "mul", x, x));

    x = begin("f", LW_I32);
    lw_block call = lw_add_block(builder), trap = lw_add_block(builder), done = lw_add_block(builder);
    lw_switch(builder, x, (lw_edge){done, &x, 1}, (uint64_t[]){-3, 0}, (lw_edge[]){{.block = call}, {.block = trap}},
              2);
    lw_set_block(builder, trap);
    lw_unreachable(builder);
    lw_set_block(builder, call);
    lw_value slot = lw_slot(builder, 4, 4), squared;
    lw_call(builder, lw_symbol(builder, "square"), &x, 1, (lw_type[]){LW_I32}, &squared, 1);
    lw_build(builder, &(lw_instruction){"store", LW_VOID, .operands = {squared, slot}});
    lw_jump(builder, (lw_edge){done, (lw_value[]){lw_unary(builder, "load", LW_I32, slot)}, 1});
    lw_set_block(builder, done);
    end_with(lw_add_parameter(builder, done, LW_I32, 0));

    assert_string_equal(result_of("f", "-3"), "9");
    assert_string_equal(result_of("f", "5"), "5");
    lw_outcome outcome;
    assert_int_equal(lw_interpret(module, "f", &(lw_argument){.literal = "0"}, 1, &outcome), LW_BAD_INPUT);
}

// What was built must print as the text does once it is read.
static void expect_text(const char *text) {
    static Transcript expected;
    expected = (Transcript){0};
    lw_module *read;
    assert_int_equal(lw_module_create(context, NULL, "text", &read), LW_OK);
    assert_int_equal(lw_module_read(read, LW_FORMAT_VIR, text, strlen(text)), LW_OK);
    assert_int_equal(lw_module_print(read, output_to(&expected)), LW_OK);
    lw_module_destroy(read);
    assert_int_equal(lw_module_verify(module), LW_OK);
    assert_int_equal(lw_module_print(module, output_to(&printed)), LW_OK);
    assert_string_equal(printed.text, expected.text);
}

static void every_way_of_passing(void **state) {
    (void)state;
    const lw_passing passing[] = {
        {.flags = LW_SRET | LW_NOALIAS}, {LW_BYVAL, 24, 8}, {LW_RECORD, 2, 4}, {0}, {.flags = LW_VARIADIC}, {0}};
    assert_int_equal(lw_function_begin(module, "f", LW_INLINE, NULL, 0, &builder), LW_OK);
    lw_value values[6];
    for (unsigned i = 0; i < 4; i++) values[i] = lw_add_parameter_passed(builder, i < 2 ? LW_PTR : LW_F32, passing[i]);
    values[4] = values[5] = lw_constant(builder, LW_I32, 7);
    lw_call_passing(builder, lw_symbol(builder, "g"), values, passing, 6, true, NULL, NULL, 0);
    lw_call_passing(builder, lw_symbol(builder, "g"), values, NULL, 1, true, NULL, NULL, 0);
    lw_return(builder, NULL, 0);
    assert_int_equal(lw_function_end(builder), LW_OK);
    assert_int_equal(lw_module_declare(module, "g", LW_WEAK), LW_OK);
    expect_text("inline func @f(%o: ptr noalias sret, %s: ptr byval 24 align 8, %x: f32 record 2 align 4, %y: f32) {\n"
                "call @g(%o noalias sret, %s byval 24 align 8, %x record 2 align 4, %y, ..., i32 7, i32 7)\n"
                "call @g(%o, ...)\n"
                "ret\n}\n"
                "weak extern @g\n");
}

static void a_callee_changes_only_its_copy(void **state) {
    (void)state;
    const lw_passing copy = {LW_BYVAL, 4, 4};
    assert_int_equal(lw_function_begin(module, "clear", LW_INTERNAL, NULL, 0, &builder), LW_OK);
    lw_value own = lw_add_parameter_passed(builder, LW_PTR, copy);
    lw_build(builder, &(lw_instruction){"store", LW_VOID, .operands = {lw_constant(builder, LW_I32, 0), own}});
    lw_return(builder, NULL, 0);
    assert_int_equal(lw_function_end(builder), LW_OK);

    lw_value x = begin("f", LW_I32), slot = lw_slot(builder, 4, 4);
    lw_build(builder, &(lw_instruction){"store", LW_VOID, .operands = {x, slot}});
    lw_call_passing(builder, lw_symbol(builder, "clear"), &slot, &copy, 1, false, NULL, NULL, 0);
    end_with(lw_unary(builder, "load", LW_I32, slot));
    assert_string_equal(result_of("f", "5"), "5");
}

static void data_holds_addresses(void **state) {
    (void)state;
    assert_int_equal(lw_module_add_data(module, "table", LW_INTERNAL, NULL, 24, 8, true), LW_OK);
    assert_int_equal(lw_module_add_relocation(module, "table", 8, "words", 4), LW_OK);
    assert_int_equal(lw_module_add_data(module, "words", LW_INTERNAL, (int32_t[]){10, 20}, 8, 4, true), LW_OK);
    expect_text("internal const @table align 8 { zero 8, ptr @words + 4, zero 8 }\n"
                "internal const @words align 4 { i32 [10, 20] }\n");
    lw_value offset = begin("f", LW_I32);
    lw_value field = lw_binary(builder, "ptradd", lw_symbol(builder, "table"), offset);
    end_with(lw_unary(builder, "load", LW_I32, lw_unary(builder, "load", LW_PTR, field)));
    assert_string_equal(result_of("f", "8"), "20");

    expect_error(lw_module_add_relocation(module, "f", 0, "words", 0), "0: there is no data @f");
    expect_error(lw_module_add_relocation(module, "table", 17, "f", 0),
                 "0: the address would lie past the end of @table");
    expect_error(lw_module_add_relocation(module, "table", 15, "f", 0),
                 "0: an address in @table must come after the one before it");
    expect_error(lw_module_declare(module, "table", LW_WEAK), "0: @table is defined twice");
    expect_error(lw_module_declare(module, "g", LW_INLINE), "0: only a function of this module can be inline");
}

static void a_reserved_name_is_its_operation(void **state) {
    (void)state;
    lw_value x = begin("f", LW_I32), bits;
    lw_call(builder, lw_symbol(builder, "lanewise.ctpop.i32.i32"), &x, 1, (lw_type[]){LW_I32}, &bits, 1);
    end_with(bits);
    assert_string_equal(result_of("f", "13"), "3");
}

static void wrong_passing_is_an_error(void **state) {
    (void)state;
    static const struct {
        lw_type type;
        lw_passing passing;
        const char *message;
    } cases[] = {
        {LW_F32, {.flags = LW_SRET}, "0: LW_NOALIAS, LW_BYVAL and LW_SRET need a pointer, not f32"},
        {LW_PTR, {.flags = LW_NSW}, "0: flags 0x1 do not apply to a parameter or an argument"},
        {LW_PTR, {.flags = LW_VARIADIC}, "0: only an argument can be variadic"},
        {LW_PTR, {LW_BYVAL, 8, 0}, "0: an alignment must be a power of two up to 32768, not 0"},
        {LW_PTR, {LW_BYVAL, 1 << 28, 8}, "0: what is passed by value must be smaller than 256 MiB"},
        {LW_PTR, {LW_BYVAL | LW_RECORD, 1, 8}, "0: expected LW_BYVAL or LW_RECORD, not both"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        begin("f", LW_I32);
        lw_add_parameter_passed(builder, cases[i].type, cases[i].passing);
        expect_error(lw_function_end(builder), cases[i].message);
    }
}

static void the_first_error_is_the_only_one(void **state) {
    (void)state;
    lw_value x = begin("f", LW_I32);
    lw_set_line(builder, 12);
    lw_value wrong = lw_binary(builder, "add", x, lw_float(builder, LW_F32, 1));
    assert_int_equal(lw_binary(builder, "nonsense", wrong, x), 0);
    expect_error(lw_function_end(builder), "12: the second operand of 'add' must be i32, not f32");

    end_with(begin("f", LW_I32));
    assert_string_equal(result_of("f", "4"), "4");
}

static void misuse_is_an_error(void **state) {
    (void)state;
    lw_value x = begin("f", LW_I32);
    lw_binary(builder, "smaxx", x, x);
    expect_error(lw_function_end(builder), "0: unknown operation 'smaxx'; did you mean 'smax'?");
    x = begin("f", LW_I32);
    lw_binary(builder, "add", x, 1000);
    expect_error(lw_function_end(builder), "0: 1000 is not a value of this function");
    x = begin("f", LW_I32);
    lw_unary(builder, "add", LW_I32, x);
    expect_error(lw_function_end(builder), "0: 'add' takes 2 operands");
    x = begin("f", LW_I32);
    lw_compare(builder, "olt", x, x);
    expect_error(lw_function_end(builder), "0: 'icmp' has no condition 'olt'");
    begin("f", LW_I32);
    lw_undef(builder, lw_vector_type(LW_I8, 4097));
    expect_error(lw_function_end(builder), "0: 0 is not the type of a value");
    begin("f", LW_I32);
    lw_jump(builder, (lw_edge){.block = 5});
    expect_error(lw_function_end(builder), "0: there is no block 5");
    begin("f", LW_I32);
    expect_error(lw_function_end(builder), "0: in @f: block 0 has no exit");
    end_with(begin("f", LW_I32));
    expect_error(build_scaled_sum(module, "f", 1), "0: @f is defined twice");
    expect_error(lw_module_compile(module, NULL, output_to(&printed)), "0: compiling needs a target");
}

static lw_value begin_with_lanes(void) {
    lw_value x = begin("f", LW_I32);
    return lw_unary(builder, "splat", lw_vector_type(LW_I32, 4), x);
}

static void lowered_forms_are_errors(void **state) {
    (void)state;
    lw_type lanes = lw_vector_type(LW_I32, 4);
    lw_value x = begin_with_lanes();
    assert_int_equal(lw_type_of(builder, lw_binary(builder, "sadd_overflows", x, x)), lw_vector_type(LW_I1, 4));
    lw_build(builder, &(lw_instruction){"sadd_overflows", lanes, .operands = {x, x}});
    expect_error(lw_function_end(builder), "0: the type of 'sadd_overflows' must be v4i1, not v4i32");
    x = begin_with_lanes();
    lw_build(builder, &(lw_instruction){"icmp", lanes, {x, x}, .variant = "eq"});
    expect_error(lw_function_end(builder), "0: a mask of 'icmp' must be v4i1, not v4i32");
    x = begin_with_lanes();
    lw_build(builder, &(lw_instruction){"select", lanes, .operands = {x, x, x}});
    expect_error(lw_function_end(builder), "0: a mask of 'select' must be v4i1, not v4i32");
    x = begin_with_lanes();
    lw_build(builder, &(lw_instruction){"add", lanes, {x, x}, .mask = x});
    expect_error(lw_function_end(builder), "0: a mask of 'add' must be v4i1, not v4i32");
    x = begin_with_lanes();
    lw_unary(builder, "tomask", lw_vector_type(LW_I1, 4), x);
    expect_error(lw_function_end(builder), "0: unknown operation 'tomask'");
    begin("f", LW_I32);
    lw_unary(builder, "load", LW_I32, lw_constant(builder, LW_I64, 4096));
    expect_error(lw_function_end(builder), "0: an address of 'load' must be a pointer, not i64");
}

static void a_refused_write_is_a_status(void **state) {
    (void)state;
    end_with(begin("f", LW_I32));
    printed.length = TRANSCRIPT_SIZE - 1;
    assert_int_equal(lw_module_print(module, output_to(&printed)), LW_WRITE_FAILED);
    assert_int_equal(diagnostics.diagnostics, 0);
}

static lw_value triple_by_adding(void *user, lw_builder *in_pass, const lw_instruction *instruction) {
    uint64_t factor;
    if (strcmp(instruction->op, "mul") != 0 || !lw_constant_lane(in_pass, instruction->operands[1], 0, &factor) ||
        factor != 3)
        return 0;
    lw_value x = instruction->operands[0];
    assert_true(lw_instruction_of(in_pass, x, user));
    return lw_binary(in_pass, "add", lw_binary(in_pass, "add", x, x), x);
}

static lw_status run_pass(const char *name, lw_rewriter *rewriter, void *user) {
    char yaml[100] = "- ";
    strncat(yaml, name, 50);
    lw_pipeline *pipeline;
    assert_int_equal(lw_context_add_pass(context, name, rewriter, user), LW_OK);
    assert_int_equal(lw_pipeline_create(context, NULL, "pipeline", yaml, strlen(yaml), &pipeline), LW_OK);
    lw_status status = lw_module_transform(module, pipeline);
    lw_pipeline_destroy(pipeline);
    return status;
}

static void a_pass_replaces_instructions(void **state) {
    (void)state;
    assert_int_equal(build_scaled_sum(module, "f", 3), LW_OK);
    lw_instruction operand;
    assert_int_equal(run_pass("triple", triple_by_adding, &operand), LW_OK);
    assert_string_equal(operand.op, "load");
    assert_int_equal(operand.alignment, 4);
    assert_int_equal(lw_module_print(module, output_to(&printed)), LW_OK);
    assert_null(strstr(printed.text, "mul"));

    int32_t numbers[] = {5, 6};
    lw_outcome outcome;
    lw_argument arguments[] = {{.buffer = numbers, .size = sizeof numbers}, {.lanes = (uint64_t[]){2}}};
    assert_int_equal(lw_interpret(module, "f", arguments, 2, &outcome), LW_OK);
    assert_int_equal(outcome.results[0].lanes[0], 33);
}

static lw_value change_type(void *user, lw_builder *in_pass, const lw_instruction *instruction) {
    (void)user, (void)instruction;
    return lw_undef(in_pass, LW_F64);
}

static lw_value add_a_block(void *user, lw_builder *in_pass, const lw_instruction *instruction) {
    (void)user, (void)instruction;
    return lw_add_block(in_pass);
}

static void a_wrong_pass_is_an_error(void **state) {
    (void)state;
    assert_int_equal(build_scaled_sum(module, "f", 3), LW_OK);
    expect_error(run_pass("retype", change_type, NULL),
                 "0: pass 'retype' replaced a 'icmp' with a value that is not i1");
    expect_error(run_pass("grow", add_a_block, NULL), "0: a pass cannot change functions, blocks or exits");
    expect_error(lw_context_add_pass(context, "dag-combine", add_a_block, NULL),
                 "0: there is a pass 'dag-combine' already");
    assert_int_equal(lw_module_verify(module), LW_OK);
}

static void symbols_have_properties(void **state) {
    (void)state;
    lw_type word = LW_I32;
    lw_value x = begin("f", word);
    end_with(lw_binary(builder, "add", x, x));
    assert_int_equal(lw_module_add_alias(module, "other", LW_WEAK, "f", 0, 0), LW_OK);
    lw_value y = begin("g", word), result;
    lw_call_flagged(builder, lw_symbol(builder, "other"), &y, NULL, 1, LW_MUST_TAIL, &word, &result, 1);
    end_with(result);
    assert_string_equal(result_of("g", "21"), "42");

    lw_properties wanted = {LW_VISIBILITY_PROTECTED, "hot", "group", true, 64, LW_FRAME_POINTER | LW_NO_JUMP_TABLES,
                            LW_THREADS_SHARE};
    assert_int_equal(lw_module_set_properties(module, "f", &wanted), LW_OK);
    assert_int_equal(lw_module_add_data(module, "shared", LW_COMMON, NULL, 8, 4, false), LW_OK);
    assert_int_equal(lw_module_print(module, output_to(&printed)), LW_OK);
    assert_non_null(strstr(printed.text, "protected func @f(%0: i32) -> i32 align 64 section \"hot\" comdat \"group\" "
                                         "retain frame_pointer no_jump_tables {"));
    assert_non_null(strstr(printed.text, "weak alias @other = @f\n"));
    assert_non_null(strstr(printed.text, "call must_tail i32 @other(%0)"));
    assert_non_null(strstr(printed.text, "common global @shared align 4"));

    expect_error(lw_module_set_properties(module, "shared", &(lw_properties){.section = "hot"}),
                 "0: @shared: common data has no section or comdat");
    expect_error(lw_module_add_alias(module, "third", LW_EXPORTED, "missing", 0, 0),
                 "0: @missing is no function or data that can have an alias");
}

static void threads_have_data_and_atomics(void **state) {
    (void)state;
    uint32_t five = 5;
    assert_int_equal(lw_module_add_data(module, "own", LW_INTERNAL, &five, sizeof five, 4, false), LW_OK);
    assert_int_equal(lw_module_set_properties(module, "own", &(lw_properties){.threading = LW_THREAD_LOCAL}), LW_OK);
    lw_value x = begin("f", LW_I32), own = lw_unary(builder, "thread_address", LW_PTR, lw_symbol(builder, "own"));
    lw_build(builder, &(lw_instruction){"prefetch", .operands = {own}, .variant = "write"});
    lw_value before = lw_build(builder, &(lw_instruction){"atomic_add", LW_I32, {x, own}, .variant = "relaxed"});
    end_with(lw_binary(builder, "mul", before, lw_unary(builder, "atomic_load", LW_I32, own)));
    assert_string_equal(result_of("f", "2"), "35");
    assert_int_equal(lw_module_print(module, output_to(&printed)), LW_OK);
    assert_non_null(strstr(printed.text, "atomic_add relaxed i32"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(gathers_shuffles_and_masks),       TEST(switches_calls_and_slots),
        TEST(the_first_error_is_the_only_one),  TEST(misuse_is_an_error),
        TEST(a_refused_write_is_a_status),      TEST(a_pass_replaces_instructions),
        TEST(a_wrong_pass_is_an_error),         TEST(every_way_of_passing),
        TEST(a_callee_changes_only_its_copy),   TEST(data_holds_addresses),
        TEST(a_reserved_name_is_its_operation), TEST(wrong_passing_is_an_error),
        TEST(lowered_forms_are_errors),         TEST(symbols_have_properties),
        TEST(threads_have_data_and_atomics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "ir/builder.h"
#include "ir/print.h"
#include "ir/typecheck.h"
#include "test/ir/fixture.h"

#include <stdio.h>
#include <stdlib.h>

static char *read_source(const char *path) {
    enum { MOST = 1 << 16 };
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char *text = arena_zeroed(&arena, MOST);
    assert_in_range(fread(text, 1, MOST, file), 1, MOST - 1);
    fclose(file);
    return text;
}

static void faults_in_instructions_have_exact_places(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"%r = addd i32 %x, 1", "2:6: unknown operation 'addd'; did you mean 'add'?"},
        {"%r = add i32 %x, %vector", "2:18: the second operand of 'add' must be i32, not v4f32"},
        {"%r = add i32 %x, %vectr", "2:18: %vectr is not defined before this use; did you mean '%vector'?"},
        {"%r = add i32 %r, 1", "2:14: %r is not defined"},
        {"%x = add i32 1, 1", "2:1: %x is defined twice"},
        {"%r = add f32 1.0, 2.0", "2:10: the type of 'add' must be an integer type, not f32"},
        {"%r = add i8 1, 256", "2:16: expected a value that fits i8, found '256'"},
        {"%r = add i33 1, 2", "2:10: expected a type, found 'i33'"},
        {"%r = add v4097i8 1, 2", "2:10: expected a vector type of 1 to 4096 lanes"},
        {"%r = add v2i8 [1, 2, 3], 2", "2:15: a list of 3 lanes is no v2i8"},
        {"%r = add nnan i32 1, 2", "2:10: 'nnan' does not apply to 'add'"},
        {"%r = add i32 %x", "2:16: expected ',' and another operand, found the end of the line"},
        {"%r = add i32 %x, 1, else 2", "2:26: 'else' needs a 'mask' or a 'len'"},
        {"%r = add i32 %x, 1, len 1, len 2", "2:28: 'len' is given twice"},
        {"%r = add i32 %x, 1, msk 1",
         "2:21: expected a setting such as 'mask' or 'len', found 'msk'; did you mean 'mask'?"},
        {"%r = fneg v4f32 %vector, mask %x", "2:31: the mask of 'fneg' must be v4i1, not i32"},
        {"%r = splat v4i32 %x, len 1", "2:26: 'splat' takes no mask or length"},
        {"%r = reduce fadd f32 %vector, len 1, else 0", "2:43: 'reduce' has no result lanes for 'else' to fill"},
        {"%r = icmp olt i32 %x, 1", "2:11: expected a condition such as 'eq' or 'slt'"},
        {"%r = icmp eq i64 %x, 1", "2:18: expected i64, found i32"},
        {"%r = zext i8 %x", "2:14: 'zext' cannot make i8 from i32"},
        {"%r = zext i64 5", "2:15: expected a %name, or a type and then a constant"},
        {"%r = shuffle v2f32 %vector, undef, [0, 8]", "2:36: the shuffle picks lane 8 of only 8"},
        {"%r = reduce sub i32 %vector", "2:13: expected an operation that joins lanes"},
        {"%r = load i32 %p, align 3", "2:25: an alignment must be a power of two"},
        {"%r = load i32 %x", "2:15: the first operand of 'load' must be ptr, not i32"},
        {"%r = gather v4i8 %p, 0, zext i16", "2:13: the lanes in memory must be integers narrower"},
        {"%r = store i32 %x, %p", "2:1: 'store' has no result to name"},
        {"add i32 %x, 1", "2:1: expected '%name =' before 'add'"},
        {"%a, %b = call i32 @g()", "2:15: expected one result type for each of the 2 names"},
        {"call @\"g()", "2:7: the string does not end on its line"},
        {"%r = add i32 %x, #", "2:18: unexpected character '#'"},
        {"jump nxt\nnext:", "2:6: unknown label 'nxt'; did you mean 'next'?"},
        {"jump next\nnext(%a: i32):", "2:10: 'next' takes 1 value"},
        {"jump next(%p)\nnext(%a: i32):", "2:11: expected i32, found ptr"},
        {"start:\njump start\nnext:", "3:6: nothing may jump to the entry block"},
        {"jump a\na:\njump a\na:", "5:1: the label 'a' is defined twice"},
        {"%r = add i32 %x, 1\nnext:",
         "3:1: expected 'jump', 'branch', 'switch', 'ret' or 'unreachable' to end the block"},
        {"branch %x, a, a\na:", "2:8: expected i1, found i32"},
        {"switch %x, a, 1: a, 2: a, 1: a\na:", "2:27: this case is given twice"},
        {"ret 1\na:", "2:5: the function returns 0 values"},
        {"ret", "3:1: expected a label or '}' after the block's exit"},
        {"branch 1, a, b\na:\n%r = add i32 %x, 1\njump b\nb:\nstore i32 %r, %p",
         "7:11: %r is not defined on every path"},
    };
    for (unsigned i = 0; i < COUNT_OF(faults); i++) {
        char text[256];
        snprintf(text, sizeof text, "func @f(%%x: i32, %%vector: v4f32, %%p: ptr) {\n%s\nret\n}\n", faults[i][0]);
        assert_starts_with(try_parsing(new_module(&arena), text), faults[i][1]);
    }
}

static void faults_in_modules_have_exact_places(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"fnuc @f() { ret }",
         "1:1: expected 'func', 'global', 'const' or 'extern', found 'fnuc'; did you mean 'func'?"},
        {"func @f() { ret }\nglobal @f align 1 {}", "2:8: @f is already defined on line 1"},
        {"func @f() {\n ret\n", "3:1: expected a label or '}' after the block's exit, found the end of the text"},
        {"func @f(%x: f32 sret) { ret }", "1:13: the type of 'param' must be ptr, not f32"},
        {"global @\"a\\00\" align 1 {}", "1:8: a name can neither be empty nor hold a zero byte"},
        {"global @g align 1 { \"\\q\" }", "1:22: expected two hexadecimal digits"},
        {"global @g align 1 {}\npointer_bits 32", "2:1: 'pointer_bits' must come first"},
    };
    for (unsigned i = 0; i < COUNT_OF(faults); i++)
        assert_starts_with(try_parsing(new_module(&arena), faults[i][0]), faults[i][1]);
    Module *module = new_module(&arena);
    module->pointer_bits = 64;
    assert_starts_with(try_parsing(module, "pointer_bits 32"),
                       "1:14: the text has 32-bit pointers, but the target has 64");
}

static void layout_is_free(void **state) {
    (void)state;
    assert_string_equal(
        print(parse("\xef\xbb\xbf; hello\r\nfunc\t@f(%\"a b\": i8)\t-> i8\r\n{\r\n\tret %\"a\\20b\" ; bye\r\n}")),
        "func @f(%0: i8) -> i8 {\nentry:\n  ret %0\n}\n");
}

static void source_lines_read_back(void **state) {
    (void)state;
    const char *with_lines = "func @f(%0: i8) -> i8 line 7 {\nentry:\n  %1 = abs i8 %0 line 8\n  jump b1(%1) line 9\n"
                             "b1(%2: i8): line 20\n  ret %2 line 5\n}\n";
    Text text = {.arena = &arena};
    print_module_with_lines(&text, parse(with_lines), &arena);
    assert_string_equal(text_finish(&text), with_lines);
}

static void lowered_text_reads_back(void **state) {
    (void)state;
    static const OpInfo ops[] = {{"my-cpu.blend", 3, SIGNATURE_SPECIAL, TRAIT_LANEWISE, NULL},
                                 {"sync", 0, SIGNATURE_SPECIAL, TRAIT_WRITES, NULL}};
    const char *text = "pointer_bits 32\n\nfunc @f(%0: v2f32, %1: i32) -> v2f32, i64 {\n  addresses i32\nentry:\n"
                       "  %s0 = slot 8, align 8\n  %2 = setcc ult v2f32 %0, 1.0, as v2i32\n"
                       "  %3 = my-cpu.blend v2f32 %0, _, v2f32 2.0, aux 5, mask %2\n  sync void\n"
                       "  %4 = native_shuffle v2f32 %3, undef, _, [1, 0], row 700\n"
                       "  store v2f32 %4, %s0, mask packed pooled 0x1\n  _, %5 = call void, i32 @g(%s0, ...)\n"
                       "  %6 = pair i64 %1, %5\n  ret %4, %6\n}\n";
    Module *module = new_module(&arena);
    module->target_ops = (OpTable){ops, COUNT_OF(ops)};
    assert_string_equal(try_parsing(module, text), "");
    assert_string_equal(print(module), text);
}

static void a_long_chain_of_blocks_in_reverse_needs_no_stack(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    Text text = {.arena = &arena};
    text_format(&text, "func @f(%%v0: i32) -> i32 {\njump b1\nb%d:\nret %%v%d\n", COUNT, COUNT - 1);
    for (int i = COUNT - 1; i > 0; i--)
        text_format(&text, "b%d:\n%%v%d = abs i32 %%v%d\njump b%d\n", i, i, i - 1, i + 1);
    text_string(&text, "}\n");
    assert_non_null(strstr(print(parse(text_finish(&text))), "b100000:\n  ret %99999\n"));
}

// Whatever the damage, the parser names a place, or gives a module that verifies and reads back.
static void damaged_text_is_refused_or_sound(void **state) {
    (void)state;
    char *original = strdup(read_source(SOURCES "/test/ir/syntax.vir"));
    char *start = strstr(original, "\npointer_bits");
    size_t size = (size_t)(strstr(start, "\n; CHECK") - start);
    uint64_t random = 1;
    for (unsigned round = 0; round < 20000; round++) {
        arena_reset(&arena);
        char *text = arena_string(&arena, start, size);
        random = random * 6364136223846793005 + 1442695040888963407;
        size_t to = (random >> 44) % size, from = (random >> 24) % size;
        size_t length = (size_t)min_of(1 + round % 6, (int64_t)size - max_of((int64_t)to, (int64_t)from));
        memcpy(text + to, start + from, length);
        if (round % 16 == 0) text[to] = 0;
        Module *module = new_module(&arena);
        if (*try_parsing(module, text))
            assert_true(failure.kind == FAILURE_BAD_INPUT && failure.line && failure.column);
        else
            assert_string_equal(print(parse(print(module))), print(module));
    }
    free(original);
}

static void the_reference_lists_every_operation(void **state) {
    (void)state;
    static const char *const summaries[] = {
#define OP(constant, name, operand_count, signature, traits, summary) summary,
#include "ir/ops.def"
#undef OP
    };
    const char *reference = read_source(SOURCES "/docs/ir.md");
    unsigned rows = 0;
    for (const char *at = strstr(reference, "## Operations"); (at = strstr(at + 1, "\n| `"));) rows++;
    for (Op op = OP_PREDICATE + 1; op < OP_FIRST_TARGET; op++) {
        const OpInfo *info = &generic_ops[op];
        if (op == OP_ARGUMENT || op == OP_RESULT) continue;
        bool takes_mask = info->traits & TRAIT_LANEWISE || is_access(op) || op == OP_REDUCE || op == OP_ACCUMULATE;
        Text row = {.arena = &arena};
        text_format(&row, "| `%s` | %u | %s%s | ", info->name, info->operand_count, takes_mask ? "m" : "",
                    info->traits & TRAIT_REDUCES ? "r" : "");
        for (const char *c = summaries[op]; *c; c++) text_format(&row, *c == '|' ? "\\%c" : "%c", *c);
        text_string(&row, " |\n");
        if (!strstr(reference, text_finish(&row))) fail_msg("docs/ir.md lacks this row:\n%s", row.bytes);
        rows--;
    }
    assert_int_equal(rows, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_in_instructions_have_exact_places),
        cmocka_unit_test(faults_in_modules_have_exact_places),
        cmocka_unit_test(layout_is_free),
        cmocka_unit_test(source_lines_read_back),
        cmocka_unit_test(lowered_text_reads_back),
        cmocka_unit_test(a_long_chain_of_blocks_in_reverse_needs_no_stack),
        cmocka_unit_test(damaged_text_is_refused_or_sound),
        cmocka_unit_test(the_reference_lists_every_operation),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}

#include "ir/builder.h"
#include "ir/print.h"
#include "test/ir/fixture.h"

static Execution execution;

static Ref and_not(Builder *builder, const Node *node) {
    return build_binary(builder, OP_AND, build_not(builder, node->args[0]), node->args[1]);
}

static const char *const support = "const @table align 4 { i32 [10, 20], ptr @twice }\n"
                                   "func @twice(%x: i32) -> i32, i32 {\n%y = add i32 %x, %x\nret %x, %y\n}\n"
                                   "func @spoil(%p: ptr byval 4 align 4) {\nstore i32 -1, %p\nret\n}\n"
                                   "func @count(%n: i32) -> i32 {\n%done = icmp eq i32 %n, 0\nbranch %done, a, b\n"
                                   "a:\nret 0\nb:\n%m = sub i32 %n, 1\n%c = call i32 @count(%m)\n"
                                   "%d = add i32 %c, 1\nret %d\n}\n";

// A lane is its literal, "?" if it is all unspecified, or else its literal, "~" and its unspecified bits.
static const char *describe(const Value *value) {
    Text text = {.arena = &arena};
    for (unsigned i = 0; i < lane_count(value->type); i++) {
        uint64_t unspecified = value->unspecified[i];
        if (i) text_char(&text, ' ');
        if (unspecified == lane_ones(value->type)) {
            text_char(&text, '?');
            continue;
        }
        print_lane(&text, value->type, value->lanes[i] & ~unspecified);
        if (unspecified) text_format(&text, "~%llx", (unsigned long long)unspecified);
    }
    return text_finish(&text);
}

// The body gives %r, from %v, which is [1, 2, 3, 4], and %p, which has the 10 bytes from 1 up.
static const char *run_with(unsigned bits, const char *type, const char *body) {
    static const OpInfo ops[] = {{"and_not", 2, SIGNATURE_SPECIAL, TRAIT_LANEWISE, and_not}};
    static uint8_t bytes[10];
    for (unsigned i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)(i + 1);
    Text text = {.arena = &arena};
    text_format(&text, "func @f(%%v: v4i32, %%p: ptr) -> %s { %s\nret %%r\n}\n%s", type, body, support);
    Module *module = new_module(&arena);
    module->pointer_bits = bits;
    module->target_ops = (OpTable){ops, COUNT_OF(ops)};
    assert_string_equal(try_parsing(module, text_finish(&text)), "");
    Buffer buffer = {bytes, sizeof bytes, NULL};
    Value arguments[] = {{.lanes = (uint64_t[]){1, 2, 3, 4}}, {.lanes = (uint64_t[]){buffer_address(&buffer, 0)}}};
    execution = (Execution){arguments, 2, &buffer, 1, .step_limit = 2000000, .scale.lanes = 3};
    if (setjmp(failure.landing)) return failure_text();
    interpret(find_symbol(module, "f")->function, &execution, &arena);
    return describe(&execution.results[0]);
}

static void check(const char *type, const char *body, const char *expected) {
    assert_string_equal(run_with(32, type, body), expected);
    assert_string_equal(run_with(64, type, body), expected);
}

static void inactive_lanes_are_harmless(void **state) {
    (void)state;
    check("v4i32", "%r = add v4i32 %v, 10, mask [1, 0, 1, 1], len 3", "11 ? 13 ?");
    check("v4i32", "%r = udiv v4i32 %v, [1, 0, 1, 0], mask [1, 0, 1, 0], else 9", "1 9 3 9");
    check("v4i32", "%r = abs v4i32 %v, len i8 -1, else 0", "1 2 3 4");
    check("v4i32", "%r = abs v4i32 %v, mask v4i32 [-1, 0, 1, 0], else 0", "1 0 0~3 0");
    check("v4i32", "%r = load v4i32 null, len 0, else 5", "5 5 5 5");
    check("v4i32", "%r = udiv v4i32 %v, [1, 0, 1, 1]", "1:0: 'udiv' by zero");
    check("i32", "%r = reduce mul i32 %v, mask [0, 1, 0, 1]", "8");
    check("i32", "%r = reduce smin i32 %v, len 0", "2147483647");
}

static void lanes_move(void **state) {
    (void)state;
    check("v3i32", "%r = shuffle v3i32 %v, 9, [3, _, 4]", "4 ? 9");
    check("v2i32", "%r = permute v2i32 %v, [2, 4]", "3 ?");
    check("v3i32", "%r = slice v3i32 %v, 2", "3 4 ?");
    check("v4i32", "%r = compress v4i32 %v, [0, 1, 0, 1]", "2 4 ? ?");
    check("v4i32", "%r = expand v4i32 %v, [0, 1, 0, 1]", "? 1 ? 2");
    check("v2i64", "%r = bitcast v2i64 %v", "8589934593 17179869187");
    check("i8", "%m = icmp ugt v4i32 %v, 2\n%r = tobits i8 %m", "12");
    check("vxi16", "%i = iota vxi16\n%w = width i16\n%s = splat vxi16 %w\n%r = add vxi16 %i, %s", "3 4 5");
    check("v4i32", "%r = and_not v4i32 %v, v4i32 7, len 3, else 0", "6 5 4 0");
}

static void unspecified_bits_are_tracked(void **state) {
    (void)state;
    check("i8", "%a = and i8 undef, 0x0f\n%b = shl i8 %a, 2\n%r = or i8 %b, 5", "5~38");
    check("i8", "%a = and i8 undef, 1\n%r = add i8 %a, 3", "0~7");
    check("i16", "%a = and i8 undef, 0x80\n%r = sext i16 %a", "0~ff80");
    check("v2i8", "%r = mul v2i8 undef, [0, 4]", "0 0~fc");
    check("v2i1", "%a = and v2i8 undef, 3\n%r = icmp ult v2i8 %a, [4, 3]", "1 ?");
    check("i8", "%r = select i8 undef, 5, 6", "4~3");
    check("v4i32", "%r = shl v4i32 %v, [0, 31, 32, -1]", "1 0 ? ?");
    check("i32", "%s = slot 4, align 4\nstore i8 7, %s\n%r = load i32 %s", "7~ffffff00");
    check("i32", "branch undef, a, b\na:\njump b\nb:\n%r = extract i32 %v, 0", "1");
    assert_true(execution.followed_unspecified);
}

static void a_computed_nan_is_any_nan(void **state) {
    (void)state;
    check("v4f32", "%f = sitofp v4f32 %v\n%n = fmul v4f32 %f, nan\n%r = minnum v4f32 %n, %f", "1.0 2.0 3.0 4.0");
    check("f32", "%f = sitofp v4f32 %v\n%r = accumulate fadd f32 nan, %f", "nan~803fffff");
    assert_true(lane_refines(LANE_F32, 0x7fc00000, 0x803fffff, 0xff800001, 0));
    assert_false(lane_refines(LANE_F32, 0x7fc00000, 0x803fffff, 0x7f800000, 0));
    assert_false(lane_refines(LANE_F32, 0x7fc00000, 0, 0x7fc00001, 0));
    assert_true(lane_refines(LANE_I8, 0x10, 0x0f, 0x13, 0x01));
    assert_false(lane_refines(LANE_I8, 0x10, 0x0f, 0x10, 0x1f));
}

static void a_sum_in_any_order_is_specified_if_exact(void **state) {
    (void)state;
    check("f32", "%r = reduce fadd f32 v3f32 [0.5, 3, -8]", "-4.5");
    check("f32", "%r = reduce fadd f32 v3f32 [1e20, 1, -1e20]", "?");
    check("f32", "%r = accumulate fadd f32 1e20, v2f32 [-1e20, 1]", "1.0");
}

static void memory_is_checked(void **state) {
    (void)state;
    check("v12i8", "%r = load v12i8 %p",
          "1:0: a load of 12 bytes at offset 0 is outside its buffer or slot, which has 10 bytes");
    check("v12i8", "%r = load v12i8 %p, align 4", "1 2 3 4 5 6 7 8 9 10 ? ?");
    check("v12i8", "%r = load v12i8 %p, len 10", "1 2 3 4 5 6 7 8 9 10 ? ?");
    check("v4i32", "%r = load v4i32 %p, align 16, mask [0, 0, 1, 1], else 0", "0 0 2569~ffff0000 ?");
    assert_starts_with(run_with(64, "v13i8", "%r = load v13i8 %p, align 4"), "1:0: a load of 13 bytes");
    assert_starts_with(run_with(64, "i8", "store v3i32 0, %p, align 64\n%r = const i8 0"), "1:0: a store of 12 bytes");
    check("i16", "%q = ptradd ptr %p, 1\n%r = load i16 %q",
          "2:0: the address 0x10000001 of a 'load' is not a multiple of 2");
    check("i8", "store i32 0, @table\n%r = const i8 0", "1:0: a store to the constant @table");
}

static void accesses_find_their_lanes(void **state) {
    (void)state;
    check("v3i8", "%q = ptradd ptr %p, i8 9\n%r = load_strided v3i8 %q, i8 -4", "10 6 2");
    check("v2i32", "%q = ptradd ptr %p, 4\n%r = gather v2i32 %q, v2i8 [-2, 1], scale 2, signed, zext i16", "513 2055");
    check("v2i16", "store i8 -3, %p\n%r = gather v2i16 %p, [0, 1], sext i8", "-3 2");
    check("v2i8", "%s = splat v2ptr %p\n%a = ptradd v2ptr %s, [1, 5]\n%r = gather v2i8 %a, offset -1", "1 5");
    check("v2i8", "scatter v4i32 %v, %p, [0, 1, 1, 0], trunc i8\n%r = load v2i8 %p", "4 3");
    check("v2i8", "scatter unordered v4i32 %v, %p, [0, 1, 1, 2], trunc i8\n%r = load v2i8 %p", "1 2~1");
    check("v3i8", "store v9i1 1, %p\n%r = load v3i8 %p", "-1 1 3");
    check("v2i8", "store v8i1 1, %p, mask [0, 0, 0, 1, 0, 0, 0, 0]\n%r = load v2i8 %p", "9 2");
}

static void calls_and_loops_run(void **state) {
    (void)state;
    check("i32", "%q = ptradd ptr @table, 8\n%f = load ptr %q, align 4\n_, %r = call i32, i32 %f(i32 21)", "42");
    check("i8", "call @spoil(%p byval 4 align 4)\n%r = load i8 %p", "1");
    check("i32", "%r = call i32 @count(i32 200000)", "200000");
    check("v3i8",
          "call @memset(%p, i32 0, i64 1)\n%q = ptradd ptr %p, 1\ncall @memmove(%q, %p, i32 2)\n%r = load v3i8 %p",
          "0 0 2");
    check("f32", "%r = call f32 @powf(f32 2, f32 10)", "1024.0");
    check("i32", "%r = call i32 @absent()", "1:0: @absent is called, but not defined");
    check("i32", "%r = call i32 @twice(f32 1)", "1:0: argument 1 of @twice must be i32, not f32");
    check("i32",
          "jump l(1, 2, 0)\nl(%r: i32, %b: i32, %i: i32):\n%j = add i32 %i, 1\nswitch %i, l(%b, %r, %j), 3: out\nout:",
          "2");
    assert_int_equal(execution.instructions, 10);
    check("i32", "jump l\nl:\njump l\nout:\n%r = const i32 0", "3:0: the limit of 2000000 instructions is reached");
    check("i32", "unreachable\nout:\n%r = const i32 0", "1:0: 'unreachable' is reached");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inactive_lanes_are_harmless),
        cmocka_unit_test(lanes_move),
        cmocka_unit_test(unspecified_bits_are_tracked),
        cmocka_unit_test(a_computed_nan_is_any_nan),
        cmocka_unit_test(a_sum_in_any_order_is_specified_if_exact),
        cmocka_unit_test(memory_is_checked),
        cmocka_unit_test(accesses_find_their_lanes),
        cmocka_unit_test(calls_and_loops_run),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}

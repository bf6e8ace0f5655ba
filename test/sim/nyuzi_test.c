#include "sim/sim.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define COUNT(array) (sizeof(array) / sizeof *(array))

// Leaves the lane numbers in v1, and their address in s1.
#define IOTA                                                                                                           \
    ".section .rodata\n.p2align 6\niota: .long 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n.text\nlea s1, iota\nload_v "    \
    "v1, (s1)\n"

static SimOutcome run_text(const char *text, const SimArgument *arguments, size_t count) {
    SimJob job = {text, strlen(text), "f", arguments, count, 10000, false};
    SimOutcome outcome;
    bool is_clean = sim_run(sim_find("nyuzi"), &job, &outcome);
    assert_int_equal(is_clean, outcome.error[0] == '\0');
    return outcome;
}

static SimOutcome run_body(const char *body, const SimArgument *arguments, size_t count) {
    char text[2048];
    snprintf(text, sizeof text, "f: %s\n.text\nret\n", body);
    return run_text(text, arguments, count);
}

static void returns(const char *body, uint32_t expected) {
    SimOutcome outcome = run_body(body, NULL, 0);
    if (outcome.error[0] || (uint32_t)strtol(outcome.result, NULL, 10) != expected)
        fail_msg("%s\nwanted %d, got %s%s", body, (int32_t)expected, outcome.result, outcome.error);
}

static void expect_error(SimOutcome outcome, const char *message) {
    char said[512];
    snprintf(said, sizeof said, "%u:%u: %s", outcome.line, outcome.column, outcome.error);
    if (!strstr(said, message)) fail_msg("wanted '%s', got '%s'", message, said);
}

static void fails(const char *body, const char *message) { expect_error(run_body(body, NULL, 0), message); }

__attribute__((format(printf, 4, 5))) static void computes(uint32_t a, uint32_t b, uint32_t expected,
                                                           const char *format, ...) {
    char body[512];
    int size =
        snprintf(body, sizeof body, "li s1, %u\nli s2, %u\nmove v1, s1\nmove v2, s2\nmove v0, 77\nmove s3, 4\n", a, b);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(body + size, sizeof body - (size_t)size, format, arguments);
    va_end(arguments);
    returns(body, expected);
}

static const uint32_t ONE = 0x3f800000, THREE = 0x40400000, INF = 0x7f800000, QUIET_NAN = 0x7fc00000, SIGN = 0x80000000;

TEST(arithmetic) {
    const struct {
        const char *mnemonic;
        bool is_unary;
        uint32_t a, b, result;
    } cases[] = {
        {"or", false, 12, 10, 14},
        {"and", false, 12, 10, 8},
        {"xor", false, 12, 10, 6},
        {"add_i", false, -1U, 3, 2},
        {"sub_i", false, 1, 3, -2U},
        {"mull_i", false, 0x10001, 0x10001, 0x20001},
        {"mulh_i", false, -2U, 3, -1U},
        {"mulh_u", false, -2U, 3, 2},
        {"shl", false, 3, 33, 6},
        {"shr", false, SIGN, 63, 1},
        {"ashr", false, SIGN, 30, -2U},
        {"add_f", false, ONE, THREE, 0x40800000},
        {"add_f", false, 1, 1, 2},
        {"sub_f", false, ONE, THREE, 0xc0000000},
        {"sub_f", false, INF, INF, 0x7fffffff},
        {"mul_f", false, THREE, THREE, 0x41100000},
        {"clz", true, 0, 0, 32},
        {"clz", true, 0, 6, 29},
        {"ctz", true, 0, 0, 32},
        {"ctz", true, 0, 6, 1},
        {"sext_8", true, 0, 0x180, -128U},
        {"sext_16", true, 0, 0x18000, -32768U},
        {"move", true, 0, 9, 9},
        {"itof", true, 0, 0x1000001, 0x4b800000},
        {"ftoi", true, 0, 0xc0200000, -2U},
        {"ftoi", true, 0, 0x4f000000, SIGN},
        {"ftoi", true, 0, QUIET_NAN, SIGN},
        {"reciprocal", true, 0, THREE, 0x3eaa0000},
        {"reciprocal", true, 0, SIGN, SIGN | INF},
        {"reciprocal", true, 0, QUIET_NAN, 0x7fffffff},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *name = cases[i].mnemonic, *s1 = cases[i].is_unary ? "" : "s1,",
                   *v1 = cases[i].is_unary ? "" : "v1,";
        uint32_t a = cases[i].a, b = cases[i].b, result = cases[i].result;
        computes(a, b, result, "%s s0, %s s2", name, s1);
        computes(a, b, result, "%s v0, %s v2\ngetlane s0, v0, 15", name, v1);
        computes(a, b, result, "%s v0, %s s2\ngetlane s0, v0, 7", name, v1);
        computes(a, b, result, "%s_mask v0, s3, %s v2\ngetlane s0, v0, 2", name, v1);
        computes(a, b, 77, "%s_mask v0, s3, %s s2\ngetlane s0, v0, 13", name, v1);
    }
}

TEST(compares) {
    // Bit i of `truths` is the result for the ith pair. As floats they are: unordered, equal, less, greater.
    const uint32_t pairs[][2] = {{-1U, 1}, {ONE, ONE}, {ONE, THREE}, {THREE, ONE}};
    const struct {
        const char *predicate;
        unsigned truths;
    } cases[] = {
        {"eq_i", 2}, {"ne_i", 13}, {"gt_i", 8}, {"ge_i", 10}, {"lt_i", 5}, {"le_i", 7},  {"gt_u", 9}, {"ge_u", 11},
        {"lt_u", 4}, {"le_u", 6},  {"eq_f", 2}, {"ne_f", 13}, {"gt_f", 8}, {"ge_f", 10}, {"lt_f", 4}, {"le_f", 6},
    };
    const char *const sources[] = {"s1, s2", "v1, v2", "v1, s2"};
    for (size_t i = 0; i < COUNT(cases); i++)
        for (size_t pair = 0; pair < COUNT(pairs); pair++)
            for (size_t form = 0; form < COUNT(sources); form++)
                computes(pairs[pair][0], pairs[pair][1], cases[i].truths >> pair & 1 ? 0xffff : 0, "cmp%s s0, %s",
                         cases[i].predicate, sources[form]);
    returns(IOTA "cmplt_i s0, v1, 3", 7);
    returns(IOTA "cmplt_u s0, v1, -1", 0xffff);
}

TEST(immediates_and_macros) {
    returns("move s0, -8192\nxor s0, s0, 8191", -1U);
    returns("move v0, 5\nmove s1, 1\nadd_i_mask v0, s1, v0, -256\ngetlane s0, v0, 16", -251U);
    returns("movehi s0, 524287", 0xffffe000);
    returns("move s1, 9\nlea s0, -4(s1)", 5);
    returns("move s0, (1 << 4) + 2 * 3 | 1 + 010 + 0b11 + ~0", 33);
    returns(IOTA "movehi s2, hi(iota)\nor s2, s2, lo(iota)\nload_32 s0, 20(s2)", 5);
    assert_int_equal(run_body("li s0, -8192\nli s0, 8192\nli s0, 8193\nli s0, 0xffffffff", NULL, 0).instructions, 7);
}

TEST(shuffles) {
    returns(IOTA "add_i v2, v1, 17\nshuffle v1, v1, v2\ngetlane s0, v1, 15", 0);
    returns(IOTA "move s2, 2\nmove v2, 9\nshuffle_mask v1, s2, v1, v2\ncmpeq_i s0, v1, 9", 0x202);
}

TEST(loads_and_stores) {
    returns("li s1, 0x1234f678\nstore_32 s1, -4(sp)\nload_s8 s0, -3(sp)", 0xfffffff6);
    returns("move s1, -2\nstore_32 s1, -4(sp)\nstore_8 s1, -1(sp)\nload_u16 s0, -2(sp)", 0xfeff);
    returns("move s1, -2\nstore_16 s1, -2(sp)\nload_s16 s0, -2(sp)\nload_u8 s1, -2(sp)\nadd_i s0, s0, s1", 252);
    returns("load_sync s0, -4(sp)\nstore_sync s0, -4(sp)", 1);
    returns("load_sync s0, -4(sp)\nstore_32 s0, -8(sp)\nstore_sync s0, -4(sp)", 0);
    returns(IOTA "move v0, -1\nstore_v v0, -64(sp)\nmove s2, 6\nstore_v_mask v1, s2, -64(sp)\nmove s2, 3\n"
                 "load_v_mask v1, s2, -64(sp)\ncmplt_i s0, v1, 2",
            3);
    returns(IOTA "and v1, v1, 7\nshl v1, v1, 2\nadd_i v1, v1, s1\nload_gath v1, 8(v1)\ngetlane s0, v1, 11", 5);
    returns(IOTA "move v2, sp\nstore_scat v1, -4(v2)\nload_32 s0, -4(sp)", 15);
    returns(IOTA "move v2, sp\nmove s2, 0x30\nstore_scat_mask v1, s2, -4(v2)\nload_32 s0, -4(sp)", 5);
    returns("move s1, 0\nmove v0, 3\nload_gath_mask v0, s1, (v0)\ngetlane s0, v0, 0", 3);
    assert_int_equal(run_body("move v0, sp\nload_gath v0, -4(v0)", NULL, 0).instructions, 18);
}

TEST(control_flow) {
    returns("move s0, 0\nmove s1, 4\n1: add_i s0, s0, s1\nsub_i s1, s1, 1\nbnz s1, 1b\nbz s1, 1f\nmove s0, 0\n1:", 10);
    returns("move s0, 1\nmovehi s1, 8\nbz s1, 1f\nmove s0, 2\n1:", 2);
    returns("move s9, ra\ncall \"a b\"\nlea s1, .Lg\ncall s1\nb s9\n\"a b\": move s0, 3\nret\n.Lg: shl s0, s0, 1", 6);
    returns("move s0, 1\n.p2align 6\nnop\nmembar\ndflush sp", 1);
}

TEST(directives) {
    returns("lea s0, p\nload_32 s0, (s0)\nload_32 s0, (s0)\n.data\n.p2align 2\np: .long q+4\nq: .quad 0x500000004", 5);
    returns("lea s0, p\nload_32 s0, (s0)\n.section .rodata.str,\"a\",@progbits\n.align 4\np: .ascii \"#\\n\\101\\377\"",
            0xff410a23);
    returns("lea s0, p\nload_32 s0, (s0)\n.data\n.p2align 2\np: .byte -1, 2f - p\n.short 7\n2:", 0x704ff);
    returns("lea s0, p\nload_32 s0, (s0)\n.data\n.p2align 2\np: .float -1.5e0", 0xbfc00000);
    returns("lea s0, p\nload_32 s0, 4(s0)\n.bss\n.p2align 2\np: .zero 8", 0);
    returns("lea s0, p\nload_32 s0, 4(s0)\n.local p\n.comm p, 8, 4", 0);
    returns(".weak w\n.globl f\n.hidden f\n.type f,@function\nlea s0, w # a comment\n.size f, .-f\n"
            ".section .note.GNU-stack,\"\",@progbits",
            0);
    assert_string_equal(run_text("\xEF\xBB\xBF"
                                 "f:\r\n\tmove s0, -3\r\n\tret",
                                 NULL, 0)
                            .result,
                        "-3");
}

TEST(bad_assembly) {
    fails("nop\n  add_i s0, s0, 8192", "2:17: 8192 is out of range");
    const char *const out_of_range[] = {
        "and s0, s0, 0xffffffff",       "move_mask v0, s0, 256", "movehi s0, -1",      "load_32 s0, 16384(s0)",
        "load_v_mask v0, s0, 512(s0)",  "lea s0, 8192(s0)",      "li s0, 0x100000000", ".byte 256",
        "bz s0, 1f\n.zero 2097148\n1:",
    };
    for (size_t i = 0; i < COUNT(out_of_range); i++) fails(out_of_range[i], "range");
    const char *const bad_operands[] = {"add_f s0, s0, 1", "add_i v0, s0, v0", "shuffle v0, v0, s0", "clz s0, 1",
                                        "load_v v0, (v0)", "move s0",          "move s28, 0",        "ret s0"};
    for (size_t i = 0; i < COUNT(bad_operands); i++) fails(bad_operands[i], "1:4: invalid operands");
    fails("cmpeq_i_mask s0, s0, v0, v0", "unknown instruction");
    fails("setcr s0, 20", "supervisor");
    fails("movehi s0, hi(f+4)", "expected ')'");
    fails("move s0, f", "not a symbol");
    fails("lea s0, \"f\"", "plain name");
    fails("1: lea s0, 1b", "plain name");
    fails("got: lea s0, got", "plain name");
    fails("li s0, f", "not a symbol");
    fails("call g", "1:9: undefined symbol 'g'");
    fails("b 1b", "no label '1'");
    fails("f:", "already defined");
    fails(".word 1", "unknown directive");
    fails(".ascii \"a", "not closed");
    fails(".ascii \"\\xff\"", "invalid escape");
    fails(".bss\n.byte 1", "only zeros");
    fails(".data\nnop", "not executable");
    fails(".byte 0", "misaligned");
    fails(".zero 0x7fffffffffffffff", "grows past");
    expect_error(run_text("", NULL, 0), "0:0: there is no function 'f'");
}

TEST(faults) {
    fails("load_32 s0, -2(sp)", "1:4: misaligned");
    fails("move s0, 0\nstore_v_mask v0, s0, -32(sp)", "misaligned");
    fails("lea s0, p\nload_v v0, (s0)\n.data\n.p2align 5\np: .zero 64", "misaligned");
    fails("move s0, 0\nload_32 s0, (s0)", "outside");
    fails("store_32 s0, (sp)", "outside the stack");
    fails(IOTA "store_32 s0, (s1)", "read-only");
    fails("move s0, 0\nmove v0, -4\nload_gath_mask v0, s0, (v0)", "a lane that is off");
    fails("move s0, -4\ndflush s0", "outside RAM");
    fails("move s27, 0", "preserve s27");
    fails("move s0, 256\nmove_mask v26, s0, 0", "preserve v26");
    fails("sub_i sp, sp, 64", "preserve sp");
    fails("sub_i sp, sp, 4\ncall f", "sp is not a multiple of 64");
    fails("b f", "limit of 10000");
    fails("break", "trapped");
    fails("nop\n.long 0", "no instruction");
    expect_error(run_text("f: nop", NULL, 0), "no instruction");
    assert_string_not_equal(run_body("move s0, s9", NULL, 0).result, "0");
    assert_string_not_equal(run_body("load_32 s0, -4(sp)", NULL, 0).result, "0");
}

TEST(buffers) {
    uint8_t bytes[5] = {1, 2, 3, 4, 5};
    const SimArgument buffer = {.bytes = bytes, .size = sizeof bytes};
    assert_string_equal(
        run_body("load_v v0, (s0)\nmove s1, 9\nstore_8 s1, 4(s0)\nload_u8 s0, 1(s0)", &buffer, 1).result, "2");
    assert_int_equal(bytes[4], 9);
    expect_error(run_body("move s1, 7\nstore_8 s1, (s0)\nstore_8 s1, 5(s0)", &buffer, 1),
                 "3:1: 1-byte store is outside argument 1: offset 5 of 5");
    assert_int_equal(bytes[0], 1);
    expect_error(run_body("load_u8 s0, 64(s0)", &buffer, 1), "outside argument 1");
    expect_error(run_body("load_u8 s0, -1(s0)", &buffer, 1), "offset -1");
    expect_error(run_body("load_u8 s0, (s0)", &(SimArgument){0}, 1), "outside argument 1");
}

static SimOutcome run_with(const char *body, const char *literal) {
    return run_body(body, &(SimArgument){.literal = literal}, 1);
}

TEST(literals) {
    assert_string_equal(run_with("", "-7").result, "-7");
    assert_string_equal(run_with("", "0xffffffff").result, "-1");
    assert_string_equal(run_with("", "true").result, "1");
    assert_string_equal(run_with("ftoi s0, s0", "2.5e2").result, "250");
    assert_string_equal(run_with("cmpgt_i s0, v0, 0", "<1, -2, inf>").result, "5");
    const char *const bad[] = {"", "4294967296", "-2147483649", "1x", "<1", "<1,>"};
    for (size_t i = 0; i < COUNT(bad); i++) expect_error(run_with("", bad[i]), "argument 1 is not");

    SimArgument many[19];
    for (size_t i = 0; i < COUNT(many); i++) many[i] = (SimArgument){.literal = i < 8 ? "0" : "<0>"};
    many[16].literal = "1";
    many[17].literal = "<0, 20>";
    many[18].literal = "300";
    const char *sum = "load_32 s0, (sp)\nload_32 s1, 68(sp)\nload_32 s2, 128(sp)\nadd_i s0, s0, s1\nadd_i s0, s0, s2";
    assert_string_equal(run_body(sum, many, COUNT(many)).result, "321");
}

TEST(finding_simulators) {
    assert_null(sim_find("x86-avx2"));
    size_t count = 0;
    for (; sim_target_name(count); count++) assert_non_null(sim_find(sim_target_name(count)));
    assert_true(count > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic), cmocka_unit_test(compares),         cmocka_unit_test(immediates_and_macros),
        cmocka_unit_test(shuffles),   cmocka_unit_test(loads_and_stores), cmocka_unit_test(control_flow),
        cmocka_unit_test(directives), cmocka_unit_test(bad_assembly),     cmocka_unit_test(faults),
        cmocka_unit_test(buffers),    cmocka_unit_test(literals),         cmocka_unit_test(finding_simulators),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "ir/evaluate.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "test/ir/fixture.h"

#include <math.h>

typedef struct {
    Op op;
    Type operand, result;
    uint16_t flags;
    const char *lanes[3], *expected; // "?" is unspecified, and "!" undefined
} Example;

#define SAME(op, type, flags, expected, ...)                                                                           \
    { OP_##op, LANE_##type, LANE_##type, flags, {__VA_ARGS__}, expected }
#define CAST(op, from, to, flags, expected, ...)                                                                       \
    { OP_##op, LANE_##from, LANE_##to, flags, {__VA_ARGS__}, expected }

static const Example examples[] = {
    SAME(ADD, I8, 0, "-128", "127", "1"),
    SAME(ADD, I8, FLAG_NSW, "?", "127", "1"),
    SAME(ADD, I8, FLAG_NUW, "-128", "127", "1"),
    SAME(ADD, I1, 0, "0", "1", "1"),
    SAME(SUB, I64, FLAG_NUW, "?", "0", "1"),
    SAME(MUL, I64, FLAG_NSW, "?", "0x8000000000000000", "-1"),
    SAME(SDIV, I8, 0, "-3", "-7", "2"),
    SAME(SREM, I8, 0, "-1", "-7", "2"),
    SAME(SREM, I64, 0, "!", "0x8000000000000000", "-1"),
    SAME(SDIV, I1, 0, "!", "1", "1"),
    SAME(UDIV, I32, 0, "!", "1", "0"),
    SAME(SHL, I16, 0, "?", "1", "16"),
    SAME(SHL, I8, FLAG_NSW, "-128", "-1", "7"),
    SAME(SHL, I8, FLAG_NUW, "?", "-1", "7"),
    SAME(ASHR, I16, 0, "-1", "0x8000", "15"),
    SAME(SMIN, I1, 0, "1", "0", "1"),
    SAME(SADD_SAT, I64, 0, "0x7fffffffffffffff", "0x7fffffffffffffff", "9"),
    SAME(SSUB_SAT, I8, 0, "-128", "-100", "100"),
    SAME(UADD_SAT, I64, 0, "-1", "-2", "5"),
    SAME(SMULH, I64, 0, "-1", "-1", "1"),
    SAME(UMULH, I64, 0, "-2", "-1", "-1"),
    SAME(SAVG, I8, 0, "-1", "-128", "125"),
    SAME(UAVG, I64, 0, "-1", "-1", "-2"),
    SAME(SABD, I8, 0, "255", "-128", "127"),
    SAME(FSHL, I8, 0, "0x23", "0x12", "0x34", "12"),
    SAME(FSHL, I64, 0, "1", "1", "2", "64"),
    SAME(FSHR, I64, 0, "2", "1", "2", "64"),
    SAME(CTLZ, I16, 0, "16", "0"),
    SAME(CTTZ, I1, 0, "1", "0"),
    SAME(BSWAP, I32, 0, "0x78563412", "0x12345678"),
    SAME(BITREVERSE, I16, 0, "0xc480", "0x0123"),
    CAST(SMUL_OVERFLOWS, I8, I1, 0, "0", "-16", "8"),
    CAST(SMUL_OVERFLOWS, I8, I8, 0, "-1", "16", "8"),
    CAST(UMUL_OVERFLOWS, I64, I1, 0, "1", "0x100000000", "0x100000000"),
    SAME(FADD, F16, 0, "2048", "2048", "1"),
    SAME(FADD, F16, 0, "2052", "2050", "1"),
    SAME(FADD, F16, 0, "inf", "65504", "16"),
    SAME(FADD, F32, FLAG_NNAN, "?", "inf", "-inf"),
    SAME(FDIV, F32, FLAG_NINF, "?", "1", "inf"),
    SAME(FMUL, F16, 0, "0x0000", "0x0001", "0.5"),
    SAME(FMUL, F16, 0, "0x0002", "0x0003", "0.5"),
    // The product is a tie, which only the tiny addend breaks.
    SAME(FMA, F32, 0, "0x1.002002p0", "0x1.001p0", "0x1.001p0", "0x1p-100"),
    SAME(FMA, F32, 0, "0x1.002p0", "0x1.001p0", "0x1.001p0", "-0x1p-100"),
    SAME(FMA, BF16, 0, "0x1.22p0", "0x1.1p0", "0x1.1p0", "0x1p-100"),
    SAME(FNEG, F32, 0, "0xff800001", "0x7f800001"),
    SAME(SQRT, F64, 0, "-0.0", "-0.0"),
    SAME(ROUND, F32, 0, "-3", "-2.5"),
    SAME(ROUNDEVEN, F32, 0, "-2", "-2.5"),
    SAME(ROUNDEVEN, F64, 0, "-0.0", "-0.5"),
    SAME(MINNUM, F32, 0, "1", "nan", "1"),
    SAME(MINIMUM, F32, 0, "nan", "nan", "1"),
    SAME(MINIMUM, F32, 0, "-0.0", "0.0", "-0.0"),
    SAME(MAXIMUMNUM, F32, 0, "0.0", "-0.0", "0.0"),
    CAST(TRUNC, I16, I8, FLAG_NSW, "-1", "-1"),
    CAST(TRUNC, I16, I8, FLAG_NUW, "?", "-1"),
    CAST(TRUNC_SUSAT, I16, I8, 0, "0", "-1"),
    CAST(TRUNC_USAT, I16, I8, 0, "255", "-1"),
    CAST(TRUNC_SSAT, I64, I1, 0, "0", "5"),
    // Each of these would be a tie if it were first rounded to a wider float.
    CAST(FPTRUNC, F64, F16, 0, "0x3c01", "0x1.0020000001p0"),
    CAST(SITOFP, I64, F32, 0, "0x1.000002p62", "0x4000004000000001"),
    CAST(UITOFP, I64, BF16, 0, "0x1.02p63", "0x8080000000000001"),
    CAST(SITOFP, I1, F32, 0, "-1", "1"),
    CAST(SITOFP, I64, F64, 0, "-0x1p63", "0x8000000000000000"),
    CAST(FPTOUI, F32, I8, 0, "0", "-0.9"),
    CAST(FPTOUI, F32, I8, 0, "?", "256"),
    CAST(FPTOSI, F64, I64, 0, "?", "0x1p63"),
    CAST(FPTOSI_SAT, F64, I64, 0, "0x7fffffffffffffff", "inf"),
    CAST(FPTOUI_SAT, F32, I32, 0, "0", "nan"),
    CAST(TOMASK, I32, I1, 0, "?", "1"),
    CAST(PAIR, I32, I64, 0, "0x200000001", "1", "2"),
    CAST(HIGH, I64, I32, 0, "2", "0x200000001"),
};

static uint64_t lane(Type type, const char *text) {
    uint64_t bits = 0;
    if (text && !parse_lane(type, text, strlen(text), &bits)) fail_msg("'%s' is no %s", text, type_name(type).text);
    return bits;
}

static void operations_give_the_right_lanes(void **state) {
    (void)state;
    for (const Example *example = examples; example < examples + COUNT_OF(examples); example++) {
        uint64_t lanes[3], result;
        for (unsigned i = 0; i < 3; i++) lanes[i] = lane(example->operand, example->lanes[i]);
        Node node = {.op = example->op, .flags = example->flags, .type = example->result};
        Outcome outcome = evaluate_lane(&node, example->operand, lanes, &result);
        char first = example->expected[0];
        Outcome expected = first == '?' ? OUTCOME_UNSPECIFIED : first == '!' ? OUTCOME_UNDEFINED : OUTCOME_VALUE;
        if (outcome != expected || (outcome == OUTCOME_VALUE && result != lane(example->result, example->expected)))
            fail_msg("%s of %s: outcome %d and bits %llx, not %s", generic_ops[example->op].name, example->lanes[0],
                     outcome, (unsigned long long)result, example->expected);
    }
}

static bool compares(Cond cond, Type type, const char *a, const char *b) {
    uint64_t result;
    evaluate_lane(&(Node){.op = OP_SETCC, .type = LANE_I1, .aux = cond}, type,
                  (uint64_t[3]){lane(type, a), lane(type, b)}, &result);
    return result;
}

static void compares_know_signs_and_nans(void **state) {
    (void)state;
    assert_true(compares(COND_SLT, LANE_I8, "-1", "0") && compares(COND_UGT, LANE_I8, "-1", "0"));
    assert_true(compares(COND_FOEQ, LANE_F16, "-0.0", "0.0"));
    for (Cond cond = COND_FOEQ; cond <= COND_FUNE; cond++)
        assert_int_equal(compares(cond, LANE_F32, "nan", "1"), cond_name(cond)[0] == 'u');
}

static void every_half_rounds_to_the_nearest_even(void **state) {
    (void)state;
    for (Type type = LANE_F16; type <= LANE_BF16; type++)
        for (uint64_t bits = 0; bits + 1 < float_exponent_mask(type); bits++) {
            double middle = (float_value(type, bits) + float_value(type, bits + 1)) / 2;
            assert_int_equal(float_bits(type, float_value(type, bits)), bits);
            assert_int_equal(float_bits(type, nextafter(middle, 0)), bits);
            assert_int_equal(float_bits(type, middle), bits + (bits & 1));
            assert_int_equal(float_bits(type, -nextafter(middle, INFINITY)), (bits + 1) | 0x8000);
        }
}

static const char *literal(Type type, uint64_t bits) {
    Text text = {.arena = &arena};
    print_lane(&text, type, bits);
    return text_finish(&text);
}

static void literals_read_back(void **state) {
    (void)state;
    uint64_t random = 1;
    for (unsigned i = 0; i < 3000; i++) {
        random = random * 6364136223846793005 + 1442695040888963407;
        for (Type type = LANE_I1; type < LANE_KINDS; type++) {
            uint64_t bits = random >> (64 - lane_bits(type));
            assert_int_equal(lane(type, literal(type, bits)), bits);
        }
    }
    static const char *const shortest[] = {"0.1", "-0.0", "100.0", "12.5", "0.001", "1.0e-7", "1.5e20", "-inf", "nan"};
    for (unsigned i = 0; i < COUNT_OF(shortest); i++)
        assert_string_equal(literal(LANE_F32, lane(LANE_F32, shortest[i])), shortest[i]);
    // Just past a tie, by less than a double can tell.
    assert_int_equal(lane(LANE_F32, "16777217.0000000000001"), 0x4b800001);
    assert_int_equal(lane(LANE_F32, "16777218.9999999999999"), 0x4b800001);
}

static void bad_literals_are_refused(void **state) {
    (void)state;
    static const char *const integers[] = {"", "-", "256", "-129", "0x", "1.0", "1a", "true", "99999999999999999999"};
    static const char *const floats[] = {"", ".", "1e", "1.2.3", "1e99", "0x100000000", "-0x1", "infinity", "e5"};
    uint64_t bits;
    for (unsigned i = 0; i < COUNT_OF(integers); i++) {
        assert_false(parse_lane(LANE_I8, integers[i], strlen(integers[i]), &bits));
        assert_false(parse_lane(LANE_F32, floats[i], strlen(floats[i]), &bits));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_give_the_right_lanes),
        cmocka_unit_test(compares_know_signs_and_nans),
        cmocka_unit_test(every_half_rounds_to_the_nearest_even),
        cmocka_unit_test(literals_read_back),
        cmocka_unit_test(bad_literals_are_refused),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}

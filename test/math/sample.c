// math-sample [COUNT [SEED [FUNCTION]]] checks each math operation against MPFR on special and seeded inputs, and its
// bits against the interpreter's. It prints the greatest errors.
#include "ir/graph.h"
#include "test/math/functions.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 2048, INTERPRETED_BATCHES = 2 };

typedef struct {
    const Variant *variant;
    uint64_t state;
} Sampler;

static uint64_t next_bits(Sampler *sampler) {
    uint64_t z = sampler->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static double between(Sampler *sampler, double least, double most) {
    return least + (most - least) * ((double)(next_bits(sampler) >> 11) * 0x1p-53);
}

static double any_float(Sampler *sampler) {
    return float_value(sampler->variant->lane, next_bits(sampler) & lane_ones(sampler->variant->lane));
}

// A few steps from x.
static double near(Sampler *sampler, double x) {
    Type lane = sampler->variant->lane;
    uint64_t reach = UINT64_C(1) << next_bits(sampler) % 12;
    return float_value(lane, (float_bits(lane, x) + next_bits(sampler) % (2 * reach) - reach) & lane_ones(lane));
}

static double pick_operand(Sampler *sampler) {
    const MathFunction *function = sampler->variant->function;
    double usual = between(sampler, function->least, function->most);
    switch (next_bits(sampler) % 8) {
    case 0: return any_float(sampler);
    case 1: return usual * exp2(between(sampler, -40, 40));
    case 2: return near(sampler, round(usual * 2) / 2);
    case 3: return near(sampler, round(exp2(between(sampler, 0, 36))) * M_PI_2);
    case 4: return usual / 8;
    case 5: return between(sampler, -2, 2);
    default: return usual;
    }
}

static double pick_second_operand(Sampler *sampler, double first) {
    double most = sampler->variant->lane == LANE_F32 ? 150 : 1075;
    if (next_bits(sampler) % 2) return pick_operand(sampler);
    if (sampler->variant->function->op != OP_POW) return first * between(sampler, -3, 3);
    double power = between(sampler, -most, most) / log2(fabs(first));
    return first < 0 ? round(power) : power;
}

// Every pair of these, and their negations, fills the first batch.
static double special_operand(Type lane, unsigned index) {
    uint64_t infinity = float_exponent_mask(lane), normal = UINT64_C(1) << fraction_bits(lane);
    const uint64_t extremes[] = {0, 1, normal - 1, normal, infinity - 1, infinity, infinity + normal / 2};
    // The last two are as near to a multiple of pi / 2 as an f32 and an f64 come.
    const double numbers[] = {0.5,
                              1,
                              2,
                              3,
                              10,
                              27,
                              88.72284,
                              128,
                              709.782712893384,
                              1024,
                              0x1p23 + 1,
                              0x1p52 + 1,
                              0x1p64,
                              0x1.f37c8ap95,
                              0x1.6ac5b262ca1ffp849};
    unsigned which = index / 2 % (COUNT_OF(extremes) + COUNT_OF(numbers));
    double size = which < COUNT_OF(extremes) ? float_value(lane, extremes[which]) : numbers[which - COUNT_OF(extremes)];
    return index % 2 ? -size : size;
}
enum { SPECIAL_OPERANDS = 44 };

typedef union {
    float singles[BATCH];
    double doubles[BATCH];
} Batch;

static double lane_at(const Batch *batch, Type lane, unsigned i) {
    return lane == LANE_F32 ? batch->singles[i] : batch->doubles[i];
}

static void set_lane(Batch *batch, Type lane, unsigned i, double value) {
    if (lane == LANE_F32)
        batch->singles[i] = (float)value;
    else
        batch->doubles[i] = value;
}

static bool agrees_with_interpreter(const Variant *variant, double a, double b, double result) {
    Type lane = variant->lane;
    Node node = {.op = variant->function->op, .flags = variant->is_fast ? FLAG_AFN : 0, .type = lane};
    uint64_t bits;
    evaluate_lane(&node, lane, (uint64_t[3]){float_bits(lane, a), float_bits(lane, b)}, &bits);
    return isnan(result) ? is_nan_bits(lane, bits) : bits == float_bits(lane, result);
}

static bool check_variant(const Variant *variant, MathLoop *loop, unsigned long count, uint64_t seed) {
    static Batch first, second, results;
    Type lane = variant->lane;
    Sampler sampler = {variant, seed};
    double worst = -1, worst_a = 0, worst_b = 0;
    for (unsigned long batch = 0; batch <= (count + BATCH - 1) / BATCH; batch++) {
        for (unsigned i = 0; i < BATCH; i++) {
            set_lane(&first, lane, i, batch ? pick_operand(&sampler) : special_operand(lane, i));
            set_lane(&second, lane, i,
                     batch ? pick_second_operand(&sampler, lane_at(&first, lane, i))
                           : special_operand(lane, i / SPECIAL_OPERANDS));
        }
        loop(&results, &first, &second, BATCH);
        for (unsigned i = 0; i < (batch || variant->function->binary ? BATCH : SPECIAL_OPERANDS); i++) {
            double a = lane_at(&first, lane, i), b = lane_at(&second, lane, i), result = lane_at(&results, lane, i);
            if (batch < INTERPRETED_BATCHES && !variant->expanded_for &&
                !agrees_with_interpreter(variant, a, b, result)) {
                printf("%s of %a, %a: the interpreter does not give %a\n", variant_name(variant), a, b, result);
                return false;
            }
            double error = error_by_mpfr(variant, a, b, result);
            if (error <= worst) continue;
            worst = error;
            worst_a = a;
            worst_b = b;
        }
    }
    return report_error(variant, worst, worst_a, worst_b);
}

int main(int argc, char **argv) {
    unsigned long count = argc > 1 ? strtoul(argv[1], NULL, 10) : 4UL * BATCH;
    uint64_t seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    bool passes = true;
    // nyuzi stands for the machines without a fused multiply-add.
    const Variant kinds[] = {{.lane = LANE_F32}, {.lane = LANE_F64}, {.lane = LANE_F32, .expanded_for = "nyuzi"}};
    for (const Variant *kind = kinds; passes && kind < kinds + COUNT_OF(kinds); kind++) {
        for (unsigned i = 0; i < 2 * MATH_FUNCTIONS; i++) {
            Variant variant = {&math_functions[i / 2], kind->lane, i % 2, kind->expanded_for};
            if (argc > 3 && strcmp(argv[3], generic_ops[variant.function->op].name) != 0) continue;
            lw_code *code;
            passes &= check_variant(&variant, load_loop(&variant, &code), count, seed);
            lw_code_destroy(code);
        }
    }
    mpfr_free_cache();
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}

// math-sweep [STRIDE [FUNCTION [TARGET]]] runs every f32 through each unary operation, or every STRIDE-th block of
// them, and prints the greatest errors. FUNCTION may be `all`. With a TARGET, it is that machine's expansion that runs
// here. glibc's libmvec gives an estimate in f64, and MPFR judges each input that this suggests is the worst so far.
#include "ir/graph.h"
#include "test/math/functions.h"

#include <immintrin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define AVX2 __attribute__((target("avx2")))

enum { BLOCK = 1024 };

typedef __m256d Estimator(__m256d);

// NOLINTBEGIN(bugprone-reserved-identifier): the names of the vector function ABI
// clang-format off
#define UNARY(F) \
    F(EXP, exp) F(EXP2, exp2) F(EXPM1, expm1) F(LOG, log) F(LOG2, log2) F(LOG10, log10) F(LOG1P, log1p) F(SIN, sin) \
    F(COS, cos) F(TAN, tan) F(ASIN, asin) F(ACOS, acos) F(ATAN, atan) F(TANH, tanh) F(ERF, erf) F(CBRT, cbrt)
// clang-format on
#define DECLARE(constant, name) Estimator _ZGVdN4v_##name;
#define LIST(constant, name) [OP_##constant - OP_EXP] = _ZGVdN4v_##name,
UNARY(DECLARE)
static Estimator *const estimators[MATH_FUNCTIONS] = {UNARY(LIST)};
// NOLINTEND(bugprone-reserved-identifier)

typedef struct {
    Variant variant;
    MathLoop *loop;
    lw_code *code;
    double worst;
    float worst_input;
} Subject;

// libmvec is slow where a result is out of range. A monotonic function that is the same at both ends of a block needs
// no more.
AVX2 static void estimate(Op op, const float *inputs, double *estimates) {
    Estimator *estimator = estimators[op - OP_EXP];
    __m256d ends = estimator(_mm256_setr_pd(inputs[0], inputs[BLOCK - 1], 0.5, 0.5));
    bool is_periodic = op == OP_SIN || op == OP_COS || op == OP_TAN;
    if ((isnan(ends[0]) && isnan(ends[1])) || (!is_periodic && ends[0] == ends[1])) {
        for (unsigned i = 0; i < BLOCK; i++) estimates[i] = ends[0];
        return;
    }
    for (unsigned i = 0; i < BLOCK; i += 4)
        _mm256_storeu_pd(estimates + i, estimator(_mm256_cvtps_pd(_mm_loadu_ps(inputs + i))));
}

// A bit for each of four results that may be wrong by more than `ulps`, or in its sign, or in being finite.
AVX2 static inline unsigned suspects(const float *results, const double *estimates, double ulps) {
    __m256d result = _mm256_cvtps_pd(_mm_loadu_ps(results)), exact = _mm256_loadu_pd(estimates);
    __m256d nearest = _mm256_cvtps_pd(_mm256_cvtpd_ps(exact));
    __m256d binade = _mm256_max_pd(_mm256_and_pd(exact, _mm256_set1_pd(INFINITY)), _mm256_set1_pd(0x1p-126));
    __m256d error = _mm256_andnot_pd(_mm256_set1_pd(-0.0), result - exact);
    __m256i is_close = (error <= binade * (ulps * 0x1p-23)) & (nearest * 0 == 0);
    __m256i is_right =
        ((is_close | (result == nearest)) & ~((__m256i)result ^ (__m256i)exact)) |
        (__m256i)_mm256_and_pd(_mm256_cmp_pd(result, result, _CMP_UNORD_Q), _mm256_cmp_pd(exact, exact, _CMP_UNORD_Q));
    return (unsigned)_mm256_movemask_pd((__m256d)is_right) ^ 15;
}

AVX2 static void check_block(Subject *subject, const float *inputs, const double *estimates) {
    float results[BLOCK];
    subject->loop(results, inputs, inputs, BLOCK);
    for (unsigned i = 0; i < BLOCK && isfinite(subject->worst); i += 4) {
        for (unsigned lanes = suspects(results + i, estimates + i, subject->worst); lanes; lanes &= lanes - 1) {
            unsigned at = i + trailing_zeros(lanes);
            double error = error_by_mpfr(&subject->variant, inputs[at], 0, results[at]);
            if (error <= subject->worst) continue;
            subject->worst = error;
            subject->worst_input = inputs[at];
        }
    }
}

AVX2 static void check_inputs_from(uint32_t first, Subject subjects[2]) {
    union {
        uint32_t bits[BLOCK];
        float values[BLOCK];
    } inputs;
    double estimates[BLOCK];
    for (unsigned i = 0; i < BLOCK; i++) inputs.bits[i] = first + i;
    estimate(subjects->variant.function->op, inputs.values, estimates);
    for (unsigned i = 0; i < 2; i++) check_block(&subjects[i], inputs.values, estimates);
}

static bool sweep(const MathFunction *function, const char *target, uint64_t stride) {
    Subject subjects[2];
    for (unsigned i = 0; i < 2; i++) {
        subjects[i] = (Subject){.variant = {function, LANE_F32, i, target}, .worst = 0.5};
        subjects[i].loop = load_loop(&subjects[i].variant, &subjects[i].code);
    }
    for (uint64_t first = 0; first <= UINT32_MAX; first += stride * BLOCK) check_inputs_from((uint32_t)first, subjects);
    bool passes = true;
    for (const Subject *subject = subjects; subject < subjects + 2; subject++) {
        passes &= report_error(&subject->variant, subject->worst, subject->worst_input, 0);
        lw_code_destroy(subject->code);
    }
    return passes;
}

int main(int argc, char **argv) {
    uint64_t stride = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 1;
    const char *only = argc > 2 && strcmp(argv[2], "all") != 0 ? argv[2] : NULL;
    bool passes = true, has_run = false;
    for (const MathFunction *function = math_functions; stride && function < math_functions + MATH_FUNCTIONS;
         function++) {
        if (!function->unary || (only && strcmp(only, generic_ops[function->op].name) != 0)) continue;
        passes &= sweep(function, argc > 3 ? argv[3] : NULL, stride);
        has_run = true;
    }
    if (!has_run) fputs("usage: math-sweep [STRIDE [FUNCTION [TARGET]]]\n", stderr);
    mpfr_free_cache();
    return passes && has_run ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Times our loops beside those of a peer, by turns, and checks that their results are close.
// Prints a line for each pair: the peer, a name, and then our nanoseconds an element and the peer's.
#include <immintrin.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COUNT = 1024, CALLS = 20 };

typedef void Loop(void *out, const void *a, const void *b, long n);

typedef struct {
    double least, most;
} Range;

static _Alignas(64) union {
    float singles[COUNT];
    double doubles[COUNT];
    char padding[COUNT * 8 + 320]; // so that the arrays do not alias in the store buffer
} first, second, results[2];

static int rounds;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double within(Range range) { return range.least + (range.most - range.least) * drand48(); }

static void compare(const char *label, bool is_single, Loop *ours, Loop *theirs, Range a, Range b) {
    for (int i = 0; i < COUNT; i++) {
        if (is_single)
            first.singles[i] = within(a), second.singles[i] = within(b);
        else
            first.doubles[i] = within(a), second.doubles[i] = within(b);
    }
    double least[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 2 * rounds; turn++) {
        double start = now();
        for (int call = 0; call < CALLS; call++) (turn % 2 ? theirs : ours)(&results[turn % 2], &first, &second, COUNT);
        least[turn % 2] = fmin(least[turn % 2], now() - start);
    }
    for (int i = 0; i < COUNT; i++) {
        double x = is_single ? results[0].singles[i] : results[0].doubles[i];
        double y = is_single ? results[1].singles[i] : results[1].doubles[i];
        if (fabs(x - y) <= 1e-4 * (fabs(y) + 0.3)) continue;
        fprintf(stderr, "%s: we give %g, and the peer %g\n", label, x, y);
        exit(EXIT_FAILURE);
    }
    printf("%s|%f|%f\n", label, least[0] / CALLS / COUNT, least[1] / CALLS / COUNT);
}

// A name, its operands, SLEEF's accuracy, and the ranges of the operands.
#define FUNCTIONS(F)                                                                                                   \
    F(exp, v, u10, -20, 20, 0, 0) F(exp2, v, u10, -20, 20, 0, 0) F(expm1, v, u10, -5, 5, 0, 0)                         \
    F(log, v, u10, 0.01, 100, 0, 0) F(log2, v, u10, 0.01, 100, 0, 0) F(log10, v, u10, 0.01, 100, 0, 0)                 \
    F(log1p, v, u10, -0.9, 10, 0, 0) F(pow, vv, u10, 0.1, 10, -10, 10)                                                 \
    F(sin, v, u10, -10, 10, 0, 0) F(cos, v, u10, -10, 10, 0, 0) F(tan, v, u10, -10, 10, 0, 0)                          \
    F(asin, v, u10, -1, 1, 0, 0) F(acos, v, u10, -1, 1, 0, 0) F(atan, v, u10, -10, 10, 0, 0)                           \
    F(atan2, vv, u10, -10, 10, -10, 10) F(tanh, v, u10, -5, 5, 0, 0) F(erf, v, u10, -3, 3, 0, 0)                       \
    F(cbrt, v, u10, -100, 100, 0, 0) F(hypot, vv, u05, -10, 10, -10, 10)

#define OPERANDS_v(a, b) a
#define OPERANDS_vv(a, b) a, b

#define PEER_LOOP(Vector, lanes, function, operands)                                                                   \
    Vector function(OPERANDS_##operands(Vector, Vector));                                                              \
    static void loop_##function(void *out, const void *a, const void *b, long n) {                                     \
        for (long i = 0; i < n / lanes; i++)                                                                           \
            ((Vector *)out)[i] = function(OPERANDS_##operands(((const Vector *)a)[i], ((const Vector *)b)[i]));        \
    }

#define DECLARE(name, operands, accuracy, ...)                                                                         \
    Loop name##_f32, name##_f64, name##_afn_f32, name##_afn_f64;                                                       \
    PEER_LOOP(__m256, 8, Sleef_##name##f8_##accuracy##avx2, operands)                                                  \
    PEER_LOOP(__m256d, 4, Sleef_##name##d4_##accuracy##avx2, operands)                                                 \
    PEER_LOOP(__m256, 8, _ZGVdN8##operands##_##name##f, operands)                                                      \
    PEER_LOOP(__m256d, 4, _ZGVdN4##operands##_##name, operands)
FUNCTIONS(DECLARE)

#define COMPARE(name, operands, accuracy, a0, a1, b0, b1)                                                              \
    a = (Range){a0, a1}, b = (Range){b0, b1};                                                                          \
    compare("SLEEF|" #name " f32", true, name##_f32, loop_Sleef_##name##f8_##accuracy##avx2, a, b);                    \
    compare("SLEEF|" #name " f64", false, name##_f64, loop_Sleef_##name##d4_##accuracy##avx2, a, b);                   \
    compare("libmvec|" #name " f32", true, name##_afn_f32, loop__ZGVdN8##operands##_##name##f, a, b);                  \
    compare("libmvec|" #name " f64", false, name##_afn_f64, loop__ZGVdN4##operands##_##name, a, b);

Loop softmax, gelu_by_erf, gelu_by_exp, black_scholes, our_softmax, our_gelu_by_erf, our_gelu_by_exp, our_black_scholes;

int main(int argc, char **argv) {
    rounds = argc > 1 ? atoi(argv[1]) : 1;
    Range a, b;
    FUNCTIONS(COMPARE)
    a = (Range){-5, 5};
    compare("clang|softmax", true, our_softmax, softmax, a, a);
    compare("clang|GELU by erf", true, our_gelu_by_erf, gelu_by_erf, a, a);
    compare("clang|GELU by exp", true, our_gelu_by_exp, gelu_by_exp, a, a);
    compare("clang|Black-Scholes", true, our_black_scholes, black_scholes, (Range){50, 150}, (Range){0.1, 5});
}

// Constrained arithmetic follows the rounding mode and raises the exceptions that clang's own code does.
// RUN: OTHER_FLAGS='-ffp-model=strict -fno-math-errno' both-halves x86-avx2 %s -ffp-model=strict -fno-math-errno
// RUN: OTHER_FLAGS='-ffp-model=strict -fno-math-errno' both-halves aarch64 %s -ffp-model=strict -fno-math-errno
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
typedef float Floats __attribute__((vector_size(8)));
typedef struct {
    double value;
    long raised;
} Outcome;
enum { MOST = 4 * 24 };
#define TRY(expression) feclearexcept(FE_ALL_EXCEPT), out->value = (expression), out++->raised = fetestexcept(FE_ALL_EXCEPT)
#define DEFINE(name)                                                                                                   \
    void name(Outcome *out, double x, uint64_t n) {                                                                    \
        static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};                              \
        for (int i = 0; i < 4; i++) {                                                                                  \
            fesetround(modes[i]);                                                                                      \
            TRY(1.0 / 3.0), TRY(x + 0.1), TRY(x - x), TRY(x * x), TRY(1 / x), TRY(sqrt(x)), TRY(fma(x, x, 0.1));       \
            TRY((float)x), TRY((float)n), TRY((double)(int64_t)n), TRY((float)(uint32_t)n), TRY(x < 1), TRY(x == 1);   \
            TRY(rint(x)), TRY(nearbyint(x)), TRY(((Floats){1, (float)x} / 3)[1]), TRY((x / 0, 0));                     \
            if (x >= 0 && x < 1e9) TRY((int)x), TRY((unsigned)x), TRY(lrint(x));                                       \
            if (x >= 0 && x < 1.5e19) TRY((uint64_t)x % 100000);                                                       \
        }                                                                                                              \
    }
void ours(Outcome *out, double x, uint64_t n);
#ifdef UNDER_TEST
DEFINE(ours)
#else
DEFINE(theirs)
int main(void) {
    const double reals[] = {0, 2.5, -0.7, 1e19, 1e300, NAN};
    const uint64_t integers[] = {0, 16777217, UINT64_MAX, (1ULL << 63) + 1, (1ULL << 53) + 1, 3};
    for (int i = 0; i < 6; i++) {
        Outcome a[MOST] = {0}, b[MOST] = {0};
        ours(a, reals[i], integers[i]), theirs(b, reals[i], integers[i]);
        for (int k = 0; k < MOST; k++)
            if (a[k].raised != b[k].raised || (memcmp(&a[k], &b[k], sizeof *a) && !(isnan(a[k].value) && isnan(b[k].value))))
                return printf("input %d, try %d: %a %ld, not %a %ld\n", i, k, a[k].value, a[k].raised, b[k].value, b[k].raised);
    }
}
#endif

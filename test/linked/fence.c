// RUN: both-halves x86-avx2 %s -ffast-math
// __arithmetic_fence under -ffast-math: nothing may be reassociated across it. This rounds to an integer.
#include <stdio.h>
float round_it(float), twice_scaled(float);
#ifdef UNDER_TEST
float round_it(float x) { return __arithmetic_fence(x + 12582912.0f) - 12582912.0f; }
float twice_scaled(float x) { return __arithmetic_fence(x * x) - 1.0f; }
#else
int main(void) {
    volatile float x = 1.0f + 0x1p-13f, p = x * x;
    float r = round_it(2.75f), s = twice_scaled(x);
    printf("%g (should be 3), %a (should be %a)\n", r, s, p - 1.0f);
    return r != 3 || s != p - 1.0f;
}
#endif

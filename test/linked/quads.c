// Arithmetic, compares, conversions and functions of fp128 give the same bits in both halves.
// RUN: both-halves x86-avx2 %s -O0 -fno-math-errno
// RUN: both-halves x86-avx2 %s -fno-math-errno
// RUN: both-halves aarch64 %s -fno-math-errno
#ifdef __x86_64__
typedef __float128 Quad;
#define MATH(name) __builtin_##name##f128
#else
typedef long double Quad;
#define MATH(name) __builtin_##name##l
#endif
enum { RESULTS = 32 };
typedef void Compute(Quad *out, Quad a, Quad b, long n);

#ifndef UNDER_TEST
#define compute expect
#endif
void compute(Quad *out, Quad a, Quad b, long n) {
    *out++ = a + b, *out++ = a - b, *out++ = a * b, *out++ = a / b, *out++ = -a, *out++ = a * b + n;
    *out++ = (a == b) | (a != b) << 1 | (a < b) << 2 | !(a <= b) << 3 | (a > b) << 4 | !(a >= b) << 5 |
             __builtin_isunordered(a, b) << 6 | __builtin_islessgreater(a, b) << 7;
    *out++ = __builtin_isnan(a) | !!__builtin_isinf(a) << 1 | __builtin_isnormal(a) << 2 | __builtin_isfinite(a) << 3;
    *out++ = (float)a, *out++ = (double)a, *out++ = (unsigned long)n, *out++ = (short)n, *out++ = (__int128)n << 40;
    if (MATH(fabs)(a) < 1e9) *out++ = (int)a, *out++ = (unsigned long)MATH(fabs)(a), *out++ = MATH(lround)(a);
    *out++ = MATH(copysign)(a, b), *out++ = MATH(sqrt)(MATH(fabs)(a)), *out++ = MATH(floor)(a), *out++ = MATH(fma)(a, b, a);
    *out++ = MATH(fmod)(a, b), *out++ = MATH(fmax)(a, 1), *out++ = MATH(ldexp)(a, n % 9), *out++ = MATH(log)(a);
}
#undef compute

#ifndef UNDER_TEST
Compute compute;
int main(void) {
    const Quad third = (Quad)1 / 3, cases[] = {0, -0.0, third, -third, third + 0x1p-100, -2.5, 1e300, (Quad)0x1p-16400L, 1.0 / 0, -1.0 / 0, 0.0 / 0};
    enum { COUNT = sizeof cases / sizeof *cases };
    for (int i = 0; i < COUNT * COUNT; i++) {
        Quad got[RESULTS] = {0}, wanted[RESULTS] = {0};
        compute(got, cases[i / COUNT], cases[i % COUNT], (i - 60) * 0x123456789abcdL);
        expect(wanted, cases[i / COUNT], cases[i % COUNT], (i - 60) * 0x123456789abcdL);
        for (int k = 0; k < RESULTS; k++)
            if (wanted[k] == wanted[k] ? __builtin_memcmp(&got[k], &wanted[k], sizeof(Quad)) : got[k] == got[k]) return 1 + k;
    }
}
#endif

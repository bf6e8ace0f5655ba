// Reads and writes the state of an x86 processor.
#include <stdio.h>
#include <x86intrin.h>

static volatile __m128 numbers = {1.5F, -1.5F, 2.5F, 0x1p-126F}, results[3];

int main(void) {
    unsigned saved = _mm_getcsr();
    unsigned long long start = __rdtsc();
    for (unsigned mode = 0; mode < 4; mode++) {
        _mm_setcsr(saved | mode * _MM_ROUND_DOWN | (mode & 1) * _MM_FLUSH_ZERO_ON);
        results[0] = _mm_round_ps(numbers, _MM_FROUND_CUR_DIRECTION);
        results[1] = _mm_cvtepi32_ps(_mm_cvtps_epi32(numbers));
        results[2] = numbers * 0.5F;
        unsigned controls = _mm_getcsr() & ~_MM_EXCEPT_MASK;
        _mm_setcsr(saved);
        printf("%x: %g %g, %g %g, %g\n", controls, results[0][0], results[0][1], results[1][1], results[1][2], results[2][3]);
    }
    printf("AVX: %d, later: %d\n", (_xgetbv(0) & 7) == 7, __rdtsc() > start);
}

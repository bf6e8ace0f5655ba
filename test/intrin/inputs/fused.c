// Uses of x86's intrinsics that fold into their neighbours, which a call alone does not show.
#include <immintrin.h>
#include <stdio.h>

#define APART static __attribute__((noinline))

APART void branch(__m256i a, __m256i b) {
    if (_mm256_testz_si256(a, b)) puts("disjoint");
    if (!_mm256_testc_si256(a, b)) puts("not covered");
    if (_mm256_testnzc_ps((__m256)a, (__m256)b)) puts("mixed signs");
}

APART int both(__m128i a, __m128i b, int x, int y) {
    int z = _mm_testz_si128(a, b) ? x : y;
    return _mm_testc_pd((__m128d)a, (__m128d)b) ? z : z * y;
}

APART int search(__m128i text, __m128i set, int x, int y) {
    return _mm_cmpistrc(set, text, 0) ? x : _mm_cmpestrc(set, x, text, y, 0) ? y : x * y;
}

APART unsigned long long chain(unsigned long long a, unsigned long long b) {
    unsigned long long low, high, rest;
    unsigned char carry = _addcarry_u64(_addcarry_u64(0, a, a, &low), a, b, &high);
    carry = _subborrow_u64(_subborrow_u64(carry, low, b, &low), high, a, &rest);
    return low ^ rest * 3 ^ carry;
}

APART int gather(const int *table, __m128i places, __m128i mask) {
    __m128i some = _mm_mask_i32gather_epi32(_mm_setzero_si128(), table, places, mask, 4);
    __m128i merged = _mm_mask_i32gather_epi32(some, table + 1, places, ~mask, 4);
    return _mm_cvtsi128_si32(_mm_hadd_epi32(_mm_hadd_epi32(some, merged), merged)) + merged[1];
}

int main(void) {
    static const int table[] = {2, 3, 5, 7, 11, 13, 17, 19};
    for (volatile int i = 0; i < 16; i++) {
        __m256i a = _mm256_set_epi32(-i, i & 1, 0, -(i & 2), -(i & 4), 0, -(i & 8), 1);
        __m256i b = _mm256_set_epi32(-(i & 1), 0, -(i & 4), 0, -(i & 2), 0, 0, i % 3);
        branch(a, b);
        __m128i low = _mm256_castsi256_si128(a);
        printf("%d %d\n", both(low, _mm256_castsi256_si128(b), 3, i + 5), gather(table, _mm_set_epi32(i % 7, 0, 6, i % 3), low));
        printf("%d %llx\n", search(low, _mm_set1_epi8(i - 3), i % 4, i), chain(0x9e3779b97f4a7c15 * i, -1ULL << i % 3));
    }
}

// Intrinsics whose mask is a `select` in the IR. It prints a hash of each one's results.
#include <immintrin.h>
#include <stdio.h>

static unsigned long long state = 1;

static unsigned long long next(void) { return state = state * 6364136223846793005 + (state >> 29) + 1; }
static __m512i any(void) { return _mm512_set_epi64(next(), next(), next(), next(), next(), next(), next(), next()); }

#define MASKED(X)                                                                                                      \
    X(shuffle, _mm512_mask_shuffle_epi8(c, k, a, b))                                                                   \
    X(in_halves, _mm512_sqrt_pd(_mm512_mask_permutevar_pd((__m512d)c, k, (__m512d)a, b)))                              \
    X(permute, _mm512_maskz_permutexvar_epi8(k, a, b))                                                                 \
    X(permute_both, _mm512_mask_permutex2var_epi16(c, k, a, b))                                                        \
    X(fields, _mm512_maskz_multishift_epi64_epi8(k, a, b))                                                             \
    X(pack, _mm512_mask_packus_epi32(c, k, a, b))                                                                      \
    X(pack_signed, _mm512_maskz_packs_epi16(k, a, b))                                                                  \
    X(rounding, _mm512_mask_mulhrs_epi16(c, k, a, b))                                                                  \
    X(distances, _mm512_mask_dbsad_epu8(c, k, a, b, 27))                                                               \
    X(logic, _mm512_mask_ternarylogic_epi32(c, k, a, b, 0xca))                                                         \
    X(bytes, _mm512_mask_dpbusd_epi32(c, k, a, b))                                                                     \
    X(halves, _mm512_maskz_dpwssd_epi32(k, c, a, b))                                                                   \
    X(class, _mm512_movm_epi32(_mm512_mask_fpclass_ps_mask(k, (__m512)a, 64)))                                         \
    X(other_class, _mm512_movm_epi64(~_mm512_fpclass_pd_mask((__m512d)a, 64)))                                         \
    X(greater, _mm512_mask_max_ps((__m512)c, k, (__m512)a, (__m512)b))

#define DEFINE(name, call)                                                                                             \
    __attribute__((noinline)) __m512i name(__m512i c, __m512i a, __m512i b, __mmask64 k) { return (__m512i)call; }
MASKED(DEFINE)

#define RUN(name, call)                                                                                                \
    sum = _mm512_setzero_si512();                                                                                      \
    for (int i = 0; i < 100; i++) sum = _mm512_rol_epi64(sum, 7) + name(any(), any(), any(), next());                  \
    printf("%s %llx\n", #name, _mm512_reduce_add_epi64(sum));

int main(void) {
    __m512i sum;
    MASKED(RUN)
}

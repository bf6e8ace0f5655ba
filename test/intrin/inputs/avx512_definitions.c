// The instructions that Bochs gets wrong, beside their definitions in Intel's manual.
#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

typedef union {
    __m512i all;
    __m512 singles;
    __m512d doubles;
    uint8_t b[64];
    int16_t w[32];
    uint32_t d[16];
    uint64_t q[8];
    float ps[16];
    double pd[8];
} Register;

static uint64_t state = 1;
static unsigned wrong;

static uint64_t next(void) {
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static uint64_t any_quad(void) {
    static const uint64_t edges[] = {0,
                                     1,
                                     0x0008000000000000,
                                     0x3fe0000000000000,
                                     0x3ff0000000000000,
                                     0x43e0000000000000,
                                     0x43efffffffffffff,
                                     0x43f0000000000000,
                                     0x7ff0000000000000,
                                     0x7fefffffffffffff,
                                     0x0000800080008000,
                                     0x7fffffffffffffff};
    uint64_t choice = next();
    return choice & 6 ? edges[(choice >> 8) % (sizeof edges / sizeof *edges)] | choice << 63
                      : next() >> (choice & 8 ? choice >> 58 : 0);
}

#define CHECK(field, call, holds)                                                                                      \
    do {                                                                                                               \
        Register r = {.all = (__m512i)(call)};                                                                         \
        for (unsigned i = 0; i < sizeof r.field / sizeof *r.field; i++)                                                \
            if (!(holds) && wrong++ < 10) printf("%s: lane %u\n", #call, i);                                           \
    } while (0)

static int is_same(double a, double b) { return a != a ? b != b : a == b && !signbit(a) == !signbit(b); }
static int is_near(double a, double exact) { return is_same(a, exact) || fabs(a - exact) <= fabs(exact) * 0x1p-14; }
static unsigned bits_below(uint64_t k, unsigned i) { return (unsigned)__builtin_popcountll(k & ((1ULL << i) - 1)); }

#define CONFLICTS(lanes)                                                                                               \
    ({                                                                                                                 \
        unsigned found = 0;                                                                                            \
        for (unsigned j = 0; j < i; j++) found |= (unsigned)(lanes[j] == lanes[i]) << j;                               \
        found;                                                                                                         \
    })

static uint32_t saturated(int64_t sum) {
    return (uint32_t)(sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : sum);
}
static uint64_t to_unsigned(double x) { return x > -1 && x < 0x1p64 ? (x < 0 ? 0 : (uint64_t)x) : UINT64_MAX; }

// To that many digits: down, or with `up` the next number after that.
static double rounded(uint64_t n, unsigned digits, int up) {
    uint64_t step = 1;
    while (n / step >> digits) step *= 2;
    return (double)(n - n % step) + (up && n % step ? (double)step : 0);
}

static double mantissa(double x, unsigned interval) {
    if (x != x || x == 0 || isinf(x)) return x != x ? x : copysign(1, x);
    int exponent;
    double half = frexp(x, &exponent);
    return (interval == 1 && !(exponent & 1)) || interval == 2 || (interval == 3 && fabs(half) >= 0.75) ? half
                                                                                                        : 2 * half;
}

// Of equal magnitudes, the negative one is the lesser.
static double by_magnitude(double a, double b, int greater) {
    return (fabs(a) == fabs(b) ? signbit(a) != 0 : fabs(a) < fabs(b)) != greater ? a : b;
}

static void check_integers(Register a, Register b, Register c, uint64_t k) {
    CHECK(d, _mm512_mask_conflict_epi32(c.all, k, a.all), r.d[i] == (k >> i & 1 ? CONFLICTS(a.d) : c.d[i]));
    CHECK(q, _mm512_conflict_epi64(a.all), r.q[i] == CONFLICTS(a.q));
    CHECK(b, _mm512_mask_expand_epi8(c.all, k, a.all), r.b[i] == (k >> i & 1 ? a.b[bits_below(k, i)] : c.b[i]));
    CHECK(w, _mm512_maskz_expand_epi16(k, a.all), r.w[i] == (k >> i & 1 ? a.w[bits_below(k, i)] : 0));
    CHECK(b, _mm512_movm_epi8(_mm512_bitshuffle_epi64_mask(a.all, b.all)),
          (r.b[i] & 1) == (a.q[i / 8] >> b.b[i] % 64 & 1));
    CHECK(d, _mm512_dpwssds_epi32(c.all, a.all, b.all),
          r.d[i] == saturated((int64_t)(int32_t)c.d[i] + a.w[2 * i] * b.w[2 * i] + a.w[2 * i + 1] * b.w[2 * i + 1]));
}

static void check_floats(Register a, Register b) {
    enum { DOWN = 9, UP = 10 };
    CHECK(q, _mm512_cvttpd_epu64(a.doubles), r.q[i] == to_unsigned(a.pd[i]));
    CHECK(q, _mm512_set1_epi64(_mm_cvttsd_u64(_mm_set_sd(a.pd[0]))), r.q[i] == to_unsigned(a.pd[0]));
    CHECK(pd, _mm512_cvt_roundepu64_pd(a.all, DOWN), r.pd[i] == rounded(a.q[i], 53, 0));
    CHECK(pd, _mm512_cvt_roundepu64_pd(a.all, UP), r.pd[i] == rounded(a.q[i], 53, 1));
    CHECK(ps, _mm512_cvt_roundepu32_ps(a.all, UP), r.ps[i] == rounded(a.d[i], 24, 1));
    CHECK(ps, _mm512_set1_ps(_mm_cvt_roundu32_ss(_mm_setzero_ps(), a.d[0], UP)[0]), r.ps[i] == rounded(a.d[0], 24, 1));
    CHECK(pd, _mm512_getmant_pd(a.doubles, 0, 0), is_same(r.pd[i], mantissa(a.pd[i], 0)));
    CHECK(pd, _mm512_getmant_pd(a.doubles, 1, 1), is_same(r.pd[i], fabs(mantissa(a.pd[i], 1))));
    CHECK(pd, _mm512_getmant_pd(a.doubles, 2, 2), is_same(r.pd[i], a.pd[i] < 0 ? NAN : mantissa(a.pd[i], 2)));
    CHECK(pd, _mm512_getmant_pd(a.doubles, 3, 0), is_same(r.pd[i], mantissa(a.pd[i], 3)));
    CHECK(pd, _mm512_range_pd(a.doubles, b.doubles, 6),
          isunordered(a.pd[i], b.pd[i]) || is_same(r.pd[i], by_magnitude(a.pd[i], b.pd[i], 0)));
    CHECK(pd, _mm512_range_pd(a.doubles, b.doubles, 7),
          isunordered(a.pd[i], b.pd[i]) || is_same(r.pd[i], by_magnitude(a.pd[i], b.pd[i], 1)));
    CHECK(pd, _mm512_rcp14_pd(a.doubles), is_near(r.pd[i], 1 / a.pd[i]));
    CHECK(pd, _mm512_rsqrt14_pd(a.doubles), is_near(r.pd[i], 1 / sqrt(a.pd[i])));
    CHECK(ps, _mm_rcp14_ss(_mm_set1_ps(1), _mm_set1_ps(a.ps[0]))[0] * _mm512_set1_ps(1), is_near(r.ps[i], 1 / a.ps[0]));
}

int main(void) {
    for (unsigned trial = 0; trial < 2000; trial++) {
        Register a, b, c;
        for (unsigned i = 0; i < 8; i++) a.q[i] = any_quad(), b.q[i] = any_quad(), c.q[i] = any_quad();
        check_integers(a, b, c, next());
        check_floats(a, b);
    }
    return wrong != 0;
}

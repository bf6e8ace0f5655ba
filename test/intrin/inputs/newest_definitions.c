// Holds the calls of newest.c against what Arm's reference manual defines, computed in floats of 113 bits.
#define _GNU_SOURCE
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef _Float128 Real;
typedef void Call(void *out, const void *c, const void *a, const void *b, uint64_t mode);
typedef union {
    _Alignas(16) uint8_t bytes[32];
    _Float16 halves[16];
    float floats[8];
    double doubles[4];
} Vector;
enum { TRIALS = 1500, E5M2 = 0, E4M3 = 1, OWN_PLACE = -1, MATRIX = -2 };

static Vector out, a, b, c;
static uint64_t mode, state = 88172645463325252;
static int failures;

static uint64_t next(void) { return state ^= state << 13, state ^= state >> 7, state ^= state << 17; }
static int field(int first, int width) { return (int)(mode >> first & ((1 << width) - 1)); }
static Real lane(const Vector *v, int size, int i) { return size == 2 ? v->halves[i] : size == 4 ? v->floats[i] : v->doubles[i]; }
static Real rounded(Real x, int size) { return size == 2 ? (_Float16)x : size == 4 ? (float)x : (double)x; }

static void fill(Vector *v) {
    static const uint8_t edges[] = {0, 0, 0x80, 1, 0x81, 0x38, 0x3c, 0xbc, 0x40, 0x7b, 0xfb, 0x7c, 0x7e, 0x7f, 0xf0, 0xff};
    uint64_t style = next() % 6;
    for (int i = 0; i < 32; i++) {
        uint64_t r = next() >> 8;
        v->bytes[i] = style == 0 ? edges[r % 16] : style == 1 ? edges[r % 11] : style == 2 ? edges[r % 3] : style == 3 ? (r & 0x8f) + 0x30 : r;
    }
}

static void run(Call *call) {
    fill(&a), fill(&b), fill(&c);
    mode = next() & (next() % 8 ? 0x3fff7fc049 : 0x3fff7fc1ff);
    if (next() % 2) mode &= 0x30303ffff;
    call(&out, &c, &a, &b, mode);
}

static void expect(const char *name, int i, Real got, Real wanted) {
    if (isnan(wanted) ? isnan(got) : got == wanted && !signbit(got) == !signbit(wanted)) return;
    if (failures++ < 20) printf("%s, mode %#llx, lane %d: %a, not %a\n", name, (unsigned long long)mode, i, (double)got, (double)wanted);
}

static void check_extremes(const char *name, Call *call, int size, int is_max) {
    run(call);
    for (int i = 0; i < 16 / size; i++) {
        Real x = fabsf128(lane(&a, size, i)), y = fabsf128(lane(&b, size, i));
        expect(name, i, lane(&out, size, i), isnan(x + y) ? x + y : (x > y) == is_max ? x : y);
    }
}

static void check_scaling(const char *name, Call *call, int size) {
    int64_t counts[8], reach = size == 2 ? 45 : size == 4 ? 290 : 2200;
    fill(&a);
    for (int i = 0; i < 16 / size; i++) {
        counts[i] = next() % 8 ? (int64_t)(next() % (2 * reach)) - reach : (int64_t)next() >> (64 - 8 * size);
        memcpy(b.bytes + i * size, &counts[i], size);
    }
    call(&out, &c, &a, &b, 0);
    for (int i = 0; i < 16 / size; i++)
        expect(name, i, lane(&out, size, i), rounded(scalblnf128(lane(&a, size, i), counts[i]), size));
}

static void check_table(const char *name, Call *call, int size, int width, int segment) {
    run(call);
    for (int i = 0; i < 16; i++) {
        int place = (segment * 16 + i) / size * width, index = b.bytes[place / 8] >> place % 8 & ((1 << width) - 1);
        expect(name, i, out.bytes[i], a.bytes[index * size + i % size]);
    }
}

// As if the format had no infinity or NaN.
static Real magnitude(int code, int format) {
    int digits = format == E4M3 ? 3 : 2, exponent = code >> digits, fraction = code & ((1 << digits) - 1);
    return ldexp(exponent ? fraction + (1 << digits) : 2 * fraction, exponent - digits - (format == E4M3 ? 7 : 15));
}

static Real from_fp8(int code, int format) {
    int size = code & 127;
    Real x = format > E4M3 || size == 127 ? NAN : format == E4M3 || size < 0x7c ? magnitude(size, format) : size == 0x7c ? INFINITY : NAN;
    return code & 128 ? -x : x;
}

static int to_fp8(Real x, int format) {
    int largest = format == E4M3 ? 0x7e : 0x7b, code = 0;
    if (format > E4M3) return 255;
    if (isnan(x)) return format == E4M3 ? 0x7f : 0x7e;
    for (; code <= largest; code++) {
        double middle = (double)(magnitude(code, format) + magnitude(code + 1, format)) / 2;
        if (fabsf128(x) < middle || (fabsf128(x) == middle && code % 2 == 0)) break;
    }
    return (code > largest && field(15, 1) ? largest : code) | (signbit(x) ? 128 : 0);
}

static void check_widening(const char *name, Call *call, int stream, int first, int is_bfloat) {
    run(call);
    for (int i = 0; i < 8; i++) {
        Real x = ldexpf128(from_fp8(a.bytes[first + i], field(3 * stream, 3)), -field(stream ? 32 : 16, is_bfloat ? 6 : 4));
        Vector bfloat = {{0, 0, out.bytes[2 * i], out.bytes[2 * i + 1]}};
        expect(name, i, is_bfloat ? bfloat.floats[0] : out.halves[i], is_bfloat ? x : rounded(x, 2));
    }
}

static void check_narrowing(const char *name, Call *call, int size, int count, int first) {
    run(call);
    int width = size == 2 ? 5 : 8, scale = field(24, width) - (field(23 + width, 1) << width);
    for (int i = 0; i < first; i++) expect(name, i, out.bytes[i], c.bytes[i]);
    for (int i = 0; i < 2 * count; i++)
        expect(name, i, out.bytes[first + i], to_fp8(ldexpf128(lane(i < count ? &a : &b, size, i % count), scale), field(6, 3)));
}

// Lane i takes n bytes of `a` from the `first` of its own, and of `b` from `other`.
static void check_dot(const char *name, Call *call, int size, int count, int n, int first, int other) {
    run(call);
    for (int i = 0; i < count; i++) {
        int from_a = other == MATRIX ? i / 2 * n : i * size + first;
        int from_b = other == MATRIX ? (i / 4 * 2 + i % 2) * n : other == OWN_PLACE ? from_a : other;
        Real dot = -0.0, addend = lane(&c, size, i), largest = size == 2 ? 65504 : 0x1.fffffep127;
        for (int k = 0; k < n; k++) dot += from_fp8(a.bytes[from_a + k], field(0, 3)) * from_fp8(b.bytes[from_b + k], field(3, 3));
        dot = ldexpf128(dot, -field(16, size == 2 ? 4 : 7));
        // An addend too small for the sum to be exact only breaks ties.
        if (addend && isfinite(dot) && fabsf128(addend) < fabsf128(dot) * 0x1p-80) addend = copysignf128(dot * 0x1p-80, addend);
        Real sum = addend + dot;
        if (field(14, 1) && isfinite(sum) && fabsf128(sum) > largest) sum = copysignf128(largest, sum);
        expect(name, i, lane(&out, size, i), rounded(sum, size));
    }
}

#define CHECK(kind, name, ...)                                                                                         \
    for (int trial = 0; trial < TRIALS; trial++) {                                                                     \
        extern Call name;                                                                                              \
        check_##kind(#name, name, __VA_ARGS__);                                                                        \
    }
#define PRODUCTS(name, size, first)                                                                                    \
    CHECK(dot, name, size, 16 / size, 1, first, OWN_PLACE) CHECK(dot, name##_lane, size, 16 / size, 1, first, 13)

// The products are 2^30, 2^6 and 2^-32: a tie that only the last one breaks.
static void check_widest_sum(void) {
    extern Call dot4;
    dot4(&out, &(Vector){{0}}, &(Vector){{0x78, 0x48, 1}}, &(Vector){{0x78, 0x48, 1}}, mode = 0);
    expect("the widest sum", 0, out.floats[0], 0x1.000002p30);
}

int main(void) {
    CHECK(extremes, amin_f16, 2, 0) CHECK(extremes, amin_f32, 4, 0) CHECK(extremes, amax_f32, 4, 1) CHECK(extremes, amax_f64, 8, 1)
    CHECK(scaling, scale_f16, 2) CHECK(scaling, scale_f32, 4) CHECK(scaling, scale_f64, 8)
    CHECK(table, luti2_u8, 1, 2, 1) CHECK(table, luti2q_u8, 1, 2, 3) CHECK(table, luti2_f16, 2, 2, 6) CHECK(table, luti2q_u16, 2, 2, 0)
    CHECK(table, luti4_u8, 1, 4, 0) CHECK(table, luti4q_u8, 1, 4, 1) CHECK(table, luti4_bf16, 2, 4, 1) CHECK(table, luti4q_u16, 2, 4, 2)
    CHECK(widening, cvt1_f16, 0, 0, 0) CHECK(widening, cvt2_high_f16, 1, 8, 0)
    CHECK(widening, cvt1_high_bf16, 0, 8, 1) CHECK(widening, cvt2_bf16, 1, 0, 1)
    CHECK(narrowing, narrow_f16, 2, 4, 0) CHECK(narrowing, narrowq_f16, 2, 8, 0)
    CHECK(narrowing, narrow_f32, 4, 4, 0) CHECK(narrowing, narrow_high_f32, 4, 4, 8)
    CHECK(dot, dot2, 2, 8, 2, 0, OWN_PLACE) CHECK(dot, dot2_lane, 2, 4, 2, 0, 14)
    CHECK(dot, dot4, 4, 2, 4, 0, OWN_PLACE) CHECK(dot, dot4_lane, 4, 4, 4, 0, 4)
    CHECK(dot, mmla_f16, 2, 8, 4, 0, MATRIX) CHECK(dot, mmla_f32, 4, 4, 8, 0, MATRIX)
    PRODUCTS(mlalb, 2, 0) PRODUCTS(mlalt, 2, 1) PRODUCTS(mlallbb, 4, 0) PRODUCTS(mlallbt, 4, 1) PRODUCTS(mlalltb, 4, 2) PRODUCTS(mlalltt, 4, 3)
    check_widest_sum();
    return failures != 0;
}

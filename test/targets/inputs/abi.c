// One side of a test of the C calling convention. It is compiled twice, by Lanewise and by the platform's compiler,
// with SIDE and OTHER naming the two copies. Each calls the other's functions and checks what comes back.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define JOIN2(a, b) a##_##b
#define JOIN(a, b) JOIN2(a, b)
#define BOTH(result, name, ...)                                                                                        \
    result JOIN(OTHER, name)(__VA_ARGS__);                                                                             \
    result JOIN(SIDE, name)(__VA_ARGS__);                                                                              \
    result JOIN(SIDE, name)(__VA_ARGS__)
#define CALL(name) JOIN(OTHER, name)
#define EXPECT(condition) (failures += (condition) ? 0 : printf("failed: %s\n", #condition) > 0)

typedef int32_t Ints __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t Shorts __attribute__((vector_size(8)));

typedef struct {
    int8_t a, b, c;
} Bytes;
typedef struct {
    float x, y, z;
} Point;
typedef struct {
    double weight;
    int64_t key;
} Mixed;
typedef struct {
    int64_t low, high;
} Wide;
typedef struct {
    int32_t items[9];
} Large;
typedef struct {
    char text[19];
} Odd;
typedef struct {
    double a, b, c, d;
} Quad;
typedef struct {
    Ints first, second;
} TwoVectors;

BOTH(int64_t, integers, int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, int64_t f, int8_t g, uint16_t h,
     int64_t i, int32_t j, _Bool k) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + k;
}

BOTH(double, mixed, float a, int b, double c, float d, double e, int64_t f, float g, double h, float i, double j,
     float k, double l, int m) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * (double)f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l +
           13 * m;
}

BOTH(Floats, vectors, Floats a, Floats b, Floats c, Floats d, Floats e, int n, Floats f, Floats g, Floats h, float x,
     Floats i, Ints j) {
    return a + b + c + d + e + f + g + h + i * x + (float)(n + j[3]);
}

BOTH(Shorts, shorts, Shorts a, Shorts b) { return a - b; }
BOTH(_Bool, is_odd, int value) { return value & 1; }
BOTH(int8_t, narrow, int value) { return (int8_t)value; }
BOTH(Bytes, bytes, Bytes in) { return (Bytes){in.c, in.a, in.b}; }
BOTH(Point, point, Point in, float scale) { return (Point){in.z * scale, in.x, in.y}; }
BOTH(Mixed, pair, int a, Mixed in) { return (Mixed){in.weight + a, in.key - a}; }
BOTH(Wide, spilled, int a, int b, int c, int d, int e, Wide in, int f) {
    return (Wide){in.high + a + b + c, in.low + d + e + f};
}

BOTH(Large, large, Large in, Odd name, int n) {
    in.items[n] += name.text[18];
    return in;
}

BOTH(double, callback, double (*function)(int), double x, int64_t n) {
    return function(3) * x + (double)n + function(4) * x;
}

// Records that find too few registers, and what comes after them.
BOTH(Quad, records, Quad a, Point b, Point c, float x, Point d, TwoVectors e, Quad f) {
    return (Quad){a.d + b.z, c.x + 10 * c.z + x, d.x + 10 * d.y + e.second[3], f.a + 10 * f.d};
}

BOTH(int64_t, last_register, int a, int b, int c, int d, int e, int f, int g, Wide in, int h, Mixed last) {
    return a + b + c + d + e + f + g + 10 * in.low + 100 * in.high + 1000 * h + 10000 * last.key;
}

#ifdef PASSES_INT128
BOTH(__int128, quadwords, int a, __int128 b, int c, int d, int e, __int128 f, int g, __int128 h) {
    return b + 2 * f + 4 * h + (a + c + d + e + g);
}
#endif

static double half_of(int n) { return n / 2.0; }

int JOIN(SIDE, check)(void);
int JOIN(SIDE, check)(void) {
    int failures = 0;
    EXPECT(CALL(integers)(-1, 200, -300, 60000, -5, INT64_C(1) << 40, -7, 65535, -9, 10, 1) == INT64_C(6597070530381));
    EXPECT(CALL(mixed)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13) == 819);
    Floats ramp = {1, 2, 3, 4};
    Floats sum = CALL(vectors)(ramp, ramp, ramp, ramp, ramp, 5, ramp, ramp, ramp, 10, ramp + 1, (Ints){0, 0, 0, 7});
    EXPECT(sum[0] == 40 && sum[3] == 94 && sum[VECTOR_BYTES / 4 - 1] == (VECTOR_BYTES > 16 ? 22 : 94));
#ifndef __arm__ // there, clang and gcc pass a vector of 64 bits differently
    EXPECT(CALL(shorts)((Shorts){1, 2, 3, 4}, (Shorts){4, 3, 2, 9})[3] == -5);
#endif
    EXPECT(CALL(narrow)(0x1fe) == -2);
    EXPECT(CALL(is_odd)(7) + CALL(is_odd)(6) == 1);
    Bytes bytes = CALL(bytes)((Bytes){1, -2, 3});
    EXPECT(bytes.a == 3 && bytes.b == 1 && bytes.c == -2);
    Point point = CALL(point)((Point){1, 2, 3}, 4);
    EXPECT(point.x == 12 && point.y == 1 && point.z == 2);
    Mixed pair = CALL(pair)(2, (Mixed){0.5, 40});
    EXPECT(pair.weight == 2.5 && pair.key == 38);
    EXPECT(CALL(pair)(3, pair).key == 35);
    Wide wide = CALL(spilled)(1, 2, 3, 4, 5, (Wide){100, 200}, 6);
    EXPECT(wide.low == 206 && wide.high == 115);
    Large before = {{1, 2, 3, 4, 5, 6, 7, 8, 9}}, after = CALL(large)(before, (Odd){"012345678901234567A"}, 8);
    EXPECT(before.items[8] == 9 && after.items[8] == 74 && after.items[0] == 1);
    EXPECT(CALL(callback)(half_of, 10, 7) == 42);
    Quad quad = CALL(records)((Quad){1, 2, 3, 4}, (Point){5, 6, 7}, (Point){1, 2, 3}, 100, (Point){4, 5, 6},
                              (TwoVectors){{0}, {0, 0, 0, 300}}, (Quad){7, 0, 0, 8});
    EXPECT(quad.a == 11 && quad.b == 131 && quad.c == 354 && quad.d == 87);
    EXPECT(CALL(last_register)(1, 1, 1, 1, 1, 1, 1, (Wide){2, 3}, 4, (Mixed){0, 5}) == 54327);
#ifdef PASSES_INT128
    __int128 big = ((__int128)3 << 64) + 1;
    EXPECT(CALL(quadwords)(1, big, 2, 3, 4, 10 * big, 5, 100 * big) == 421 * big + 15);
#endif
    char text[64];
    snprintf(text, sizeof text, "%d %.1f %s %d %d %d %d %.1f", 1, 2.5, "x", 4, 5, 6, 7, (double)point.x);
    EXPECT(!strcmp(text, "1 2.5 x 4 5 6 7 12.0"));
    return failures;
}

#ifdef HAS_MAIN
int JOIN(OTHER, check)(void);
int main(void) { return JOIN(SIDE, check)() + JOIN(OTHER, check)(); }
#endif

// The corners of the hard-float AAPCS. It is compiled twice, like ../../inputs/abi.c.
#include <stdint.h>
#include <stdio.h>

#define JOIN2(a, b) a##_##b
#define JOIN(a, b) JOIN2(a, b)
#define BOTH(result, name, ...)                                                                                        \
    result JOIN(OTHER, name)(__VA_ARGS__);                                                                             \
    result JOIN(SIDE, name)(__VA_ARGS__)
#define CALL(name) JOIN(OTHER, name)
#define EXPECT(condition) (failures += (condition) ? 0 : printf("failed: %s\n", #condition) > 0)

typedef int64_t Longs __attribute__((vector_size(16)));
typedef double Doubles __attribute__((vector_size(16)));

typedef struct {
    float x, y, z;
} Point;
typedef struct {
    int32_t a, b, c;
} Triple;
typedef struct {
    int32_t items[20];
} Large;

BOTH(double, gaps, float a, double b, Point p, float c) { return a + 2 * b + 3 * p.x + 4 * p.z + 5 * c; }

BOTH(float, crowded, Doubles a, Doubles b, Doubles c, double d, Point p, float e, int i, int j, Triple t) {
    return (float)(a[0] + b[1] + c[1] + d) + 2 * p.x + 3 * p.z + 4 * e + (float)(i + j + 5 * t.a + 6 * t.c);
}

BOTH(int64_t, pairs, int a, int64_t b, int c, int64_t d) { return a + 2 * b + 3 * c + 4 * d; }
BOTH(int, straddling, int a, int b, Triple t, int c) { return a + b + 2 * t.a + 3 * t.c + 4 * c; }
BOTH(int, copied, int a, Large in, int b) { return a + in.items[0] + 2 * in.items[3] + 3 * in.items[19] + 4 * b; }
BOTH(Longs, longs, float a, Longs b, Doubles c) { return b + (int64_t)(a + c[1]); }

int JOIN(SIDE, check)(void) {
    int failures = 0;
    Doubles two = {1, 2};
    EXPECT(CALL(gaps)(1, 2, (Point){3, 4, 5}, 6) == 64);
    EXPECT(CALL(crowded)(two, two, two, 3, (Point){4, 5, 6}, 7, 8, 9, (Triple){10, 11, 12}) == 201);
    EXPECT(CALL(pairs)(1, INT64_C(1) << 33, 3, -4) == (INT64_C(1) << 34) - 6);
    EXPECT(CALL(straddling)(1, 2, (Triple){3, 4, 5}, 6) == 48);
    EXPECT(CALL(copied)(1, (Large){{2, 0, 0, 3, [19] = 4}}, 5) == 41);
    Longs sums = CALL(longs)(1, (Longs){INT64_C(1) << 40, -7}, two);
    EXPECT(sums[0] == (INT64_C(1) << 40) + 3 && sums[1] == -4);
    return failures;
}

#ifdef HAS_MAIN
int JOIN(OTHER, check)(void);
int main(void) { return JOIN(SIDE, check)() + JOIN(OTHER, check)(); }
#endif

// 3x3 median filter along one row of n 16-bit pixels, given the rows above and below.
// buffers: out=i16 a=i16 b=i16 c=i16
// n: 0 1 67 4000
#include <stdint.h>

static inline int16_t lo(int16_t x, int16_t y) { return x < y ? x : y; }
static inline int16_t hi(int16_t x, int16_t y) { return x > y ? x : y; }
static inline int16_t least(int16_t x, int16_t y, int16_t z) { return lo(lo(x, y), z); }
static inline int16_t most(int16_t x, int16_t y, int16_t z) { return hi(hi(x, y), z); }
static inline int16_t middle(int16_t x, int16_t y, int16_t z) { return hi(lo(x, y), lo(hi(x, y), z)); }
#define ROW(f, p) f(p[i], p[i + 1], p[i + 2])

void kernel(int16_t *restrict out, const int16_t *restrict a, const int16_t *restrict b, const int16_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++)
        out[i] = middle(most(ROW(least, a), ROW(least, b), ROW(least, c)),
                        middle(ROW(middle, a), ROW(middle, b), ROW(middle, c)),
                        least(ROW(most, a), ROW(most, b), ROW(most, c)));
}

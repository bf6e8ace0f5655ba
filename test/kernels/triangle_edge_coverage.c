// Fills n triangles (1/16-pixel vertices) into a 64x64 target stored as 4x4 blocks, using edge functions.
// buffers: out=i32 a=i32:0..1023 b=i32
// n: 0 1 5 32
#include <stdint.h>
typedef int32_t i32x16 __attribute__((ext_vector_type(16)));

static inline int any(i32x16 mask) { return __builtin_reduce_or(mask) != 0; }
static inline int min3(int x, int y, int z) { return x < y ? (x < z ? x : z) : (y < z ? y : z); }
static inline int max3(int x, int y, int z) { return x > y ? (x > z ? x : z) : (y > z ? y : z); }
static inline i32x16 edge(const int32_t *p, const int32_t *q, i32x16 x, i32x16 y) {
    return (q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]);
}

void kernel(int32_t *restrict out, const int32_t *restrict a, const int32_t *restrict b, const uint8_t *restrict c,
            int n) {
    const i32x16 lane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const i32x16 dx = (lane & 3) * 16 + 8, dy = (lane >> 2) * 16 + 8;
    for (int t = 0; t < n; t++) {
        const int32_t *p = a + 6 * t, *q = p + 2, *r = p + 4;
        int area = (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
        if (area == 0) continue;
        if (area < 0) q = p + 4, r = p + 2;
        int left = min3(p[0], q[0], r[0]) >> 6, right = max3(p[0], q[0], r[0]) >> 6;
        int top = min3(p[1], q[1], r[1]) >> 6, bottom = max3(p[1], q[1], r[1]) >> 6;
        for (int by = top; by <= bottom; by++)
            for (int bx = left; bx <= right; bx++) {
                i32x16 x = dx + bx * 64, y = dy + by * 64;
                i32x16 inside = (edge(p, q, x, y) | edge(q, r, x, y) | edge(r, p, x, y)) >= 0;
                if (!any(inside)) continue;
                i32x16 *block = (i32x16 *)out + by * 16 + bx;
                *block = inside ? (i32x16)b[t] : *block;
            }
    }
}

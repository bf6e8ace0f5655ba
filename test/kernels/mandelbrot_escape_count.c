// Mandelbrot escape counts for n groups of 16 points, stopping once every lane has escaped.
// buffers: out=i32 a=f32:-2..1 b=f32:-1..1
// n: 0 1 3 32
#include <stdint.h>
typedef float f32x16 __attribute__((ext_vector_type(16)));
typedef int32_t i32x16 __attribute__((ext_vector_type(16)));

static inline int any(i32x16 mask) { return __builtin_reduce_or(mask) != 0; }

void kernel(int32_t *restrict out, const float *restrict a, const float *restrict b, const uint8_t *restrict c, int n) {
    for (int i = 0; i < n; i++) {
        f32x16 cr = ((const f32x16 *)a)[i], ci = ((const f32x16 *)b)[i] * 1.5f;
        f32x16 zr = cr, zi = ci;
        i32x16 active = -1, count = 0;
        for (int step = 0; step < 48; step++) {
            f32x16 rr = zr * zr, ii = zi * zi;
            active &= rr + ii <= 4.0f;
            if (!any(active)) break;
            count -= active;
            zi = active ? 2.0f * zr * zi + ci : zi;
            zr = active ? rr - ii + cr : zr;
        }
        ((i32x16 *)out)[i] = count;
    }
}

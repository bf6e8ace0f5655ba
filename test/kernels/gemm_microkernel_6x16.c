// Register-blocked 6x16 GEMM micro-kernel on packed panels of depth n, with fused multiply-add and a bias.
// buffers: out=f32 a=f32 b=f32 c=f32
// n: 0 1 67 512
#include <stdint.h>
typedef float f32x16 __attribute__((ext_vector_type(16)));

static inline f32x16 madd(f32x16 acc, float x, f32x16 row) { return __builtin_elementwise_fma((f32x16)x, row, acc); }

void kernel(float *restrict out, const float *restrict a, const float *restrict b, const float *restrict c, int n) {
    f32x16 bias = *(const f32x16 *)c;
    f32x16 r0 = bias, r1 = bias, r2 = bias, r3 = bias, r4 = bias, r5 = bias;
    for (int k = 0; k < n; k++, a += 6, b += 16) {
        f32x16 row = *(const f32x16 *)b;
        r0 = madd(r0, a[0], row);
        r1 = madd(r1, a[1], row);
        r2 = madd(r2, a[2], row);
        r3 = madd(r3, a[3], row);
        r4 = madd(r4, a[4], row);
        r5 = madd(r5, a[5], row);
    }
    f32x16 *tile = (f32x16 *)out;
    tile[0] = r0, tile[4] = r1, tile[8] = r2, tile[12] = r3, tile[16] = r4, tile[20] = r5;
}

// Bilinear samples of a repeating 64x64 texture for n groups of 16 fragments; faint fragments are discarded.
// buffers: out=f32 a=f32:0..1 b=f32:-2..2 c=f32:-4..1
// n: 0 1 5 64
#include <stdint.h>
typedef _Bool boolx16 __attribute__((ext_vector_type(16)));
typedef float f32x16 __attribute__((ext_vector_type(16)));
typedef int32_t i32x16 __attribute__((ext_vector_type(16)));

static inline int any(i32x16 mask) { return __builtin_reduce_or(mask) != 0; }
static inline f32x16 fetch(const float *texture, i32x16 x, i32x16 y, i32x16 live) {
    i32x16 index = (y & 63) * 64 + (x & 63);
    return __builtin_masked_gather(__builtin_convertvector(live, boolx16), index, texture);
}
static inline f32x16 lerp(f32x16 p, f32x16 q, f32x16 t) { return p + (q - p) * t; }

void kernel(float *restrict out, const float *restrict a, const float *restrict b, const float *restrict c, int n) {
    for (int i = 0; i < n; i++) {
        f32x16 alpha = ((const f32x16 *)c)[i];
        i32x16 live = alpha > 0.125f;
        if (!any(live)) continue;
        f32x16 u = ((const f32x16 *)b)[2 * i] * 64.0f - 0.5f, v = ((const f32x16 *)b)[2 * i + 1] * 64.0f - 0.5f;
        f32x16 u0 = __builtin_elementwise_floor(u), v0 = __builtin_elementwise_floor(v);
        i32x16 x = __builtin_convertvector(u0, i32x16), y = __builtin_convertvector(v0, i32x16);
        f32x16 texel[4];
        for (int k = 0; k < 4; k++) texel[k] = live ? fetch(a, x + (k & 1), y + (k >> 1), live) : (f32x16)0.0f;
        f32x16 colour = lerp(lerp(texel[0], texel[1], u - u0), lerp(texel[2], texel[3], u - u0), v - v0);
        f32x16 *target = (f32x16 *)out + i;
        *target = live ? colour * alpha : *target;
    }
}

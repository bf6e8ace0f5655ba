// Distance to the nearest of 12 spheres for n packets of 16 camera rays; -1 where a ray hits nothing.
// buffers: out=f32 a=f32:-1..1 b=f32:-4..4 c=f32:1..2
// n: 0 1 7 64
#include <stdint.h>
typedef _Bool boolx16 __attribute__((ext_vector_type(16)));
typedef float f32x16 __attribute__((ext_vector_type(16)));
typedef int32_t i32x16 __attribute__((ext_vector_type(16)));

static inline uint16_t movemask(i32x16 mask) {
    return __builtin_bit_cast(uint16_t, __builtin_convertvector(mask, boolx16));
}

void kernel(float *restrict out, const float *restrict a, const float *restrict b, const float *restrict c, int n) {
    for (int i = 0; i < n; i++) {
        f32x16 dx = ((const f32x16 *)a)[2 * i], dy = ((const f32x16 *)a)[2 * i + 1];
        f32x16 dz = 1.0f / __builtin_elementwise_sqrt(dx * dx + dy * dy + 1.0f);
        dx *= dz;
        dy *= dz;
        f32x16 nearest = 1000.0f;
        for (int s = 0; s < 12; s++) {
            float x = b[s], y = b[12 + s], z = b[24 + s] + 8.0f, radius = c[s];
            f32x16 along = dx * x + dy * y + dz * z;
            f32x16 disc = along * along - (x * x + y * y + z * z - radius * radius);
            i32x16 hit = disc > 0.0f;
            if (movemask(hit) == 0) continue;
            f32x16 t = along - __builtin_elementwise_sqrt(hit ? disc : (f32x16)0.0f);
            nearest = (hit & (t > 0.001f) & (t < nearest)) ? t : nearest;
        }
        ((f32x16 *)out)[i] = nearest < 1000.0f ? nearest : (f32x16)-1.0f;
    }
}

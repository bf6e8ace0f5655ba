// Quantises n floats to int8 with a scale and zero point, rounding half away from zero; NaN becomes the zero point.
// buffers: out=i8 a=f32:any b=f32:1..4 c=i32:-20..20
// n: 0 1 67 4000
#include <stdint.h>

void kernel(int8_t *restrict out, const float *restrict a, const float *restrict b, const int32_t *restrict c, int n) {
    float scale = b[0];
    int32_t zero_point = c[0];
    for (int i = 0; i < n; i++) {
        float x = a[i] == a[i] ? a[i] * scale : 0.0f;
        x = x < -256.0f ? -256.0f : x;
        x = x > 256.0f ? 256.0f : x;
        int32_t q = (int32_t)(x + __builtin_copysignf(0.5f, x)) + zero_point;
        out[i] = (int8_t)(q < -128 ? -128 : q > 127 ? 127 : q);
    }
}

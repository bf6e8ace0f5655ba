// MMSE equaliser on n interleaved complex samples: y * conj(h) / (|h|^2 + noise).
// buffers: out=f32 a=f32 b=f32 c=f32:1..2
// n: 0 1 67 2000
#include <stdint.h>

void kernel(float *restrict out, const float *restrict a, const float *restrict b, const float *restrict c, int n) {
    float noise = c[0];
    for (int i = 0; i < n; i++) {
        float yr = a[2 * i], yi = a[2 * i + 1], hr = b[2 * i], hi = b[2 * i + 1];
        float gain = 1.0f / (hr * hr + hi * hi + noise);
        out[2 * i] = (yr * hr + yi * hi) * gain;
        out[2 * i + 1] = (yi * hr - yr * hi) * gain;
    }
}

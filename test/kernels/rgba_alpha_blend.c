// Draws n straight-alpha RGBA pixels over a background, dividing exactly by 255.
// buffers: out=i8 a=i8 b=i8
// n: 0 1 67 2000
#include <stdint.h>

static inline uint8_t mix(unsigned top, unsigned under, unsigned alpha) {
    return (uint8_t)((uint16_t)(top * alpha + under * (255 - alpha) + 127) / 255);
}

void kernel(uint8_t *restrict out, const uint8_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++) {
        unsigned alpha = a[4 * i + 3];
        out[4 * i] = mix(a[4 * i], b[4 * i], alpha);
        out[4 * i + 1] = mix(a[4 * i + 1], b[4 * i + 1], alpha);
        out[4 * i + 2] = mix(a[4 * i + 2], b[4 * i + 2], alpha);
        out[4 * i + 3] = mix(255, b[4 * i + 3], alpha);
    }
}

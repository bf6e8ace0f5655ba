// BT.601 luma of n packed 24-bit RGB pixels.
// buffers: out=i8 a=i8
// n: 0 1 67 4000
#include <stdint.h>

void kernel(uint8_t *restrict out, const uint8_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++)
        out[i] = (uint8_t)(((66 * a[3 * i] + 129 * a[3 * i + 1] + 25 * a[3 * i + 2] + 128) >> 8) + 16);
}

// The loop of average_bytes.vir.
#include <stdint.h>

void kernel(uint8_t *restrict out, const uint8_t *restrict a, const uint8_t *restrict b, const void *c, int n) {
    for (int i = 0; i < n; i++) out[i] = (uint8_t)((a[i] + b[i] + 1) >> 1);
}

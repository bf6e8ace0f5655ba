// The loop of dot_product.vir.
#include <stdint.h>

void kernel(uint32_t *restrict out, const uint32_t *restrict a, const uint32_t *restrict b, const void *c, int n) {
    uint32_t sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    *out = sum;
}

// The loop of add_saturating.vir.
#include <stdint.h>

void kernel(int16_t *restrict out, const int16_t *restrict a, const int16_t *restrict b, const void *c, int n) {
    for (int i = 0; i < n; i++) {
        int sum = a[i] + b[i];
        out[i] = (int16_t)(sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum);
    }
}

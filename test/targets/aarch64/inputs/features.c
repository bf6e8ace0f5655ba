// Plain loops, which clang vectorizes with the features or without.
#include <stdint.h>

int signed_bytes(const int8_t *a, const int8_t *b, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

int mixed_bytes(const uint8_t *a, const int8_t *b, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

void halves(_Float16 *restrict y, const _Float16 *x, _Float16 k, int n) {
    for (int i = 0; i < n; i++) y[i] = x[i] * k;
}

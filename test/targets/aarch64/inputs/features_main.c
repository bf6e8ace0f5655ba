#include <stdint.h>
#include <stdio.h>

int signed_bytes(const int8_t *a, const int8_t *b, int n);
int mixed_bytes(const uint8_t *a, const int8_t *b, int n);
void halves(__fp16 *y, const __fp16 *x, __fp16 k, int n);

int main(void) {
    enum { N = 107 };
    int8_t a[N], b[N];
    __fp16 x[N], y[N];
    int plain = 0, mixed = 0, wrong = 0;
    for (int i = 0; i < N; i++) {
        a[i] = (int8_t)(i * 37 + 128);
        b[i] = (int8_t)(i * i * 11 + 128);
        x[i] = a[i] / 7.0F;
        plain += a[i] * b[i];
        mixed += (uint8_t)a[i] * b[i];
    }
    halves(y, x, 3.125F, N);
    for (int i = 0; i < N; i++) wrong += y[i] != (__fp16)(x[i] * 3.125F);
    printf("%d wrong\n", wrong + (signed_bytes(a, b, N) != plain) + (mixed_bytes((const uint8_t *)a, b, N) != mixed));
}

// Quantised dense layer: 32 rows of n signed weights times unsigned activations, plus bias, two rows at a time.
// buffers: out=i32 a=i8 b=i8 c=i32:-100000..100000
// n: 0 1 67 1000
#include <stdint.h>

void kernel(int32_t *restrict out, const int8_t *restrict a, const uint8_t *restrict b, const int32_t *restrict c,
            int n) {
    for (int row = 0; row < 32; row += 2) {
        const int8_t *w0 = a + row * n, *w1 = w0 + n;
        int32_t s0 = c[row], s1 = c[row + 1];
        for (int k = 0; k < n; k++) {
            s0 += w0[k] * b[k];
            s1 += w1[k] * b[k];
        }
        out[row] = s0;
        out[row + 1] = s1;
    }
}

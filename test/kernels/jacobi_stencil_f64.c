// One damped Jacobi sweep of the five-point Poisson stencil over 30 rows of n interior points.
// buffers: out=f64 a=f64 b=f64
// n: 0 1 19 126
#include <stdint.h>

void kernel(double *restrict out, const double *restrict a, const double *restrict b, const uint8_t *restrict c,
            int n) {
    int stride = n + 2;
    for (int y = 1; y <= 30; y++) {
        const double *row = a + y * stride, *source = b + y * stride;
        for (int x = 1; x <= n; x++) {
            double around = (row[x - 1] + row[x + 1]) + (row[x - stride] + row[x + stride]);
            out[y * stride + x] = 0.2 * row[x] + 0.2 * (around - 0.01 * source[x]);
        }
    }
}

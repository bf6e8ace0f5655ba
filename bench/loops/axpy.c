// The loop of axpy.vir.

void kernel(float *restrict out, const float *restrict a, const float *restrict b, const float *restrict c, int n) {
    for (int i = 0; i < n; i++) out[i] = c[0] * a[i] + b[i];
}

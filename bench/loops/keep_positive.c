// The loop of keep_positive.vir.

void kernel(float *restrict out, const float *restrict a, const float *restrict b, const void *c, int n) {
    for (int i = 0; i < n; i++)
        if (a[i] > 0) out[i] = a[i] * b[i];
}

// Mixes two tracks of n samples, subtracts an echo estimate with saturation, and mutes samples below a gate.
// buffers: out=i16 a=i16 b=i16 c=i16
// n: 0 1 67 8000
#include <stdint.h>

static inline int16_t saturate(int x) { return (int16_t)(x > 32767 ? 32767 : x < -32768 ? -32768 : x); }

void kernel(int16_t *restrict out, const int16_t *restrict a, const int16_t *restrict b, const int16_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++) {
        int16_t mixed = saturate(a[i] + b[i]);
        int16_t clean = saturate(mixed - (c[i] >> 2));
        out[i] = clean > -512 && clean < 512 ? 0 : clean;
    }
}

// Eight-tap FIR filter over n Q15 samples with Q14 taps, rounded and saturated to 16 bits.
// buffers: out=i16 a=i16 b=i16:-8000..8000
// n: 0 1 67 2000
#include <stdint.h>

void kernel(int16_t *restrict out, const int16_t *restrict a, const int16_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++) {
        int32_t acc = 1 << 13;
        for (int tap = 0; tap < 8; tap++) acc += a[i + tap] * b[tap];
        acc >>= 14;
        out[i] = (int16_t)(acc > 32767 ? 32767 : acc < -32768 ? -32768 : acc);
    }
}

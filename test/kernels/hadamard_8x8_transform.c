// Two-dimensional Hadamard transform of n 8x8 residual blocks, with a transpose between the passes.
// buffers: out=i16 a=i16:0..255 b=i16:0..255
// n: 0 1 5 128
#include <stdint.h>
typedef int16_t i16x8 __attribute__((vector_size(16)));

static inline void butterflies(i16x8 *r, int span) {
#pragma clang loop unroll(full)
    for (int k = 0; k < 8; k++)
        if (!(k & span)) {
            i16x8 p = r[k], q = r[k + span];
            r[k] = p + q;
            r[k + span] = p - q;
        }
}
// Three rounds of this perfect shuffle transpose the block.
static inline void zip(i16x8 *to, const i16x8 *from) {
    for (int k = 0; k < 4; k++) {
        to[2 * k] = __builtin_shufflevector(from[k], from[k + 4], 0, 8, 1, 9, 2, 10, 3, 11);
        to[2 * k + 1] = __builtin_shufflevector(from[k], from[k + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
}

void kernel(int16_t *restrict out, const int16_t *restrict a, const int16_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++) {
        i16x8 r[8], t[8];
        for (int k = 0; k < 8; k++) r[k] = ((const i16x8 *)a)[8 * i + k] - ((const i16x8 *)b)[8 * i + k];
        butterflies(r, 1), butterflies(r, 2), butterflies(r, 4);
        zip(t, r), zip(r, t), zip(t, r);
        butterflies(t, 1), butterflies(t, 2), butterflies(t, 4);
        for (int k = 0; k < 8; k++) ((i16x8 *)out)[8 * i + k] = t[k];
    }
}

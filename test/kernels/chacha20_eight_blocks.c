// Encrypts n batches of eight ChaCha20 blocks, one block per lane; the key stream stays in word-major order.
// buffers: out=i32 a=i32 b=i32
// n: 0 1 2 8
#include <stdint.h>
typedef uint32_t u32x8 __attribute__((vector_size(32)));

static inline u32x8 rotate(u32x8 v, int k) { return v << k | v >> (32 - k); }
static inline u32x8 splat(uint32_t x) { return (u32x8){x, x, x, x, x, x, x, x}; }
#define QUARTER(p, q, r, s)                                                                                            \
    x[p] += x[q], x[s] = rotate(x[s] ^ x[p], 16), x[r] += x[s], x[q] = rotate(x[q] ^ x[r], 12), x[p] += x[q],          \
                  x[s] = rotate(x[s] ^ x[p], 8), x[r] += x[s], x[q] = rotate(x[q] ^ x[r], 7)

void kernel(uint32_t *restrict out, const uint32_t *restrict a, const uint32_t *restrict b, const uint8_t *restrict c,
            int n) {
    u32x8 counter = splat(b[12]) + (u32x8){0, 1, 2, 3, 4, 5, 6, 7};
    for (int i = 0; i < n; i++, counter += 8) {
        u32x8 x[16];
#pragma clang loop unroll(full)
        for (int k = 0; k < 16; k++) x[k] = k == 12 ? counter : splat(b[k]);
        for (int round = 0; round < 20; round += 2) {
            QUARTER(0, 4, 8, 12);
            QUARTER(1, 5, 9, 13);
            QUARTER(2, 6, 10, 14);
            QUARTER(3, 7, 11, 15);
            QUARTER(0, 5, 10, 15);
            QUARTER(1, 6, 11, 12);
            QUARTER(2, 7, 8, 13);
            QUARTER(3, 4, 9, 14);
        }
#pragma clang loop unroll(full)
        for (int k = 0; k < 16; k++)
            ((u32x8 *)out)[16 * i + k] = ((const u32x8 *)a)[16 * i + k] ^ (x[k] + (k == 12 ? counter : splat(b[k])));
    }
}

// Decodes n zigzag-coded 16-bit deltas into 32-bit values with an in-register prefix sum.
// buffers: out=i32 a=i16 b=i32
// n: 0 1 8 67 4000
#include <stdint.h>
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint32_t u32x8 __attribute__((vector_size(32)));

void kernel(uint32_t *restrict out, const uint16_t *restrict a, const uint32_t *restrict b, const uint8_t *restrict c,
            int n) {
    const u32x8 zero = {0};
    u32x8 base = zero + b[0];
    int i = 0;
    for (; i + 8 <= n; i += 8) {
        u32x8 v = __builtin_convertvector(*(const u16x8 *)(a + i), u32x8);
        v = (v >> 1) ^ -(v & 1);
        v += __builtin_shufflevector(zero, v, 0, 8, 9, 10, 11, 12, 13, 14);
        v += __builtin_shufflevector(zero, v, 0, 0, 8, 9, 10, 11, 12, 13);
        v += __builtin_shufflevector(zero, v, 0, 0, 0, 0, 8, 9, 10, 11);
        v += base;
        *(u32x8 *)(out + i) = v;
        base = __builtin_shufflevector(v, v, 7, 7, 7, 7, 7, 7, 7, 7);
    }
    for (uint32_t sum = base[0]; i < n; i++) out[i] = sum += (a[i] >> 1) ^ -(a[i] & 1u);
}

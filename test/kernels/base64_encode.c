// Base64-encodes n groups of 24 bytes into 32 characters each.
// buffers: out=i8 a=i8
// n: 0 1 5 256
#include <stdint.h>
typedef int8_t i8x32 __attribute__((ext_vector_type(32)));
typedef uint32_t u32x8 __attribute__((ext_vector_type(8)));
typedef uint8_t u8x32 __attribute__((ext_vector_type(32)));

static inline u8x32 load(const uint8_t *p) {
    u8x32 v;
    __builtin_memcpy(&v, p, sizeof v);
    return v;
}

void kernel(uint8_t *restrict out, const uint8_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++) {
        u8x32 in = load(a + 24 * i);
        u32x8 w = (u32x8)__builtin_shufflevector(in, in, 2, 1, 0, 0, 5, 4, 3, 3, 8, 7, 6, 6, 11, 10, 9, 9, 14, 13, 12,
                                                 12, 17, 16, 15, 15, 20, 19, 18, 18, 23, 22, 21, 21);
        i8x32 six = (i8x32)((w >> 18 & 0x3f) | (w >> 4 & 0x3f00) | (w << 10 & 0x3f0000) | (w << 24 & 0x3f000000));
        i8x32 offset = 'A';
        offset = six >= 26 ? (i8x32)('a' - 26) : offset;
        offset = six >= 52 ? (i8x32)('0' - 52) : offset;
        offset = six == 62 ? (i8x32)('+' - 62) : offset;
        offset = six == 63 ? (i8x32)('/' - 63) : offset;
        ((i8x32 *)out)[i] = six + offset;
    }
}

// Ids of the 16 smallest distances in each of n lists of 256, kept in order by inserting into a vector.
// buffers: out=i32 a=f32:0..100 b=i32
// n: 0 1 2 16
#include <stdint.h>
typedef _Bool boolx16 __attribute__((ext_vector_type(16)));
typedef float f32x16 __attribute__((ext_vector_type(16)));
typedef int32_t i32x16 __attribute__((ext_vector_type(16)));

static inline uint16_t movemask(i32x16 mask) {
    return __builtin_bit_cast(uint16_t, __builtin_convertvector(mask, boolx16));
}
#define SHIFT_UP(v) __builtin_shufflevector(v, v, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14)

void kernel(int32_t *restrict out, const float *restrict a, const int32_t *restrict b, const uint8_t *restrict c,
            int n) {
    const i32x16 lane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (int list = 0; list < n; list++) {
        f32x16 best = 1e9f;
        i32x16 ids = -1;
        for (int i = 256 * list; i < 256 * list + 256; i += 16) {
            unsigned candidates = movemask(*(const f32x16 *)(a + i) < best[15]);
            for (; candidates; candidates &= candidates - 1) {
                int k = i + __builtin_ctz(candidates);
                i32x16 moves = best > a[k];
                unsigned bits = movemask(moves);
                if (!bits) continue;
                i32x16 slot = lane == __builtin_ctz(bits);
                best = slot ? (f32x16)a[k] : moves ? SHIFT_UP(best) : best;
                ids = slot ? (i32x16)b[k] : moves ? SHIFT_UP(ids) : ids;
            }
        }
        ((i32x16 *)out)[list] = ids;
    }
}

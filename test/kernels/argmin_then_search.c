// Minimum of each of n volumes of 10 x 24 matching costs and its first position, found by an early-exit search.
// buffers: out=i32 a=i32:-3000..3000
// n: 0 1 3 32
#include <stdint.h>
typedef _Bool boolx32 __attribute__((ext_vector_type(32)));
typedef int32_t i32x24 __attribute__((ext_vector_type(24)));
typedef int32_t i32x32 __attribute__((ext_vector_type(32)));
typedef int32_t i32x8 __attribute__((ext_vector_type(8)));

#define EIGHT(k) k, k + 1, k + 2, k + 3, k + 4, k + 5, k + 6, k + 7
static inline i32x24 load(const int32_t *p) {
    const i32x8 *part = (const i32x8 *)p;
    return __builtin_shufflevector(__builtin_shufflevector(part[0], part[1], EIGHT(0), EIGHT(8)),
                                   __builtin_shufflevector(part[2], part[2], EIGHT(0), EIGHT(0)), EIGHT(0), EIGHT(8),
                                   EIGHT(16));
}
static inline uint32_t movemask(i32x24 mask) {
    i32x32 padded = __builtin_shufflevector(mask, (i32x24)0, EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24));
    return __builtin_bit_cast(uint32_t, __builtin_convertvector(padded, boolx32));
}

void kernel(int32_t *restrict out, const int32_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int r = 0; r < n; r++) {
        const int32_t *costs = a + 240 * r;
        i32x24 low = load(costs);
        for (int k = 24; k < 240; k += 24) low = __builtin_elementwise_min(low, load(costs + k));
        int32_t least = __builtin_reduce_min(low);
        int k = 0;
        uint32_t found;
        while (!(found = movemask(load(costs + k) == least))) k += 24;
        out[2 * r] = least;
        out[2 * r + 1] = k + __builtin_ctz(found);
    }
}

// Sorts n lists of up to 16 keys with a bitonic network; lists already in order skip the network.
// buffers: out=i32 a=i32 b=i32:0..16
// n: 0 1 9 256
#include <stdint.h>
typedef _Bool boolx16 __attribute__((ext_vector_type(16)));
typedef int32_t i32x16 __attribute__((ext_vector_type(16)));

static inline int any(i32x16 mask) { return __builtin_reduce_or(mask) != 0; }
// Compares each lane with lane ^ x; the lane that has `bit` set keeps the larger key.
#define EXCHANGE(x, bit)                                                                                               \
    do {                                                                                                               \
        i32x16 other = __builtin_shufflevector(v, v, 0 ^ x, 1 ^ x, 2 ^ x, 3 ^ x, 4 ^ x, 5 ^ x, 6 ^ x, 7 ^ x, 8 ^ x,    \
                                               9 ^ x, 10 ^ x, 11 ^ x, 12 ^ x, 13 ^ x, 14 ^ x, 15 ^ x);                 \
        v = (lane & bit) != 0 ? __builtin_elementwise_max(v, other) : __builtin_elementwise_min(v, other);             \
    } while (0)

void kernel(int32_t *restrict out, const int32_t *restrict a, const int32_t *restrict b, const uint8_t *restrict c,
            int n) {
    const i32x16 lane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (int i = 0; i < n; i++) {
        i32x16 used = lane < b[i];
        i32x16 v = used ? ((const i32x16 *)a)[i] : (i32x16)INT32_MAX;
        if (any(v > __builtin_shufflevector(v, v, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15))) {
            EXCHANGE(1, 1);
            EXCHANGE(3, 2);
            EXCHANGE(1, 1);
            EXCHANGE(7, 4);
            EXCHANGE(2, 2);
            EXCHANGE(1, 1);
            EXCHANGE(15, 8);
            EXCHANGE(4, 4);
            EXCHANGE(2, 2);
            EXCHANGE(1, 1);
        }
        __builtin_masked_store(__builtin_convertvector(used, boolx16), v, out + 16 * i);
    }
}

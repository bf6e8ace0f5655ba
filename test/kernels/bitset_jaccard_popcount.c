// Sizes of the intersection and the union of a query bitset of n words with each of 8 stored bitsets.
// buffers: out=i32 a=i32 b=i32
// n: 0 1 67 1000
#include <stdint.h>

void kernel(uint32_t *restrict out, const uint32_t *restrict a, const uint32_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int set = 0; set < 8; set++) {
        const uint32_t *stored = b + set * n;
        uint32_t both = 0, either = 0;
        for (int i = 0; i < n; i++) {
            both += __builtin_popcount(a[i] & stored[i]);
            either += __builtin_popcount(a[i] | stored[i]);
        }
        out[2 * set] = both;
        out[2 * set + 1] = either;
    }
}

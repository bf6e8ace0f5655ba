// Folds n big-endian 64-bit keys into running row hashes with add-rotate-xor rounds and one multiply.
// buffers: out=i64 a=i64 b=i64
// n: 0 1 67 2000
#include <stdint.h>

static inline uint64_t rotate(uint64_t x, int k) { return x << k | x >> (64 - k); }

void kernel(uint64_t *restrict out, const uint64_t *restrict a, const uint64_t *restrict b, const uint8_t *restrict c,
            int n) {
    for (int i = 0; i < n; i++) {
        uint64_t key = __builtin_bswap64(a[i]), h = b[i];
        h += key, key = rotate(key, 13) ^ h, h = rotate(h, 32);
        h += key, key = rotate(key, 17) ^ h, h ^= h >> 29;
        h += key, key = rotate(key, 21) ^ h, h ^= h >> 31;
        out[i] = (h + key) * 0x9e3779b97f4a7c15ull;
    }
}

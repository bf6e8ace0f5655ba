// Offsets of the JSON punctuation outside quoted strings in n blocks of 64 bytes; out[0] is their count.
// buffers: out=i32 a=i8:32..126
// n: 0 1 7 120
#include <stdint.h>
typedef _Bool boolx64 __attribute__((ext_vector_type(64)));
typedef int8_t i8x64 __attribute__((ext_vector_type(64)));

static inline uint64_t movemask(i8x64 mask) {
    return __builtin_bit_cast(uint64_t, __builtin_convertvector(mask, boolx64));
}

void kernel(uint32_t *restrict out, const int8_t *restrict a, const uint8_t *restrict b, const uint8_t *restrict c,
            int n) {
    uint32_t count = 0;
    uint64_t carry = 0;
    for (int i = 0; i < n; i++) {
        i8x64 text = ((const i8x64 *)a)[i], folded = text | 0x20;
        uint64_t marks = movemask((i8x64)((folded == '{') | (folded == '}') | (text == ':') | (text == ',')));
        uint64_t quoted = movemask((i8x64)(text == '"'));
        for (int shift = 1; shift < 64; shift *= 2) quoted ^= quoted << shift;
        quoted ^= carry;
        carry = 0 - (quoted >> 63);
        for (marks &= ~quoted; marks; marks &= marks - 1) out[++count] = 64 * i + __builtin_ctzll(marks);
    }
    out[0] = count;
}

#pragma once

#include <stdbool.h>
#include <stdint.h>

// Keeps a rare case out of a hot function, which then has fewer registers to save.
#define APART __attribute__((noinline))
// Also moves the code that calls it out of the way.
#define RARE __attribute__((cold, noinline))

static inline uint64_t low_bits(unsigned count) { return count >= 64 ? ~UINT64_C(0) : (UINT64_C(1) << count) - 1; }
static inline int64_t sign_extend(uint64_t value, unsigned bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}
static inline bool is_power_of_two(uint64_t value) { return value && !(value & (value - 1)); }
static inline unsigned trailing_zeros(uint64_t value) { return value ? (unsigned)__builtin_ctzll(value) : 64; }
static inline unsigned bit_width(uint64_t value) { return value ? 64 - (unsigned)__builtin_clzll(value) : 0; }
static inline unsigned floor_log2(uint64_t value) { return bit_width(value | 1) - 1; }
static inline uint64_t ceil_power_of_two(uint64_t value) {
    return value <= 1 ? 1 : UINT64_C(1) << bit_width(value - 1);
}
static inline uint64_t round_up(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }
static inline int64_t min_of(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_of(int64_t a, int64_t b) { return a > b ? a : b; }
static inline bool fits_signed(int64_t value, unsigned bits) { return value == sign_extend((uint64_t)value, bits); }

static inline uint8_t *write_little_endian(uint8_t *to, uint64_t value, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++) *to++ = (uint8_t)(value >> 8 * i);
    return to;
}

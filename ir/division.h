// The numbers that turn a division by a constant into a multiplication, after Granlund and Montgomery.
#pragma once

#include "support/bits.h"

// The low 64 bits of the least integer above 2^power / divisor.
static inline uint64_t scaled_reciprocal(uint64_t divisor, unsigned power) {
    uint64_t quotient = divisor == 1, remainder = divisor > 1;
    while (power--) {
        bool fits = remainder >= divisor - remainder;
        remainder = 2 * remainder - (fits ? divisor : 0);
        quotient = 2 * quotient + fits;
    }
    return quotient + 1;
}

// The least shift up to `most` at which the high half of a `width`-bit product is exact for every dividend of
// `precision` bits, or -1.
static inline int reciprocal_shift(uint64_t divisor, unsigned width, unsigned precision, int most) {
    for (int shift = 0; shift <= most; shift++) {
        unsigned power = width + (unsigned)shift;
        uint64_t error = scaled_reciprocal(divisor, power) * divisor - (power < 64 ? UINT64_C(1) << power : 0);
        if (power - precision >= 64 || error <= UINT64_C(1) << (power - precision)) return shift;
    }
    return -1;
}

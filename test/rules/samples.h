// Seeded random lanes, drawn mostly from where arithmetic goes wrong.
#pragma once

#include "ir/type.h"

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}
static inline unsigned random_below(Random *random, unsigned limit) { return (unsigned)(random_bits(random) % limit); }
static inline bool one_in(Random *random, unsigned odds) { return !random_below(random, odds); }

// Includes NaNs, infinities, denormals, ties of rounding and the limits of narrower types.
uint64_t sample_lane(Random *random, Type type);
// A small number other than zero.
uint64_t sample_tame_lane(Random *random, Type type);

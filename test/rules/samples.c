#include "test/rules/samples.h"

#include "ir/evaluate.h"

#include <math.h>

static uint64_t nudge(Random *random, uint64_t bits) { return bits + random_below(random, 3) - 1; }
static uint64_t some_bit(Random *random, unsigned bits) { return UINT64_C(1) << random_below(random, bits); }

static uint64_t sample_magnitude(Random *random, unsigned bits) {
    uint64_t bit = some_bit(random, bits), lane_size = UINT64_C(4) << random_below(random, 5);
    switch (random_below(random, 10)) {
    case 0: return random_below(random, 3);
    case 1: return random_below(random, bits + 1);
    case 2: return nudge(random, one_in(random, 2) ? bits : lane_size);
    case 3: return low_bits((unsigned)lane_size - random_below(random, 2)) + one_in(random, 3);
    case 4: return bit;
    case 5: return nudge(random, bit);
    case 6: return nudge(random, bit | bit >> (7 + random_below(random, 5)) | bit >> (23 + random_below(random, 32)));
    case 7: return nudge(random, bit | some_bit(random, bits));
    case 8: return random_bits(random) & (bit - 1);
    default: return random_bits(random);
    }
}

static uint64_t sample_float_magnitude(Random *random, Type type) {
    unsigned fraction = fraction_bits(type);
    uint64_t infinity = float_bits(type, INFINITY), exponent = random_bits(random) & infinity;
    uint64_t specials[] = {
        0, 0, infinity, infinity | infinity >> 1, infinity + 1, infinity - 1, 1, low_bits(fraction) + 1};
    switch (random_below(random, 8)) {
    case 0:
    case 1: return specials[random_below(random, sizeof specials / sizeof *specials)];
    case 2: return float_bits(type, 0.5 * random_below(random, 8));
    case 3: return nudge(random, float_bits(type, ldexp(1, (int)random_below(random, 92) - 26)));
    case 4: return nudge(random, float_bits(type, (double)sample_magnitude(random, 64) + 0.5 * one_in(random, 2)));
    case 5: return (one_in(random, 2) ? exponent : 0) | (sample_magnitude(random, fraction) & low_bits(fraction));
    case 6: return float_bits(type, ldexp((double)sample_magnitude(random, 64), -(int)random_below(random, 200)));
    default: return random_bits(random);
    }
}

uint64_t sample_lane(Random *random, Type type) {
    if (is_float(type)) {
        uint64_t magnitude = sample_float_magnitude(random, type) & (lane_sign_bit(type) - 1);
        return one_in(random, 2) ? magnitude | lane_sign_bit(type) : magnitude;
    }
    uint64_t magnitude = sample_magnitude(random, lane_bits(type));
    return (one_in(random, 4) ? -magnitude : magnitude) & lane_ones(type);
}

uint64_t sample_tame_lane(Random *random, Type type) {
    int number = 1 + (int)random_below(random, 4);
    if (lane_bits(type) == 1) return number & 1;
    if (one_in(random, 4)) number = -number;
    return is_float(type) ? float_bits(type, number) : (uint64_t)number & lane_ones(type);
}

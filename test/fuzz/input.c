// Lanes that are likely to show a fault.
#include "ir/evaluate.h"
#include "test/fuzz/generate.h"

#include <math.h>

static uint64_t random_integer(Random *random, Type type) {
    uint64_t near = random_below(random, 3) - UINT64_C(1), power = UINT64_C(1) << random_below(random, lane_bits(type));
    switch (random_below(random, 8)) {
    case 0: return near;
    case 1: return lane_sign_bit(type) + near;
    case 2: return power + near;
    case 3: return near - power;
    case 4: return random_below(random, 40) - UINT64_C(8);
    case 5: return random_bits(random) & (power - 1);
    default: return random_bits(random);
    }
}

static uint64_t random_magnitude(Random *random, Type type) {
    static const int edges[] = {0, 7, 8, 11, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64};
    uint64_t infinity = float_exponent_mask(type), fraction = random_bits(random) & low_bits(fraction_bits(type));
    uint64_t near = random_below(random, 3) - UINT64_C(1);
    switch (random_below(random, 16)) {
    case 0: return 0;
    case 1: return one_in(random, 2) ? infinity : infinity - 1;
    case 2: return infinity | float_quiet_bit(type) | (one_in(random, 2) ? fraction : 0);
    case 3: return fraction >> random_below(random, fraction_bits(type));
    case 4:
    case 5: return float_bits(type, ldexp(1, RANDOM_ITEM(random, edges))) + near;
    case 6: return float_bits(type, random_below(random, 8) + 0.5) + near;
    case 7: return random_bits(random) % infinity;
    case 8:
    case 9:
    case 10: return float_bits(type, ldexp(1, (int)random_below(random, 16) - 6)) | fraction;
    default: return float_bits(type, random_below(random, 40) / 4.0);
    }
}

uint64_t random_lane(Random *random, Type type) {
    if (!is_float(type)) return random_integer(random, type) & lane_ones(type);
    uint64_t sign = one_in(random, 3) ? lane_sign_bit(type) : 0;
    return sign | random_magnitude(random, type);
}

void generate_input(uint64_t seed, uint8_t input[BUFFER_SIZE]) {
    Random random = {~seed};
    for (unsigned at = 0; at < BUFFER_SIZE;) {
        Lane lane = LANE_I1 + at / ZONE_SIZE;
        bool is_zone = lane > LANE_I1 && lane < LANE_PTR;
        uint64_t bits = is_zone ? random_lane(&random, lane) : random_bits(&random);
        for (unsigned bit = 0; bit < (is_zone ? lane_bits(lane) : 64); bit += 8) input[at++] = (uint8_t)(bits >> bit);
    }
}

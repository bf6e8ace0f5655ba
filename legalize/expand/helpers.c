#include "legalize/expand/helpers.h"

enum { NIBBLE_VALUES = 16 };

__extension__ typedef unsigned __int128 Wide;

static unsigned lanes_in(const Builder *builder, Ref vector) { return lane_count(type_of(builder, vector)); }

Ref every_other_lane(Builder *builder, Ref a) {
    unsigned count = lanes_in(builder, a) / 2;
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++) picks[i] = (int16_t)(2 * i);
    return build_shuffle(builder, a, 0, picks, count);
}

Ref alternate_lanes(Builder *builder, Ref a, Ref b) {
    unsigned count = lanes_in(builder, a);
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, 2 * count);
    for (unsigned i = 0; i < 2 * count; i++) picks[i] = (int16_t)(i / 2 + i % 2 * count);
    return build_shuffle(builder, a, b, picks, 2 * count);
}

Ref blend_even_and_odd(Builder *builder, Ref a, Ref b) {
    unsigned count = lanes_in(builder, a);
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++) picks[i] = (int16_t)(i + i % 2 * count);
    return build_shuffle(builder, a, b, picks, count);
}

Ref reorder_groups(Builder *builder, Ref a, unsigned size, unsigned first, unsigned step) {
    unsigned count = lanes_in(builder, a);
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++) picks[i] = (int16_t)(i / size * size + (first + i * step) % size);
    return build_shuffle(builder, a, 0, picks, count);
}

Ref look_up_nibbles(Builder *builder, Ref bytes, uint64_t table, unsigned shift) {
    uint64_t lanes[NIBBLE_VALUES];
    for (unsigned i = 0; i < NIBBLE_VALUES; i++) lanes[i] = (table >> 4 * i & 15) << shift;
    Ref entries = build_lanes(builder, vector_of(LANE_I8, NIBBLE_VALUES), lanes);
    return build_op(builder, OP_PERMUTE, type_of(builder, bytes), entries, bytes, 0, 0);
}

// 2^power may need 129 bits, so this divides one less.
static Wide wide_multiplier(uint64_t divisor, unsigned power) {
    return (~(Wide)0 >> (128 - power)) / divisor + is_power_of_two(divisor) + 1;
}

uint64_t division_multiplier(uint64_t divisor, unsigned power) {
    return divisor ? (uint64_t)wide_multiplier(divisor, (unsigned)min_of(power, 128)) : 0;
}

int division_shift(uint64_t divisor, unsigned bits, unsigned dividend_bits) {
    for (unsigned power = bits; !(wide_multiplier(divisor, power) >> bits); power++) {
        Wide excess = wide_multiplier(divisor, power) * divisor - ((Wide)1 << power);
        if (excess <= (Wide)1 << (power - dividend_bits)) return (int)(power - bits);
    }
    return -1;
}

Ref division_multipliers(Builder *builder, Ref divisors, Ref powers) {
    Type type = type_of(builder, divisors);
    uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, lane_count(type));
    for (unsigned i = 0; i < lane_count(type); i++) {
        uint64_t divisor = constant_lane(builder->function, node_of(builder, divisors), i);
        uint64_t power = constant_lane(builder->function, node_of(builder, powers), i);
        lanes[i] = division_multiplier(divisor, lane_bits(type) + (unsigned)power) & lane_ones(type);
    }
    return build_lanes(builder, type, lanes);
}

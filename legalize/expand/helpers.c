#include "legalize/expand/helpers.h"

#include "ir/division.h"
#include "legalize/parts.h"

enum { NIBBLE_VALUES = 16 };

static unsigned lanes_in(const Builder *builder, Ref vector) { return lane_count(type_of(builder, vector)); }

Ref every_other_lane(Builder *builder, Ref a) { return every_nth_lane(builder, a, 2, lanes_in(builder, a) / 2); }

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

Ref division_multipliers(Builder *builder, Ref divisors, Ref powers) {
    Type type = type_of(builder, divisors);
    uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, lane_count(type));
    for (unsigned i = 0; i < lane_count(type); i++) {
        uint64_t divisor = constant_lane(builder->function, node_of(builder, divisors), i);
        uint64_t power = constant_lane(builder->function, node_of(builder, powers), i);
        lanes[i] = scaled_reciprocal(divisor, lane_bits(type) + (unsigned)min_of(power, 64)) & lane_ones(type);
    }
    return build_lanes(builder, type, lanes);
}

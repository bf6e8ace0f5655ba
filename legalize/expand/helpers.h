// The C behind the generic expansions.
#pragma once

#include "ir/rule_support.h"

// The integer type whose lanes hold those of `type` in a register.
static inline Type home_type(const Builder *builder, Type type) {
    const Machine *machine = builder->machine;
    int64_t least = is_vector(type) ? held_lane_bits(machine, type) : min_of(machine->integer_bits, 32);
    return with_integer_lanes(type, (unsigned)max_of(lane_bits(type), least));
}

static inline bool has_lane_masks(const Builder *builder) { return builder->machine->masks == MASKS_IN_LANES; }
static inline bool has_remote_lanes(const Builder *builder) { return builder->machine->has_remote_lanes; }
static inline unsigned widest_integer(const Builder *builder, Type type) {
    return widest_integer_like(builder->machine, type);
}

// a0 a2 a4 ...
Ref every_other_lane(Builder *builder, Ref a);
// a0 b0 a1 b1 ...
Ref alternate_lanes(Builder *builder, Ref a, Ref b);
// a0 b1 a2 b3 ...
Ref blend_even_and_odd(Builder *builder, Ref a, Ref b);
// Lane i of each group of `size` lanes gets that group's lane (first + i * step) modulo `size`.
Ref reorder_groups(Builder *builder, Ref a, unsigned size, unsigned first, unsigned step);

// Each byte, which must be below 16, picks a hexadecimal digit of `table`, which is then shifted left.
Ref look_up_nibbles(Builder *builder, Ref bytes, uint64_t table, unsigned shift);

// For two constants: the scaled_reciprocal of each divisor, for 2 to the lane width plus that lane's power.
Ref division_multipliers(Builder *builder, Ref divisors, Ref powers);

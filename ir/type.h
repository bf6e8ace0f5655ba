// A type is one integer: a lane type, and for a vector either a lane count or how that scales with the machine.
#pragma once

#include "support/bits.h"

typedef enum {
    LANE_VOID,
    LANE_I1,
    LANE_I8,
    LANE_I16,
    LANE_I32,
    LANE_I64,
    LANE_F16,
    LANE_BF16,
    LANE_F32,
    LANE_F64,
    LANE_PTR,
    LANE_KINDS
} Lane;

// A Lane is also the Type of its scalar.
typedef uint32_t Type;

enum {
    MAX_LANES = 4096,
    MAX_SCALED_LANES = 128,
    TYPE_LANE_BITS = 0xf,
    TYPE_VECTOR = 0x10,
    TYPE_SCALABLE = 0x20, // the machine decides the lane count, and the count field is 0
    TYPE_KINDS = 0x20,    // lane types, as scalars and as vectors
    TYPE_COUNT_SHIFT = 8,
    TYPE_SCALED_SHIFT = 24,
    TYPE_NAME_SIZE = 16,
};

static inline Lane lane_of(Type type) { return (Lane)(type & TYPE_LANE_BITS); }
static inline bool is_vector(Type type) { return type & TYPE_VECTOR; }
static inline bool is_scalable(Type type) { return type & TYPE_SCALABLE; }
// 1 for a scalar, 0 for a scalable vector.
static inline unsigned lane_count(Type type) { return is_vector(type) ? (uint16_t)(type >> TYPE_COUNT_SHIFT) : 1; }
static inline Type vector_of(Type lane, unsigned count) {
    return lane_of(lane) | TYPE_VECTOR | count << TYPE_COUNT_SHIFT;
}
// vxNT has N lanes for each unit of the machine's vscale. With an N of 0 it is vxT, which has the machine's own count.
static inline unsigned scaled_lanes(Type type) { return type >> TYPE_SCALED_SHIFT; }
static inline Type scalable_of(Type lane, unsigned scaled) {
    return lane_of(lane) | TYPE_VECTOR | TYPE_SCALABLE | scaled << TYPE_SCALED_SHIFT;
}
// The lanes of a fixed vector, or those of vxNT when vscale is 1.
static inline unsigned least_lanes(Type type) { return lane_count(type) + scaled_lanes(type); }
// A vector that scales if `type` does.
static inline Type with_least_lanes(Type type, unsigned count) {
    return scaled_lanes(type) ? scalable_of(type, count) : vector_of(type, count);
}
// The shape of `type` with the lanes of `lane`.
static inline Type with_lane(Type type, Type lane) { return (type & ~(Type)TYPE_LANE_BITS) | lane_of(lane); }
static inline Type mask_of(Type type) { return with_lane(type, LANE_I1); }

static inline bool is_integer(Type type) { return lane_of(type) >= LANE_I1 && lane_of(type) <= LANE_I64; }
static inline bool is_float(Type type) { return lane_of(type) >= LANE_F16 && lane_of(type) <= LANE_F64; }
static inline bool is_pointer(Type type) { return lane_of(type) == LANE_PTR; }
static inline bool is_mask(Type type) { return lane_of(type) == LANE_I1 && is_vector(type); }

// A pointer counts as 64 here; in memory it has Module.pointer_bits. Passes for a target see only integers.
static inline unsigned lane_bits(Type type) {
    static const uint8_t bits[TYPE_LANE_BITS + 1] = {0, 1, 8, 16, 32, 64, 16, 16, 32, 64, 64};
    return bits[lane_of(type)];
}

static inline unsigned type_bits(Type type) { return lane_bits(type) * lane_count(type); }
static inline unsigned type_bytes(Type type) { return (type_bits(type) + 7) / 8; }
static inline uint64_t lane_ones(Type type) { return low_bits(lane_bits(type)); }
static inline uint64_t lane_sign_bit(Type type) { return UINT64_C(1) << (lane_bits(type) - 1); }

// The stored bits of a float's significand.
static inline unsigned fraction_bits(Type type) {
    Lane lane = lane_of(type);
    return lane == LANE_F64 ? 52 : lane == LANE_F32 ? 23 : lane == LANE_F16 ? 10 : lane == LANE_BF16 ? 7 : 0;
}

// The narrowest integer lane that holds `bits` bits, up to 64.
static inline Lane integer_lane(unsigned bits) {
    return bits <= 1 ? LANE_I1 : bits <= 8 ? LANE_I8 : bits <= 16 ? LANE_I16 : bits <= 32 ? LANE_I32 : LANE_I64;
}

static inline Type with_integer_lanes(Type type, unsigned bits) { return with_lane(type, integer_lane(bits)); }
static inline Type as_integer(Type type) { return with_integer_lanes(type, lane_bits(type)); }

// A set of types, blind to lane counts: one bit for each lane type as a scalar, and one as a vector.
typedef uint32_t TypeSet;
static inline bool type_in(Type type, TypeSet set) { return set >> (type & (TYPE_LANE_BITS | TYPE_VECTOR)) & 1; }

typedef struct {
    char text[TYPE_NAME_SIZE];
} TypeName;

// "i32", "v8f32", "vxi16" or "vx4i32".
TypeName type_name(Type type);

// What the rows of this folder say.
#pragma once

#include "codegen/targets/aarch64/encoding.h"

enum {
    // Registers, named after their fields: vectors (z), predicates (p), general ones (g), and scalars in vector
    // registers (s). `dn` is the result again, and `g` the field of a governing predicate.
    KIND_ZD = 128,
    KIND_ZDN,
    KIND_ZN,
    KIND_ZM,
    KIND_ZNM,
    KIND_ZELEMENT,
    KIND_PD,
    KIND_PN,
    KIND_PM,
    KIND_PG,
    KIND_PGNM,
    KIND_GD,
    KIND_GN,
    KIND_GM,
    KIND_SD,
    KIND_SDN,
    KIND_SN,
    // Numbers.
    KIND_ZERO,
    KIND_BYTE,
    KIND_SHIFTED_BYTE,
    KIND_BITMASK,
    KIND_SIGNED5,
    KIND_UNSIGNED7,
    KIND_START,
    KIND_VECTORS,
    KIND_FACTOR,
    KIND_SHIFT_LEFT,
    KIND_SHIFT_RIGHT,
    KIND_BYTES_OFF,
    KIND_SCALED,
    // Words.
    KIND_Z,
    KIND_M,
    KIND_MUL,
    KIND_LSL,
    KIND_LOAD_EXTEND,
    KIND_STORE_EXTEND,
    KIND_PATTERN,
    // Addresses.
    KIND_INDEXED,
    KIND_NEAR,
    KIND_FAR,
};

// The size of a row is that of the first vector or predicate that has one. It usually goes into bits 22 and 23.
enum {
    ENCODING_UNSIZED = 1 << 0,
    ENCODING_CELL = 1 << 1,    // it is added to bits 21 and 22, without carries
    ENCODING_NARROW = 1 << 2,  // it is the one bit of a shift by nothing
    ENCODING_GATHER = 1 << 3,  // bit 30, for 64 bits
    ENCODING_SCATTER = 1 << 4, // bit 22, for 32 bits
    ENCODING_PREFIX = 1 << 5,  // a movprfx may come first
    ENCODING_WIDE = 1 << 6,    // bit 12, if the general registers have 64 bits
    FROM_SHIFT = 4,
};
#define ENCODING_FROM(bits) ((bits) << FROM_SHIFT) // the row is for this size of its last operand

static inline bool is_sve_row(const Row *row) { return row->kinds[0] >= KIND_ZD; }
static inline bool is_sve_modifier(unsigned modifier) { return modifier == 'z' || modifier == 'c' || modifier == 'n'; }

// False if the row does not take these arguments.
bool encode_sve(const MFunction *function, const Row *row, const Argument *arguments, uint32_t *code);

// What the rows of instructions.rows say.
#pragma once

#include "codegen/encode.h"

enum {
    // A general register (r), a vector register (x), either (v) or memory (m), named after the field that holds it.
    KIND_R = 1,
    KIND_RM,
    KIND_X,
    KIND_XM,
    KIND_M,
    KIND_V,
    KIND_RO, // in the opcode
    KIND_XI, // in an immediate
    KIND_A,  // the accumulator, which takes no bits
    KIND_X_HIGH,
    KIND_XM_LOW,
    KIND_XM_REGISTER,
    KIND_K, // a mask register
    KIND_KM,
    // Immediates.
    KIND_ONE,
    KIND_I8, // extended with its sign
    KIND_IB,
    KIND_IZ, // of the operation's size, up to 32 bits
    KIND_IQ,
    // The parts of an address that a template spells out.
    KIND_BASE,
    KIND_INDEX,
    KIND_SCALE,
    KIND_ABSOLUTE,
    KIND_FS,
    KIND_SYMBOL,
    KIND_TABLE,
    KIND_GOT,
    KIND_PLT,
    KIND_RIP,
    KIND_CALLEE,
    KIND_D32, // the suffix of a jump that is always long
    KIND_LABEL,
};

// Prefixes and maps have the numbers that VEX gives them. With a size of one byte, the opcode's last bit is clear.
enum {
    ENCODING_NP = 0,
    ENCODING_66 = 1,
    ENCODING_F3 = 2,
    ENCODING_F2 = 3,
    ENCODING_0F = 1 << 2,
    ENCODING_0F38 = 2 << 2,
    ENCODING_0F3A = 3 << 2,
    ENCODING_LONG = 0,
    ENCODING_QUAD = 1 << 4,
    ENCODING_WORD = 2 << 4,
    ENCODING_BYTE = 3 << 4,
    ENCODING_SIZED = 1 << 6, // as its last general register is
    ENCODING_VEX = 1 << 7,
    HAS_LAST_BYTE = 1 << 8,
    EXTENSION_SHIFT = 9,
    LAST_BYTE_SHIFT = 12,
    ENCODING_L1 = 1 << 20, // VEX has its bit for 256 bits set
    ENCODING_EVEX = 1 << 21,
};
#define ENCODING_EXT(digit) ((digit) << EXTENSION_SHIFT)                // in the place of a register
#define ENCODING_THEN(byte) (HAS_LAST_BYTE | (byte) << LAST_BYTE_SHIFT) // an immediate that the mnemonic stands for

// With EVEX: the lanes that a mask governs, and the size of the memory, which is the unit of a short offset.
enum { LANE_BITS_SHIFT = 32, PART_SHIFT = 40, BYTES_SHIFT = 48 };
#define MASKED_LANES(bits) (ENCODING_EVEX | (uint64_t)(bits) << LANE_BITS_SHIFT)
#define ENCODING_B MASKED_LANES(8)
#define ENCODING_W MASKED_LANES(16)
#define ENCODING_D MASKED_LANES(32)
#define ENCODING_Q MASKED_LANES(64)
#define ENCODING_PART(divisor) ((uint64_t)(divisor) << PART_SHIFT) // of the widest register
#define ENCODING_BYTES(count) ((uint64_t)(count) << BYTES_SHIFT)
static inline unsigned masked_lane_bits(uint64_t encoding) { return (uint8_t)(encoding >> LANE_BITS_SHIFT); }

extern const Encoder x86_encoder;
extern const Linking x86_linking;

// What the rows of instructions.rows say.
#pragma once

#include "codegen/encode.h"

enum {
    // Registers, named after their fields: a general one or zero (r), a general one or the stack pointer (sp), a
    // scalar in a vector register (f), a vector (v), and an element (e). `nm` is in two fields.
    KIND_RD = 1,
    KIND_RN,
    KIND_RM,
    KIND_RA,
    KIND_RNM,
    KIND_SPD,
    KIND_SPN,
    KIND_FD,
    KIND_FN,
    KIND_FM,
    KIND_FA,
    KIND_CONVERTED, // the result of fcvt
    KIND_VD,
    KIND_VN,
    KIND_VM,
    KIND_VNM,
    KIND_EVERY_LANE,
    KIND_TABLE,
    KIND_WHOLE_LIST,
    KIND_ED,
    KIND_EN,
    KIND_INSERTED_EN,
    KIND_EM,
    KIND_LANE_LIST,
    // Numbers.
    KIND_IMPLIED,
    KIND_ARITHMETIC,
    KIND_LOGICAL,
    KIND_HALFWORD,
    KIND_INVERTED_HALFWORD,
    KIND_IMM16,
    KIND_HALFWORD_PLACE,
    KIND_AMOUNT,
    KIND_SCALE,
    KIND_LOWEST,
    KIND_EXTRACTED,
    KIND_ROTATED,
    KIND_INSERTED,
    KIND_LEFT_BITS,
    KIND_RIGHT_BITS,
    KIND_BIT,
    KIND_FRACTION,
    KIND_LEFT, // shifts of the subject's lanes
    KIND_RIGHT,
    KIND_FIRST_BYTE,
    KIND_IMM8,
    KIND_BYTE_MASK,
    KIND_BYTE_PLACE,
    KIND_ONES_PLACE,
    KIND_PREFETCH,
    KIND_QUARTER_TURNS, // in degrees
    KIND_ODD_TURNS,
    // Words.
    KIND_CONDITION,
    KIND_OPPOSITE,
    KIND_BRANCH_CONDITION,
    KIND_SHIFT,
    KIND_MSL,
    KIND_EXTEND,
    KIND_LO12,
    KIND_GOT,
    KIND_DOMAIN,
    KIND_SYSTEM_REGISTER,
    KIND_THREAD_PART,
    KIND_GOT_LO12,
    // Addresses.
    KIND_MEMORY,
    KIND_PAIR_MEMORY,
    KIND_BARE,
    // Places.
    KIND_LABEL,
    KIND_CALLEE,
    KIND_PAGE,
    KIND_LOW_BITS,
    KIND_GOT_PAGE,
    KIND_GOT_ENTRY,
    KIND_THREAD_PAGE, // these two are of a descriptor or an offset, as the word before them says
    KIND_THREAD_ENTRY,
    KIND_DESCRIPTOR_LOW_BITS,
    KIND_DESCRIPTOR_CALL, // marks the next instruction, and has no bytes
};

// The fields that follow from the row's subject, which is its first argument unless `of` gives another.
enum {
    SUBJECT_MASK = 3,
    ENCODING_SF = 1 << 2,        // bit 31, if the first general register has 64 bits
    ENCODING_N = 1 << 3,         // bit 22, likewise
    ENCODING_Q = 1 << 4,         // bit 30, if a vector has 128 bits, or a general register 64
    ENCODING_SIZE = 1 << 5,      // bits 22 and 23: the log2 of a lane's bytes
    ENCODING_LOW_SIZE = 1 << 6,  // the same in bits 10 and 11
    ENCODING_SZ = 1 << 7,        // bit 22, for lanes of 64 bits; halves have an encoding nearby
    ENCODING_NARROW_SZ = 1 << 8, // bit 22, for lanes of 32 bits
    ENCODING_TYPE = 1 << 9,      // of a scalar float
    ENCODING_UNSHIFTED = 1 << 10,
    ENCODING_ACCESS = 1 << 11, // the size of a load or store of a vector register
    ENCODING_PAIR = 1 << 12,   // and of two
    ONLY_SHIFT = 13,
};
#define ENCODING_OF(index) (index)
#define ENCODING_ONLY(bits) ((bits) << ONLY_SHIFT) // the row is for this size of lane or register

extern const Encoder aarch64_encoder;
extern const Linking aarch64_linking;

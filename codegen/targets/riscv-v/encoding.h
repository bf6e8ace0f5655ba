// What the rows of instructions.rows say.
#pragma once

#include "codegen/encode.h"
#include "codegen/object/linking.h"

#include <elf.h>

enum {
    // Registers of any class, named after their fields. A source field may also hold a number of five bits.
    KIND_D = 1,
    KIND_S1,
    KIND_S2,
    KIND_S3,
    KIND_TWICE, // in both source fields
    KIND_IMMEDIATE,
    KIND_UPPER,
    KIND_FROM, // the address of a load
    KIND_TO,   // and of a store
    KIND_MASK,
    KIND_V0,
    KIND_ROUNDING,
    KIND_CSR,
    KIND_BEFORE, // the two sides of a fence
    KIND_AFTER,
    KIND_WIDTH, // the four parts of a vector type
    KIND_GROUP,
    KIND_TAIL,
    KIND_MASKED,
    KIND_LABEL,
    KIND_FAR,  // a symbol, a constant or a table, reached through an auipc before the instruction
    KIND_BASE, // the register of that auipc, if not the result
};

// Of a row with a far operand: its relocation.
#define ENCODING_BY(type) ((uint64_t)(R_RISCV_##type) << 32)

enum { JAL = 0x6f, JALR = 0x67, NOT_COMPRESSED = 3 };

// compress.c. The second is for a branch or jump without its distance.
uint32_t compress_instruction(uint32_t word);
uint32_t compress_branch(uint32_t word, int64_t distance);

extern const Encoder riscv_encoder;
extern const Linking riscv_linking;
// Fills in an auipc and the instruction after it.
bool put_far_distance(uint8_t *pair, int64_t distance);

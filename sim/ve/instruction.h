// A VE instruction, as the assembler leaves it for execution.
#pragma once

#include "sim/assembler.h"

enum { INSTRUCTION_SIZE = 8, MAX_OPERANDS = 5, REGISTER_COUNT = 64, MASK_COUNT = 16, ELEMENTS = 256 };
enum { REGISTER_SL = 8, REGISTER_FP, REGISTER_LR, REGISTER_SP };

// clang-format off
typedef enum {
    OP_NONE,
    // On a scalar, or on each element.
    OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_MAX, OP_MIN, OP_CMP, OP_AND, OP_OR, OP_XOR, OP_EQV, OP_NND,
    OP_SLL, OP_SRL, OP_SRA, OP_SFA, OP_LDZ, OP_PCNT, OP_BRV, OP_BSWP, OP_CVT, OP_COPY, OP_SHF,
    OP_MAD, OP_MSB, OP_NMAD, OP_NMSB, OP_SQRT, OP_ESTIMATE,
    OP_LOAD, OP_STORE,
    // Scalar.
    OP_LEA, OP_CMOV, OP_BRANCH, OP_JUMP, OP_BSIC, OP_SIC, OP_NOP, OP_SYSTEM,
    OP_LVL, OP_SVL, OP_SMVL, OP_LVS, OP_LSV, OP_LVM, OP_SVM,
    // Vector.
    OP_SEQ, OP_MRG, OP_MV, OP_CP, OP_EX, OP_GATHER, OP_SCATTER, OP_FMK, OP_PCVM, OP_LZVM, OP_TOVM,
} Opcode;
// clang-format on

// An i32 is in the lower half of a register or element, and an f32 in the upper.
typedef enum { TYPE_NONE, TYPE_I64, TYPE_I32, TYPE_F64, TYPE_F32 } ValueType;

// A condition is the set of outcomes for which it holds.
enum { IF_GREATER = 1, IF_LESS = 2, IF_EQUAL = 4, IF_NAN = 8, ALWAYS = 15 };

enum {
    IS_VECTOR = 1,
    IS_UNSIGNED = 2,
    IS_REDUCTION = 4,
    IS_ON_MASKS = 8,
    IS_PACKED = 16,
    ONLY_UPPER = 32,
    ONLY_LOWER = 64,
    EXTENDS_SIGN = 128,
    SHIFTS_LEFT = 256, // lea.sl
};

typedef enum { ROUND_EVEN, ROUND_ZERO, ROUND_UP, ROUND_DOWN, ROUND_AWAY } Rounding;

typedef enum {
    OPERAND_NONE,
    OPERAND_SCALAR,
    OPERAND_VECTOR,
    OPERAND_MASK,
    OPERAND_NUMBER,
    OPERAND_RUN,     // an M-immediate
    OPERAND_ADDRESS, // bits + index + base
    OPERAND_ELEMENT, // of vector `reg`, at bits + index
} OperandKind;

enum { NO_REGISTER = 0xff };

typedef struct {
    OperandKind kind;
    uint8_t reg, index; // `reg` is the base of an address
    uint64_t bits;
    int64_t small_index; // of an address, in place of an index register
    bool has_symbols;
} Operand;

typedef struct {
    Opcode opcode;
    unsigned traits, condition;
    unsigned size;               // of a memory access
    ValueType type, source_type; // the second is that of a conversion or a widening product
    Rounding rounding;
    Operand operands[MAX_OPERANDS];
    unsigned mask; // the optional last operand
    Place place;
} Instruction;

extern const Dialect ve_dialect;

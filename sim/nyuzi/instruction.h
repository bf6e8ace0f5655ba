// A Nyuzi instruction, as the assembler leaves it for the machine.
#pragma once

#include "sim/assembler.h"

enum { LANES = 16, VECTOR_SIZE = 64, INSTRUCTION_SIZE = 4, REGISTER_COUNT = 32 };
enum { REGISTER_GP = 28, REGISTER_FP, REGISTER_SP, REGISTER_RA };

typedef enum {
    OP_NONE, // data, or the gap between sections
    // Lane-wise arithmetic, up to OP_LAST_COMPARE.
    OP_OR,
    OP_AND,
    OP_XOR,
    OP_ADD_I,
    OP_SUB_I,
    OP_MULL_I,
    OP_MULH_I,
    OP_MULH_U,
    OP_SHL,
    OP_SHR,
    OP_ASHR,
    OP_CLZ,
    OP_CTZ,
    OP_SEXT_8,
    OP_SEXT_16,
    OP_MOVE,
    OP_ADD_F,
    OP_SUB_F,
    OP_MUL_F,
    OP_ITOF,
    OP_FTOI,
    OP_RECIPROCAL,
    OP_SHUFFLE,
    OP_CMPEQ_I,
    OP_CMPNE_I,
    OP_CMPGT_I,
    OP_CMPGE_I,
    OP_CMPLT_I,
    OP_CMPLE_I,
    OP_CMPGT_U,
    OP_CMPGE_U,
    OP_CMPLT_U,
    OP_CMPLE_U,
    OP_CMPEQ_F,
    OP_CMPNE_F,
    OP_CMPGT_F,
    OP_CMPGE_F,
    OP_CMPLT_F,
    OP_CMPLE_F,
    OP_GETLANE,
    OP_LOAD_U8,
    OP_LOAD_S8,
    OP_LOAD_U16,
    OP_LOAD_S16,
    OP_LOAD_32,
    OP_LOAD_SYNC,
    OP_STORE_8,
    OP_STORE_16,
    OP_STORE_32,
    OP_STORE_SYNC,
    OP_LOAD_V,
    OP_STORE_V,
    OP_LOAD_GATH,
    OP_STORE_SCAT,
    OP_DFLUSH,
    OP_B,
    OP_BZ,
    OP_BNZ,
    OP_CALL,
    OP_NOP,
    OP_TRAP,
    OP_FIRST_COMPARE = OP_CMPEQ_I,
    OP_LAST_COMPARE = OP_CMPLE_F,
} Opcode;

typedef enum { OPERAND_NONE, OPERAND_SCALAR, OPERAND_VECTOR, OPERAND_IMMEDIATE } OperandKind;

typedef struct {
    OperandKind kind;
    uint32_t value; // a register's number, or the immediate
} Operand;

typedef struct {
    Opcode opcode;
    Operand data; // the destination, the value stored, or the register that a branch tests
    Operand mask;
    Operand a, b; // the sources, of which `b` is always the last; or a base and an offset; or in `b` a branch's target
    Place place;
} Instruction;

extern const Dialect nyuzi_dialect;

// A made-up machine with few registers of three kinds, and helpers that write machine code for it.
#pragma once

#include "codegen/codegen.h"

// Six scalars, of which two are preserved; eight vectors, of which two are half preserved; one mask.
enum { SCALARS = 1, VECTORS, MASKS, SCALAR_COUNT = 6 };
enum {
    V4I32 = LANE_I32 | TYPE_VECTOR | 4 << TYPE_COUNT_SHIFT,
    V4I1 = LANE_I1 | TYPE_VECTOR | 4 << TYPE_COUNT_SHIFT,
};

extern const Target tiny_target, tiny_target_with_aligned_tuples;
extern const Form plain_form;

// The function has `block_count` empty blocks. Once they have their edges, finish_edges analyzes them.
MFunction *new_machine_function(const Target *target, Arena *arena, uint32_t block_count);
MEdge *add_machine_edge(MFunction *function, BlockId from, BlockId to);
void finish_edges(MFunction *function);

VReg add_vreg(MFunction *function, Type type);
// Rebuilding it takes a scratch register of that type, unless 0.
VReg add_rebuilt_vreg(MFunction *function, Type type, Type scratch, bool in_memory);
Inst *append_inst(MFunction *function, BlockId block, InstKind kind, const Operand *operands, unsigned count);

static inline Operand use_of(VReg vreg) { return (Operand){.vreg = vreg}; }
static inline Operand def_of(VReg vreg) { return (Operand){.role = ROLE_DEF, .vreg = vreg}; }

#define APPEND_INST(function, block, kind, ...)                                                                        \
    append_inst(function, block, kind, (Operand[]){__VA_ARGS__}, COUNT_OF(((Operand[]){__VA_ARGS__})))

// SVE2, the next level of AArch64.
//
// A register is cut into cells, one for each lane of a vxNT: N for each 128 bits, rounded up to 2, 4, 8 or 16. A lane
// lies in the low bits of its cell, and a mask's lane is the first bit of the cell in a predicate. All other bits are
// junk, as are the cells past the last lane. So types of one count agree on where each lane is, and lane-wise
// instructions can work at the lanes' own size. Fixed vectors stay as NEON has them, in the low 128 bits.
#pragma once

#include "codegen/targets/aarch64/aarch64.h"
#include "ir/scalable.h"

enum { PREDICATE_CLASS = 3 };

static inline unsigned cell_count(Type type) {
    return scaled_lanes(type) ? (unsigned)max_of((int64_t)ceil_power_of_two(scaled_lanes(type)), 2)
                              : GRANULE_BITS / lane_bits(type);
}
static inline unsigned cell_bits(Type type) { return GRANULE_BITS / cell_count(type); }

// operands.c
// A mask in one of the registers under which an instruction can run.
Operand governor_operand(Selector *selector, Ref mask);
// The same for a constant that is true in the lanes of the type, and in no other bit.
Operand lanes_operand(Selector *selector, Type type);
// How many lanes that is, if the type was fixed.
unsigned packed_length(const Builder *builder, const Node *packed);
// For `fields` registers of the type.
Operand vector_address(Selector *selector, Ref address, Type type, unsigned fields);
static inline unsigned multiple_of_vscale(const Builder *builder, Ref value) {
    return vscale_multiple(builder->function, node_of(builder, value));
}
// Whether the value is a mask whose true lanes come first, and that has no junk between them.
bool is_leading_mask(const Builder *builder, Ref mask);
// Whether it is a mask with no junk at all.
bool is_trimmed_mask(const Builder *builder, Ref mask);
// Whether a load has filled the rest of each cell with zeros.
bool is_loaded_with_zeros(const Builder *builder, Ref value);
static inline bool is_unpacked(const Builder *builder, Ref value) {
    return node_of(builder, value)->op == OP_SCALED_SLICE;
}
bool passes_scalable(const Builder *builder, const Node *call);
// Whether a float is plainly no signalling NaN.
bool is_canonical(const Builder *builder, Ref value);
bool has_two_uses_at_most(const Builder *builder, Ref value);

// accesses.c
// The node under another mask.
Ref with_mask(Builder *builder, const Node *node, Ref mask);
Ref strided_by_offsets(Builder *builder, const Node *access);
// A gather or scatter whose lanes are narrower in memory than the `bits` that they then have in registers.
Ref in_wider_lanes(Builder *builder, const Node *access, unsigned bits);

// loops.c
extern const LoopHooks sve_loops;

// frames.c
void add_scalable_area(Listing *listing);
void restore_whole_registers(Listing *listing);
// False if the copy is not of a vxNT.
bool add_scalable_copy(Listing *listing, const Inst *inst);

// peepholes.c
void revise_sve(Listing *listing);

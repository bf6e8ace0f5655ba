// What the description and the rules need from C.
#pragma once

#include "codegen/operands.h"
#include "codegen/syntax.h"
#include "legalize/lengths.h"

enum { ELEMENTS = 256, ELEMENT_BYTES = 8, IMMEDIATE_BITS = 7 };

extern const Syntax ve_syntax;
extern const Frames ve_frames;

// operands.c
// Whether an M-immediate has these bits: a run of ones at either end.
static inline bool is_run(int64_t bits) {
    return !((uint64_t)bits & ((uint64_t)bits + 1)) || !(~(uint64_t)bits & -(uint64_t)bits);
}
// What a register holds for a constant: an f32 is in the upper half.
static inline int64_t held_bits(Type type, int64_t bits) {
    return lane_of(type) == LANE_F32 ? (int64_t)((uint64_t)bits << 32) : sign_extend((uint64_t)bits, lane_bits(type));
}
// An immediate of 7 bits, or else a scalar register with the constant.
Operand small_constant(Selector *selector, Type type, int64_t bits);
// The same for any value; a splat is its scalar.
Operand small_source(Selector *selector, Ref value);
// The same with an M-immediate, to be printed with the modifier `r`.
Operand run_source(Selector *selector, Ref value);
// The node's mask, or nothing, to be printed with the modifier `m`.
Operand governing_mask(Selector *selector, const Node *node);
// Word `index` of a constant mask, whose first lane is the highest bit.
int64_t mask_word(const Builder *builder, const Node *mask, unsigned index);
// By how much each lane of a constant is above the one before; 0 if that varies.
int64_t ramp_step(const Builder *builder, const Node *constant);
static inline int64_t first_lane(const Builder *builder, const Node *constant) {
    return sign_extend(constant_lane(builder->function, constant, 0), lane_bits(constant->type));
}
const char *condition_name(Cond cond);
static inline bool is_governed_alike(const Node *a, const Node *b) { return a->predicate == b->predicate; }
static inline bool is_unordered(const Node *scatter) { return scatter->flags & FLAG_UNORDERED; }
static inline bool is_variadic(const Node *call) { return call->flags & FLAG_VARIADIC; }

// accesses.c: each returns 0 for an access that it does not suit.
Ref gather_loaded_lanes(Builder *builder, const Node *load);
Ref store_by_scatter(Builder *builder, const Node *store);
// A gather or scatter whose offsets rise evenly, as a strided access.
Ref as_strided(Builder *builder, const Node *access);

// shuffles.c
Ref ve_place_lanes(Builder *builder, Ref vector, const int16_t *lanes, unsigned count);
// Lane i is lane i + distance of the vector, modulo 256.
Ref rotated_lanes(Builder *builder, Type type, Ref vector, unsigned distance);
Ref permute_in_memory(Builder *builder, Ref vector, Ref indices);
Ref bitcast_in_memory(Builder *builder, Type type, Ref vector);
// A compress or expand of more than one register.
Ref move_picked_in_memory(Builder *builder, const Node *node);

// packing.c
void ve_pack_lanes(PassContext *context, Function *function);

// twins.c
// NULL if the operation has no packed instruction.
const char *packed_mnemonic(unsigned op);
Ref packed_meaning(Builder *builder, const Node *node);

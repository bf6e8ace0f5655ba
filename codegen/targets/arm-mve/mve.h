// What the description and the rules need from C.
#pragma once

#include "codegen/named_pass.h"
#include "codegen/operands.h"
#include "codegen/syntax.h"
#include "ir/rule_support.h"

enum { VECTOR_BITS = 128, VECTOR_BYTES = 16, SCRATCH_BYTES = 2 * VECTOR_BYTES };
enum { SUBSET_LOW = 1, SUBSET_EVEN, SUBSET_ODD };
enum { MODE_FLOAT = 1, MODE_VECTOR, MODE_WIDENING, MODE_BARE };

// aapcs32.c
void classify_aapcs32(CallSignature *signature);
bool aapcs32_returns_in_memory(const Type *members, unsigned count);
Type aapcs32_passed_vector(Type type, bool follows_llvm);

// syntax.c
extern const Syntax arm_mve_syntax;

// frames.c
extern const Frames arm_mve_frames;

// revise.c
void mve_revise(Listing *listing);
// That an instruction can come to, from before it is revised.
unsigned mve_most_bytes(const FinalInst *inst);

// tail_loops.c
extern const Pass arm_mve_passes[];
void mve_note_tail_loop(Selector *selector, const Ref *refs, uint32_t count);

// stepped_gathers.c
struct Reducer;
void mve_step_access(struct Reducer *reducer, Ref ref);
extern const LoopHooks mve_loops;

// sums.c: 0 if the reduction is no such sum.
Ref mve_sum_in_one_register(Builder *builder, const Node *reduction);

// operands.c
// The bits of a register that each lane of a vector has. A mask has one bit for each of those bytes.
static inline unsigned container_bits(Type type) {
    return (unsigned)max_of(lane_bits(type), lane_count(type) > 8 ? 8 : lane_count(type) > 4 ? 16 : 32);
}
// Whether a scalar instruction can hold the low 32 bits.
bool mve_is_immediate(int64_t value);
// The mnemonic, such as "vmov.i16", that fills a register with lanes of `type` from an immediate; NULL if none does.
const char *mve_fill_mnemonic(Type type, int64_t bits);
int64_t mve_fill_immediate(Type type, int64_t bits);
static inline bool can_fill(Type type, int64_t bits) { return mve_fill_mnemonic(type, bits); }
// Whether `vmov` takes the float as an immediate, which `mve_float_immediate` then spells.
bool mve_is_float_immediate(Type type, int64_t bits);
const char *mve_float_immediate(Builder *builder, Type type, int64_t bits);
// A constant mask as the predicate register holds it.
int64_t mve_predicate_bits(const Builder *builder, const Node *mask);
// NULL for a condition that the flags, or a vector compare, do not have.
const char *mve_flag_condition(Cond cond);
const char *mve_lane_condition(Cond cond);
static inline bool has_flag_condition(Cond cond) { return mve_flag_condition(cond); }
static inline bool has_lane_condition(Cond cond) { return mve_lane_condition(cond); }
// The ends of mnemonics that move lanes of `memory` from and to the containers of `type`: "b.s32", "b.32".
const char *mve_load_suffix(Type type, Type memory, bool is_signed);
const char *mve_store_suffix(Type type, Type memory);
static inline bool has_op(const Builder *builder, Ref value, unsigned op) { return node_of(builder, value)->op == op; }
// Whether the value comes from an instruction that fills the rest of its containers with zeros.
bool mve_is_zero_extended(const Builder *builder, Ref value);
// Whether the last operand of a vector instruction can be a core register.
bool mve_is_uniform(const Builder *builder, Ref vector);
// That core register, or else the vector's own.
Operand mve_last_source(Selector *selector, Ref vector);
// The register, or `zr` for the constant 0.
Operand mve_register_or_zero(Selector *selector, Ref value);
// The mask in the predicate register, for an instruction that also has a form without one.
Operand mve_predicate(Selector *selector, Ref mask);
// For an instruction whose offset counts `unit` bytes.
Operand mve_vector_address(Selector *selector, Ref address, Type type, unsigned unit);
static inline Operand piece_of(Selector *selector, Ref value, unsigned piece) {
    Operand operand = use_operand(selector, value);
    operand.piece = piece & 3;
    return operand;
}
static inline Operand low_register(Operand operand) {
    operand.subset = SUBSET_LOW;
    return operand;
}
static inline int64_t signed_number(const Builder *builder, Ref constant) {
    return sign_extend(const_bits(node_of(builder, constant)), lane_bits(type_of(builder, constant)));
}
// What the value adds to its first operand, if that is a constant; else 0.
static inline int64_t constant_addend(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    bool adds = node->op == OP_ADD && !node->predicate && has_op(builder, node->args[1], OP_CONST);
    return adds ? signed_number(builder, node->args[1]) : 0;
}
// A gather or scatter of two doublewords, as one of four words.
Ref mve_as_word_pairs(Builder *builder, const Node *access);
// A vector of 1, 2, 4 and so on, in the containers of a mask.
Operand mve_lane_weights(Selector *selector, Type mask);
Operand mve_loop_counter(Selector *selector, Ref next);
// The byte offsets of a shuffle's lanes in its two operands, stored 16 bytes apart.
Operand mve_shuffle_offsets(Selector *selector, const Node *shuffle);
// Whether lane i of a shuffle, wherever it is specified, is lane i ^ flip of the first operand.
bool mve_flips_lanes(const Builder *builder, const Node *shuffle, unsigned flip);
// Whether a shuffle makes 0, 0, 1, 1 of two lanes, as the mask of doublewords needs.
bool mve_doubles_two_lanes(const Builder *builder, const Node *shuffle);
// If a shuffle takes, for each of its containers, the same one of the smaller containers that lie there: which. Else
// -1.
int mve_taken_field(const Builder *builder, const Node *shuffle);
// The lane that a shuffle gives everywhere, or -1.
int mve_repeated_lane(const Builder *builder, const Node *shuffle);
// Whether the even and odd lanes of a shuffle are the lanes of its operands from `even` and from `odd`, in twos.
bool mve_alternates(const Builder *builder, const Node *shuffle, int even, int odd);

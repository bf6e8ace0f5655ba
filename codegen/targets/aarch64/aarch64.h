// What the description and the rules need from C.
#pragma once

#include "codegen/named_pass.h"
#include "codegen/operands.h"
#include "codegen/syntax.h"

enum { GENERAL_CLASS = 1, VECTOR_CLASS = 2 };
enum { SCRATCH = 16 };
enum { SUBSET_LOW = 1 };
typedef enum {
    ADDRESS_SCALED,
    ADDRESS_UNSCALED,
    ADDRESS_PAIRED,
    ADDRESS_BARE,
    ADDRESS_PRE_INDEXED, // only for frames
    ADDRESS_VECTORS,     // SVE's, whose offset counts registers
} AddressForm;

static inline Operand doubleword(Reg reg) { return sized_register(reg, 64); }

// aapcs64.c
void classify_aapcs64(CallSignature *signature);
Type aapcs64_passed_vector(Type type, bool follows_llvm);

// syntax.c
extern const Syntax aarch64_syntax;

typedef enum { SHAPE_NONE, SHAPE_GENERAL, SHAPE_SCALAR, SHAPE_VECTOR, SHAPE_ELEMENT, SHAPE_SCALABLE } RegisterShape;

// How an instruction names a register.
typedef struct {
    uint8_t shape, lanes, bits; // of a lane, if it has any
    uint8_t element, run_length;
} View;

View view_of(const MFunction *function, const Operand *operand, char modifier);
static inline View scalar_view(Reg reg, unsigned bits) {
    if (reg_class(reg) == GENERAL_CLASS) return (View){.shape = SHAPE_GENERAL, .bits = bits > 32 ? 64 : 32};
    return (View){.shape = SHAPE_SCALAR, .bits = (uint8_t)max_of((int64_t)ceil_power_of_two(bits), 8)};
}

// frames.c
extern const Frames aarch64_frames;
extern const Pass aarch64_passes[];
extern const InlineAssembly aarch64_inline_assembly;

// copies.c
// `to` = `from` + `number`. Overwrites the scratch register if the number has more than 24 bits.
void add_sum(Listing *listing, Reg to, Reg from, int64_t number);
void add_access(Listing *listing, bool stores, Reg reg, unsigned bytes, Operand address);
void add_aarch64_copy(Listing *listing, const Inst *inst);
void reach_aarch64_address(Listing *listing, const Inst *inst, Operand *address);
void expand_aarch64_pseudo(Listing *listing, const FinalInst *pseudo);

// factors.c
bool is_extended(const Builder *builder, Ref value);
// Whether all lanes of a vector are plainly the same.
bool is_uniform(const Builder *builder, Ref value);
// Whether a shuffle takes every other lane of its operands.
bool takes_alternate_lanes(const Builder *builder, const Node *shuffle, unsigned first);
// Whether a multiplication can read the value as one element of another register.
bool is_element(const Builder *builder, Ref value);
// That element, or else the value itself. Operand.number is 1 more than the lane.
Operand factor_operand(Selector *selector, Ref value);
Operand lane_operand(Selector *selector, Ref vector, int64_t lane);
// The same for the instructions that read the high half of their other factor.
bool is_high_factor(const Builder *builder, Ref value);
Operand high_factor_operand(Selector *selector, Ref value);

// operands.c
// The condition code after cmp, or for a float condition after fcmp; NULL if no one test of the flags does.
const char *condition_code(Cond cond);
static inline bool has_condition_code(Cond cond) { return condition_code(cond); }
// The low `bits` bits of `value`, over and over.
uint64_t repeat_bits(uint64_t value, unsigned bits);
// Whether and, orr and eor can hold a constant of `bits` bits.
bool is_logical_immediate(uint64_t value, unsigned bits);
// Its 13 bits N, immr and imms, for a register of 64 bits.
unsigned logical_fields(uint64_t value);
// The 8 bits from which fmov makes the float of `bits` bits that `pattern` repeats, or -1.
int float_immediate(uint64_t pattern, unsigned bits);
// If `pattern` repeats `bits` bits that are zero but for one byte, the position of that byte; else -1.
int byte_position(uint64_t pattern, unsigned bits);
// Whether a constant's register repeats after 64 bits, and those bits.
bool has_pattern(const Builder *builder, const Node *constant);
uint64_t pattern_of(const Builder *builder, const Node *constant);
Operand access_address(Selector *selector, Ref address, unsigned bytes);
// Whether an instruction can overwrite the value's register without a copy, as far as one can tell before allocation.
bool is_expendable(const Builder *builder, Ref value);
static inline bool is_block_param(const Builder *builder, Ref value) { return node_of(builder, value)->op == OP_PARAM; }
// Whether a float is plainly no signalling NaN.
bool is_quiet(const Builder *builder, Ref value);

// What the description and the rules need from C.
#pragma once

#include "codegen/operands.h"
#include "codegen/syntax.h"

enum { LANES = 16, WORD_BYTES = 4, BLOCK_BYTES = 64 };
// The sizes of signed immediates.
enum { ARITHMETIC_BITS = 14, MASKED_ARITHMETIC_BITS = 9, OFFSET_BITS = 15, MASKED_OFFSET_BITS = 10 };

extern const Syntax nyuzi_syntax;
extern const Frames nyuzi_frames;

// registers.c: what the selected instructions leave in the bits that a type does not count.
// Whether the register of a mask or i1 is zero just when no lane is true. A vector's is then zero past its last lane.
bool is_clean_mask(Builder *builder, Ref mask);
// Whether the register of an i1 is 0 or 0xffff, and so also a mask of all lanes.
bool is_full_mask(Builder *builder, Ref condition);
bool is_never_empty(Builder *builder, Ref mask);
// Whether a narrow scalar comes straight from a load, which extends it with zeros.
static inline bool is_loaded(const Builder *builder, Ref value) {
    return node_of(builder, value)->op == OP_LOAD && !node_of(builder, value)->predicate;
}
// What a register gets for a constant mask: one instruction's worth if the bits past the last lane can make it so.
int64_t mask_immediate(const Builder *builder, const Node *mask);
// The last source of an instruction: an immediate of up to `immediate_bits`, a scalar to broadcast, or the value
// itself.
Operand last_source(Selector *selector, Ref value, unsigned immediate_bits);
// The same for an operand of which only the low `bits` bits count.
Operand low_bits_source(Selector *selector, Ref value, unsigned bits, unsigned immediate_bits);
// The condition within the mnemonic of a compare; NULL if no instruction has it.
const char *compare_suffix(Cond cond);
static inline bool has_compare(Cond cond) { return compare_suffix(cond); }

// convention.c
void classify_nyuzi(CallSignature *signature);

// accesses.c: vector accesses from those of whole words. Each returns 0 for an access that it does not suit.
Ref load_from_blocks(Builder *builder, const Node *load);
Ref store_to_blocks(Builder *builder, const Node *store);
Ref load_by_gathers(Builder *builder, const Node *load);

// Instruction selection, and what the code generated from `select` and `branch` rules calls.
#pragma once

#include "codegen/target.h"
#include "ir/builder.h"

// `function` must be legal for the target. The result lives in its arena.
MFunction *select_instructions(const Target *target, Function *function, Arena *scratch, RuleLog *log);

// For guards, and the externs that take a builder.
static inline Builder *selector_builder(Selector *selector) { return (Builder *)selector; }

// Whether a node below the matched one can become part of its instruction. Asked for every inner operation that reads
// memory (`once` is implied) or is marked `:once`.
bool can_fold(Selector *selector, Ref ref);

// Adds the instruction for the matched node, or the block's branch, and returns its operands to be filled in.
Operand *select_form(Selector *selector, const Form *form, unsigned operand_count);
// Puts the latest instruction under the mask in one of its operands.
void use_as_mask(Selector *selector, Operand *operand, Masking masking);
// The matched node is `value` under another type.
void select_alias(Selector *selector, Ref value);

// Makes a constant that has been built during selection fit to be an operand.
Ref adopt_constant(Selector *selector, Ref constant);
Operand use_operand(Selector *selector, Ref value);
Operand result_operand(Selector *selector);
// The same two in place, which is much faster than copying what was written a moment ago.
void set_use(Selector *selector, Operand *operand, Ref value);
void set_result(Selector *selector, Operand *operand);
Operand scratch_operand(Selector *selector, Type type);
// The opcode or word that a rule has computed, by the hash of its name.
Operand named_opcode(Selector *selector, uint32_t hash);
Operand named_word(Selector *selector, uint32_t hash);

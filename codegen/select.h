// Instruction selection, and what the code generated from `select` and `branch` rules calls.
#pragma once

#include "codegen/target.h"
#include "ir/builder.h"

// `function` must be legal for the target. The result lives in `arena`.
MFunction *select_instructions(const Target *target, Function *function, Arena *arena, RuleLog *log);

// For guards, and the externs that take a builder.
Builder *selector_builder(Selector *selector);

// Whether a node below the matched one can become part of its instruction. Asked for every inner operation that reads
// memory (`once` is implied) or is marked `:once`.
bool can_fold(Selector *selector, Ref ref);

// Adds the instruction for the matched node, or the block's branch, and returns its operands to be filled in.
Operand *select_form(Selector *selector, const Form *form, unsigned operand_count);
// The matched node is `value` under another type.
void select_alias(Selector *selector, Ref value);

// Makes a constant that has been built during selection fit to be an operand.
Ref adopt_constant(Selector *selector, Ref constant);
Operand use_operand(Selector *selector, Ref value);
Operand result_operand(Selector *selector);
Operand scratch_operand(Selector *selector, Type type);
// The opcode or word that a rule has computed, by the hash of its name.
Operand named_opcode(Selector *selector, uint32_t hash);
Operand named_word(Selector *selector, uint32_t hash);

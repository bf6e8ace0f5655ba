// Operands that are more than one register, for select rules (see operands.rules).
#pragma once

#include "codegen/select.h"

// `address` in one of the target's address modes, for an access of `bytes` bytes.
Operand address_operand_in(Selector *selector, Ref address, unsigned mode, unsigned bytes);
static inline Operand plain_address(Selector *selector, Ref address) {
    return address_operand_in(selector, address, 0, 1);
}
// The value of an add, slot or symbol, as the address that an instruction computes.
Operand computed_address(Selector *selector, const Node *node);
// A register; or memory, if the value is a load of at least `bytes` bytes that can be folded.
Operand register_or_bytes(Selector *selector, Ref value, unsigned bytes);
// The same for an instruction that reads a whole register's worth.
Operand register_or_memory(Selector *selector, Ref value);
// The same, for one of the matched operation's own two operands: if that commutes, the allocator may swap them.
Operand either_or_memory(Selector *selector, Ref value);
// Where a constant is in the pool, laid out as in a register.
Operand pool_operand(Selector *selector, const Node *constant);
// The address of a table in the pool, whose size must be a power of two.
Operand pool_table(Selector *selector, const uint64_t *entries, unsigned count, unsigned entry_bytes);
// A register with a constant that the function itself may not have.
Operand constant_operand(Selector *selector, Type type, int64_t bits);
// The first of two to four values that the instruction wants in consecutive registers; the others may be 0.
Operand run_operand(Selector *selector, Ref a, Ref b, Ref c, Ref d);
// The same for the operands of an interleave. The result of a load_fields is such a run by itself.
Operand fields_operand(Selector *selector, Ref records);
// Of an interleave, or of the load_fields that is being selected.
unsigned field_count(const Selector *selector, const Node *records);
// A register with the address of memory that any one instruction may use as it likes. `bytes` is always the same.
Operand scratch_slot_operand(Selector *selector, unsigned bytes);
// The active length of a node's instruction, and that of all lanes of a type.
Operand length_operand(Selector *selector, const Node *node);
static inline Operand whole_length_operand(Type type) {
    return (Operand){.kind = OPERAND_NUMBER, .is_length = true, .number = lane_count(type)};
}
Operand symbol_operand(const Node *symbol);

// For an instruction that also computes `sum`, the next value of a loop's parameter, over its first operand.
Operand stepped_operand(Selector *selector, Ref sum);
// Whether that is possible: the value is of this block, and has only so many uses besides one on an edge.
bool is_passed_on(const Builder *builder, Ref value, unsigned other_uses);
// Whether nothing but the block's branch uses its condition.
bool is_only_test(const Builder *builder);
// The parameter `left`, less `step`, if just that goes back to it on this edge of the block; else 0.
Ref counted_down(const Builder *builder, Ref left, int64_t step, unsigned edge);

// Whether a symbol is certain to be in the same library as the code.
bool is_local_symbol(const Builder *builder, const Node *symbol);
bool is_initial_exec(const Builder *builder, const Node *symbol);
// The routine of ELF that finds a thread's data.
Operand thread_data_finder(Selector *selector);
static inline unsigned variant_of(const Node *node) { return node->aux; }
static inline bool is_tail_call(const Node *call) { return call->aux & CALL_MUST_TAIL; }
// The first 64 lanes of a constant mask.
uint64_t mask_constant_bits(const Builder *builder, const Node *mask);
static inline bool is_pooled(const Node *packed) { return packed->flags & FLAG_POOLED; }
static inline bool is_const_or_splat(const Builder *builder, Ref vector) {
    return node_of(builder, vector)->op == OP_CONST || node_of(builder, vector)->op == OP_SPLAT;
}

// The C behind Connex's rules.
#pragma once

#include "codegen/operands.h"
#include "codegen/syntax.h"

enum { LARGEST_TABLE = 64 };

extern const Syntax connex_syntax;

static inline unsigned machine_lanes(const Builder *builder) { return builder->machine->max_lanes[LANE_I16]; }

// One step of a reduction.
static inline Ref join_like(Builder *builder, const Node *reduction, Ref a, Ref b) {
    return build_binary(builder, reduction->aux, a, b);
}

// operands.c
// A statement that names this operand is left out.
static inline Operand absent_operand(void) { return text_operand(NULL); }
// A constant is written out, extended with its sign; anything else is a variable.
Operand host_operand(Selector *selector, Ref value);
// What goes before a variable to drop the junk above the bits of its type.
const char *integer_cast(Type type, bool is_signed);
// The C++ operator of a compare; NULL if it has none.
const char *compare_operator(Cond cond);
static inline bool has_compare_operator(Cond cond) { return compare_operator(cond); }
Operand lane_count_operand(Selector *selector, Type type);
// The lanes of a constant, or those that a shuffle picks, between commas.
Operand lane_list_operand(Selector *selector, const Node *node);
// Whether each lane of a constant is its first lane plus the lane's number.
bool counts_up(const Builder *builder, const Node *constant);
int64_t first_lane(const Builder *builder, const Node *constant);
// How many lanes a constant mask has on, if they are its first; else 0.
unsigned leading_lanes(const Builder *builder, const Node *mask);
// Whether every lane of the register is below 32, even those past the end of the vector.
bool is_safe_count(const Builder *builder, Ref value);
static inline unsigned slot_number(const Node *slot) { return slot->aux; }
// For the printer, which finds the arguments and results from it.
Operand call_operand(Selector *selector, const Node *call);

// offsets.c
// A gather or scatter with offsets of 64 bits, from those with narrower ones; 0 if its offsets come of wide lanes.
Ref narrow_offsets(Builder *builder, const Node *access);

// transfers.c
// Whether the host can do a vector access as it is.
bool is_transfer(const Builder *builder, const Node *access);
// The same access from transfers.
Ref make_transfers(Builder *builder, const Node *access);
// The low or high word of each lane; absent if the lanes have no high one.
Operand word_operand(Selector *selector, Ref value, bool is_high);
// These are absent if the access has no such part.
Operand mask_operand(Selector *selector, const Node *access);
Operand transfer_length_operand(Selector *selector, const Node *access);
const char *length_cast(const Builder *builder, const Node *access);
Operand if_volatile(Selector *selector, const Node *access);
// A shuffle that picks every nth lane of a load, as a strided load; else 0.
Ref load_picked_lanes(Builder *builder, const Node *shuffle);
// A store of a shuffle that interleaves runs of lanes, truncated or not, as a strided store of each run; else 0.
Ref store_interleaved_runs(Builder *builder, const Node *store, const Node *shuffle);

// routes.c. A rotation's immediate has the size of the ring above its low 16 bits, and the distance in them.
static inline int64_t rotation_distance(int64_t immediate) { return (int16_t)immediate; }
Ref rotation_as_shuffle(Builder *builder, Type type, Ref vector, int64_t immediate);
// Whether a few rotations make a shuffle, slice or concat.
bool has_route(const Builder *builder, const Node *node);
Ref route_lanes(Builder *builder, const Node *node);
// Whether the vectors of a node are short enough for all their lanes to pass round the ring.
bool can_sweep(const Builder *builder, const Node *node);
// A shuffle or a permute, done that way.
Ref sweep_lanes(Builder *builder, const Node *node);

// in_order.c
void loop_over_ordered_lanes(PassContext *context, Function *function);

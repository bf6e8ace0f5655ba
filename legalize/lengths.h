// Active lengths on a machine that has a register for them, in two stages.
#pragma once

#include "ir/builder.h"
#include "ir/pass.h"

// add-lengths: gives each vector operation a mask and a length in lanes. A plain one gets all lanes and its width, or
// the shorter length that all its users have. A mask that changes nothing becomes all lanes.
void add_lengths(PassContext *context, Function *function);
// count-elements: makes each length legal, and marks it so. It is then as wide as a pointer, and counts the elements
// of one register, at most as many as the operation has.
void count_elements(PassContext *context, Function *function);

// The type whose lanes a node's predicate counts.
Type governed_type(const Builder *builder, const Node *node);

// The length in a type that can hold any number of lanes.
static inline Ref widen_length(Builder *builder, Ref length) {
    return lane_bits(type_of(builder, length)) < 32 ? build_resize(builder, LANE_I32, length, false) : length;
}

static inline bool has_pass_through(const Builder *builder, const Node *node) {
    return predicate_part(builder->function, node, PREDICATE_ELSE);
}
// The node's mask; 0 if that is all lanes, or if the lanes that are off can as well be computed.
Ref mask_in_effect(const Builder *builder, const Node *node);
static inline bool has_mask_in_effect(const Builder *builder, const Node *node) {
    return mask_in_effect(builder, node);
}
// The node's length if that is a constant above 0, or absent; else 0.
unsigned constant_length(const Builder *builder, const Node *node);
static inline bool length_may_be_zero(const Builder *builder, const Node *node) {
    return !constant_length(builder, node);
}

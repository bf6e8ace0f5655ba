// What selection rules read from a native shuffle; see native.rules.
#pragma once

#include "ir/builder.h"
#include "legalize/shuffles/table.h"

static inline const ShuffleRow *row_of(const Builder *builder, const Node *node) {
    return &builder->machine->shuffles->rows[node->flags];
}
static inline ShuffleFamily row_family(const Builder *builder, const Node *node) {
    return row_of(builder, node)->family;
}
static inline unsigned row_lane_bits(const Builder *builder, const Node *node) {
    return row_of(builder, node)->lane_bits;
}
static inline unsigned row_block_bits(const Builder *builder, const Node *node) {
    unsigned bits = row_of(builder, node)->block_bits;
    return bits && bits < type_bits(node->type) ? bits : type_bits(node->type);
}
static inline bool row_zeroes(const Builder *builder, const Node *node) { return row_of(builder, node)->zeroes; }
static inline const char *row_mnemonic(const Builder *builder, const Node *node) {
    const ShuffleRow *row = row_of(builder, node);
    return is_float(node->type) && row->float_mnemonic ? row->float_mnemonic : row->mnemonic;
}
static inline int picked_lane(const Builder *builder, const Node *node, unsigned lane) {
    return shuffle_lanes(builder->function, node)[lane];
}

// How much of the low end of its last operand an instruction reads, in a register of `bits`.
static inline unsigned row_bits_read(const ShuffleRow *row, unsigned bits) {
    if (row->family == SHUFFLE_EXTEND) return bits / row->block_bits * row->lane_bits;
    if (row->block_bits) return bits;
    return row->family == SHUFFLE_BROADCAST ? row->lane_bits : row->family == SHUFFLE_ZIP_LOW ? bits / 2 : bits;
}
static inline unsigned bits_read(const Builder *builder, const Node *node) {
    return row_bits_read(row_of(builder, node), type_bits(node->type));
}

// For each lane that the immediate has to name, lowest first: the lane that it picks within its block.
static inline uint64_t permute_immediate(const Builder *builder, const Node *node) {
    unsigned block = row_block_bits(builder, node) / lane_bits(node->type);
    uint64_t fields = 0;
    for (unsigned i = row_of(builder, node)->repeats ? block : lane_count(node->type); i--;)
        fields = fields * block + ((unsigned)picked_lane(builder, node, i) & (block - 1));
    return fields;
}

// Likewise, one bit that is set where the second operand is taken.
static inline uint64_t blend_immediate(const Builder *builder, const Node *node) {
    unsigned count = lane_count(node->type);
    uint64_t bits = 0;
    for (unsigned i = row_of(builder, node)->repeats ? row_block_bits(builder, node) / lane_bits(node->type) : count;
         i--;)
        bits = bits * 2 + (picked_lane(builder, node, i) >= (int)count);
    return bits;
}

// The first lane that comes from the second operand: where an insert puts it.
static inline unsigned inserted_lane(const Builder *builder, const Node *node) {
    unsigned lane = 0;
    while (lane + 1 < lane_count(node->type) && picked_lane(builder, node, lane) < (int)lane_count(node->type)) lane++;
    return lane;
}

// How many lanes a shift or an align moves by.
static inline unsigned shuffle_distance(const Builder *builder, const Node *node) {
    if (row_family(builder, node) != SHUFFLE_SHIFT_UP) return (unsigned)picked_lane(builder, node, 0);
    unsigned last = row_block_bits(builder, node) / lane_bits(node->type) - 1;
    return last - (unsigned)picked_lane(builder, node, last);
}

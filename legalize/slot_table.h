// Vectors in stack slots, whose lanes can then be reached by address.
#pragma once

#include "ir/builder.h"

// A stack slot with room for a power of two of lanes, so that masking an index keeps it inside.
typedef struct {
    Ref address;
    Type type, address_type;
    unsigned room, align_log2, lane_log2;
} Table;

static inline Table new_table(Builder *builder, Type type) {
    Table table = {.type = type, .address_type = pointer_integer(builder->machine)};
    table.room = (unsigned)ceil_power_of_two(lane_count(type));
    table.lane_log2 = floor_log2(lane_bits(type) / 8);
    unsigned size = table.room << table.lane_log2;
    table.align_log2 = floor_log2((uint64_t)min_of(size, builder->machine->stack_alignment));
    table.address = build_verbatim(builder, &(Node){.op = OP_SLOT,
                                                    .type = table.address_type,
                                                    .aux = add_slot(builder->function, size, 1U << table.align_log2)});
    return table;
}

static inline Ref load_from(Builder *builder, Type type, Ref address, unsigned align_log2) {
    return build(builder,
                 &(Node){.op = OP_LOAD, .type = type, .args = {address}, .access = {.align_log2 = align_log2}});
}

static inline void store_to(Builder *builder, Ref value, Ref address, unsigned align_log2) {
    build(builder, &(Node){.op = OP_STORE, .args = {value, address}, .access = {.align_log2 = align_log2}});
}

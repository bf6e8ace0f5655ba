// Restates accesses in the forms that SVE has.
#include "codegen/targets/aarch64/sve/sve.h"
#include "ir/alias.h"
#include "legalize/lengths.h"

// With at most 256 lanes, the offsets of such a stride fit 32 bits.
enum { SHORT_STRIDE_BITS = 23 };

Ref with_mask(Builder *builder, const Node *node, Ref mask) {
    Node masked = *node;
    masked.predicate = build_predicate(builder, mask, 0, predicate_part(builder->function, node, PREDICATE_ELSE));
    return build(builder, &masked);
}

Ref strided_by_offsets(Builder *builder, const Node *access) {
    Node indexed = *access;
    Ref *distance = &indexed.args[address_operand(access) + 1];
    const Node *stride = node_of(builder, *distance);
    bool is_short = stride->op == OP_CONST ? fits_signed(const_signed(stride), SHORT_STRIDE_BITS)
                                           : lane_bits(stride->type) < SHORT_STRIDE_BITS;
    Type offsets = with_lane(governed_type(builder, access), is_short ? LANE_I32 : LANE_I64);
    Ref step = build_cast(builder, OP_SPLAT, offsets, build_resize(builder, offsets, *distance, true));
    *distance = build_binary(builder, OP_MUL, build_op(builder, OP_IOTA, offsets, 0, 0, 0, 0), step);
    indexed.op = access->type ? OP_GATHER : OP_SCATTER;
    indexed.access.signed_offsets = true;
    return build(builder, &indexed);
}

Ref in_wider_lanes(Builder *builder, const Node *access, unsigned bits) {
    Type type = governed_type(builder, access), wide = with_integer_lanes(type, bits);
    Node wider = *access;
    if (!wider.access.narrow_lane) wider.access.narrow_lane = lane_of(as_integer(type));
    Ref mask = predicate_part(builder->function, access, PREDICATE_MASK);
    if (mask) wider.predicate = build_predicate(builder, build_cast(builder, OP_TOMASK, mask_of(type), mask), 0, 0);
    if (access->type)
        wider.type = wide;
    else
        wider.args[0] =
            build_resize(builder, wide, build_cast(builder, OP_BITCAST, as_integer(type), access->args[0]), false);
    Ref value = build(builder, &wider);
    return access->type ? build_cast(builder, OP_BITCAST, type, build_resize(builder, as_integer(type), value, false))
                        : value;
}

// Vector accesses that are no single instruction. A machine may fault on a lane that is not aligned, and takes offsets
// as unsigned bytes.
#include "codegen/targets/riscv-v/riscv.h"
#include "ir/lane_moves.h"
#include "ir/rule_support.h"
#include "legalize/lengths.h"
#include "legalize/memory.h"
#include "passes/known_bits.h"

static Ref *offsets_of(Node *access) { return &access->args[access->type ? 1 : 2]; }

// Each byte's own address, from those of the lanes.
static Ref spread_addresses(Builder *builder, Ref addresses, Type bytes, unsigned size_log2) {
    Ref numbers = build_op(builder, OP_IOTA, with_lane(bytes, LANE_I16), 0, 0, 0, 0);
    Ref starts = build_op(builder, OP_PERMUTE, with_lane(bytes, LANE_I64), addresses,
                          build_with_number(builder, OP_LSHR, numbers, size_log2), 0, 0);
    return build_binary(
        builder, OP_ADD, starts,
        build_resize(builder, LANE_I64, build_with_number(builder, OP_AND, numbers, low_bits(size_log2)), false));
}

Ref access_unaligned(Builder *builder, const Node *access) {
    Type type = governed_type(builder, access), bytes = recut(type, LANE_I8);
    bool is_contiguous = access->op == OP_LOAD || access->op == OP_STORE;
    if (!is_contiguous && !is_scalable(type)) return 0; // lane by lane is shorter
    unsigned size_log2 = floor_log2(lane_bits(type) / 8);
    const Ref *parts = node_of(builder, access->predicate)->args;
    Ref mask = parts[PREDICATE_MASK], length = parts[PREDICATE_LENGTH], otherwise = parts[PREDICATE_ELSE];
    if (mask) {
        mask = build_cast(builder, OP_BITCAST, bytes, build_resize(builder, as_integer(type), mask, true));
        mask = build_compare(builder, COND_NE, mask, build_const(builder, bytes, 0));
    }
    if (length) {
        length = build_binary(builder, OP_UMIN, build_resize(builder, LANE_I64, length, false),
                              build_lane_count(builder, LANE_I64, type));
        length = build_with_number(builder, OP_SHL, length, size_log2);
    }
    Node of_bytes = *access;
    of_bytes.predicate =
        build_predicate(builder, mask, length, otherwise ? build_cast(builder, OP_BITCAST, bytes, otherwise) : 0);
    if (access->type)
        of_bytes.type = bytes;
    else
        of_bytes.args[0] = build_cast(builder, OP_BITCAST, bytes, access->args[0]);
    of_bytes.access.align_log2 = 0;
    Ref value = is_contiguous
                    ? build(builder, &of_bytes)
                    : by_addresses(builder, &of_bytes,
                                   spread_addresses(builder, lane_addresses(builder, access), bytes, size_log2));
    return access->type ? build_cast(builder, OP_BITCAST, type, value) : value;
}

Ref fit_offsets(Builder *builder, const Node *access) {
    Node fitted = *access;
    Ref offsets = *offsets_of(&fitted);
    unsigned bits = 64;
    if (!access->access.signed_offsets || is_non_negative(builder, offsets)) {
        int64_t needed = (int64_t)bit_width(possible_bits(builder, offsets)) + access->access.scale_log2;
        bits = lane_bits(integer_lane((unsigned)max_of(max_of(needed, lane_bits(type_of(builder, offsets))), 8)));
        fitted.access.signed_offsets = 0;
    }
    return with_byte_offsets(builder, &fitted, bits);
}

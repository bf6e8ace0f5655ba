// Memory accesses that are no single instruction.
#include "legalize/legalizer.h"

static bool is_write(const Node *node) { return node->type == LANE_VOID; }
static bool is_contiguous(const Node *node) { return node->op == OP_LOAD || node->op == OP_STORE; }
static bool is_strided(const Node *node) { return node->op == OP_LOAD_STRIDED || node->op == OP_STORE_STRIDED; }
static Ref address_of(const Node *node) { return node->args[is_write(node)]; }
// The stride or the offsets.
static Ref distance_of(const Node *node) { return node->args[is_write(node) + 1]; }
static Ref mask_part(const Builder *builder, const Node *node) {
    return predicate_part(builder->function, node, PREDICATE_MASK);
}

Ref offset_address(Builder *builder, Ref address, int64_t offset) {
    const Node *node = node_of(builder, address);
    if (node->op == OP_ADD && !node->predicate && node_of(builder, node->args[1])->op == OP_CONST) {
        offset = (int64_t)((uint64_t)offset + const_bits(node_of(builder, node->args[1])));
        address = node->args[0];
    }
    return build_binary(builder, OP_ADD, address, build_const(builder, node->type, (uint64_t)offset));
}

void move_access(Builder *builder, Node *access, int64_t offset) {
    access->args[is_write(access)] = offset_address(builder, address_of(access), offset);
    access->access.align_log2 = (uint32_t)min_of(access->access.align_log2, trailing_zeros((uint64_t)offset));
}

static Ref stride_times(Builder *builder, const Node *node, unsigned lanes) {
    Type type = pointer_integer(builder->machine);
    return build_binary(builder, OP_MUL, build_resize(builder, type, distance_of(node), true),
                        build_const(builder, type, lanes));
}

Ref split_access(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node);
    unsigned count = lane_count(type), middle = low_lane_count(count);
    Node part = node_for_lanes(builder, node, 0, middle);
    Ref low = build(builder, &part);
    part = node_for_lanes(builder, node, middle, count - middle);
    if (is_contiguous(node)) move_access(builder, &part, middle * lane_bits(type) / 8);
    if (is_strided(node))
        part.args[is_write(node)] =
            build_binary(builder, OP_ADD, address_of(node), stride_times(builder, node, middle));
    Ref high = build(builder, &part);
    return is_write(node) ? high : build_concat(builder, low, high);
}

Ref load_in_halves(Builder *builder, Ref load) {
    return can_reload(builder, load) ? split_access(builder, node_of(builder, load)) : 0;
}

Ref pad_access(Builder *builder, const Node *node, unsigned count) {
    Type type = governed_type(builder, node);
    Ref mask = mask_part(builder, node) ? mask_part(builder, node) : build_const(builder, mask_of(type), 1);
    Type padded = vector_of(type_of(builder, mask), count);
    uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, count);
    for (unsigned i = 0; i < count; i++) lanes[i] = i < lane_count(type) ? lane_ones(padded) : 0;
    mask = build_slice(builder, mask, 0, count);
    mask = build_binary(builder, OP_AND, mask, build_lanes(builder, padded, lanes));
    Node access = node_for_lanes(builder, node, 0, count);
    access.predicate = build_predicate(builder, mask, 0, predicate_part(builder->function, &access, PREDICATE_ELSE));
    Ref value = build(builder, &access);
    return is_write(node) ? value : build_slice(builder, value, 0, lane_count(type));
}

Ref select_after_load(Builder *builder, const Node *node) {
    Node load = *node;
    load.predicate = build_predicate(builder, mask_part(builder, node), 0, 0);
    return build_select(builder, mask_part(builder, node), build(builder, &load),
                        predicate_part(builder->function, node, PREDICATE_ELSE));
}

Ref with_offset_bits(Builder *builder, const Node *node, unsigned bits) {
    Node access = *node;
    access.args[is_write(node) + 1] =
        build_resize(builder, integer_lane(bits), distance_of(node), node->access.signed_offsets);
    access.access.signed_offsets = 1;
    return build(builder, &access);
}

Ref with_unsigned_offsets(Builder *builder, const Node *node, bool may_be_negative) {
    Node access = *node;
    access.access.signed_offsets = 0;
    if (!may_be_negative) return build(builder, &access);
    Type type = type_of(builder, distance_of(node));
    Ref *address = &access.args[is_write(node)];
    address[0] = offset_address(builder, address[0], (int64_t) - (lane_sign_bit(type) << node->access.scale_log2));
    address[1] = build_binary(builder, OP_XOR, address[1], build_const(builder, type, lane_sign_bit(type)));
    return build(builder, &access);
}

Ref with_byte_offsets(Builder *builder, const Node *node, unsigned bits) {
    Node access = *node;
    Ref offsets = build_resize(builder, integer_lane(bits), distance_of(node), node->access.signed_offsets);
    Ref scale = build_const(builder, type_of(builder, offsets), node->access.scale_log2);
    access.args[is_write(node) + 1] = build_binary(builder, OP_SHL, offsets, scale);
    access.access.scale_log2 = 0;
    return build(builder, &access);
}

Ref lane_addresses(Builder *builder, const Node *node) {
    Type data = governed_type(builder, node), type = with_lane(data, pointer_integer(builder->machine));
    Ref offsets;
    if (is_contiguous(node) || is_strided(node)) {
        Ref stride = is_strided(node) ? stride_times(builder, node, 1)
                                      : build_const(builder, lane_of(type), lane_bits(data) / 8);
        Ref numbers = build_op(builder, OP_IOTA, type, 0, 0, 0, 0);
        offsets = build_binary(builder, OP_MUL, numbers, build_cast(builder, OP_SPLAT, type, stride));
    } else {
        offsets = build_resize(builder, type, distance_of(node), node->access.signed_offsets);
        offsets = build_binary(builder, OP_SHL, offsets, build_const(builder, type, node->access.scale_log2));
    }
    return build_binary(builder, OP_ADD, offsets, build_cast(builder, OP_SPLAT, type, address_of(node)));
}

static unsigned lane_alignment_log2(const Builder *builder, const Node *node) {
    if (!is_contiguous(node)) return node->access.align_log2;
    return (unsigned)min_of(node->access.align_log2, floor_log2(lane_bits(governed_type(builder, node)) / 8));
}

Ref by_addresses(Builder *builder, const Node *node, Ref addresses) {
    Node access = *node;
    access.op = is_write(node) ? OP_SCATTER : OP_GATHER;
    access.args[is_write(node)] = build_const(builder, pointer_integer(builder->machine), 0);
    access.args[is_write(node) + 1] = addresses;
    access.access.align_log2 = lane_alignment_log2(builder, node);
    access.access.scale_log2 = 0;
    return build(builder, &access);
}

// The same access on lanes of another type, which `into_memory` and `from_memory` convert to and from.
static Ref access_as(Builder *builder, const Node *node, Type lane, Op into_memory, Op from_memory) {
    if (predicate_part(builder->function, node, PREDICATE_ELSE)) return select_after_load(builder, node);
    Type type = governed_type(builder, node);
    Node access = *node;
    access.access.narrow_lane = access.access.sign_extends = 0;
    if (node->predicate)
        access.predicate =
            build_predicate(builder, build_cast(builder, OP_TOMASK, mask_of(type), mask_part(builder, node)), 0, 0);
    if (is_write(node))
        access.args[0] = build_cast(builder, into_memory, with_lane(type, lane), node->args[0]);
    else
        access.type = with_lane(type, lane);
    Ref value = build(builder, &access);
    return is_write(node) ? value : build_cast(builder, from_memory, type, value);
}

Ref access_as_bytes(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node), bytes = vector_of(LANE_I8, type_bytes(type));
    Node access = *node;
    if (is_write(node))
        access.args[0] = build_cast(builder, OP_BITCAST, bytes, node->args[0]);
    else
        access.type = bytes;
    Ref mask = mask_part(builder, node);
    if (mask) {
        int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, lane_count(bytes));
        for (unsigned i = 0; i < lane_count(bytes); i++) picks[i] = (int16_t)(i / (lane_bits(type) / 8));
        access.predicate = build_predicate(builder, build_shuffle(builder, mask, 0, picks, lane_count(bytes)), 0, 0);
    }
    Ref value = build(builder, &access);
    return is_write(node) ? value : build_cast(builder, OP_BITCAST, type, value);
}

static Ref dummy_address(Builder *builder) {
    Legalizer *legalizer = legalizer_of(builder);
    if (!legalizer->dummy_address)
        legalizer->dummy_address = build_verbatim(builder, &(Node){.op = OP_SLOT,
                                                                   .type = pointer_integer(builder->machine),
                                                                   .aux = add_slot(builder->function, 8, 8)});
    return legalizer->dummy_address;
}

// Every lane, at other offsets; from the dummy slot unless `any` is true.
static Ref gather_from(Builder *builder, const Node *node, Ref any, Ref offsets) {
    Node gather = *node;
    gather.predicate = 0;
    gather.access.align_log2 = (uint32_t)min_of(node->access.align_log2, 3);
    gather.args[0] = build_select(builder, any, address_of(node), dummy_address(builder));
    gather.args[1] = offsets;
    return build(builder, &gather);
}

Ref gather_without_mask(Builder *builder, const Node *node) {
    if (node->flags & FLAG_VOLATILE) return 0;
    Type type = type_of(builder, distance_of(node));
    Ref mask = build_cast(builder, OP_TOMASK, mask_of(type), mask_part(builder, node));
    Ref bits = build_cast(builder, OP_TOBITS, LANE_I32, mask);
    Ref active = build_select(builder, mask, distance_of(node), build_const(builder, type, 0));
    Ref first = build_binary(builder, OP_UMIN, build_unary(builder, OP_CTTZ, bits),
                             build_const(builder, LANE_I32, lane_count(type) - 1));
    Ref borrowed = build_binary(builder, OP_PERMUTE, active,
                                build_cast(builder, OP_SPLAT, type, build_resize(builder, type, first, false)));
    Ref any = build_compare(builder, COND_NE, bits, build_const(builder, LANE_I32, 0));
    return gather_from(builder, node, any, build_select(builder, mask, active, borrowed));
}

Ref gather_at_largest_offset(Builder *builder, const Node *node) {
    if (node->flags & FLAG_VOLATILE) return 0;
    Type type = type_of(builder, distance_of(node));
    Ref mask = build_cast(builder, OP_TOMASK, mask_of(type), mask_part(builder, node));
    Ref active = build_select(builder, mask, distance_of(node), build_const(builder, type, 0));
    Ref largest = build_op(builder, OP_REDUCE, lane_of(type), active, 0, 0, OP_UMAX);
    Ref offsets = build_select(builder, mask, active, build_cast(builder, OP_SPLAT, type, largest));
    return gather_from(builder, node, build_op(builder, OP_REDUCE, LANE_I1, mask, 0, 0, OP_OR), offsets);
}

// A scalar access that is off goes to a dummy slot instead, which needs no branch.
static Ref redirect_when_off(Builder *builder, const Node *node) {
    if (predicate_part(builder->function, node, PREDICATE_ELSE)) return select_after_load(builder, node);
    Node access = *node;
    access.predicate = 0;
    access.access.align_log2 = (uint32_t)min_of(node->access.align_log2, 3);
    access.args[is_write(node)] =
        build_select(builder, mask_part(builder, node), address_of(node), dummy_address(builder));
    return build(builder, &access);
}

// For an integer that is not aligned well enough for the machine.
static Ref access_in_halves(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node), half = narrower_lanes(type);
    Ref shift = build_const(builder, type, lane_bits(half)), halves[2];
    for (unsigned i = 0; i < 2; i++) {
        Node part = *node;
        if (i) move_access(builder, &part, type_bytes(half));
        if (i && is_write(node)) part.args[0] = build_binary(builder, OP_LSHR, node->args[0], shift);
        halves[i] = access_as(builder, &part, half, OP_TRUNC, OP_ZEXT);
    }
    return is_write(node) ? halves[1]
                          : build_binary(builder, OP_OR, halves[0], build_binary(builder, OP_SHL, halves[1], shift));
}

static Ref expand_scalar_access(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node);
    if (node->predicate) return redirect_when_off(builder, node);
    if (type == LANE_I1) return access_as(builder, node, LANE_I8, OP_ZEXT, OP_TRUNC);
    if (is_float(type)) return access_as(builder, node, as_integer(type), OP_BITCAST, OP_BITCAST);
    if (type == LANE_I8) refuse_node(builder, node);
    return access_in_halves(builder, node);
}

static Ref one_lane_address(Builder *builder, const Node *node, unsigned lane) {
    if (is_contiguous(node))
        return offset_address(builder, address_of(node), lane * lane_bits(governed_type(builder, node)) / 8);
    if (is_strided(node)) return build_binary(builder, OP_ADD, address_of(node), stride_times(builder, node, lane));
    Type type = pointer_integer(builder->machine);
    Ref offset =
        build_resize(builder, type, build_extract(builder, distance_of(node), lane), node->access.signed_offsets);
    return build_binary(builder, OP_ADD, address_of(node),
                        build_binary(builder, OP_SHL, offset, build_const(builder, type, node->access.scale_log2)));
}

Ref load_element(Builder *builder, const Node *gather, Ref address) {
    remark_lane_by_lane(builder, gather);
    Access access = {.align_log2 = gather->access.align_log2, .region = gather->access.region};
    return build(builder, &(Node){.op = OP_LOAD,
                                  .flags = gather->flags & FLAG_VOLATILE,
                                  .type = lane_of(gather->type),
                                  .args = {address},
                                  .access = access});
}

static Ref access_lane_by_lane(Builder *builder, const Node *node) {
    if (predicate_part(builder->function, node, PREDICATE_ELSE)) return select_after_load(builder, node);
    Type type = governed_type(builder, node);
    if (lane_count(type) > 1) remark_lane_by_lane(builder, node);
    Ref mask = node->predicate ? build_cast(builder, OP_TOMASK, mask_of(type), mask_part(builder, node)) : 0;
    Ref result = build_undef(builder, type);
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        Ref is_on = mask ? build_extract(builder, mask, lane) : 0;
        if (node_of(builder, is_on)->op == OP_CONST && !const_bits(node_of(builder, is_on))) continue;
        Node access = {.op = is_write(node) ? OP_STORE : OP_LOAD,
                       .flags = node->flags & FLAG_VOLATILE,
                       .type = lane_of(node->type)};
        access.access = (Access){.align_log2 = lane_alignment_log2(builder, node), .region = node->access.region};
        if (is_write(node)) access.args[0] = build_extract(builder, node->args[0], lane);
        access.args[is_write(node)] = one_lane_address(builder, node, lane);
        access.predicate = build_predicate(builder, is_on, 0, 0);
        Ref value = build(builder, &access);
        if (!is_write(node)) result = build_insert(builder, result, value, lane);
    }
    return result;
}

// Only the bytes that hold an active lane are touched.
static Ref predicated_mask_access(Builder *builder, const Node *node) {
    if (predicate_part(builder->function, node, PREDICATE_ELSE)) return select_after_load(builder, node);
    unsigned count = lane_count(governed_type(builder, node)), padded = (unsigned)round_up(count, 8);
    Type bytes = vector_of(LANE_I8, padded / 8), bits = vector_of(LANE_I1, padded);
    Ref active = build_cast(builder, OP_TOMASK, vector_of(LANE_I1, count), mask_part(builder, node));
    if (padded > count)
        active = build_concat(builder, active, build_const(builder, vector_of(LANE_I1, padded - count), 0));
    Ref touched =
        build_compare(builder, COND_NE, build_cast(builder, OP_BITCAST, bytes, active), build_const(builder, bytes, 0));
    Node load = {
        .op = OP_LOAD, .flags = node->flags, .type = bytes, .args = {address_of(node)}, .access = node->access};
    load.predicate = build_predicate(builder, touched, 0, 0);
    Ref old = build_cast(builder, OP_BITCAST, bits, build(builder, &load));
    if (!is_write(node)) return build_slice(builder, old, 0, count);
    Node store = *node;
    store.args[0] = build_cast(builder, OP_BITCAST, bytes,
                               build_select(builder, active, build_slice(builder, node->args[0], 0, padded), old));
    store.predicate = load.predicate;
    return build(builder, &store);
}

Ref expand_mask_access(Builder *builder, const Node *node) {
    if (predicate_part(builder->function, node, PREDICATE_LENGTH)) return fold_length_into_mask(builder, node);
    if (!is_contiguous(node)) return access_as(builder, node, LANE_I8, OP_ZEXT, OP_TRUNC);
    if (node->predicate) return predicated_mask_access(builder, node);
    unsigned bytes = type_bytes(governed_type(builder, node));
    if (bytes > 8 || !is_power_of_two(bytes)) return split_access(builder, node);
    Type word = integer_lane(bytes * 8);
    Node access = *node;
    if (is_write(node))
        access.args[0] = build_cast(builder, OP_TOBITS, word, node->args[0]);
    else
        access.type = word;
    Ref value = build(builder, &access);
    return is_write(node) ? value : build_cast(builder, OP_FROMBITS, node->type, value);
}

Ref expand_access(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node);
    if (predicate_part(builder->function, node, PREDICATE_LENGTH)) return fold_length_into_mask(builder, node);
    if (!is_vector(type)) return expand_scalar_access(builder, node);
    if (is_mask(type)) return expand_mask_access(builder, node);
    if (node->access.narrow_lane)
        return access_as(builder, node, node->access.narrow_lane, OP_TRUNC,
                         node->access.sign_extends ? OP_SEXT : OP_ZEXT);
    if (!is_contiguous(node) || node->predicate || is_power_of_two(lane_count(type)))
        return access_lane_by_lane(builder, node);
    unsigned padded = (unsigned)ceil_power_of_two(lane_count(type)), padded_bytes = type_bytes(vector_of(type, padded));
    if (is_write(node) || node->flags & FLAG_VOLATILE || padded_bytes > min_of(access_alignment(node), 64))
        return split_access(builder, node);
    Node whole_block = *node;
    whole_block.type = vector_of(type, padded);
    // Only as one instruction may it read past its lanes.
    if (!builder->machine->is_native(builder, &whole_block)) return split_access(builder, node);
    return build_slice(builder, build(builder, &whole_block), 0, lane_count(type));
}

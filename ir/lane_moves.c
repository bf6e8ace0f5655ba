#include "ir/lane_moves.h"

Ref build_lane_count(Builder *builder, Type integer, Type vector) {
    if (!is_scalable(vector)) return build_const(builder, integer, lane_count(vector));
    if (!scaled_lanes(vector)) return build_op(builder, OP_WIDTH, integer, 0, 0, 0, 0);
    return build_with_number(builder, OP_MUL, build_op(builder, OP_VSCALE, integer, 0, 0, 0, 0), scaled_lanes(vector));
}

static Ref count_in_each_lane(Builder *builder, Type indices, Type vector) {
    return build_cast(builder, OP_SPLAT, indices, build_lane_count(builder, lane_of(indices), vector));
}

static Ref permute(Builder *builder, Ref table, Ref indices) {
    return build_op(builder, OP_PERMUTE, with_lane(type_of(builder, indices), type_of(builder, table)), table, indices,
                    0, 0);
}

static Ref pick_from_two(Builder *builder, Ref a, Ref b, Ref indices) {
    Ref count = count_in_each_lane(builder, type_of(builder, indices), type_of(builder, a));
    Ref first = permute(builder, a, indices),
        second = permute(builder, b, build_binary(builder, OP_SUB, indices, count));
    return build_select(builder, build_compare(builder, COND_ULT, indices, count), first, second);
}

// As wide as the lanes that they pick where that counts far enough, since machines permute by such indices.
static Type index_type(Type type) {
    bool fits_bytes = !is_scalable(type) && lane_count(type) < 128;
    return with_integer_lanes(type, (unsigned)min_of(max_of(lane_bits(type), fits_bytes ? 8 : 16), 32));
}

static Ref splice_start(Builder *builder, Ref offset, Type indices) {
    Ref start = build_resize(builder, indices, offset, true);
    Type type = type_of(builder, start);
    Ref from_end = build_binary(builder, OP_ADD, start, build_lane_count(builder, type, indices));
    Ref is_negative = build_compare(builder, COND_SLT, start, build_const(builder, type, 0));
    return build_cast(builder, OP_SPLAT, indices, build_select(builder, is_negative, from_end, start));
}

// For each lane of the result, the lane of a and then b that it takes.
static Ref build_sources(Builder *builder, const Node *node) {
    Type type = index_type(node->type);
    Ref lane = build_op(builder, OP_IOTA, type, 0, 0, 0, 0), count = count_in_each_lane(builder, type, type);
    switch (node->op) {
    case OP_REVERSE: return build_binary(builder, OP_SUB, build_with_number(builder, OP_SUB, count, 1), lane);
    case OP_SPLICE: return build_binary(builder, OP_ADD, lane, splice_start(builder, node->args[2], type));
    case OP_UNZIP_EVEN:
    case OP_UNZIP_ODD:
        return build_with_number(builder, OP_OR, build_with_number(builder, OP_SHL, lane, 1), node->op == OP_UNZIP_ODD);
    default: break;
    }
    if (node->op == OP_ZIP_HIGH) lane = build_binary(builder, OP_ADD, lane, count);
    Ref in_second = build_binary(builder, OP_MUL, build_with_number(builder, OP_AND, lane, 1), count);
    return build_binary(builder, OP_ADD, build_with_number(builder, OP_LSHR, lane, 1), in_second);
}

Ref shuffle_by_constant(Builder *builder, Ref a, Ref b, Ref indices) {
    const Node *sources = node_of(builder, indices);
    unsigned count = lane_count(sources->type), available = lane_count(type_of(builder, a)) * (b ? 2 : 1);
    if (!count || !available || !is_constant(sources)) return 0;
    int16_t *lanes = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++) {
        uint64_t source = constant_lane(builder->function, sources, i);
        lanes[i] = (int16_t)(source < available ? (int)source : ANY_LANE);
    }
    return build_shuffle(builder, a, b, lanes, count);
}

Ref expand_lane_move(Builder *builder, const Node *node) {
    Ref a = node->args[0], b = node->args[1], sources = build_sources(builder, node);
    Ref shuffled = shuffle_by_constant(builder, a, b, sources);
    return shuffled ? shuffled : b ? pick_from_two(builder, a, b, sources) : permute(builder, a, sources);
}

// vxNT on a machine that keeps it scalable. One that is too wide is a `scaled_concat` of its parts.
// Nothing here counts lanes: what a fixed vector does by lists of them is done by `iota` and `permute`.
#include "ir/scalable.h"
#include "ir/lane_moves.h"
#include "legalize/legalizer.h"
#include "legalize/lengths.h"
#include "legalize/memory.h"
#include "legalize/parts.h"

Ref build_join(Builder *builder, Ref low, Ref high) {
    Type type = type_of(builder, low);
    if (!scaled_lanes(type)) return build_concat(builder, low, high);
    return build_op(builder, OP_SCALED_CONCAT,
                    scalable_of(type, scaled_lanes(type) + scaled_lanes(type_of(builder, high))), low, high, 0, 0);
}

Ref build_part(Builder *builder, Ref vector, unsigned offset, unsigned count) {
    const Node *node = node_of(builder, vector);
    if (!scaled_lanes(node->type)) return is_vector(node->type) ? build_slice(builder, vector, offset, count) : vector;
    Type type = scalable_of(node->type, count);
    if (type == node->type && !offset) return vector;
    if (node->op == OP_CONST) return build_const(builder, type, const_bits(node));
    if (node->op == OP_UNDEF) return build_undef(builder, type);
    if (node->op == OP_SPLAT) return build_cast(builder, OP_SPLAT, type, node->args[0]);
    if (node->op != OP_SCALED_CONCAT) return build_op(builder, OP_SCALED_SLICE, type, vector, 0, 0, offset);
    unsigned middle = scaled_lanes(type_of(builder, node->args[0]));
    if (offset + count <= middle) return build_part(builder, node->args[0], offset, count);
    if (offset >= middle) return build_part(builder, node->args[1], offset - middle, count);
    Ref low = build_part(builder, node->args[0], offset, middle - offset);
    return build_join(builder, low, build_part(builder, node->args[1], 0, offset + count - middle));
}

static Ref count_of(Builder *builder, Type integer, Ref vector) {
    return build_lane_count(builder, integer, type_of(builder, vector));
}

// No vector has more lanes than these can number.
static Ref lane_numbers(Builder *builder, Type shape) {
    return build_op(builder, OP_IOTA, with_lane(shape, LANE_I16), 0, 0, 0, 0);
}

static Ref in_each_lane(Builder *builder, Type type, Ref number) {
    return build_cast(builder, OP_SPLAT, type, build_resize(builder, type, number, false));
}

static Ref permute(Builder *builder, Ref table, Ref indices) {
    return build_op(builder, OP_PERMUTE, with_lane(type_of(builder, indices), type_of(builder, table)), table, indices,
                    0, 0);
}

static Node node_for_half(Builder *builder, const Node *node, bool is_high) {
    Type shape = governed_type(builder, node), word = pointer_integer(builder->machine);
    unsigned middle = low_lane_count(scaled_lanes(shape)), offset = is_high ? middle : 0,
             count = is_high ? scaled_lanes(shape) - middle : middle;
    Node half = *node;
    if (is_vector(node->type)) half.type = scalable_of(node->type, count);
    for (unsigned i = 0; i < 3; i++) half.args[i] = build_part(builder, node->args[i], offset, count);
    if (!node->predicate) return half;
    const Ref *parts = node_of(builder, node->predicate)->args;
    Ref length = parts[PREDICATE_LENGTH], mask = build_part(builder, parts[PREDICATE_MASK], offset, count);
    if (length && is_high)
        length = build_binary(builder, OP_USUB_SAT, build_resize(builder, word, length, false),
                              build_lane_count(builder, word, scalable_of(shape, middle)));
    half.predicate = build_predicate(builder, mask, length, build_part(builder, parts[PREDICATE_ELSE], offset, count));
    return half;
}

static void advance_access(Builder *builder, Node *access, Type passed) {
    if (access->op == OP_GATHER || access->op == OP_SCATTER) return;
    Type word = pointer_integer(builder->machine);
    Ref *address = &access->args[!access->type];
    bool is_contiguous = access->op == OP_LOAD || access->op == OP_STORE;
    Ref stride = is_contiguous ? build_const(builder, word, lane_bits(passed) / 8)
                               : build_resize(builder, word, address[1], true);
    *address = build_binary(builder, OP_ADD, *address,
                            build_binary(builder, OP_MUL, build_lane_count(builder, word, passed), stride));
    if (is_contiguous)
        access->access.align_log2 = (uint32_t)min_of(access->access.align_log2, floor_log2(lane_bits(passed) / 8));
}

static Ref split_in_step(Builder *builder, const Node *node) {
    Node first = node_for_half(builder, node, false);
    Ref low = build(builder, &first);
    Node second = node_for_half(builder, node, true);
    if (has_trait(builder->function, node, TRAIT_READS | TRAIT_WRITES))
        advance_access(builder, &second, governed_type(builder, &first));
    if (node->op == OP_ACCUMULATE) second.args[0] = low;
    Ref high = build(builder, &second);
    if (node->op == OP_REDUCE) return build_binary(builder, node->aux, low, high);
    return is_vector(node->type) ? build_join(builder, low, high) : high;
}

Ref permute_in_halves(Builder *builder, const Node *node) {
    Ref table = node->args[0], indices = node->args[1];
    if (least_lanes(node->type) > least_lanes(type_of(builder, table)) ||
        !type_fits(builder, type_of(builder, indices))) {
        Ref low = permute(builder, table, low_lanes(builder, indices));
        return build_join(builder, low, permute(builder, table, high_lanes(builder, indices)));
    }
    indices = build_resize(builder, LANE_I16, indices, false);
    Ref low = low_lanes(builder, table),
        middle = in_each_lane(builder, type_of(builder, indices), count_of(builder, LANE_I16, low));
    Ref early = permute(builder, low, indices),
        late = permute(builder, high_lanes(builder, table), build_binary(builder, OP_SUB, indices, middle));
    return build_select(builder, build_compare(builder, COND_ULT, indices, middle), early, late);
}

static Ref split_extract(Builder *builder, const Node *node) {
    Ref low = low_lanes(builder, node->args[0]), lane = build_resize(builder, LANE_I32, node->args[1], false),
        middle = count_of(builder, LANE_I32, low);
    Ref early = build_op(builder, OP_EXTRACT, node->type, low, lane, 0, 0), high = high_lanes(builder, node->args[0]);
    Ref late = build_op(builder, OP_EXTRACT, node->type, high, build_binary(builder, OP_SUB, lane, middle), 0, 0);
    return build_select(builder, build_compare(builder, COND_ULT, lane, middle), early, late);
}

static Ref split_iota(Builder *builder, Type type) {
    unsigned middle = low_lane_count(scaled_lanes(type));
    Type rest = scalable_of(type, scaled_lanes(type) - middle);
    Ref low = build_op(builder, OP_IOTA, scalable_of(type, middle), 0, 0, 0, 0),
        high = build_op(builder, OP_IOTA, rest, 0, 0, 0, 0);
    return build_join(
        builder, low,
        build_binary(builder, OP_ADD, high, in_each_lane(builder, rest, count_of(builder, lane_of(type), low))));
}

static Ref split_picking(Builder *builder, const Node *node) {
    Ref vector = node->args[0], low_mask = low_lanes(builder, node->args[1]),
        high_mask = high_lanes(builder, node->args[1]);
    Ref low = build_binary(builder, node->op, low_lanes(builder, vector), low_mask);
    Ref picked = build_op(builder, OP_REDUCE, LANE_I16, build_resize(builder, LANE_I16, low_mask, false), 0, 0, OP_ADD);
    Ref lanes = lane_numbers(builder, node->op == OP_EXPAND ? type_of(builder, high_mask) : node->type);
    Type numbers = type_of(builder, lanes);
    Ref boundary = in_each_lane(builder, numbers, picked);
    if (node->op == OP_EXPAND) {
        Ref rest = permute(builder, vector, build_binary(builder, OP_ADD, lanes, boundary));
        return build_join(builder, low, build_binary(builder, OP_EXPAND, rest, high_mask));
    }
    Ref both = build_join(builder, low, build_binary(builder, OP_COMPRESS, high_lanes(builder, vector), high_mask));
    Ref gap = in_each_lane(builder, numbers, build_binary(builder, OP_SUB, count_of(builder, LANE_I16, low), picked));
    Ref past_gap = build_binary(builder, OP_ADD, lanes, gap);
    return permute(builder, both,
                   build_select(builder, build_compare(builder, COND_ULT, lanes, boundary), lanes, past_gap));
}

static Ref split_first(Builder *builder, const Node *node) {
    Type word = pointer_integer(builder->machine),
         early = scalable_of(LANE_I1, low_lane_count(scaled_lanes(node->type)));
    Ref low = build_cast(builder, OP_FIRST, early, node->args[0]),
        length = build_resize(builder, word, node->args[0], false);
    Ref rest = build_binary(builder, OP_USUB_SAT, length, build_lane_count(builder, word, early));
    return build_join(
        builder, low,
        build_cast(builder, OP_FIRST, scalable_of(LANE_I1, scaled_lanes(node->type) - scaled_lanes(early)), rest));
}

static Ref split_reduction(Builder *builder, const Node *node) {
    if (node->predicate || !is_power_of_two(scaled_lanes(type_of(builder, node->args[0]))))
        return split_in_step(builder, node);
    Ref low = low_lanes(builder, node->args[0]), high = high_lanes(builder, node->args[0]);
    Node half = *node, both = {.op = (uint16_t)node->aux,
                               .flags = node->flags & ~(FLAG_NSW | FLAG_NUW),
                               .type = type_of(builder, low),
                               .args = {low, high}};
    half.args[0] = build(builder, &both);
    return build(builder, &half);
}

// Each half of the result is such a move of two of the operands' four halves.
static Ref split_lane_move(Builder *builder, const Node *node) {
    int64_t middle = scaled_lanes(node->type) / 2;
    const Node *offset = node_of(builder, node->args[2]);
    bool is_near = node->op != OP_SPLICE ||
                   (offset->op == OP_CONST && const_signed(offset) >= -middle && const_signed(offset) < middle);
    if (!is_power_of_two(scaled_lanes(node->type)) || !is_near) return expand_node(builder, node);
    Ref halves[4] = {0}, results[2];
    for (unsigned i = 0; i < 4 && node->args[i / 2]; i++)
        halves[i] = (i % 2 ? high_lanes : low_lanes)(builder, node->args[i / 2]);
    for (unsigned i = 0; i < 2; i++) {
        Node half = {.op = node->op, .type = type_of(builder, halves[0]), .args = {0, 0, node->args[2]}};
        unsigned first = 2 * i, second = first + 1;
        if (node->op == OP_REVERSE) first = !i, second = 2;
        if (node->op == OP_SPLICE) first = i + (const_signed(offset) < 0), second = first + 1;
        if (node->op == OP_ZIP_LOW || node->op == OP_ZIP_HIGH) {
            first = node->op == OP_ZIP_HIGH, second = first + 2;
            half.op = i ? OP_ZIP_HIGH : OP_ZIP_LOW;
        }
        half.args[0] = halves[first];
        half.args[1] = halves[second];
        results[i] = build(builder, &half);
    }
    return build_join(builder, results[0], results[1]);
}

Ref split_scalable(Builder *builder, const Node *node) {
    if (has_trait(builder->function, node, TRAIT_READS | TRAIT_WRITES) && is_mask(governed_type(builder, node)))
        return expand_node(builder, node);
    if (is_lane_move(node->op)) return split_lane_move(builder, node);
    if (has_trait(builder->function, node, TRAIT_LANEWISE | TRAIT_READS | TRAIT_WRITES))
        return split_in_step(builder, node);
    switch (node->op) {
    case OP_SPLAT:
    case OP_FREEZE:
    case OP_OPAQUE:
    case OP_ACCUMULATE: return split_in_step(builder, node);
    case OP_REDUCE: return split_reduction(builder, node);
    case OP_FIRST: return split_first(builder, node);
    case OP_SCALED_CONCAT: return 0;
    case OP_SCALED_SLICE: return build_part(builder, node->args[0], node->aux, scaled_lanes(node->type));
    case OP_IOTA: return split_iota(builder, node->type);
    case OP_EXTRACT: return split_extract(builder, node);
    case OP_PERMUTE: return permute_in_halves(builder, node);
    case OP_BITCAST: return bitcast_in_halves(builder, node->type, node->args[0]);
    case OP_COMPRESS:
    case OP_EXPAND: return split_picking(builder, node);
    default: return expand_node(builder, node);
    }
}

Ref move_as_bytes(Builder *builder, const Node *node) {
    bool takes_two =
        node->op == OP_INSERT || node->op == OP_SHUFFLE || node->op == OP_CONCAT || node->op == OP_SCALED_CONCAT;
    Node wide = *node;
    wide.type = with_lane(node->type, LANE_I8);
    for (unsigned i = 0; i <= takes_two; i++)
        wide.args[i] = is_undef_value(builder, node->args[i])
                           ? build_undef(builder, with_lane(type_of(builder, node->args[i]), LANE_I8))
                           : build_resize(builder, LANE_I8, node->args[i], false);
    Ref bytes = build(builder, &wide);
    return build_compare(builder, COND_NE, bytes, build_const(builder, wide.type, 0));
}

static Ref expand_first(Builder *builder, const Node *node) {
    Ref length = widen_length(builder, node->args[0]), lanes = lane_numbers(builder, node->type);
    length = build_binary(builder, OP_UMIN, length, count_of(builder, type_of(builder, length), lanes));
    return build_compare(builder, COND_ULT, lanes, in_each_lane(builder, type_of(builder, lanes), length));
}

static Ref expand_insert(Builder *builder, const Node *node) {
    Ref lanes = lane_numbers(builder, node->type),
        everywhere = build_cast(builder, OP_SPLAT, node->type, node->args[1]);
    if (is_undef_value(builder, node->args[0])) return everywhere;
    Ref is_there =
        build_compare(builder, COND_EQ, lanes, in_each_lane(builder, type_of(builder, lanes), node->args[2]));
    return build_select(builder, is_there, everywhere, node->args[0]);
}

static Ref pad_to_bytes(Builder *builder, Ref mask) {
    unsigned missing = -scaled_lanes(type_of(builder, mask)) % 8;
    return missing ? build_join(builder, mask, build_const(builder, scalable_of(LANE_I1, missing), 0)) : mask;
}

// Only the bytes that hold an active lane are touched, and a store without a predicate pads the last with zeros.
static Ref access_mask(Builder *builder, const Node *node) {
    const Ref *parts = node_of(builder, node->predicate)->args;
    if (parts[PREDICATE_LENGTH]) return fold_length_into_mask(builder, node);
    if (parts[PREDICATE_ELSE]) return select_after_load(builder, node);
    Type type = governed_type(builder, node), bytes = scalable_of(LANE_I8, (scaled_lanes(type) + 7) / 8);
    Ref active = pad_to_bytes(builder, node->predicate ? parts[PREDICATE_MASK] : build_const(builder, type, 1));
    Ref touched =
        build_compare(builder, COND_NE, build_cast(builder, OP_BITCAST, bytes, active), build_const(builder, bytes, 0));
    Node access = *node;
    access.predicate = build_predicate(builder, touched, 0, 0);
    Ref bits = node->type ? 0 : pad_to_bytes(builder, node->args[0]);
    if (node->type || node->predicate) {
        Node load = {.op = OP_LOAD,
                     .flags = node->flags,
                     .type = bytes,
                     .args = {node->args[!node->type]},
                     .predicate = access.predicate,
                     .access = node->access};
        Ref old = build_cast(builder, OP_BITCAST, type_of(builder, active), build(builder, &load));
        if (node->type) return build_part(builder, old, 0, scaled_lanes(type));
        bits = build_select(builder, active, bits, old);
    }
    access.args[0] = build_cast(builder, OP_BITCAST, bytes, bits);
    return build(builder, &access);
}

Ref expand_scalable(Builder *builder, const Node *node) {
    if (node->op == OP_WIDTH) return build_lane_count(builder, node->type, scalable_of(LANE_I32, GRANULE_BITS / 32));
    if (!is_on_scaled_lanes(builder, node) || node->op >= OP_FIRST_TARGET) return 0;
    if (has_trait(builder->function, node, TRAIT_LANEWISE) || is_dot(node->op)) return 0;
    if (is_lane_move(node->op)) return expand_lane_move(builder, node);
    if (has_trait(builder->function, node, TRAIT_READS | TRAIT_WRITES)) {
        if (is_mask(governed_type(builder, node))) return access_mask(builder, node);
        if (is_narrow_access(node)) return expand_access(builder, node);
        refuse_node(builder, node);
    }
    if (node->predicate) return remove_predicate(builder, node);
    if (node->op == OP_FIRST) return expand_first(builder, node);
    if (node->op == OP_INSERT) return expand_insert(builder, node);
    if (node->op == OP_ACCUMULATE && node->type == LANE_I1) return expand_reduction(builder, node);
    if (node->op == OP_IOTA && is_mask(node->type))
        return build_resize(builder, LANE_I1, lane_numbers(builder, node->type), false);
    if (node->op == OP_PERMUTE && is_mask(type_of(builder, node->args[1]))) return 0;
    if (lane_of(node->type) == LANE_I1 && node->op != OP_REDUCE && node->op != OP_BITCAST)
        return move_as_bytes(builder, node);
    refuse_node(builder, node);
}

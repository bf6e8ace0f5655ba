// legalize-types: a vector with too many lanes for a register is split in two.
#include "legalize/legalizer.h"
#include "legalize/shuffles/shuffles.h"

Ref low_lanes(Builder *builder, Ref vector) {
    return build_part(builder, vector, 0, low_lane_count(least_lanes(type_of(builder, vector))));
}

Ref high_lanes(Builder *builder, Ref vector) {
    unsigned count = least_lanes(type_of(builder, vector)), low = low_lane_count(count);
    return build_part(builder, vector, low, count - low);
}

// Most operands have just been split at the same place, and the builder would take far longer to find that out.
static inline Ref slice_operand(Builder *builder, Ref value, unsigned offset, unsigned count) {
    const Node *node = node_of(builder, value);
    if (!is_vector(node->type)) return value;
    if (node->op == OP_CONCAT) {
        Ref part = node->args[offset != 0];
        bool is_at_an_end = !offset || offset + count == lane_count(node->type);
        if (is_at_an_end && lane_count(type_of(builder, part)) == count) return part;
    }
    return build_slice(builder, value, offset, count);
}

Node node_for_lanes(Builder *builder, const Node *node, unsigned offset, unsigned count) {
    Node part = *node;
    if (is_vector(node->type)) part.type = vector_of(node->type, count);
    for (unsigned i = 0; i < 3; i++) part.args[i] = slice_operand(builder, node->args[i], offset, count);
    if (!node->predicate) return part;
    const Ref *parts = node_of(builder, node->predicate)->args;
    Ref length = parts[PREDICATE_LENGTH], mask = slice_operand(builder, parts[PREDICATE_MASK], offset, count);
    if (length && offset) {
        length = widen_length(builder, length);
        length = build_binary(builder, OP_USUB_SAT, length, build_const(builder, type_of(builder, length), offset));
    }
    part.predicate =
        build_predicate(builder, mask, length, slice_operand(builder, parts[PREDICATE_ELSE], offset, count));
    return part;
}

static Ref split_lanewise(Builder *builder, const Node *node) {
    unsigned count = lane_count(node->type), middle = low_lane_count(count);
    Node part = node_for_lanes(builder, node, 0, middle);
    Ref low = build_in_place(builder, &part);
    part = node_for_lanes(builder, node, middle, count - middle);
    return build_concat(builder, low, build_in_place(builder, &part));
}

// The builder has already taken the slices that lie within one operand of a concat.
static Ref split_slice(Builder *builder, const Node *node) {
    const Node *source = node_of(builder, node->args[0]);
    unsigned offset = node->aux, count = lane_count(node->type), available = lane_count(source->type) - offset;
    if (type_fits(builder, source->type)) {
        unsigned middle = low_lane_count(count);
        Ref low = build_slice(builder, node->args[0], offset, middle);
        return build_concat(builder, low, build_slice(builder, node->args[0], offset + middle, count - middle));
    }
    if (source->op == OP_PACKED) {
        uint64_t *lanes = NEW_ZEROED(builder->scratch, uint64_t, count);
        for (unsigned i = 0; i < count && i < available; i++)
            lanes[i] = constant_lane(builder->function, source, offset + i);
        return build_lanes(builder, node->type, lanes);
    }
    unsigned middle = lane_count(type_of(builder, source->args[0]));
    Ref low = build_slice(builder, source->args[0], offset, middle - offset);
    return build_concat(builder, low, build_slice(builder, source->args[1], 0, count - (middle - offset)));
}

static Ref split_at_lane(Builder *builder, const Node *node) {
    Ref vector = node->args[0];
    const Node *index = node_of(builder, node->args[node->op == OP_INSERT ? 2 : 1]);
    if (index->op != OP_CONST) return expand_node(builder, node);
    unsigned lane = (unsigned)const_bits(index), middle = low_lane_count(lane_count(type_of(builder, vector)));
    if (node->op == OP_EXTRACT)
        return lane < middle ? build_extract(builder, low_lanes(builder, vector), lane)
                             : build_extract(builder, high_lanes(builder, vector), lane - middle);
    Ref low = low_lanes(builder, vector), high = high_lanes(builder, vector);
    if (lane < middle) return build_concat(builder, build_insert(builder, low, node->args[1], lane), high);
    return build_concat(builder, low, build_insert(builder, high, node->args[1], lane - middle));
}

static Ref split_tobits(Builder *builder, const Node *node) {
    Ref mask = node->args[0], low = build_cast(builder, OP_TOBITS, node->type, low_lanes(builder, mask));
    Ref high = build_cast(builder, OP_TOBITS, node->type, high_lanes(builder, mask));
    Ref shift = build_const(builder, node->type, low_lane_count(lane_count(type_of(builder, mask))));
    return build_binary(builder, OP_OR, low, build_binary(builder, OP_SHL, high, shift));
}

static Ref split_frombits(Builder *builder, const Node *node) {
    unsigned count = lane_count(node->type), middle = low_lane_count(count);
    Ref word = node->args[0], low = build_cast(builder, OP_FROMBITS, vector_of(node->type, middle), word);
    Ref rest = build_binary(builder, OP_LSHR, word, build_const(builder, type_of(builder, word), middle));
    return build_concat(builder, low, build_cast(builder, OP_FROMBITS, vector_of(node->type, count - middle), rest));
}

Ref split_lanes(Builder *builder, const Node *node) {
    if (has_trait(builder->function, node, TRAIT_LANEWISE) || node->op == OP_SPLAT || freezes(node->op))
        return split_lanewise(builder, node);
    if (has_trait(builder->function, node, TRAIT_READS | TRAIT_WRITES))
        return is_mask(governed_type(builder, node)) ? expand_mask_access(builder, node) : split_access(builder, node);
    switch (node->op) {
    case OP_CONCAT: return 0;
    case OP_SLICE: return split_slice(builder, node);
    case OP_SHUFFLE: return split_shuffle(builder, node);
    case OP_EXTRACT:
    case OP_INSERT: return split_at_lane(builder, node);
    case OP_TOBITS: return split_tobits(builder, node);
    case OP_FROMBITS: return split_frombits(builder, node);
    case OP_BITCAST: return expand_bitcast(builder, node);
    case OP_REDUCE:
    case OP_ACCUMULATE: return node->predicate ? remove_predicate(builder, node) : expand_reduction(builder, node);
    default: return expand_node(builder, node);
    }
}

Ref every_nth_lane(Builder *builder, Ref vector, unsigned step, unsigned count) {
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++) picks[i] = (int16_t)(i * step);
    return build_shuffle(builder, vector, 0, picks, count);
}

Ref slide_lanes(Builder *builder, Ref vector, int distance) {
    int count = (int)lane_count(type_of(builder, vector));
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (int i = 0; i < count; i++)
        picks[i] = (int16_t)(i + distance >= 0 && i + distance < count ? i + distance : count + i);
    return build_shuffle(builder, vector, build_const(builder, type_of(builder, vector), 0), picks, (unsigned)count);
}

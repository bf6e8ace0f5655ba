// Bitcasts that are more than a new name for a register.
#include "legalize/legalizer.h"

// Both sides are cut at the same bit, chosen by the side with the wider lanes.
Ref bitcast_in_halves(Builder *builder, Type to, Ref source) {
    Type from = type_of(builder, source), coarse = least_lanes(from) < least_lanes(to) ? from : to;
    unsigned cut = low_lane_count(least_lanes(coarse)) * lane_bits(coarse), taken = cut / lane_bits(from),
             made = cut / lane_bits(to);
    Ref low = build_cast(builder, OP_BITCAST, with_least_lanes(to, made), build_part(builder, source, 0, taken));
    Ref high = build_part(builder, source, taken, least_lanes(from) - taken);
    return build_join(builder, low,
                      build_cast(builder, OP_BITCAST, with_least_lanes(to, least_lanes(to) - made), high));
}

static Ref shifts_within_groups(Builder *builder, Type type, unsigned group, unsigned step) {
    uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, lane_count(type));
    for (unsigned i = 0; i < lane_count(type); i++) lanes[i] = i % group * step;
    return build_lanes(builder, type, lanes);
}

// Where narrow lanes are held in wide ones, bits have to move between lanes.
static Ref cut_lanes(Builder *builder, Type to, Ref source) {
    unsigned count = lane_count(to), group = lane_bits(type_of(builder, source)) / lane_bits(to);
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++) picks[i] = (int16_t)(i / group);
    Ref copies = build_shuffle(builder, source, 0, picks, count);
    Ref shifts = shifts_within_groups(builder, type_of(builder, copies), group, lane_bits(to));
    return build_resize(builder, to, build_binary(builder, OP_LSHR, copies, shifts), false);
}

static Ref join_lanes(Builder *builder, Type to, Ref source) {
    Type from = type_of(builder, source);
    unsigned count = lane_count(from), group = lane_bits(to) / lane_bits(from);
    Ref parts = build_resize(builder, to, source, false);
    parts = build_binary(builder, OP_SHL, parts,
                         shifts_within_groups(builder, with_lane(from, to), group, lane_bits(from)));
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (; count > lane_count(to); count /= 2) {
        Ref sides[2];
        for (unsigned side = 0; side < 2; side++) {
            for (unsigned i = 0; i < count / 2; i++) picks[i] = (int16_t)(2 * i + side);
            sides[side] = build_shuffle(builder, parts, 0, picks, count / 2);
        }
        parts = build_binary(builder, OP_OR, sides[0], sides[1]);
    }
    return parts;
}

Ref expand_bitcast(Builder *builder, const Node *node) {
    Ref source = node->args[0];
    Type to = node->type, from = type_of(builder, source), word = integer_lane(type_bits(to));
    if (is_mask(from) || is_mask(to)) {
        if (type_bits(to) > 64 || !is_power_of_two(type_bits(to))) return bitcast_in_halves(builder, to, source);
        if (is_mask(from)) return build_cast(builder, OP_BITCAST, to, build_cast(builder, OP_TOBITS, word, source));
    }
    if (is_mask(to)) return build_cast(builder, OP_FROMBITS, to, build_cast(builder, OP_BITCAST, word, source));
    if (!is_vector(from) && !is_vector(to)) refuse_node(builder, node);
    if (!is_vector(from))
        return build_cast(builder, OP_BITCAST, to, build_cast(builder, OP_SPLAT, vector_of(from, 1), source));
    if (!is_vector(to)) return build_extract(builder, build_cast(builder, OP_BITCAST, vector_of(to, 1), source), 0);
    bool moves_bits =
        lane_bits(from) != lane_bits(to) && (pads_lanes(builder->machine, from) || pads_lanes(builder->machine, to));
    if (!moves_bits) return bitcast_in_halves(builder, to, source);
    Ref bits = build_cast(builder, OP_BITCAST, as_integer(from), source);
    Ref moved = lane_bits(to) < lane_bits(from) ? cut_lanes(builder, as_integer(to), bits)
                                                : join_lanes(builder, as_integer(to), bits);
    return build_cast(builder, OP_BITCAST, to, moved);
}

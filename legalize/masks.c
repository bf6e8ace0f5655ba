// legalize-masks, for machines whose masks are lanes of all ones or all zeros. A mask that has a width becomes `tomask`
// of such lanes. One that has none yet (a constant, splat, `first` or `frombits`) stays, and each user builds it at the
// width that it needs.
#include "legalize/legalizer.h"
#include "passes/known_bits.h"

// The width that fills a 128-bit register, as C compilers pass masks.
unsigned default_mask_bits(Type mask) {
    return (unsigned)min_of(max_of(128 / (int64_t)ceil_power_of_two(lane_count(mask)), 8), 64);
}

// 0 if the mask can take any width.
static unsigned own_bits(const Builder *builder, Ref mask) {
    const Node *node = node_of(builder, mask);
    return node->op == OP_TOMASK ? lane_bits(type_of(builder, node->args[0])) : 0;
}

static Ref as_mask(Builder *builder, Ref lanes) {
    return build_cast(builder, OP_TOMASK, mask_of(type_of(builder, lanes)), lanes);
}

static Ref spread_signs(Builder *builder, Ref lanes) {
    Type type = type_of(builder, lanes);
    return build_op(builder, OP_ICMP, type, lanes, build_const(builder, type, 0), 0, COND_SLT);
}

// Each lane gets the part of `word` that holds its bit, and tests that bit.
static Ref spread_bits(Builder *builder, Type type, Ref word) {
    unsigned count = lane_count(type), bits = lane_bits(type);
    Ref parts;
    if (count <= bits) {
        parts = build_cast(builder, OP_SPLAT, type, build_resize(builder, type, word, false));
    } else if (bits == 8) {
        // Every 16 bytes hold the whole word, so no byte has to leave its own 16.
        unsigned padded = (unsigned)round_up(count, 16);
        if (count <= 32) word = build_resize(builder, LANE_I32, word, false);
        Ref words = build_cast(builder, OP_SPLAT, recut(vector_of(LANE_I8, padded), type_of(builder, word)), word);
        int16_t picks[64];
        for (unsigned i = 0; i < count; i++) picks[i] = (int16_t)(i / 16 * 16 + i / 8);
        parts =
            build_shuffle(builder, build_cast(builder, OP_BITCAST, vector_of(LANE_I8, padded), words), 0, picks, count);
    } else {
        Ref rest = build_binary(builder, OP_LSHR, word, build_const(builder, type_of(builder, word), bits));
        Ref low = spread_bits(builder, vector_of(type, bits), word);
        return build_concat(builder, low, spread_bits(builder, vector_of(type, count - bits), rest));
    }
    uint64_t lanes[64];
    for (unsigned i = 0; i < count; i++) lanes[i] = UINT64_C(1) << i % bits;
    Ref tested = build_lanes(builder, type, lanes);
    return build_op(builder, OP_ICMP, type, build_binary(builder, OP_AND, parts, tested), tested, 0, COND_EQ);
}

Ref mask_as_lanes(Builder *builder, Ref mask, unsigned bits) {
    const Node *node = node_of(builder, mask);
    Type type = with_integer_lanes(node->type, bits);
    switch (node->op) {
    case OP_TOMASK: return mask_as_lanes(builder, node->args[0], bits);
    case OP_UNDEF: return build_const(builder, type, 0);
    case OP_SPLAT:
        if (!is_mask(node->type)) break;
        return build_cast(builder, OP_SPLAT, type, build_resize(builder, type, node->args[0], true));
    case OP_FIRST: return mask_as_lanes(builder, first_lanes_by_compare(builder, type, node->args[0], bits), bits);
    case OP_FROMBITS: return spread_bits(builder, type, node->args[0]);
    case OP_CONST:
    case OP_LANES:
    case OP_PACKED: {
        uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, lane_count(type));
        for (unsigned i = 0; i < lane_count(type); i++)
            lanes[i] = constant_lane(builder->function, node, i) ? lane_ones(type) : 0;
        return build_lanes(builder, type, lanes);
    }
    default: break;
    }
    bool narrows = bits < lane_bits(node->type);
    return build(
        builder,
        &(Node){.op = narrows ? OP_TRUNC : OP_SEXT, .flags = narrows ? FLAG_NSW : 0, .type = type, .args = {mask}});
}

// Narrowing is cheaper than widening once the wide form takes several registers.
static unsigned common_bits(const Builder *builder, const Node *node) {
    unsigned chosen = 0;
    for (unsigned i = 0; i < 3; i++) {
        unsigned bits = own_bits(builder, node->args[i]);
        if (!chosen || (bits && bits < chosen && !type_fits(builder, with_integer_lanes(node->type, chosen))))
            chosen = bits;
    }
    return chosen ? chosen : default_mask_bits(type_of(builder, node->args[node->op == OP_SELECT]));
}

// An unspecified lane of a mask is still one bit, but the same lane of wider ones is any bits.
static bool leaves_lanes_unspecified(const Builder *builder, const Node *node) {
    unsigned count = lane_count(node->type);
    if (node->op == OP_SLICE) return node->aux + count > lane_count(type_of(builder, node->args[0]));
    for (unsigned i = 0; node->op == OP_SHUFFLE && i < count; i++)
        if (shuffle_lanes(builder->function, node)[i] == ANY_LANE) return true;
    return node->op == OP_PERMUTE;
}

// The same operation, with every mask among its operands and result in lanes of `bits` bits.
static Ref widen_masks(Builder *builder, const Node *node, unsigned bits) {
    Node wide = *node;
    for (unsigned i = 0; i < 3; i++)
        if (is_mask(type_of(builder, node->args[i]))) wide.args[i] = mask_as_lanes(builder, node->args[i], bits);
    if (node->predicate) {
        const Ref *parts = node_of(builder, node->predicate)->args;
        wide.predicate =
            build_predicate(builder, mask_as_lanes(builder, parts[PREDICATE_MASK], bits), 0, parts[PREDICATE_ELSE]);
    }
    if (lane_of(node->type) != LANE_I1) return build(builder, &wide);
    wide.type = with_integer_lanes(node->type, bits);
    if (node->op == OP_INSERT) wide.args[1] = build_resize(builder, wide.type, node->args[1], true);
    Ref value = build(builder, &wide);
    if (leaves_lanes_unspecified(builder, node)) value = spread_signs(builder, value);
    return is_vector(node->type) ? as_mask(builder, value) : build_resize(builder, LANE_I1, value, false);
}

static Ref extract_from_mask(Builder *builder, const Node *node) {
    const Node *mask = node_of(builder, node->args[0]);
    if (lane_count(mask->type) > 64) return widen_masks(builder, node, common_bits(builder, node));
    Type word = lane_count(mask->type) > 32 ? LANE_I64 : LANE_I32;
    Ref bits = build_cast(builder, OP_TOBITS, word, node->args[0]);
    return build_resize(builder, LANE_I1,
                        build_binary(builder, OP_LSHR, bits, build_resize(builder, word, node->args[1], false)), false);
}

static Ref mask_to_bits(Builder *builder, const Node *node) {
    const Node *mask = node_of(builder, node->args[0]);
    if (mask->op != OP_FROMBITS)
        return widen_masks(builder, &(Node){.op = OP_TOBITS, .type = node->type, .args = {node->args[0]}},
                           common_bits(builder, node));
    Ref word = build_resize(builder, node->type, mask->args[0], false);
    return build_binary(builder, OP_AND, word, build_const(builder, node->type, low_bits(lane_count(mask->type))));
}

Ref put_masks_in_lanes(Builder *builder, const Node *node) {
    Type operand = type_of(builder, node->args[0]);
    if (has_trait(builder->function, node, TRAIT_READS | TRAIT_WRITES)) {
        Type data = governed_type(builder, node);
        return is_mask(data) ? expand_mask_access(builder, node) : widen_masks(builder, node, lane_bits(data));
    }
    if (node->predicate) return remove_predicate(builder, node);
    switch (node->op) {
    case OP_TOMASK:
    case OP_SPLAT:
    case OP_FIRST:
    case OP_FROMBITS: return 0;
    case OP_TOBITS:
        return node->type == LANE_I1 ? build_extract(builder, node->args[0], 0) : mask_to_bits(builder, node);
    case OP_ICMP:
    case OP_FCMP:
    case OP_SETCC:
        if (lane_bits(operand) == 1 || (is_float(operand) && !has_native_compare(builder, COND_FOEQ, operand))) break;
        return widen_masks(builder, node, lane_bits(operand));
    case OP_SELECT:
        return widen_masks(builder, node, is_mask(node->type) ? common_bits(builder, node) : lane_bits(node->type));
    case OP_PERMUTE:
        if (is_mask(type_of(builder, node->args[1]))) break;
        return widen_masks(builder, node, common_bits(builder, node));
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_FREEZE:
    case OP_OPAQUE:
    case OP_SHUFFLE:
    case OP_SLICE:
    case OP_CONCAT:
    case OP_INSERT: return widen_masks(builder, node, common_bits(builder, node));
    case OP_EXTRACT: return extract_from_mask(builder, node);
    case OP_SEXT: return mask_as_lanes(builder, node->args[0], lane_bits(node->type));
    case OP_ZEXT:
        return build_binary(builder, OP_AND, mask_as_lanes(builder, node->args[0], lane_bits(node->type)),
                            build_const(builder, node->type, 1));
    case OP_TRUNC: {
        if (node->flags & FLAG_NSW)
            return as_mask(builder, is_all_sign_bits(builder, node->args[0]) ? node->args[0]
                                                                             : spread_signs(builder, node->args[0]));
        Ref one = build_const(builder, operand, 1);
        return build_compare(builder, COND_EQ, build_binary(builder, OP_AND, node->args[0], one), one);
    }
    default: break;
    }
    return expand_node(builder, node);
}

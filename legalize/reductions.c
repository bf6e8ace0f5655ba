// Reductions: a tree of lane-wise operations, or a chain where the order is fixed.
#include "legalize/legalizer.h"

static Ref join(Builder *builder, const Node *reduction, Ref a, Ref b) {
    return build(builder, &(Node){.op = (uint16_t)reduction->aux,
                                  .flags = reduction->flags & ~(FLAG_NSW | FLAG_NUW),
                                  .type = type_of(builder, a),
                                  .args = {a, b}});
}

static Ref reduce(Builder *builder, const Node *reduction, Ref lanes) {
    return build(builder, &(Node){.op = OP_REDUCE,
                                  .flags = reduction->flags,
                                  .type = lane_of(type_of(builder, lanes)),
                                  .args = {lanes},
                                  .aux = reduction->aux});
}

static Ref accumulate(Builder *builder, const Node *node) {
    Ref total = node->args[0], lanes = node->args[1];
    bool order_matters = (node->aux == OP_FADD || node->aux == OP_FMUL) && !(node->flags & FLAG_REASSOC);
    if (!order_matters) return join(builder, node, total, reduce(builder, node, lanes));
    for (unsigned i = 0; i < lane_count(type_of(builder, lanes)); i++)
        total = join(builder, node, total, build_extract(builder, lanes, i));
    return total;
}

static Ref reduce_mask(Builder *builder, const Node *node) {
    unsigned count = lane_count(type_of(builder, node->args[0]));
    Type word = count > 32 ? LANE_I64 : LANE_I32;
    Ref bits = build_cast(builder, OP_TOBITS, word, node->args[0]);
    switch (node->aux) {
    case OP_OR:
    case OP_UMAX:
    case OP_SMIN: return build_compare(builder, COND_NE, bits, build_const(builder, word, 0));
    case OP_XOR:
    case OP_ADD: return build_resize(builder, LANE_I1, build_unary(builder, OP_CTPOP, bits), false);
    default: return build_compare(builder, COND_EQ, bits, build_const(builder, word, low_bits(count)));
    }
}

// Joins the high lanes into the low ones.
static Ref fold_in_two(Builder *builder, const Node *node, Ref lanes) {
    Ref low = low_lanes(builder, lanes), high = high_lanes(builder, lanes);
    Type type = type_of(builder, low);
    unsigned count = lane_count(type), short_count = lane_count(type_of(builder, high)),
             room = builder->machine->max_lanes[lane_of(type)];
    if (short_count == count) return join(builder, node, low, high);
    if (room && short_count % room == 0) {
        Ref joined = join(builder, node, build_slice(builder, low, 0, short_count), high);
        return build_concat(builder, joined, build_slice(builder, low, short_count, count - short_count));
    }
    Ref padding = build_const(builder, vector_of(type, count - short_count), identity_of(node));
    return join(builder, node, low, build_concat(builder, high, padding));
}

Ref expand_reduction(Builder *builder, const Node *node) {
    if (node->op == OP_ACCUMULATE) return accumulate(builder, node);
    Ref lanes = node->args[0];
    Type type = type_of(builder, lanes);
    if (lane_count(type) == 1) return build_extract(builder, lanes, 0);
    if (is_mask(type)) {
        bool fits = lane_count(type) <= 64 && (builder->machine->masks == MASKS_IN_LANES || type_fits(builder, type));
        return fits ? reduce_mask(builder, node) : reduce(builder, node, fold_in_two(builder, node, lanes));
    }
    unsigned held_bits = held_lane_bits(builder->machine, type);
    bool is_signed = node->aux == OP_SMIN || node->aux == OP_SMAX,
         is_unsigned = node->aux == OP_UMIN || node->aux == OP_UMAX;
    if ((is_signed || is_unsigned) && lane_bits(type) < held_bits)
        return build_resize(builder, type,
                            reduce(builder, node, build_resize(builder, integer_lane(held_bits), lanes, is_signed)),
                            false);
    return reduce(builder, node, fold_in_two(builder, node, lanes));
}

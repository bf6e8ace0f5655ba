// Active lengths and masks on operations, for machines that lack them.
#include "legalize/legalizer.h"

Ref first_lanes_by_compare(Builder *builder, Type type, Ref length, unsigned bits) {
    unsigned count = lane_count(type);
    length = widen_length(builder, length);
    Ref limit = build_binary(builder, OP_UMIN, length, build_const(builder, type_of(builder, length), count));
    Type numbers = with_integer_lanes(type, count > INT8_MAX && bits < 16 ? 16 : bits);
    limit = build_cast(builder, OP_SPLAT, numbers, build_resize(builder, numbers, limit, false));
    return build_compare(builder, COND_SLT, build_op(builder, OP_IOTA, numbers, 0, 0, 0, 0), limit);
}

Ref fold_length_into_mask(Builder *builder, const Node *node) {
    if (is_access_by_pieces(builder, node)) return access_by_pieces(builder, node);
    const Ref *parts = node_of(builder, node->predicate)->args;
    Ref length = parts[PREDICATE_LENGTH], mask = parts[PREDICATE_MASK];
    Type type = mask_of(governed_type(builder, node));
    Ref active = is_vector(type)
                     ? build_cast(builder, OP_FIRST, type, length)
                     : build_compare(builder, COND_NE, length, build_const(builder, type_of(builder, length), 0));
    if (mask) active = build_binary(builder, OP_AND, build_cast(builder, OP_TOMASK, type, mask), active);
    Node masked = *node;
    masked.predicate = build_predicate(builder, active, 0, parts[PREDICATE_ELSE]);
    return build(builder, &masked);
}

// For anything but a memory access: computes every lane, on operands that cannot trap or disturb a reduction.
Ref remove_predicate(Builder *builder, const Node *node) {
    const Ref *parts = node_of(builder, node->predicate)->args;
    if (parts[PREDICATE_LENGTH]) return fold_length_into_mask(builder, node);
    Type type = governed_type(builder, node);
    Ref mask = build_cast(builder, OP_TOMASK, mask_of(type), parts[PREDICATE_MASK]);
    Node plain = *node;
    plain.predicate = 0;
    if (node->op == OP_REDUCE || node->op == OP_ACCUMULATE) {
        Ref *lanes = &plain.args[node->op == OP_ACCUMULATE];
        *lanes = build_select(builder, mask, *lanes, build_const(builder, type, identity_of(node)));
        return build(builder, &plain);
    }
    if (has_trait(builder->function, node, TRAIT_TRAPS)) {
        const Node *divisor = node_of(builder, node->args[1]);
        bool is_safe = divisor->op == OP_CONST && const_bits(divisor) && const_bits(divisor) != lane_ones(type);
        if (!is_safe) {
            plain.args[1] = build_select(builder, mask, node->args[1], build_const(builder, type, 1));
            if (lane_bits(type) == 1) plain.args[0] = build_binary(builder, OP_AND, node->args[0], mask);
        }
    }
    Ref value = build(builder, &plain);
    return parts[PREDICATE_ELSE] ? build_select(builder, mask, value, parts[PREDICATE_ELSE]) : value;
}

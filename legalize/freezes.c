// Keeps an operand that is used twice from showing other bits to each use.
#include "legalize/legalizer.h"

static bool has_open_lanes(const Builder *builder, const Node *node) {
    switch (node->op) {
    case OP_SHUFFLE:
        for (unsigned i = 0; i < lane_count(node->type); i++)
            if (shuffle_lanes(builder->function, node)[i] == ANY_LANE) return true;
        return false;
    case OP_SLICE: return node->aux + lane_count(node->type) > lane_count(type_of(builder, node->args[0]));
    case OP_INSERT:
    case OP_CONCAT: return is_undef_value(builder, node->args[0]) || is_undef_value(builder, node->args[1]);
    default: return false;
    }
}

Ref freeze_open_operand(Builder *builder, const Node *node) {
    // Those whose range known_bits bounds, whatever their operands are.
    static const bool is_bounded[OP_FIRST_TARGET] = {
        [OP_UDIV] = true, [OP_UREM] = true, [OP_SMIN] = true, [OP_SMAX] = true,     [OP_UMIN] = true,
        [OP_UMAX] = true, [OP_UAVG] = true, [OP_UABD] = true, [OP_SABD] = true,     [OP_UMULH] = true,
        [OP_ABS] = true,  [OP_CTLZ] = true, [OP_CTTZ] = true, [OP_USUB_SAT] = true, [OP_CTPOP] = true};
    for (unsigned i = 0; i < 2 && node->op < OP_FIRST_TARGET && is_bounded[node->op]; i++) {
        if (!has_open_lanes(builder, node_of(builder, node->args[i]))) continue;
        Node frozen = *node;
        frozen.args[i] = build_unary(builder, OP_FREEZE, node->args[i]);
        return build(builder, &frozen);
    }
    return 0;
}

Ref settle_undef_operand(Builder *builder, const Node *node) {
    for (unsigned i = 0; i < (node->op == OP_SELECT ? 1 : 3); i++) {
        if (node_of(builder, node->args[i])->op != OP_UNDEF) continue;
        if (node->op >= OP_FIRST_TARGET ||
            (generic_ops[node->op].traits & (TRAIT_LANEWISE | TRAIT_LOWERED)) != TRAIT_LANEWISE)
            return 0;
        Node settled = *node;
        settled.args[i] = build_const(builder, type_of(builder, node->args[i]), 0);
        return build(builder, &settled);
    }
    return 0;
}

void thaw_loads(Function *function) {
    FOR_EACH (Node, node, function->nodes) {
        for (unsigned i = 0; node->op > OP_PARAM && i < 3; i++) {
            const Node *operand = node_at(function, node->args[i]);
            if (operand->op == OP_FREEZE && node_at(function, operand->args[0])->op == OP_LOAD)
                node->args[i] = operand->args[0];
        }
    }
}

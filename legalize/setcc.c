// invert-setcc: every condition from the few that the target has. The result is `setcc`, which no combine turns back,
// and an inversion is left as a `not` for its user to absorb.
#include "legalize/legalizer.h"

#include <math.h>

// 0 unless the target has the condition, as it is or with the operands swapped.
static Ref try_setcc(Builder *builder, const Node *node, Cond cond, Ref a, Ref b) {
    Node setcc = {.op = OP_SETCC, .flags = node->flags, .type = node->type, .args = {a, b}, .aux = cond};
    if (!builder->machine->is_native(builder, &setcc)) {
        setcc.args[0] = b;
        setcc.args[1] = a;
        setcc.aux = swapped_cond(cond);
        if (!builder->machine->is_native(builder, &setcc)) return 0;
    }
    return build_verbatim(builder, &setcc);
}

static Ref compare(Builder *builder, const Node *node, Cond cond, Ref a, Ref b) {
    return build_op(builder, node->op, node->type, a, b, 0, cond);
}

// x >= c is x > c - 1, and so on: returns the constant that goes with the other strictness, or 0 if that would wrap.
static Ref neighbour_constant(Builder *builder, Cond cond, Ref b) {
    const Node *node = node_of(builder, b);
    if (node->op != OP_CONST || cond == COND_EQ || cond == COND_NE) return 0;
    bool steps_up = !(cond & IF_GREATER) != !(cond & IF_EQUAL);
    uint64_t least = cond & COND_UNSIGNED ? 0 : lane_sign_bit(node->type), most = (least - 1) & lane_ones(node->type);
    if (const_bits(node) == (steps_up ? most : least)) return 0;
    return build_const(builder, node->type, steps_up ? const_bits(node) + 1 : const_bits(node) - 1);
}

static Ref unsigned_by_signed(Builder *builder, const Node *node, Ref neighbour) {
    Cond cond = node->aux;
    Ref a = node->args[0], b = node->args[1];
    Type type = type_of(builder, a);
    if (has_native_op(builder, OP_UMIN, type)) {
        if (!(cond & IF_EQUAL) && neighbour) return compare(builder, node, cond | IF_EQUAL, a, neighbour);
        if (!(cond & IF_EQUAL)) return build_not(builder, compare(builder, node, inverse_cond(cond), a, b));
        return compare(builder, node, COND_EQ, a, build_binary(builder, cond & IF_LESS ? OP_UMIN : OP_UMAX, a, b));
    }
    Ref sign = build_const(builder, type, lane_sign_bit(type));
    a = build_binary(builder, OP_XOR, a, sign);
    return compare(builder, node, cond & ~COND_UNSIGNED, a, build_binary(builder, OP_XOR, b, sign));
}

static Ref float_by_parts(Builder *builder, const Node *node) {
    Cond cond = node->aux;
    Ref a = node->args[0], b = node->args[1];
    if (cond & IF_UNORDERED) return build_not(builder, compare(builder, node, inverse_cond(cond), a, b));
    if (cond == COND_FORD) {
        const Node *second = node_of(builder, b);
        Ref first_is_number = compare(builder, node, COND_FOEQ, a, a);
        if (a == b || (second->op == OP_CONST && !isnan(float_value(second->type, const_bits(second)))))
            return first_is_number;
        return build_binary(builder, OP_AND, first_is_number, compare(builder, node, COND_FOEQ, b, b));
    }
    Cond rest = cond & (cond - 1);
    if (!rest) refuse_node(builder, node);
    Ref first = compare(builder, node, cond ^ rest, a, b);
    return build_binary(builder, OP_OR, first, compare(builder, node, rest, a, b));
}

Ref lower_compare(Builder *builder, const Node *node) {
    Cond cond = node->aux;
    Ref a = node->args[0], b = node->args[1], value = try_setcc(builder, node, cond, a, b);
    if (value) return value;
    Ref neighbour = node->op == OP_ICMP ? neighbour_constant(builder, cond, b) : 0;
    if (neighbour) value = try_setcc(builder, node, cond ^ IF_EQUAL, a, neighbour);
    if (!value && node->flags & FLAG_NNAN && cond != COND_FORD && cond != COND_FUNO)
        value = try_setcc(builder, node, cond ^ IF_UNORDERED, a, b);
    if (value) return value;
    value = try_setcc(builder, node, inverse_cond(cond), a, b);
    if (value) return build_not(builder, value);
    if (node->op == OP_FCMP) return float_by_parts(builder, node);
    if (!(cond & COND_UNSIGNED)) refuse_node(builder, node);
    return unsigned_by_signed(builder, node, neighbour);
}

// What `value` is the inverse of, or 0.
static Ref inverted(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    if (node->op != OP_XOR || node->predicate) return 0;
    const Node *second = node_of(builder, node->args[1]);
    return second->op == OP_CONST && const_bits(second) == lane_ones(node->type) ? node->args[0] : 0;
}

Ref absorb_inversion(Builder *builder, const Node *node) {
    Ref first = node->predicate ? 0 : inverted(builder, node->args[0]);
    if (!first) return 0;
    if (node->op == OP_SELECT) return build_select(builder, first, node->args[2], node->args[1]);
    Ref second = inverted(builder, node->args[1]);
    if (!second || !is_used_once(builder, node->args[0]) || !is_used_once(builder, node->args[1])) return 0;
    return build_not(builder, build_binary(builder, node->op == OP_AND ? OP_OR : OP_AND, first, second));
}

#include "passes/combine/demanded_bits.h"

#include "ir/rule_support.h"
#include "passes/known_bits.h"

enum { MAX_DEPTH = 5 };

static Ref skip_undemanded(Builder *builder, const Node *node, uint64_t demanded) {
    const Node *second = node_of(builder, node->args[1]);
    switch (node->op) {
    case OP_AND: return second->op == OP_CONST && !(demanded & ~const_bits(second)) ? node->args[0] : 0;
    case OP_ADD: demanded = low_bits(bit_width(demanded)); // fall through
    case OP_OR:
    case OP_XOR:
        if (!(possible_bits(builder, node->args[1]) & demanded)) return node->args[0];
        return possible_bits(builder, node->args[0]) & demanded ? 0 : node->args[1];
    case OP_ASHR: {
        const Node *first = node_of(builder, node->args[0]);
        if (second->op != OP_CONST || first->op != OP_SHL || first->predicate || first->args[1] != node->args[1])
            return 0;
        return const_bits(second) < lane_bits(node->type) && demanded <= lane_ones(node->type) >> const_bits(second)
                   ? first->args[0]
                   : 0;
    }
    case OP_SEXT: {
        const Node *first = node_of(builder, node->args[0]);
        if (first->op != OP_TRUNC || first->predicate || demanded > lane_ones(first->type)) return 0;
        return type_of(builder, first->args[0]) == node->type ? first->args[0] : 0;
    }
    default: return 0;
    }
}

Ref without_undemanded(Builder *builder, Ref value, uint64_t demanded) {
    const Node *node = node_of(builder, value);
    return node->predicate ? 0 : skip_undemanded(builder, node, demanded & lane_ones(node->type));
}

static Ref drop_shifts(Builder *builder, Ref value, unsigned depth) {
    const Node *node = node_of(builder, value);
    if (node->predicate || depth == MAX_DEPTH * 2 || !is_used_once(builder, value)) return value;
    Ref a = node->args[0], b = node->args[1];
    if (node->op == OP_OR) {
        Ref low = drop_shifts(builder, a, depth + 1), high = drop_shifts(builder, b, depth + 1);
        return low == a && high == b ? value : build_binary(builder, OP_OR, low, high);
    }
    if (node->op != OP_SHL || node_of(builder, b)->op != OP_CONST) return value;
    uint64_t amount = const_bits(node_of(builder, b)), width = lane_bits(node->type);
    if (amount >= width || !fits_unsigned_bits(builder, a, (unsigned)(width - amount))) return value;
    return drop_shifts(builder, a, depth + 1);
}

Ref without_placement(Builder *builder, Ref value) {
    Ref simpler = drop_shifts(builder, value, 0);
    return simpler == value ? 0 : simpler;
}

bool is_really_narrower(const Builder *builder, Type type, Type wide) {
    if (!is_vector(type) || lane_bits(type) < 8) return false;
    return (builder->machine ? held_lane_bits(builder->machine, type) : lane_bits(type)) < lane_bits(wide);
}

static bool is_extension(const Node *node) { return (node->op == OP_ZEXT || node->op == OP_SEXT) && !node->predicate; }

static unsigned count_truncations(Builder *builder, Ref value, Type type, unsigned depth) {
    const Node *node = node_of(builder, value);
    if (is_constant(node) || node->op == OP_SPLAT) return 0;
    if (is_extension(node)) return lane_bits(type_of(builder, node->args[0])) > lane_bits(type);
    if (node->predicate || depth == MAX_DEPTH) return 1;
    const Node *amount = node_of(builder, node->args[1]);
    switch (node->op) {
    case OP_SHL:
        if (amount->op != OP_CONST || const_bits(amount) >= lane_bits(type)) return 1;
        // fall through
    case OP_MUL:
        if (builder->machine && !has_native_op(builder, node->op, type)) return 1;
        break;
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR: break;
    default: return 1;
    }
    // A shared value may have to stay in its wide form too, so only one step from the leaves is worth repeating.
    unsigned below = is_used_once(builder, value) ? depth + 1 : MAX_DEPTH;
    unsigned needed =
        count_truncations(builder, node->args[0], type, below) + count_truncations(builder, node->args[1], type, below);
    return needed > 0 && (depth || !is_used_once(builder, value)) ? 1 + !depth : needed;
}

unsigned truncations_needed(Builder *builder, Ref value, Type type) {
    const Node *node = node_of(builder, value);
    if ((node->op == OP_MUL || node->op == OP_SHL) && builder->machine && !has_native_op(builder, node->op, type))
        return 2;
    return count_truncations(builder, value, type, 0);
}

static unsigned source_bits(Builder *builder, Ref value, bool is_signed) {
    const Node *node = node_of(builder, value);
    unsigned width = lane_bits(node->type);
    if (!is_constant(node) && !is_extension(node)) return width;
    unsigned bits = is_signed ? width + 1 - sign_bit_count(builder, value) : bit_width(possible_bits(builder, value));
    if (!is_constant(node)) bits = (unsigned)max_of(bits, lane_bits(type_of(builder, node->args[0])));
    return lane_bits(integer_lane((unsigned)max_of(bits, 8)));
}

unsigned common_source_bits(Builder *builder, Ref a, Ref b, bool is_signed) {
    Type type = type_of(builder, a);
    if (!is_vector(type) || !is_integer(type)) return 0;
    unsigned bits = source_bits(builder, a, is_signed);
    if (bits >= lane_bits(type)) return 0;
    bits = (unsigned)max_of(bits, source_bits(builder, b, is_signed));
    return is_really_narrower(builder, with_integer_lanes(type, bits), type) ? bits : 0;
}

Ref with_known_flags(Builder *builder, const Node *trunc) {
    Node flagged = *trunc;
    unsigned bits = lane_bits(trunc->type);
    if (fits_unsigned_bits(builder, trunc->args[0], bits)) flagged.flags |= FLAG_NUW;
    if (fits_signed_bits(builder, trunc->args[0], bits)) flagged.flags |= FLAG_NSW;
    return flagged.flags == trunc->flags ? 0 : build(builder, &flagged);
}

int known_outcome(Builder *builder, Cond cond, Ref a, int64_t constant) {
    Type type = type_of(builder, a);
    if (!is_integer(type)) return -1;
    KnownBits known = known_bits(builder, a);
    uint64_t ones = lane_ones(type), bound = (uint64_t)constant & ones;
    unsigned possible = bound & known.zeros || ~bound & known.ones ? 0 : IF_EQUAL;
    // Flipping the sign bit puts signed numbers in unsigned order.
    uint64_t flip = cond & COND_UNSIGNED ? 0 : lane_sign_bit(type);
    uint64_t least = (known.ones & ~flip) | (known.zeros & flip),
             most = ones & ~((known.zeros & ~flip) | (known.ones & flip));
    if (least < (bound ^ flip)) possible |= IF_LESS;
    if (most > (bound ^ flip)) possible |= IF_GREATER;
    return !(possible & cond) ? 0 : !(possible & ~cond) ? 1 : -1;
}

#include "passes/combine/predicates.h"

#include "ir/rule_support.h"

static const Rule no_active_lane = {"no_active_lane", "passes/combine/predicates.c", true, __LINE__};
static const Rule mask_to_length = {"mask_to_length", "passes/combine/predicates.c", true, __LINE__};
static const Rule clamped_length = {"clamped_length", "passes/combine/predicates.c", true, __LINE__};

static Ref value_without_lanes(Builder *builder, const Node *node, Ref otherwise) {
    if (node->op == OP_REDUCE) return build_const(builder, node->type, identity_of(node));
    // A store has no value, so anything can stand for it.
    if (node->op == OP_ACCUMULATE || node->type == LANE_VOID) return node->args[0];
    return otherwise ? otherwise : build_undef(builder, node->type);
}

static Ref use_length(Builder *builder, const Node *node, Ref mask, Ref otherwise) {
    const Node *first = node_of(builder, mask);
    Ref rest = 0;
    if (first->op == OP_AND && !first->predicate) {
        bool is_second = node_of(builder, first->args[1])->op == OP_FIRST;
        rest = first->args[!is_second];
        first = node_of(builder, first->args[is_second]);
    }
    if (first->op != OP_FIRST || !is_mask(first->type) || !rule_fires(builder, mask_to_length)) return 0;
    Node limited = *node;
    limited.predicate = build_predicate(builder, rest, first->args[0], otherwise);
    return build(builder, &limited);
}

// A length past the last lane does no harm, so it need not be clamped.
static Ref unclamp_length(Builder *builder, const Node *node, const Ref parts[3]) {
    const Node *length = node_of(builder, parts[PREDICATE_LENGTH]);
    if (length->op != OP_UMIN || length->predicate) return 0;
    const Node *limit = node_of(builder, length->args[1]);
    Type shape = is_vector(node->type) ? node->type : type_of(builder, node->args[node->op == OP_ACCUMULATE]);
    if (limit->op != OP_CONST || is_scalable(shape) || const_bits(limit) < lane_count(shape)) return 0;
    if (!rule_fires(builder, clamped_length)) return 0;
    Node unclamped = *node;
    unclamped.predicate = build_predicate(builder, parts[PREDICATE_MASK], length->args[0], parts[PREDICATE_ELSE]);
    return build(builder, &unclamped);
}

Ref simplify_predicate(Builder *builder, const Node *node) {
    if (node->op >= OP_FIRST_TARGET || node->flags & FLAG_VOLATILE) return 0;
    const Ref *parts = node_of(builder, node->predicate)->args;
    Ref mask = parts[PREDICATE_MASK], length = parts[PREDICATE_LENGTH], otherwise = parts[PREDICATE_ELSE];
    if ((is_zero_constant(builder, mask) || is_zero_constant(builder, length)) && rule_fires(builder, no_active_lane))
        return value_without_lanes(builder, node, otherwise);
    if (builder->machine && !builder->machine->has_length) return unclamp_length(builder, node, parts);
    return length ? 0 : use_length(builder, node, mask, otherwise);
}

static Node masked_node(Builder *builder, Ref mask, Ref value, Ref otherwise) {
    Node node = *node_of(builder, value);
    node.predicate = build_predicate(builder, mask, 0, otherwise);
    return node;
}

bool can_mask(Builder *builder, Ref mask, Ref value, Ref otherwise) {
    const Node *node = node_of(builder, value);
    const Machine *machine = builder->machine;
    if (node->block != builder->block || !is_used_once(builder, value) || !is_vector(type_of(builder, mask)))
        return false;
    if (node->predicate) {
        // Only the pass-through changes, which the target must provide one way or another.
        bool is_repeatable = has_trait(builder->function, node, TRAIT_READS) ? can_reload(builder, value) : true;
        return is_repeatable && predicate_part(builder->function, node, PREDICATE_MASK) == mask &&
               !predicate_part(builder->function, node, PREDICATE_LENGTH);
    }
    if (!has_trait(builder->function, node, TRAIT_LANEWISE) || node->op == OP_SELECT || is_mask(node->type))
        return false;
    if (!machine) return true;
    if (has_mask_in_lanes(machine, node->type) || !fits_register(machine, node->type) ||
        !fits_register(machine, type_of(builder, node->args[0])))
        return false;
    Node masked = masked_node(builder, mask, value, otherwise);
    return machine->is_native(builder, &masked);
}

Ref build_masked(Builder *builder, Ref mask, Ref value, Ref otherwise) {
    Node masked = masked_node(builder, mask, value, otherwise);
    return build(builder, &masked);
}

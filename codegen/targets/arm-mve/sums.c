// Finds the sums whose lanes, or their factors, fit one register, though the vector that is summed does not.
#include "codegen/targets/arm-mve/generated.h"
#include "codegen/targets/arm-mve/mve.h"
#include "legalize/expand/helpers.h"
#include "passes/known_bits.h"

typedef struct {
    Ref factors[2]; // the second is 0 in a plain sum
    Ref mask;       // of the lanes that count, or 0
    unsigned bits;  // of a container
    bool is_signed;
} Sum;

static void limit_to(Builder *builder, Sum *sum, Ref mask) {
    if (mask) sum->mask = sum->mask ? build_binary(builder, OP_AND, sum->mask, mask) : mask;
}

// Takes off whatever makes the terms 0 where a mask is off.
static Ref unmasked_terms(Builder *builder, Sum *sum, Ref terms) {
    Node node = *node_of(builder, terms);
    if (!is_used_once(builder, terms)) return terms;
    if (node.op == OP_SELECT && !node.predicate && type_of(builder, node.args[0]) == mask_of(node.type) &&
        is_zero_constant(builder, node.args[2])) {
        limit_to(builder, sum, node.args[0]);
        return node.args[1];
    }
    Node predicate = *node_of(builder, node.predicate);
    if (!node.predicate || (node.op != OP_MUL && node.op != OP_SEXT && node.op != OP_ZEXT)) return terms;
    if (!predicate.args[PREDICATE_ELSE] || !is_zero_constant(builder, predicate.args[PREDICATE_ELSE])) return terms;
    limit_to(builder, sum, predicate.args[PREDICATE_MASK]);
    if (predicate.args[PREDICATE_LENGTH])
        limit_to(builder, sum, build_cast(builder, OP_FIRST, mask_of(node.type), predicate.args[PREDICATE_LENGTH]));
    node.predicate = 0;
    return build(builder, &node);
}

static bool take_factors(Builder *builder, Sum *sum, Ref a, Ref b, bool is_signed) {
    bool (*fits)(Builder *, Ref, unsigned) = is_signed ? fits_signed_bits : fits_unsigned_bits;
    if (!fits(builder, a, sum->bits) || (b && !fits(builder, b, sum->bits))) return false;
    *sum = (Sum){{a, b}, sum->mask, sum->bits, is_signed};
    return true;
}

// A product may have been extended, if it was wide enough to be exact.
static bool find_factors(Builder *builder, Sum *sum, Ref terms) {
    const Node *outer = node_of(builder, terms);
    bool is_extended = (outer->op == OP_SEXT || outer->op == OP_ZEXT) && !outer->predicate;
    const Node *product = is_extended ? node_of(builder, outer->args[0]) : outer;
    bool is_product = product->op == OP_MUL && !product->predicate && lane_bits(product->type) >= 2 * sum->bits;
    for (int is_signed = 0; is_product && is_signed < 2; is_signed++)
        if ((!is_extended || is_signed == (outer->op == OP_SEXT)) &&
            take_factors(builder, sum, product->args[0], product->args[1], is_signed))
            return true;
    return take_factors(builder, sum, terms, 0, false) || take_factors(builder, sum, terms, 0, true);
}

static Ref build_word(Builder *builder, const Sum *sum, bool is_high) {
    static const uint16_t nodes[2][2][2] = {
        {{NODE_SUM_UNSIGNED, NODE_SUM_SIGNED}, {NODE_DOT_UNSIGNED, NODE_DOT_SIGNED}},
        {{NODE_HIGH_SUM_UNSIGNED, NODE_HIGH_SUM_SIGNED}, {NODE_HIGH_DOT_UNSIGNED, NODE_HIGH_DOT_SIGNED}}};
    return build_op(builder, nodes[is_high][sum->factors[1] != 0][sum->is_signed], LANE_I32, sum->factors[0],
                    sum->factors[1], 0, 0);
}

Ref mve_sum_in_one_register(Builder *builder, const Node *reduction) {
    Type result = reduction->type, type = type_of(builder, reduction->args[0]);
    Sum sum = {.bits = container_bits(with_lane(type, LANE_I8))};
    if (is_scalable(type) || sum.bits * lane_count(type) != VECTOR_BITS || lane_bits(type) <= sum.bits) return 0;
    Ref length = predicate_part(builder->function, reduction, PREDICATE_LENGTH);
    sum.mask = predicate_part(builder->function, reduction, PREDICATE_MASK);
    if (!find_factors(builder, &sum, unmasked_terms(builder, &sum, reduction->args[0]))) return 0;
    if (length) limit_to(builder, &sum, build_cast(builder, OP_FIRST, mask_of(type), length));

    Type narrow = with_lane(type, integer_lane(sum.bits));
    for (unsigned i = 0; i < 2 && sum.factors[i]; i++)
        sum.factors[i] = build_cast(builder, OP_TRUNC, narrow, sum.factors[i]);
    if (sum.mask) sum.factors[0] = build_select(builder, sum.mask, sum.factors[0], build_const(builder, narrow, 0));
    Ref low = build_word(builder, &sum, false);
    bool fits_word = sum.bits * (sum.factors[1] ? 2 : 1) < 32;
    if (result != LANE_I64 || fits_word) return build_resize(builder, result, low, sum.is_signed);
    Ref high = build_cast(builder, OP_ZEXT, result, build_word(builder, &sum, true));
    high = build_binary(builder, OP_SHL, high, build_const(builder, result, 32));
    return build_binary(builder, OP_OR, build_cast(builder, OP_ZEXT, result, low), high);
}

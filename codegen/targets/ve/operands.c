// Immediates, scalars in the place of broadcasts, and masks.
#include "codegen/targets/ve/ve.h"

Operand small_constant(Selector *selector, Type type, int64_t bits) {
    int64_t held = held_bits(type, bits);
    return fits_signed(held, IMMEDIATE_BITS) ? number_operand(held) : constant_operand(selector, lane_of(type), bits);
}

Operand small_source(Selector *selector, Ref value) {
    const Node *node = node_of(selector_builder(selector), value);
    if (node->op == OP_CONST) return small_constant(selector, node->type, (int64_t)const_bits(node));
    return use_operand(selector, node->op == OP_SPLAT ? node->args[0] : value);
}

Operand run_source(Selector *selector, Ref value) {
    const Node *node = node_of(selector_builder(selector), value);
    if (node->op != OP_CONST) return small_source(selector, value);
    int64_t bits = (int64_t)const_bits(node), held = held_bits(node->type, bits);
    return is_run(held) ? number_operand(held) : constant_operand(selector, lane_of(node->type), bits);
}

Operand governing_mask(Selector *selector, const Node *node) {
    Ref mask = mask_in_effect(selector_builder(selector), node);
    return mask ? use_operand(selector, mask) : (Operand){.kind = OPERAND_NONE};
}

int64_t mask_word(const Builder *builder, const Node *mask, unsigned index) {
    uint64_t word = 0;
    unsigned last = lane_count(mask->type) - 1;
    for (unsigned lane = 64 * index; lane < 64 * (index + 1); lane++)
        word = word << 1 | constant_lane(builder->function, mask, lane < last ? lane : last);
    return (int64_t)word;
}

int64_t ramp_step(const Builder *builder, const Node *constant) {
    if (constant->op != OP_LANES) return 0;
    const uint64_t *lanes = list_items(builder->function, constant->aux);
    uint64_t step = lanes[1] - lanes[0];
    for (unsigned i = 2; i < lane_count(constant->type); i++)
        if ((lanes[i] - lanes[i - 1] - step) & lane_ones(constant->type)) return 0;
    return sign_extend(step, lane_bits(constant->type));
}

const char *condition_name(Cond cond) {
    static const char *const names[] = {"af",  "eq",    "gt",    "ge",    "lt",    "le",    "ne",    "num",
                                        "nan", "eqnan", "gtnan", "genan", "ltnan", "lenan", "nenan", "at"};
    return names[cond & (cond & COND_INTEGER ? 7 : 15)];
}

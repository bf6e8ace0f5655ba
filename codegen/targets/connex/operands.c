// Operands and facts about values, for the rules.
#include "codegen/selector.h"
#include "codegen/targets/connex/connex.h"

enum { LARGEST_SAFE_COUNT = 31, BOUND_DEPTH = 4 };

Operand host_operand(Selector *selector, Ref value) {
    const Node *node = selected_node(selector, value);
    if (node->op == OP_SYMBOL) return symbol_operand(node);
    if (node->op != OP_CONST) return use_operand(selector, value);
    return number_operand(sign_extend(const_bits(node), lane_bits(node->type)));
}

const char *integer_cast(Type type, bool is_signed) {
    static const char *const casts[][2] = {[LANE_I1] = {"(bool)(lw::Bit)", "-(int)(lw::Bit)"},
                                           [LANE_I8] = {"(uint8_t)", "(int8_t)"},
                                           [LANE_I16] = {"(uint16_t)", "(int16_t)"},
                                           [LANE_I32] = {"(uint32_t)", "(int32_t)"},
                                           [LANE_I64] = {"(uint64_t)", "(int64_t)"}};
    return is_integer(type) ? casts[lane_of(type)][is_signed] : "";
}

const char *compare_operator(Cond cond) {
    static const char *const operators[] = {NULL, "==", ">", ">=", "<", "<=", "!=", NULL};
    if (cond == COND_FUNE) return "!=";
    return cond & COND_INTEGER || cond < COND_FONE ? operators[cond % COUNT_OF(operators)] : NULL;
}

Operand lane_count_operand(Selector *selector, Type type) {
    (void)selector;
    return is_scalable(type) ? text_operand("lw::lanes()") : number_operand(lane_count(type));
}

Operand lane_list_operand(Selector *selector, const Node *node) {
    const Function *function = source_of(selector);
    Text text = {.arena = selector->code->arena};
    for (unsigned lane = 0; lane < lane_count(node->type); lane++) {
        if (lane) text_string(&text, ", ");
        if (node->op == OP_SHUFFLE)
            text_signed(&text, shuffle_lanes(function, node)[lane]);
        else
            text_unsigned(&text, constant_lane(function, node, lane));
    }
    return text_operand(text_finish(&text));
}

int64_t first_lane(const Builder *builder, const Node *constant) {
    return (int16_t)constant_lane(builder->function, constant, 0);
}

bool counts_up(const Builder *builder, const Node *constant) {
    uint64_t first = constant_lane(builder->function, constant, 0);
    for (unsigned lane = 1; lane < lane_count(constant->type); lane++)
        if (constant_lane(builder->function, constant, lane) != ((first + lane) & lane_ones(constant->type)))
            return false;
    return true;
}

unsigned leading_lanes(const Builder *builder, const Node *mask) {
    unsigned count = 0;
    for (unsigned lane = 0; lane < lane_count(mask->type); lane++)
        if (constant_lane(builder->function, mask, lane) && count++ != lane) return 0;
    return count;
}

// Known bits would not do: they say nothing of the lanes past a vector's end.
static int64_t upper_bound(const Builder *builder, Ref value, unsigned depth) {
    const Node *node = node_of(builder, value);
    if (node->op == OP_CONST) return (int64_t)const_bits(node);
    if (!depth || node->op == OP_UNDEF) return UINT16_MAX;
    if (node->op == OP_CTPOP) return 16;
    if (node->op == OP_ZEXT && is_mask(type_of(builder, node->args[0]))) return 1;
    if (!node->args[1]) return UINT16_MAX;
    int64_t a = upper_bound(builder, node->args[0], depth - 1), b = upper_bound(builder, node->args[1], depth - 1);
    switch (node->op) {
    case OP_AND: return min_of(a, b);
    case OP_OR:
    case OP_XOR: return (int64_t)low_bits(bit_width((uint64_t)(a | b)));
    case OP_ADD: return min_of(a + b, UINT16_MAX);
    case OP_LSHR: return node_of(builder, node->args[1])->op == OP_CONST ? a >> (b & 15) : a;
    default: return UINT16_MAX;
    }
}

bool is_safe_count(const Builder *builder, Ref value) {
    return upper_bound(builder, value, BOUND_DEPTH) <= LARGEST_SAFE_COUNT;
}

Operand call_operand(Selector *selector, const Node *call) {
    (void)call;
    return number_operand(selector->root);
}

// The operands of multiplications: narrow ones, high halves and single elements.
#include "codegen/targets/aarch64/aarch64.h"
#include "legalize/shuffles/native.h"

typedef struct {
    Ref vector; // 0 for none
    unsigned lane;
} Element;

bool is_extended(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    return (node->op == OP_ZEXT || node->op == OP_SEXT) && !node->predicate &&
           !is_mask(type_of(builder, node->args[0]));
}

bool is_uniform(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    if (node->op != OP_SHUFFLE) return node->op == OP_CONST || node->op == OP_SPLAT;
    const int16_t *lanes = shuffle_lanes(builder->function, node);
    for (unsigned i = 1; i < lane_count(node->type); i++)
        if (lanes[i] != lanes[0]) return false;
    return true;
}

// An absent second operand counts as the first one again.
bool takes_alternate_lanes(const Builder *builder, const Node *shuffle, unsigned first) {
    unsigned count = lane_count(shuffle->type), width = lane_count(type_of(builder, shuffle->args[0]));
    unsigned available = node_of(builder, shuffle->args[1])->op == OP_UNDEF ? width : 2 * width;
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    for (unsigned i = 0; i < count; i++)
        if (lanes[i] != (int)((2 * i + first) % available)) return false;
    return width == count || width == 2 * count;
}

static bool has_elements(Type type) { return lane_bits(type) >= 16; }

static Element find_element(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    if (!has_elements(node->type)) return (Element){0};
    // Halves are shuffled as integers.
    if (node->op == OP_BITCAST && type_of(builder, node->args[0]) == as_integer(node->type))
        node = node_of(builder, node->args[0]);
    if (node->op == OP_SLICE && !node->aux) node = node_of(builder, node->args[0]);
    if (node->op == OP_NATIVE_SHUFFLE && row_family(builder, node) == SHUFFLE_DUPLICATE)
        return (Element){node->args[0], (unsigned)picked_lane(builder, node, 0)};
    if (node->op != OP_SPLAT) return (Element){0};
    const Node *scalar = node_of(builder, node->args[0]);
    const Node *lane = node_of(builder, scalar->op == OP_EXTRACT ? scalar->args[1] : 0);
    if (lane->op == OP_CONST) return (Element){scalar->args[0], (unsigned)const_bits(lane)};
    return (Element){is_float(scalar->type) ? node->args[0] : 0, 0};
}

bool is_element(const Builder *builder, Ref value) { return find_element(builder, value).vector; }

static Operand element_operand(Selector *selector, Element element) {
    Operand operand = use_operand(selector, element.vector);
    operand.number = element.lane + 1;
    if (lane_bits(operand.type) == 16) operand.subset = SUBSET_LOW;
    return operand;
}

Operand lane_operand(Selector *selector, Ref vector, int64_t lane) {
    return element_operand(selector, (Element){vector, (unsigned)lane});
}

Operand factor_operand(Selector *selector, Ref value) {
    Element element = find_element(selector_builder(selector), value);
    return element.vector ? element_operand(selector, element) : use_operand(selector, value);
}

static bool is_high_half(const Node *node) { return node->op == OP_SLICE && node->aux * lane_bits(node->type) == 64; }

bool is_high_factor(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    return is_high_half(node) || node->op == OP_CONST || (node->op == OP_SPLAT && has_elements(node->type)) ||
           is_element(builder, value);
}

Operand high_factor_operand(Selector *selector, Ref value) {
    const Builder *builder = selector_builder(selector);
    const Node *node = node_of(builder, value);
    Type whole = vector_of(node->type, 128 / lane_bits(node->type));
    if (node->op == OP_CONST) return constant_operand(selector, whole, (int64_t)const_bits(node));
    if (is_high_half(node)) return use_operand(selector, node->args[0]);
    Element element = find_element(builder, value);
    return element_operand(selector, element.vector ? element : (Element){value, 0});
}

// Any logic of three inputs is one vpternlog, whose immediate is its table of truth.
#include "codegen/targets/x86-avx2/avx512/avx512.h"
#include "ir/rule_support.h"

enum { INPUTS = 3, MAX_OPERATIONS = 8 };

typedef struct {
    Ref inputs[INPUTS + 2];
    unsigned count, operations;
} Logic;

static bool is_all_ones(const Node *node) { return node->op == OP_CONST && const_bits(node) == lane_ones(node->type); }

static bool is_only_here(const Builder *builder, Ref value) {
    return is_used_once(builder, value) && node_of(builder, value)->block == builder->block;
}

// The same bits in other lanes are the same input.
static Ref uncast(const Builder *builder, Ref value) {
    for (const Node *node; (node = node_of(builder, value))->op == OP_BITCAST && is_only_here(builder, value);) {
        Type source = type_of(builder, node->args[0]);
        if (!is_vector(source) || is_mask(source)) break;
        value = node->args[0];
    }
    return value;
}

static void add_input(const Builder *builder, Logic *logic, Ref value) {
    value = uncast(builder, value);
    for (unsigned i = 0; i < logic->count; i++)
        if (logic->inputs[i] == value) return;
    if (!is_all_ones(node_of(builder, value))) logic->inputs[logic->count++] = value;
}

static bool can_absorb(const Builder *builder, Ref value) {
    Op op = node_of(builder, value)->op;
    return (op == OP_AND || op == OP_OR || op == OP_XOR) && is_only_here(builder, value);
}

// Takes one more operation in, if the inputs stay few enough, or a second one makes them so.
// One that could absorb others itself comes last.
static bool absorb(const Builder *builder, Logic *logic, bool only_leaves) {
    for (unsigned i = 0; i < logic->count && logic->operations < MAX_OPERATIONS; i++) {
        const Node *node = node_of(builder, logic->inputs[i]);
        if (!can_absorb(builder, logic->inputs[i])) continue;
        if (only_leaves && (can_absorb(builder, node->args[0]) || can_absorb(builder, node->args[1]))) continue;
        Logic wider = *logic;
        wider.inputs[i] = wider.inputs[--wider.count];
        add_input(builder, &wider, node->args[0]);
        add_input(builder, &wider, node->args[1]);
        wider.operations++;
        if (wider.count > INPUTS && (logic->count > INPUTS || !absorb(builder, &wider, false))) continue;
        *logic = wider;
        return true;
    }
    return false;
}

// The first input is overwritten, and the last may be memory.
static unsigned rank_of(const Builder *builder, Ref value) {
    if (!is_only_here(builder, value)) return is_constant_value(builder, value) ? 2 : 1;
    return node_of(builder, value)->op == OP_LOAD ? 3 : 0;
}

static Logic find_logic(const Builder *builder, const Node *node) {
    Logic logic = {.operations = 1};
    add_input(builder, &logic, node->args[0]);
    add_input(builder, &logic, node->args[1]);
    while (absorb(builder, &logic, true) || absorb(builder, &logic, false)) continue;
    for (unsigned i = 1; i < logic.count; i++)
        for (Ref *at = &logic.inputs[i]; at > logic.inputs && rank_of(builder, at[-1]) > rank_of(builder, *at); at--) {
            Ref earlier = at[-1];
            at[-1] = *at;
            *at = earlier;
        }
    return logic;
}

Ref logic_input(const Builder *builder, const Node *node, unsigned index) {
    if (!builder->uses.count) return 0;
    Logic logic = find_logic(builder, node);
    bool is_and_not = node->op == OP_AND && logic.operations == 2 && logic.count == 2;
    if (logic.operations < 2 || logic.count < 2 || is_and_not) return 0;
    return logic.inputs[logic.count == INPUTS || !index ? index : index - 1];
}

static unsigned table_of(const Builder *builder, const Logic *logic, const Node *node) {
    static const uint8_t columns[INPUTS] = {0xf0, 0xcc, 0xaa};
    unsigned sides[2];
    for (unsigned side = 0; side < 2; side++) {
        Ref value = uncast(builder, node->args[side]);
        unsigned input = 0;
        while (input < logic->count && logic->inputs[input] != value) input++;
        if (input < logic->count)
            sides[side] = columns[input && logic->count < INPUTS ? input + 1 : input];
        else
            sides[side] =
                is_all_ones(node_of(builder, value)) ? UINT8_MAX : table_of(builder, logic, node_of(builder, value));
    }
    return node->op == OP_AND ? sides[0] & sides[1] : node->op == OP_OR ? sides[0] | sides[1] : sides[0] ^ sides[1];
}

unsigned logic_table(const Builder *builder, const Node *node) {
    Logic logic = find_logic(builder, node);
    return table_of(builder, &logic, node);
}

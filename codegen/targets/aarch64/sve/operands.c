// Governing predicates, addresses, and what the rules ask about values.
#include "codegen/selector.h"
#include "codegen/targets/aarch64/generated.h"
#include "codegen/targets/aarch64/sve/sve.h"

enum { LEAST_VECTOR_OFFSET = -8, MOST_VECTOR_OFFSET = 7 };

Operand governor_operand(Selector *selector, Ref mask) {
    Operand operand = use_operand(selector, mask);
    operand.subset = SUBSET_LOW;
    return operand;
}

Operand lanes_operand(Selector *selector, Type type) {
    if (scaled_lanes(type)) return governor_operand(selector, add_constant(selector, mask_of(type), 1));
    Function *function = source_of(selector);
    uint64_t lanes = low_bits(lane_count(type));
    Node first = {.op = OP_PACKED,
                  .type = scalable_of(LANE_I1, cell_count(type)),
                  .aux = intern(&function->lists, function->arena, &lanes, sizeof lanes)};
    return governor_operand(selector, adopt_constant(selector, build_verbatim(&selector->builder, &first)));
}

unsigned packed_length(const Builder *builder, const Node *packed) {
    return bit_width(*(const uint64_t *)list_items(builder->function, packed->aux));
}

static bool is_plain(const Node *node, Op op) { return node->op == op && !node->predicate; }

// Moves multiples of `unit` times vscale out of the address, and returns how many there then are in all.
static int64_t take_vectors(const Builder *builder, Ref *address, unsigned unit, int64_t taken) {
    const Node *sum = node_of(builder, *address);
    if (!is_plain(sum, OP_ADD) && !is_plain(sum, OP_SUB)) return taken;
    unsigned side = sum->op == OP_SUB || multiple_of_vscale(builder, sum->args[1]);
    int64_t bytes = multiple_of_vscale(builder, sum->args[side]);
    int64_t total = taken + (sum->op == OP_SUB ? -bytes : bytes) / unit;
    if (!bytes || bytes % unit || total < LEAST_VECTOR_OFFSET || total > MOST_VECTOR_OFFSET) return taken;
    *address = sum->args[!side];
    return take_vectors(builder, address, unit, total);
}

// The number of lanes that `offset` counts the bytes of, or 0.
static Ref index_in(const Builder *builder, Ref offset, unsigned scale_log2) {
    if (!scale_log2) return offset;
    const Node *shift = node_of(builder, offset);
    if (!is_plain(shift, OP_SHL)) return 0;
    const Node *amount = node_of(builder, shift->args[1]);
    return amount->op == OP_CONST && const_bits(amount) == scale_log2 ? shift->args[0] : 0;
}

Operand vector_address(Selector *selector, Ref address, Type type, unsigned fields) {
    const Builder *builder = selector_builder(selector);
    const BlockFacts *blocks = selector->code->cfg->blocks;
    unsigned bytes = lane_bits(type) / 8;
    Operand operand = {.kind = OPERAND_ADDRESS, .mode = ADDRESS_VECTORS, .type = LANE_I64};
    if (scaled_lanes(type))
        operand.number = fields * take_vectors(builder, &address, cell_count(type) * bytes * fields, 0);
    const Node *sum = node_of(builder, address);
    bool may_index = !operand.number && is_plain(sum, OP_ADD) && blocks[sum->block].loop == blocks[builder->block].loop;
    for (unsigned side = 2; may_index && side-- && !operand.index;) {
        Ref index = index_in(builder, sum->args[side], floor_log2(bytes));
        if (!index) continue;
        operand.scale_log2 = floor_log2(bytes);
        address = sum->args[!side];
        operand.index = vreg_for(selector, index);
    }
    operand.vreg = vreg_for(selector, address);
    return operand;
}

bool is_leading_mask(const Builder *builder, Ref mask) {
    return node_of(builder, mask)->op == OP_FIRST || node_of(builder, mask)->op == NODE_WHILE_LESS;
}

bool is_trimmed_mask(const Builder *builder, Ref mask) { return node_of(builder, mask)->op == NODE_TRIM; }

bool is_loaded_with_zeros(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    return (node->op == OP_LOAD || node->op == OP_GATHER) && !node->access.sign_extends;
}

bool is_canonical(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    if (node->op == OP_CONST && const_bits(node) >> (fraction_bits(node->type) - 1) & 1) return true;
    return is_quiet(builder, value) || is_plain(node, OP_CANONICALIZE);
}

bool has_two_uses_at_most(const Builder *builder, Ref value) {
    return value < builder->uses.count && builder->uses.items[value] <= 2 &&
           node_of(builder, value)->block == builder->block;
}

bool passes_scalable(const Builder *builder, const Node *call) {
    for (Ref argument = call->args[1]; argument; argument = node_of(builder, argument)->args[1])
        if (is_scalable(type_of(builder, node_of(builder, argument)->args[0]))) return true;
    return false;
}

#include "passes/combine/spelled_out.h"

#include "ir/rule_support.h"

enum { MOST_LANES = 64 }; // a set of lanes is one word

// If `step` is op(x, shuffle(x)), returns x and adds to `lanes` those that the shuffle brings to them.
static Ref undo_step(const Builder *builder, Ref step, Op op, uint64_t *lanes) {
    const Node *node = node_of(builder, step);
    if (node->op != op || node->predicate) return 0;
    bool moves_first = node_of(builder, node->args[0])->args[0] == node->args[1];
    const Node *moved = node_of(builder, node->args[!moves_first]);
    Ref source = node->args[moves_first];
    if (moved->op != OP_SHUFFLE || moved->args[0] != source) return 0;
    const int16_t *picks = shuffle_lanes(builder->function, moved);
    for (uint64_t rest = *lanes; rest; rest &= rest - 1) {
        int pick = picks[trailing_zeros(rest)];
        if (pick < 0 || pick >= (int)lane_count(node->type) || *lanes >> pick & 1) return 0;
        *lanes |= UINT64_C(1) << pick;
    }
    return source;
}

Ref reduce_for_tree(Builder *builder, Ref tree) {
    Type type = type_of(builder, tree);
    Op op = node_of(builder, tree)->op;
    if (is_scalable(type) || lane_count(type) < 4 || lane_count(type) > MOST_LANES) return 0;
    for (uint64_t lanes = 1; tree && lanes != low_bits(lane_count(type));) tree = undo_step(builder, tree, op, &lanes);
    return tree ? build_op(builder, OP_REDUCE, lane_of(type), tree, 0, 0, op) : 0;
}

static bool is_number(const Builder *builder, Ref value, unsigned number) {
    return node_of(builder, value)->op == OP_CONST && const_bits(node_of(builder, value)) == number;
}

Ref permute_for_lookups(Builder *builder, const Node *insert) {
    unsigned count = lane_count(insert->type);
    if (is_scalable(insert->type) || count < 4 || count > MOST_LANES) return 0;
    Ref table = 0, indices = 0;
    const Node *link = insert;
    for (unsigned lane = count; lane--; link = node_of(builder, link->args[0])) {
        if (link->op != OP_INSERT || !is_number(builder, link->args[2], lane)) return 0;
        const Node *lookup = node_of(builder, link->args[1]);
        if (lookup->op != OP_EXTRACT || (table && lookup->args[0] != table)) return 0;
        const Node *index = node_of(builder, lookup->args[1]);
        if (index->op == OP_ZEXT) index = node_of(builder, index->args[0]);
        if (index->op != OP_EXTRACT || !is_number(builder, index->args[1], lane)) return 0;
        if (indices && index->args[0] != indices) return 0;
        table = lookup->args[0];
        indices = index->args[0];
    }
    Type index_type = type_of(builder, indices);
    if (is_mask(index_type) || index_type != vector_of(index_type, count) || is_scalable(type_of(builder, table)))
        return 0;
    return build_op(builder, OP_PERMUTE, insert->type, table, indices, 0, 0);
}

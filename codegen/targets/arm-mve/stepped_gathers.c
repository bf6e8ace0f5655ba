// A gather or scatter can step a vector of addresses, so a loop keeps one for it. The step comes before the access.
#include "codegen/targets/arm-mve/generated.h"
#include "codegen/targets/arm-mve/mve.h"
#include "ir/alias.h"
#include "passes/loops/reducer.h"

enum { MAX_DEPTH = 4, MAX_STEP = 508, LANE_BYTES = 4 };

static uint32_t place_of(const Reducer *reducer, Ref param) {
    const Refs *params = &block_at(reducer->loops->function, reducer->header)->params;
    uint32_t place = 0;
    while (params->items[place] != param) place++;
    return place;
}

// What every lane gains on each trip, or 0 if that is not one constant.
static uint32_t vector_step(const Reducer *reducer, Ref value, unsigned depth) {
    const Builder *builder = &reducer->builder;
    const Node *node = node_of(builder, value), *second = node_of(builder, node->args[1]);
    if (node->block != reducer->header || node->predicate || depth == MAX_DEPTH) return 0;
    if (node->op == OP_PARAM) {
        const Node *next = node_of(builder, *next_argument(reducer->loops, reducer->header, place_of(reducer, value)));
        bool steps = next->op == OP_ADD && !next->predicate && next->args[0] == value &&
                     node_of(builder, next->args[1])->op == OP_CONST;
        return steps ? (uint32_t)const_bits(node_of(builder, next->args[1])) : 0;
    }
    if (node->op == OP_SHUFFLE && second->op == OP_UNDEF) return vector_step(reducer, node->args[0], depth + 1);
    if (!node->args[1] || !is_invariant(reducer, node->args[1]) || type_of(builder, node->args[0]) != node->type)
        return 0;
    uint32_t step = vector_step(reducer, node->args[0], depth + 1);
    if (node->op == OP_ADD) return step;
    if (second->op != OP_CONST) return 0;
    return node->op == OP_MUL   ? step * (uint32_t)const_bits(second)
           : node->op == OP_SHL ? step << const_bits(second) % 32
                                : 0;
}

static Ref first_vector(Reducer *reducer, Ref value) {
    Node node = *node_of(&reducer->builder, value);
    if (node.op == OP_PARAM) return *first_argument(reducer->loops, reducer->header, place_of(reducer, value));
    node.args[0] = first_vector(reducer, node.args[0]);
    return build(in_preheader(reducer), &node);
}

void mve_step_access(Reducer *reducer, Ref ref) {
    Function *function = reducer->loops->function;
    Node access = *node_at(function, ref);
    unsigned at = address_operand(&access);
    Ref base = access.args[at], offsets = access.args[at + 1];
    Type type = node_at(function, offsets)->type,
         data = access.type ? access.type : node_at(function, access.args[0])->type;
    if (lane_of(type) != LANE_I32 || lane_bits(data) != 8 * LANE_BYTES || access.access.narrow_lane) return;
    if (access.block != reducer->header || !is_invariant(reducer, base)) return;
    // A node may stand between that only makes the addresses of the other words of wider lanes.
    Node derived = *node_at(function, offsets);
    bool is_derived = derived.op == NODE_PAIR_OFFSETS && !derived.aux;
    if (is_derived) offsets = derived.args[0];
    int32_t step = (int32_t)(vector_step(reducer, offsets, 0) << access.access.scale_log2);
    if (!step || step % LANE_BYTES || step < -MAX_STEP || step > MAX_STEP) return;
    Ref first = first_vector(reducer, offsets);
    Builder *builder = in_preheader(reducer);
    first = build_binary(builder, OP_SHL, first, build_const(builder, type, access.access.scale_log2));
    base = build_binary(builder, OP_ADD, base, build_const(builder, LANE_I32, (uint64_t)-step));
    first = build_binary(builder, OP_ADD, first, build_cast(builder, OP_SPLAT, type, base));
    count_use(reducer->loops, first);
    step_param(reducer, new_param(reducer, type), first, step);
    access.args[at] = build_const(builder, LANE_I32, 0);
    derived.args[0] = reducer->latest_next;
    access.args[at + 1] = is_derived ? build(builder, &derived) : reducer->latest_next;
    access.access.scale_log2 = 0;
    *node_at(function, ref) = access;
    reducer->loops->is_out_of_order = true;
}

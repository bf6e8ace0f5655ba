// A sum or a product of f16 in order is a loop on the array. Each trip joins the first lane and slides the others down.
#include "codegen/targets/connex/connex.h"
#include "codegen/targets/connex/generated.h"
#include "ir/rewrite.h"
#include "ir/rule_support.h"

static bool is_in_order(const Node *node) {
    return node->op == OP_ACCUMULATE && node->type == LANE_F16 && (node->aux == OP_FADD || node->aux == OP_FMUL) &&
           !(node->flags & FLAG_REASSOC);
}

// The vector of an old node, with the operation's identity in the lanes that are off.
static Ref active_lanes(Rewrite *rewrite, const Node *node) {
    Builder *builder = &rewrite->builder;
    Ref lanes = rewritten(rewrite, node->args[1]);
    Type type = type_of(builder, lanes);
    Ref mask = rewritten(rewrite, predicate_part(&rewrite->old, node, PREDICATE_MASK));
    Ref length = rewritten(rewrite, predicate_part(&rewrite->old, node, PREDICATE_LENGTH));
    Ref identity = build_const(builder, type, identity_of(node));
    if (mask) lanes = build_select(builder, mask, lanes, identity);
    return length ? build_select(builder, build_cast(builder, OP_FIRST, mask_of(type), length), lanes, identity)
                  : lanes;
}

static Ref slide_down(Builder *builder, Ref lanes) {
    Type type = type_of(builder, lanes);
    if (is_scalable(type)) return build_op(builder, NODE_TURN, type, lanes, build_const(builder, LANE_I16, 1), 0, 0);
    return rotation_as_shuffle(builder, type, lanes, MAX_LANES << 16 | 1);
}

static void jump_with(Function *function, BlockId from, BlockId to, const Ref values[3]) {
    Edge *edge = add_edge(function, from, to);
    for (unsigned i = 0; i < 3; i++) PUSH(function->arena, edge->args, values[i]);
}

// Joins the lanes of one register to the first lane of `total`.
static Ref build_loop(Builder *builder, const Node *node, Ref total, Ref lanes) {
    Function *function = builder->function;
    Type type = type_of(builder, lanes), sum = type_of(builder, total);
    Ref trips = is_scalable(type) ? build_op(builder, OP_WIDTH, LANE_I32, 0, 0, 0, 0)
                                  : build_const(builder, LANE_I32, lane_count(type));
    BlockId body = add_block(function);
    block_at(function, builder->block)->exit = EXIT_JUMP;
    jump_with(function, builder->block, body, (Ref[]){total, lanes, trips});
    builder->block = body;
    total = build_param(builder, body, sum);
    lanes = build_param(builder, body, type);
    trips = build_param(builder, body, LANE_I32);

    Ref first = is_scalable(type) ? lanes : build_slice(builder, lanes, 0, 1);
    total =
        build(builder, &(Node){.op = (uint16_t)node->aux, .flags = node->flags, .type = sum, .args = {total, first}});
    lanes = slide_down(builder, lanes);
    trips = build_binary(builder, OP_SUB, trips, build_const(builder, LANE_I32, 1));
    Ref goes_on = build_compare(builder, COND_NE, trips, build_const(builder, LANE_I32, 0));
    builder->block = add_block(function);
    jump_with(function, body, body, (Ref[]){total, lanes, trips});
    add_edge(function, body, builder->block);
    block_at(function, body)->exit = EXIT_BRANCH;
    block_at(function, body)->value = goes_on;
    block_at(function, body)->line = builder->line;
    return total;
}

static Ref join_in_order(Rewrite *rewrite, const Node *node) {
    Builder *builder = &rewrite->builder;
    builder->line = node->line;
    Ref lanes = active_lanes(rewrite, node);
    Type type = type_of(builder, lanes);
    Ref total =
        build_cast(builder, OP_SPLAT, is_scalable(type) ? type : vector_of(type, 1), rewritten(rewrite, node->args[0]));
    if (is_scalable(type)) total = build_loop(builder, node, total, lanes);
    for (unsigned first = 0; first < lane_count(type); first += machine_lanes(builder)) {
        unsigned count = (unsigned)min_of(lane_count(type) - first, machine_lanes(builder));
        total = build_loop(builder, node, total, build_slice(builder, lanes, first, count));
    }
    return build_extract(builder, total, 0);
}

static void visit_block(Rewrite *rewrite, BlockId id, const Ref *nodes, uint32_t count) {
    (void)id;
    for (const Ref *old = nodes; old < nodes + count; old++) {
        const Node *node = node_at(&rewrite->old, *old);
        if (is_in_order(node))
            rewrite->renamed[*old] = join_in_order(rewrite, node);
        else
            rewrite_node(rewrite, *old);
    }
}

void loop_over_ordered_lanes(PassContext *context, Function *function) {
    Ref ref = 1;
    while (ref < function->nodes.count && !is_in_order(node_at(function, ref))) ref++;
    if (ref >= function->nodes.count) return;
    Rewrite rewrite = {0};
    begin_rewrite(&rewrite, context, function);
    rewrite.visit_block = visit_block;
    finish_rewrite(&rewrite);
}

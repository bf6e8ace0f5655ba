// A sum or a product of f16 in order is a loop on the array. Each trip joins the first lane and slides the others down.
#include "codegen/targets/connex/connex.h"
#include "codegen/targets/connex/generated.h"
#include "ir/edit.h"
#include "ir/lane_moves.h"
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

// Joins the lanes of one register to the first lane of `total`.
static Ref build_loop(Builder *builder, const Node *node, Ref total, Ref lanes) {
    Type type = type_of(builder, lanes), sum = type_of(builder, total);
    Ref carried[] = {total, lanes, build_lane_count(builder, LANE_I32, type)};
    BlockId body = begin_loop(builder, carried, COUNT_OF(carried));
    Ref first = is_scalable(type) ? carried[1] : build_slice(builder, carried[1], 0, 1);
    total = build(builder,
                  &(Node){.op = (uint16_t)node->aux, .flags = node->flags, .type = sum, .args = {carried[0], first}});
    lanes = slide_down(builder, carried[1]);
    Ref trips = build_with_number(builder, OP_SUB, carried[2], 1);
    Ref goes_on = build_compare(builder, COND_NE, trips, build_const(builder, LANE_I32, 0));
    end_loop(builder, goes_on, (Jump){body, (Ref[]){total, lanes, trips}, COUNT_OF(carried)});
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

// The reductions of vxNT that machines lack become loops over its lanes, in a walk of their own.
#include "ir/edit.h"
#include "ir/lane_moves.h"
#include "ir/module.h"
#include "legalize/legalizer.h"

static bool needs_loop(const Function *function, const Node *node) {
    if (node->op != OP_REDUCE && node->op != OP_ACCUMULATE) return false;
    Type type = node_at(function, node->args[node->op == OP_ACCUMULATE])->type;
    if (!scaled_lanes(type) || is_mask(type)) return false;
    return node->aux == OP_MUL || node->aux == OP_FMUL || node->aux == OP_MINIMUM || node->aux == OP_MAXIMUM ||
           (is_float(type) && lane_bits(type) < 32);
}

static Ref reduce_by_loop(Builder *builder, const Node *node) {
    if (!needs_loop(builder->function, node)) return 0;
    if (node->predicate) return remove_predicate(builder, node);
    Ref vector = node->args[node->op == OP_ACCUMULATE],
        count = build_lane_count(builder, LANE_I32, type_of(builder, vector));
    Ref carried[] = {build_const(builder, LANE_I32, 0),
                     node->op == OP_ACCUMULATE ? node->args[0] : build_const(builder, node->type, identity_of(node))};
    BlockId body = begin_loop(builder, carried, COUNT_OF(carried));
    Ref lane = build_op(builder, OP_EXTRACT, node->type, vector, carried[0], 0, 0);
    carried[0] = build_with_number(builder, OP_ADD, carried[0], 1);
    carried[1] = build(builder, &(Node){.op = (uint16_t)node->aux,
                                        .flags = node->flags & ~(FLAG_NSW | FLAG_NUW),
                                        .type = node->type,
                                        .args = {carried[1], lane}});
    end_loop(builder, build_compare(builder, COND_NE, carried[0], count), (Jump){body, carried, COUNT_OF(carried)});
    return carried[1];
}

void loop_over_scalable_lanes(PassContext *context, Function *function) {
    if (!function->module->has_scalable_types) return;
    bool has_any = false;
    FOR_EACH (const Node, node, function->nodes) has_any |= needs_loop(function, node);
    if (!has_any) return;
    Rewrite rewrite = {0};
    begin_rewrite(&rewrite, context, function);
    rewrite.builder.rewrite = reduce_by_loop;
    finish_rewrite(&rewrite);
}

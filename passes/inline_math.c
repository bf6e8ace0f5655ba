// A vector intrinsic has become one call for each lane. The hook here joins those lanes again.
#include "ir/math/math.h"
#include "ir/module.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

// The operation on the call's arguments that it stands for. That has no `op` if there is none.
static Node operation_for(const Function *function, const Node *call) {
    const Node *address = node_at(function, call->op == OP_CALL && !call->aux && !call->flags ? call->args[0] : 0);
    const Symbol *symbol = address->op == OP_SYMBOL ? symbol_at(function->module, address->aux) : NULL;
    if (!symbol || symbol->function || symbol->data || symbol->alias) return (Node){0};
    const Node *last = node_at(function, call->args[1]), *before = node_at(function, last->args[1]);
    Node node = {.type = node_at(function, last->args[0])->type, .args = {last->args[0]}};
    if (last->args[1]) {
        if (before->args[1] || node_at(function, before->args[0])->type != node.type) return (Node){0};
        node.args[0] = before->args[0];
        node.args[1] = last->args[0];
    }
    node.op = math_op_named(symbol->name, node.type, last->args[1] ? 2 : 1);
    return node;
}

// f16 and bf16 were extended for the call.
static Ref narrow_again(Builder *builder, const Node *node) {
    Node operation = *node_of(builder, node->args[0]);
    if (!is_math(operation.op) || operation.predicate || lane_of(operation.type) != LANE_F32) return 0;
    for (unsigned i = 0; i < generic_ops[operation.op].operand_count; i++) {
        const Node *operand = node_of(builder, operation.args[i]);
        if (operand->op != OP_FPEXT || operand->predicate || type_of(builder, operand->args[0]) != node->type) return 0;
        operation.args[i] = operand->args[0];
    }
    operation.type = node->type;
    return can_expand_math(builder->machine, node->type) ? build(builder, &operation) : 0;
}

static Ref join_lane(Builder *builder, const Node *insert) {
    Node whole = *node_of(builder, insert->args[0]), lane = *node_of(builder, insert->args[1]);
    bool is_first = whole.op == OP_UNDEF;
    if (!is_math(lane.op) || lane.predicate || whole.predicate || !can_expand_math(builder->machine, insert->type))
        return 0;
    if (!is_first && (whole.op != lane.op || whole.flags != lane.flags)) return 0;
    lane.type = insert->type;
    for (unsigned i = 0; i < generic_ops[lane.op].operand_count; i++)
        lane.args[i] = build_op(builder, OP_INSERT, lane.type, is_first ? insert->args[0] : whole.args[i], lane.args[i],
                                insert->args[2], 0);
    return build(builder, &lane);
}

static Ref join_lanes(Builder *builder, const Node *node) {
    if (node->op == OP_INSERT) return join_lane(builder, node);
    return node->op == OP_FPTRUNC && !node->predicate ? narrow_again(builder, node) : 0;
}

typedef struct {
    Rewrite rewrite;
    Node *operations; // by old call
} Inliner;

static void visit_block(Rewrite *rewrite, BlockId id, const Ref *nodes, uint32_t count) {
    (void)id;
    const Node *operations = ((Inliner *)rewrite)->operations;
    for (const Ref *ref = nodes; ref < nodes + count; ref++) {
        const Node *node = node_at(&rewrite->old, *ref);
        Node operation = operations[node->op == OP_RESULT ? node->args[0] : *ref];
        if (!operation.op) {
            rewrite_node(rewrite, *ref);
        } else if (node->op == OP_RESULT) {
            for (unsigned i = 0; i < 2; i++) operation.args[i] = rewritten(rewrite, operation.args[i]);
            rewrite->builder.line = node->line;
            rewrite->renamed[*ref] = build(&rewrite->builder, &operation);
        }
    }
}

void inline_math(PassContext *context, Function *function) {
    Inliner inliner = {.operations = NEW_ZEROED(context->scratch, Node, function->nodes.count)};
    bool has_calls = false;
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        Node operation = operation_for(function, node);
        if (operation.op && can_expand_math(context->machine, operation.type)) inliner.operations[ref] = operation;
        has_calls |= operation.op;
        if (node->op == OP_RESULT && (node->aux || node->type != inliner.operations[node->args[0]].type))
            inliner.operations[node->args[0]].op = OP_NONE;
    }
    if (!has_calls) return;
    begin_rewrite(&inliner.rewrite, context, function);
    inliner.rewrite.visit_block = visit_block;
    inliner.rewrite.builder.rewrite = join_lanes;
    finish_rewrite(&inliner.rewrite);
    context->stage.is_legal = false;
}

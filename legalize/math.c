// The math operations are expanded in a walk of their own, since a rare path needs blocks of its own.
#include "ir/math/math.h"
#include "legalize/legalizer.h"

typedef struct {
    Rewrite rewrite;
    const Node *expanding; // the math operation whose rule is running, or NULL
} Expander;

static Ref with_predicate(Builder *builder, Node node, const Node *source, Ref otherwise) {
    const Ref *parts = node_of(builder, source->predicate)->args;
    node.predicate = build_predicate(builder, parts[PREDICATE_MASK], parts[PREDICATE_LENGTH], otherwise);
    return build(builder, &node);
}

// Every lane is computed, and then the inactive ones are replaced.
static Ref apply_predicate(Builder *builder, const Node *node, Ref value) {
    const Ref *parts = node_of(builder, node->predicate)->args;
    Ref mask = parts[PREDICATE_MASK], otherwise = parts[PREDICATE_ELSE];
    if (!otherwise) return value;
    if (!parts[PREDICATE_LENGTH]) return build_select(builder, mask, value, otherwise);
    if (!mask) mask = build_const(builder, mask_of(node->type), 1);
    Node choice = {.op = OP_SELECT, .type = node->type, .args = {mask, value, otherwise}};
    choice.predicate = build_predicate(builder, 0, parts[PREDICATE_LENGTH], otherwise);
    return build_verbatim(builder, &choice);
}

static Ref expand(Builder *builder, const Node *node) {
    Expander *expander = (Expander *)builder;
    const Node *outer = expander->expanding;
    // Inactive lanes may hold anything, and must not send the others down the rare path.
    if (outer && outer->predicate && node->op == OP_REDUCE && !node->predicate)
        return with_predicate(builder, *node, outer, 0);
    if (!is_math(node->op) || !can_expand_math(builder->machine, node->type)) return 0;
    expander->expanding = node;
    Ref value = build_math(builder, node);
    expander->expanding = NULL;
    return apply_predicate(builder, node, value);
}

static bool has_math(const Function *function) {
    for (const Node *node = function->nodes.items, *end = node + function->nodes.count; node != end; node++)
        if (is_math(node->op)) return true;
    return false;
}

void expand_math(PassContext *context, Function *function) {
    if (!has_math(function)) return;
    Expander expander = {0};
    begin_rewrite(&expander.rewrite, context, function);
    expander.rewrite.builder.rewrite = expand;
    finish_rewrite(&expander.rewrite);
}

// Ends the work on a function that the target cannot compile, once all such nodes in it are named.
#include "support/refusals.h"
#include "legalize/legalizer.h"

#include <stdio.h>

typedef struct {
    char text[128];
} Cause;

static Type type_to_blame(const Machine *machine, const Function *function, const Node *node) {
    Type operand = node->op == OP_CONST ? node->type : node_at(function, node->args[0])->type;
    return node->type == LANE_VOID || type_in(operand, machine->refused) ? operand : node->type;
}

static Cause cause_of(const Machine *machine, const Function *function, const Node *node) {
    bool is_of_any_type = is_barrier(node->op) || (needs_platform(node->op) && !needs_pair(machine, node->type));
    Cause cause;
    snprintf(cause.text, sizeof cause.text, "%s does not support %s%s%s", machine->name,
             op_info(function, node->op)->name, is_of_any_type ? "" : " on ",
             is_of_any_type ? "" : type_name(type_to_blame(machine, function, node)).text);
    return cause;
}

static bool is_refused(Builder *old, const Node *node) {
    if (node->op == OP_ARGUMENT || node->op == OP_RESULT || node->op == OP_PREFETCH) return false;
    if (needs_platform(node->op)) return !old->machine->is_native(old, node);
    return type_in(type_to_blame(old->machine, old->function, node), old->machine->refused);
}

// Other refusals show only on trying, so a function gives the first of those.
static void note_other_nodes(Builder *builder) {
    Rewrite *rewrite = &legalizer_of(builder)->rewrite;
    Builder old = {.function = &rewrite->old, .scratch = builder->scratch, .machine = builder->machine};
    if (!builder->scratch->failure->refusals) return;
    BlockNodes live = list_block_nodes(old.function, rewrite->old_uses, builder->scratch);
    for (uint32_t i = 0; i < live.start[rewrite->cfg->block_count]; i++) {
        const Node *node = node_at(old.function, live.refs[i]);
        if (live.refs[i] != rewrite->current && is_refused(&old, node))
            refuse_and_go_on(builder->scratch->failure, node->line, 0, "%s",
                             cause_of(builder->machine, old.function, node).text);
    }
}

void refuse_node(Builder *builder, const Node *node) {
    const Rewrite *rewrite = &legalizer_of(builder)->rewrite;
    const Function *function = rewrite->current ? &rewrite->old : builder->function;
    Cause cause = cause_of(builder->machine, function, rewrite->current ? node_at(function, rewrite->current) : node);
    note_other_nodes(builder);
    fail_at(builder->scratch->failure, builder->line, 0, "%s", cause.text);
}

void refuse_values(Builder *builder, Type type) {
    note_other_nodes(builder);
    fail_at(builder->scratch->failure, builder->line, 0, "%s does not support values of %s", builder->machine->name,
            type_name(type).text);
}

// What --remarks says of a function's final IR.
#include "ir/alias.h"
#include "ir/cfg.h"
#include "ir/module.h"
#include "passes/passes.h"

#include <stdio.h>

static bool repeats_call(const Node *call, const Node *earlier) {
    return earlier && call->args[0] == earlier->args[0] && call->line == earlier->line && call->block == earlier->block;
}

static void remark_call(const PassContext *context, const Function *function, const Node *call) {
    char message[128];
    snprintf(message, sizeof message, "each lane is a call of %.80s",
             symbol_at(function->module, node_at(function, call->args[0])->aux)->name);
    context->remark(context->user, call->line, message);
}

// Of an access at a fixed place in a slot: 1 + the number of that. Else 0.
static uint32_t slot_of(const Function *function, const Node *node) {
    if (node->op != OP_LOAD && node->op != OP_STORE) return 0;
    const Node *base = node_at(function, split_address(function, node->args[address_operand(node)]).base);
    return base->op == OP_SLOT ? base->aux + 1 : 0;
}

void remark_slow_code(const PassContext *context, Function *function) {
    const Cfg *cfg = current_cfg(function);
    const uint32_t *uses = count_uses(function, cfg, context->scratch);
    bool *is_told = NEW_ZEROED(context->scratch, bool, function->slots.count + 1);
    const Node *last_call = NULL;
    unsigned repeats = 0;
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        if (node->block == NO_BLOCK || !(uses[ref] || node->is_effect)) continue;
        if (node->op == OP_CALL && node_at(function, node->args[0])->op == OP_SYMBOL) {
            repeats = node->line && repeats_call(node, last_call) ? repeats + 1 : 0;
            if (repeats == 1) remark_call(context, function, node);
            last_call = node;
        }
        uint32_t slot = slot_of(function, node);
        if (!slot || is_told[slot] || cfg->blocks[node->block].loop == NO_BLOCK) continue;
        is_told[slot] = true;
        context->remark(context->user, node->line, "this slot stays in memory, in a loop");
    }
}

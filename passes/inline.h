// Inlining, for libraries of small functions: intrinsics, and a front end's helpers.
#pragma once

#include "ir/module.h"
#include "ir/pass.h"

// Told of each inline function that stays a function, and why.
typedef void InlineRemark(void *user, const Symbol *function, const char *reason);

// Decides for a whole module. An inline function that needs code of its own becomes an ordinary internal one: if its
// address is taken, if it is recursive, needs its own frame or grows too large, or if `inlines` is false and it is
// called. The others need no code, since inline_calls leaves no call to them. `remark` may be NULL.
void settle_inlining(Module *module, bool inlines, InlineRemark *remark, void *user, Arena *scratch);

// Must be the first pass.
void inline_calls(PassContext *context, Function *function);

// The inline function that the node calls, or NULL.
static inline Symbol *inline_callee(const Function *function, const Node *node) {
    const Node *address = node_at(function, node->op == OP_CALL ? node->args[0] : 0);
    Symbol *symbol = address->op == OP_SYMBOL ? symbol_at(function->module, address->aux) : NULL;
    return symbol && symbol->is_inline ? symbol : NULL;
}

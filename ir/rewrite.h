// The walk behind most passes: builds the function anew, live node by live node, in reverse postorder. A pass is what
// it puts in `builder.rewrite`. On the way, dead nodes, dead parameters and unreachable blocks go, branches on
// constants become jumps, a branch on a `not` is flipped, and with a target pointers become integers. Block ids stay.
#pragma once

#include "ir/pass.h"

typedef struct Rewrite Rewrite;

// A pass keeps its own state in a struct that starts with this one, and so gets it back from the builder.
struct Rewrite {
    Builder builder;
    PassContext *context;
    Function old;
    const Cfg *cfg;
    const uint32_t *old_uses;
    Ref *renamed;   // by old node
    Ref current;    // the old node being rebuilt, or 0
    Ref sent;       // the old value that `send` is given, or 0
    unsigned depth; // of rules that are running inside each other; see enter_rules

    // A pass marks what it builds (`builder.marks`), and a node keeps its marks while neither it nor anything that it
    // is computed from changes. Such a node is copied unseen if it has one of the marks in `skips`.
    unsigned skips, kept_marks;
    bool *has_changed; // by old node

    // Takes over the rebuilding of a block's nodes; may be NULL. The block's exit goes where it leaves `builder.block`.
    void (*visit_block)(Rewrite *rewrite, BlockId id, const Ref *nodes, uint32_t count);
    // For passes that change how values cross edges; both may be NULL. `old_param` is 0 for a result.
    Ref (*receive)(Rewrite *rewrite, Ref old_param, Type type);
    void (*send)(Rewrite *rewrite, Ref old_param, Ref value, Refs *args);
    TypeSet crossing_as_they_are; // between blocks, so that those two need not see them
};

// Between these two, the pass may look at `old` and set its hooks.
void begin_rewrite(Rewrite *rewrite, PassContext *context, Function *function);
void finish_rewrite(Rewrite *rewrite);

// For visit_block: builds an old node in the current block, and gives the new value of one that is built or constant.
void rewrite_node(Rewrite *rewrite, Ref old);
Ref rewritten(Rewrite *rewrite, Ref old);

enum { MAX_RULE_DEPTH = 600 };

_Noreturn void fail_rule_depth(const Rewrite *rewrite);
static inline void enter_rules(Rewrite *rewrite) {
    if (++rewrite->depth > MAX_RULE_DEPTH) fail_rule_depth(rewrite);
}
static inline Ref leave_rules(Rewrite *rewrite, Ref result) {
    rewrite->depth--;
    return result;
}

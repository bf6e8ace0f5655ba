// The bits of a stepping value below the lowest bit of its step never change, so they can be taken from its first
// value.
#include "passes/loops/reducer.h"

static bool is_and_with_constant(const Function *function, const Node *node) {
    return node->op == OP_AND && !node->predicate && node_at(function, node->args[1])->op == OP_CONST;
}

bool fix_low_bits(Reducer *reducer) {
    Loops *loops = reducer->loops;
    bool has_changed = false;
    for (Ref ref = 1; ref < loops->node_count; ref++) {
        const Node *node = node_at(loops->function, ref);
        if (!is_and_with_constant(loops->function, node) || !loops->uses[ref]) continue;
        Ref value = node->args[0];
        int32_t step = reducer->steps[value].step;
        if (!step || const_bits(node_at(loops->function, node->args[1])) >> trailing_zeros((uint64_t)step)) continue;
        reducer->header = loops->cfg->blocks[node_at(loops->function, value)->block].loop;
        reducer->builder.line = node->line;
        Ref first = build_first_value(loops, reducer->steps, in_preheader(reducer), value);
        node_at(loops->function, ref)->args[0] = first;
        has_changed = true;
    }
    return has_changed;
}

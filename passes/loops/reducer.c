#include "passes/loops/reducer.h"

// Sees each new node: counts its uses of old ones, and notes if the target lacks it.
static Ref observe_node(Builder *builder, const Node *node) {
    Loops *loops = ((Reducer *)builder)->loops;
    for (unsigned i = 0; i < 3; i++) count_use(loops, node->args[i]);
    if (!loops->context->stage.is_legal) return 0;
    builder->rewrite = NULL; // asking the target may build nodes
    loops->context->stage.is_legal = builder->machine->is_native(builder, node);
    builder->rewrite = observe_node;
    return 0;
}

void reducer_init(Reducer *reducer, Loops *loops) {
    PassContext *context = loops->context;
    *reducer = (Reducer){.loops = loops,
                         .steps = find_steps(loops),
                         .roots = NEW_ZEROED(context->scratch, Roots, loops->cfg->block_count),
                         .splats = NEW_ZEROED(context->scratch, Refs, loops->cfg->block_count),
                         .sums = NEW_ZEROED(context->scratch, Refs, loops->cfg->block_count)};
    builder_init(&reducer->builder, loops->function, context->scratch, 0);
    reducer->builder.machine = context->machine;
    reducer->builder.rewrite = observe_node;
}

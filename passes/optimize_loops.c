#include "passes/passes.h"

#include "ir/alias.h"
#include "passes/loops/loops.h"

void optimize_loops(PassContext *context, Function *function) {
    if (function->blocks.count == 1) return;
    if (!context->stage.has_regions) assign_regions(function, context->scratch);
    context->stage.has_regions = true;
    Loops loops = find_loops(context, function);
    sink_nodes(&loops);
    if (loops.count) {
        hoist_invariants(&loops);
        reduce_inductions(&loops);
    }
    if (loops.is_out_of_order) restore_node_order(context, function);
}

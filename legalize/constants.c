// pack-constants: a constant mask becomes one bit a lane.
#include "legalize/legalize.h"

void pack_constants(PassContext *context, Function *function, bool immediates) {
    if (context->machine && context->machine->masks != MASKS_IN_BITS) return;
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        Node *node = node_at(function, ref);
        if (node->op != OP_LANES || !is_mask(node->type)) continue;
        uint64_t words[MAX_LANES * 2 / 64] = {0}; // pairs of words can double a mask
        unsigned count = lane_count(node->type);
        for (unsigned lane = 0; lane < count; lane++)
            words[lane / 64] |= constant_lane(function, node, lane) << lane % 64;
        node->op = OP_PACKED;
        node->flags = immediates && count <= 64 ? 0 : FLAG_POOLED;
        node->aux = intern(&function->lists, function->arena, words, (count + 63) / 64 * sizeof *words);
    }
}

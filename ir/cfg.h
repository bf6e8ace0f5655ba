// Facts about a function's control flow. They hold until its blocks or edges change.
#pragma once

#include "ir/graph.h"

typedef struct {
    BlockId block;
    uint32_t edge;
} Predecessor;

typedef struct {
    Predecessor *predecessors; // the reachable ones
    uint32_t predecessor_count;
    uint32_t position;     // in Cfg.order; NO_BLOCK if unreachable
    BlockId dominator;     // the immediate one; NO_BLOCK for the entry
    uint32_t enter, leave; // in a walk of the dominator tree
    BlockId loop; // the header of the innermost natural loop that holds the block (a header holds itself), or NO_BLOCK
    BlockId outer_loop; // of a header: the next loop out, or NO_BLOCK
    BlockId far_loop;   // of a header: some loop further out, for searches; itself if there is none
    uint32_t loop_depth;
} BlockFacts;

struct Cfg {
    BlockFacts *blocks;
    uint32_t block_count;
    BlockId *order; // the reachable blocks in reverse postorder
    uint32_t reachable_count;
};

Cfg *analyze_cfg(const Function *function, Arena *arena);
// The same, kept with the function and made anew only if its edges have changed.
const Cfg *current_cfg(Function *function);

static inline bool is_reachable(const Cfg *cfg, BlockId block) { return cfg->blocks[block].position != NO_BLOCK; }
// A block dominates itself. Both must be reachable.
static inline bool dominates(const Cfg *cfg, BlockId upper, BlockId lower) {
    return cfg->blocks[upper].enter <= cfg->blocks[lower].enter && cfg->blocks[lower].enter < cfg->blocks[upper].leave;
}
bool loop_contains(const Cfg *cfg, BlockId header, BlockId block);

// For each node, how many live nodes, exits and edges use it; an effect counts as used once. 0 means dead, and that
// includes a parameter that only feeds itself, and everything in an unreachable block. The entry's parameters may be 0
// too. A call's results live as long as it does.
uint32_t *count_uses(const Function *function, const Cfg *cfg, Arena *arena);

// The live nodes of each block in order, without parameters: those of block b are refs[start[b]] up to refs[start[b +
// 1]].
typedef struct {
    Ref *refs;
    uint32_t *start;
    Refs constants; // the live ones, which are in no block
} BlockNodes;

BlockNodes list_block_nodes(const Function *function, const uint32_t *uses, Arena *arena);

// What the steps of optimize-loops share. They change the function in place: a node moves by naming another block.
#pragma once

#include "ir/pass.h"

typedef struct {
    BlockId preheader;  // the only way in: it has one edge, to the header
    Predecessor latch;  // the only way round; its block is NO_BLOCK if there are several
    BlockId every_trip; // it and the blocks that dominate it run on each trip, the last included
    bool has_far_exit;  // some edge from deep inside may leave it, and all the loops around it
} Loop;

typedef struct {
    PassContext *context;
    Function *function;
    const Cfg *cfg;
    Loop *by_header;
    uint32_t count;
    uint32_t *uses;       // for the nodes that the pass started with
    uint32_t node_count;  // how many those are
    Refs in_loops;        // those of them that were live and in a loop before any was hoisted, in order
    bool is_out_of_order; // some node has an operand with a higher index
} Loops;

// Also gives each loop a preheader.
Loops find_loops(PassContext *context, Function *function);
void list_nodes_in_loops(Loops *loops);
// Pure nodes and nodes that only read can move.
void move_node(Loops *loops, Ref ref, BlockId block);
// Numbers the nodes anew, so that each one that the pass added comes before its first user.
void restore_node_order(PassContext *context, Function *function);

// For a value that is used inside the loop.
static inline bool is_invariant_at(const Cfg *cfg, BlockId header, BlockId home) {
    return home == NO_BLOCK || !dominates(cfg, header, home);
}

void sink_nodes(Loops *loops);
void hoist_invariants(Loops *loops);
void reduce_inductions(Loops *loops);

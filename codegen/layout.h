// The order in which blocks are allocated, and the one in which they are printed.
#pragma once

#include "codegen/mir.h"

// Reverse postorder, but with the blocks of each loop together.
BlockId *order_by_loops(const Cfg *cfg, Arena *arena);

typedef uint32_t PieceId; // a block's own id, or a later number for the moves of an edge
enum { NO_PIECE = INT32_MAX };

// A run of code under one label.
typedef struct {
    const Insts *insts;
    const PieceId *successors; // one for each edge, past any empty blocks
    uint32_t successor_count;
    PieceId previous, next;
    bool starts_inner_loop;
} Piece;

// The pieces of an allocated function, linked in the order of printing from piece 0.
Piece *lay_out(const MFunction *function);

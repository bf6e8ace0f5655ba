// Which memory accesses may touch the same bytes.
#pragma once

#include "ir/cfg.h"

// Sets Access.region from the objects that addresses are based on: each slot and each noalias parameter is a region,
// and the other parameters and the globals share one. It follows pointers, so it runs before they become integers.
void assign_regions(Function *function, Arena *scratch);

// The operand of an access that holds its address, or its base.
static inline unsigned address_operand(const Node *access) {
    return access->op == OP_STORE || access->op == OP_STORE_FIELDS || access->op == OP_STORE_STRIDED ||
           access->op == OP_SCATTER;
}

typedef struct {
    Ref base;
    int64_t offset;
} BaseAndOffset;

BaseAndOffset split_address(const Function *function, Ref address);

// For two nodes that read or write memory, calls included. An address that both are based on is taken to have the same
// value for both, so across trips of a loop the answer holds only if one of the two addresses is invariant.
bool may_overlap(const Function *function, const Node *a, const Node *b);

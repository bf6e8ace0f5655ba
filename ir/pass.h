// What every pass is given, besides the function. One context serves one function's trip through the pipeline.
#pragma once

#include "ir/builder.h"

typedef struct PassContext {
    Arena *scratch;                                                 // the driver may reset it between passes
    const Machine *machine;                                         // NULL without a target
    RuleLog *log;                                                   // may be NULL
    Memo *memo;                                                     // may be NULL
    void (*remark)(void *user, uint32_t line, const char *message); // may be NULL
    void *user;

    // The rest starts as zeros.
    unsigned legalized; // the legalizer's actions that have run
    bool is_legal;      // they all have, and nothing that needs them was made since; a pass that makes nodes clears it
    bool has_regions;   // assign_regions has run
    bool has_marks;     // a rewrite has set the nodes' marks, and nothing was changed in place since
    unsigned rewrites;  // how many have run
    Node *spare_nodes;  // the array that the last rewrite left behind, for the next one
    uint32_t spare_capacity;
} PassContext;

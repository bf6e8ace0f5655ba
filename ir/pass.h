// What every pass is given, besides the function. One context serves one function's trip through the pipeline.
#pragma once

#include "ir/builder.h"

// How far a function has come. It starts as zeros.
typedef struct {
    bool has_regions;   // assign_regions has run
    bool has_marks;     // the nodes' marks hold; the driver clears this after any pass that does not keep them
    unsigned legalized; // the legalizer's actions that have run
    bool is_legal;      // they all have, and nothing that needs them was made since; a pass that makes nodes clears it
} Stage;

typedef struct PassContext {
    Arena *scratch;                                                 // the driver may reset it between passes
    const Machine *machine;                                         // NULL without a target
    RuleLog *log;                                                   // may be NULL
    Memo *memo;                                                     // may be NULL
    void (*remark)(void *user, uint32_t line, const char *message); // may be NULL
    void *user;
    Stage stage;
} PassContext;

// A pass that a pipeline can name: a built-in one, a user's, or a target's own.
#pragma once

#include "codegen/target.h"
#include "ir/pass.h"

enum { MAX_PASS_OPTIONS = 2 };

typedef struct {
    const char *name; // NULL past the last option
    bool initial, needs_target;
    const char *summary;
} PassOption;

typedef struct Step Step;

struct Pass {
    const char *name;
    void (*run)(PassContext *context, Function *function, const Step *step); // NULL for a part of the legalizer
    unsigned actions;                                                        // and then, which part
    bool needs_target, is_serial;
    bool keeps_marks; // it changes no node in place; see Rewrite.skips
    const char *summary;
    PassOption options[MAX_PASS_OPTIONS];
    // In the place of `run`. Such passes run in their order once registers are allocated, wherever they are listed.
    void (*run_allocated)(MFunction *function);
};

// One entry of a pipeline.
struct Step {
    const Pass *pass;
    bool options[MAX_PASS_OPTIONS];
    const Pass *owner; // the Target.passes that it is among, or NULL
};

// The passes that a pipeline can name.
#pragma once

#include "driver/context.h"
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
    const char *summary;
    PassOption options[MAX_PASS_OPTIONS];
};

// One entry of a pipeline.
struct Step {
    const Pass *pass;
    bool options[MAX_PASS_OPTIONS];
};

// NULL past the last.
const Pass *pass_at(const lw_context *context, size_t index);
bool is_inlining(const Step *step);

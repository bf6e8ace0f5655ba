// What the tests of the API share.
#pragma once

#include "lanewise/build.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TRANSCRIPT_SIZE = 1 << 16 };

typedef struct {
    char text[TRANSCRIPT_SIZE];
    size_t length;
    unsigned diagnostics;
} Transcript;

// It refuses what does not fit.
lw_output output_to(Transcript *transcript);
// Its diagnostics go to the transcript, as "line: message".
lw_context *context_with(const lw_allocator *allocator, Transcript *diagnostics);

// Builds `name(p: ptr, n: i32) -> i32`, which sums `factor` times the first n integers at p.
lw_status build_scaled_sum(lw_module *module, const char *name, uint32_t factor);

// Uses every part of the API once, for a target or none, and stops at the first failure. The module goes to `output`.
lw_status use_everything(lw_context *context, const lw_target *target, lw_output output);

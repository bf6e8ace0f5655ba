// What stands behind the API's context and module handles, and how an entry point catches failures.
#pragma once

#include "codegen/target.h"
#include "driver/float_mode.h"
#include "ir/module.h"
#include "lanewise/lanewise.h"
#include "support/chunk_cache.h"
#include "support/refusals.h"
#include "support/text.h"

enum { OPTION_COUNT = LW_VECTOR_BITS + 1, MAX_JOBS = 256 };

typedef struct {
    const char *name;
    uint64_t nanoseconds;
} Timing;

typedef struct TargetMemory TargetMemory;

typedef ARRAY(const Target *) Instances;

struct lw_context {
    Failure failure;
    Allocator allocator;
    Arena lasting; // as long as the context
    Arena call;    // until the next entry point
    Arena scratch;
    Arena remembered;     // until a module has another target
    TargetMemory *memory; // in that arena, or NULL
    ChunkCache chunks;
    lw_diagnostic_handler *handler;
    void *handler_user;
    bool reads_rest; // of a refused text, only for what the back end refuses
    lw_output trace;
    uint64_t options[OPTION_COUNT];
    ARRAY(Timing) timings;
    Instances instances; // of targets with features
    ARRAY(const Pass *) user_passes;
};

struct lw_module {
    Arena arena; // holds this struct too
    lw_context *context;
    const Target *target; // may be NULL
    const char *name;
    Module *ir;
    bool is_broken; // a change to it failed half-way
};

// Starts an entry point that returns a status: a failure from here on is reported against `file`, and returned.
#define CATCH_FAILURES(context, file)                                                                                  \
    WITH_USUAL_FLOAT_MODE;                                                                                             \
    do {                                                                                                               \
        begin_call(context);                                                                                           \
        if (setjmp((context)->failure.landing)) return report_failure(context, &(context)->failure, file);             \
    } while (0)

void forget_target(lw_context *context);
void begin_call(lw_context *context);
lw_status report_failure(const lw_context *context, const Failure *failure, const char *file);
void report_diagnostic(const lw_context *context, const lw_diagnostic *diagnostic);
// Reports all but the last, and fails with that.
void fail_if_refused(const lw_module *module, Refusals *refusals);

// Gives `size` zeroed bytes that start with an Arena, and live in it. So they go with release_owner.
void *new_owner(lw_context *context, size_t size);
void release_owner(Arena *owner);

// Empties `text` into `output`. A refusal goes to the Failure of the text's arena.
void flush_text(Text *text, lw_output output);
void require_whole(const lw_module *module);

// The time, if steps are being timed; and the time again, after charging what has passed since `start` to a step.
uint64_t start_timing(const lw_context *context);
uint64_t charge_time(lw_context *context, const char *step, uint64_t start);

static inline const Target *target_of(const lw_target *handle) { return (const Target *)handle; }

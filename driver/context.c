#include "driver/context.h"

#include "ir/scalable.h"

#include <stdlib.h>
#include <time.h>

enum { DEFAULT_STEP_LIMIT = 1000000000 };

const char *lw_version(void) { return LANEWISE_VERSION; }

lw_context *lw_context_create(const lw_allocator *allocator) {
    lw_context *context = allocator ? allocator->allocate(allocator->user, sizeof *context) : malloc(sizeof *context);
    if (!context) return NULL;
    *context = (lw_context){
        .options =
            {[LW_JOBS] = 1, [LW_RULE_LIMIT] = UINT64_MAX, [LW_STEP_LIMIT] = DEFAULT_STEP_LIMIT, [LW_FREEZE_SEED] = 1},
    };
    // A user's allocator gets each block back as soon as it is free.
    context->allocator = allocator ? (Allocator){allocator->allocate, allocator->release, allocator->user, NULL}
                                   : (Allocator){.cache = &context->chunks};
    pthread_mutex_init(&context->chunks.lock, NULL);
    arena_init(&context->remembered, context->allocator, &context->failure);
    arena_init(&context->lasting, context->allocator, &context->failure);
    arena_init(&context->call, context->allocator, &context->failure);
    arena_init(&context->scratch, context->allocator, &context->failure);
    return context;
}

void lw_context_destroy(lw_context *context) {
    if (!context) return;
    arena_release(&context->lasting);
    arena_release(&context->call);
    arena_release(&context->scratch);
    arena_release(&context->remembered);
    if (context->allocator.cache) empty_chunk_cache(&context->allocator);
    pthread_mutex_destroy(&context->chunks.lock);
    if (context->allocator.allocate)
        context->allocator.release(context->allocator.user, context);
    else
        free(context);
}

void lw_context_set_handler(lw_context *context, lw_diagnostic_handler *handler, void *user) {
    context->handler = handler;
    context->handler_user = user;
}

void lw_context_set_trace(lw_context *context, lw_output trace) { context->trace = trace; }

lw_status lw_context_set_option(lw_context *context, lw_option option, uint64_t value) {
    CATCH_FAILURES(context, NULL);
    if ((unsigned)option >= OPTION_COUNT) fail_at(&context->failure, 0, 0, "there is no option %d", (int)option);
    if (option == LW_JOBS && (value < 1 || value > MAX_JOBS))
        fail_at(&context->failure, 0, 0, "the number of jobs must be from 1 to %d", MAX_JOBS);
    if (option == LW_VECTOR_BITS && (value % GRANULE_BITS || value > MAX_VSCALE * (uint64_t)GRANULE_BITS))
        fail_at(&context->failure, 0, 0, "the bits of a vector must be a multiple of %d up to %d", GRANULE_BITS,
                MAX_VSCALE * GRANULE_BITS);
    context->options[option] = value;
    return LW_OK;
}

void forget_target(lw_context *context) {
    arena_release(&context->remembered);
    context->remembered.failure = &context->failure;
    context->memory = NULL;
}

// Freed, not kept: the next call uses other arenas, and the allocator can hand them the same pages.
void begin_call(lw_context *context) {
    arena_release(&context->call);
    arena_release(&context->scratch);
}

void report_diagnostic(const lw_context *context, const lw_diagnostic *diagnostic) {
    if (context->handler) context->handler(context->handler_user, diagnostic);
}

lw_status report_failure(const lw_context *context, const Failure *failure, const char *file) {
    if (failure->kind == FAILURE_OUTPUT) return LW_WRITE_FAILED;
    report_diagnostic(context, &(lw_diagnostic){LW_ERROR, file, failure->line, failure->column, failure->message});
    if (failure->kind == FAILURE_BAD_INPUT) return LW_BAD_INPUT;
    return failure->kind == FAILURE_OUT_OF_MEMORY ? LW_OUT_OF_MEMORY : LW_INTERNAL_ERROR;
}

void fail_if_refused(const lw_module *module, Refusals *refusals) {
    lw_context *context = module->context;
    sort_refusals(refusals);
    for (uint32_t i = 0; i < refusals->causes.count; i++) {
        const Refusal *cause = &refusals->causes.items[i];
        Text text = {.arena = &context->call};
        text_string(&text, cause->message);
        if (cause->count > 1) text_format(&text, " (%u times)", cause->count);
        const char *message = text_finish(&text);
        if (i + 1 == refusals->causes.count) fail_at(&context->failure, cause->line, cause->column, "%s", message);
        report_diagnostic(context, &(lw_diagnostic){LW_ERROR, module->name, cause->line, cause->column, message});
    }
}

void *new_owner(lw_context *context, size_t size) {
    Arena arena;
    arena_init(&arena, context->allocator, &context->failure);
    Arena *owner = arena_zeroed(&arena, size);
    *owner = arena;
    return owner;
}

void release_owner(Arena *owner) {
    Arena arena = *owner;
    arena_release(&arena);
}

void flush_text(Text *text, lw_output output) {
    if (text->length && output.write && !output.write(output.user, text->bytes, text->length))
        fail_output(text->arena->failure);
    text->length = 0;
}

uint64_t start_timing(const lw_context *context) {
    if (!context->options[LW_TIME_STEPS]) return 0;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t charge_time(lw_context *context, const char *step, uint64_t start) {
    if (!context->options[LW_TIME_STEPS]) return 0;
    uint64_t spent = start_timing(context) - start;
    uint32_t i = 0;
    while (i < context->timings.count && strcmp(context->timings.items[i].name, step) != 0) i++;
    if (i == context->timings.count)
        PUSH(&context->lasting, context->timings, (Timing){arena_string(&context->lasting, step, strlen(step)), 0});
    context->timings.items[i].nanoseconds += spent;
    return start_timing(context);
}

const char *lw_context_timing(const lw_context *context, size_t index, uint64_t *nanoseconds) {
    if (index >= context->timings.count) return NULL;
    *nanoseconds = context->timings.items[index].nanoseconds;
    return context->timings.items[index].name;
}

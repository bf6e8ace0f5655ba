// Takes a module's functions through workers, and hands on their products in the module's order.
#include "driver/compile.h"

#include "driver/worker.h"
#include "passes/inline.h"

#include <pthread.h>
#include <stdatomic.h>

// Threads meet after each batch, so that only its products wait in memory.
enum { FUNCTIONS_PER_THREAD = 256, THREAD_STACK_SIZE = 8 << 20 };

typedef struct {
    Symbol *symbol;
    Product product;
    Refusals refusals;
    const Failure *failure; // of another kind
} Task;

typedef struct {
    Task *tasks;
    uint32_t count;
    atomic_uint next;
} Batch;

typedef struct {
    Worker worker;
    Batch *batch;
    pthread_t handle;
} Thread;

typedef struct {
    Request request;
    lw_output output;
    Thread *threads; // the first is the caller's
    uint32_t thread_count;
    PoolUses pool;
    Refusals refusals;
    Object *object;
    bool is_for_memory;
} Run;

// False if the run must end. A refusal does not end it, unless the user watches the work.
static bool do_task(Worker *worker, Task *task) {
    Failure *failure = &worker->failure;
    task->refusals.arena = &worker->products;
    failure->refusals = worker->is_logging ? NULL : &task->refusals;
    if (make_product(worker, task->symbol->function, &task->product)) return true;
    if (failure->kind != FAILURE_BAD_INPUT || !failure->refusals) return false;
    if (setjmp(failure->landing)) return false;
    count_refusal(failure->refusals, refusal_of(failure));
    return true;
}

// A thread stops at its first failure. Every earlier task has been taken by then, so the earliest failure is found.
static void *work(void *argument) {
    Thread *thread = argument;
    Batch *batch = thread->batch;
    for (uint32_t index; (index = atomic_fetch_add(&batch->next, 1)) < batch->count;) {
        Task *task = &batch->tasks[index];
        if (do_task(&thread->worker, task)) continue;
        task->failure = &thread->worker.failure;
        atomic_store(&batch->next, batch->count);
    }
    return NULL;
}

static bool start_thread(Thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes)) return false;
    bool started = !pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE) &&
                   !pthread_create(&thread->handle, &attributes, work, thread);
    pthread_attr_destroy(&attributes);
    return started;
}

// If the system has no more threads to give, fewer do the work.
static void work_through(Run *run, Batch *batch) {
    for (uint32_t i = 0; i < run->thread_count; i++) {
        run->threads[i].batch = batch;
        arena_reset(&run->threads[i].worker.products);
    }
    uint32_t started = 1;
    while (started < run->thread_count && started < batch->count && start_thread(&run->threads[started])) started++;
    work(&run->threads[0]);
    while (--started) pthread_join(run->threads[started].handle, NULL);
}

static void hand_on(Run *run, Task *task) {
    lw_module *module = run->request.module;
    Arena *arena = &module->context->call;
    Product *product = &task->product;
    FOR_EACH (const Refusal, cause, task->refusals.causes) count_refusal(&run->refusals, *cause);
    if (task->failure) {
        fail_if_refused(module, &run->refusals);
        fail_again(arena->failure, task->failure);
    }
    if (run->refusals.causes.count) return;
    if (!run->request.emits) {
        task->symbol->function = copy_function(product->function, &module->arena);
        return;
    }
    if (run->request.encodes) {
        add_function_to_object(run->object, &product->encoded);
        return;
    }
    product->assembly.arena = arena;
    flush_text(&product->assembly, run->output);
    for (uint32_t i = 0; i < product->pool.count; i++) {
        PoolUse use = product->pool.items[i];
        use.entry.bytes = arena_copy(arena, use.entry.bytes, use.entry.size);
        PUSH(arena, run->pool, use);
    }
}

static void hire_workers(Run *run) {
    lw_context *context = run->request.module->context;
    uint32_t count = run->request.emits && !must_be_serial(&run->request) ? (uint32_t)context->options[LW_JOBS] : 1;
    run->threads = NEW_ARRAY(&context->call, Thread, count);
    for (; run->thread_count < count; run->thread_count++)
        worker_init(&run->threads[run->thread_count].worker, &run->request);
    if (!run->request.module->target) return;
    run->threads->worker.memo = &context->memory->memo;
    context->remembered.failure = &run->threads->worker.failure;
}

static void dismiss_workers(Run *run) {
    lw_context *context = run->request.module->context;
    context->remembered.failure = &context->failure;
    while (run->thread_count) worker_release(&run->threads[--run->thread_count].worker);
}

static void process_functions(Run *run) {
    const lw_module *module = run->request.module;
    uint32_t capacity = run->thread_count == 1 ? 1 : run->thread_count * FUNCTIONS_PER_THREAD;
    Task *tasks = NEW_ARRAY(&module->context->call, Task, capacity);
    for (SymbolId id = 0; id < module->ir->symbols.count;) {
        Batch batch = {.tasks = tasks};
        for (; id < module->ir->symbols.count && batch.count < capacity; id++)
            if (symbol_at(module->ir, id)->function && !symbol_at(module->ir, id)->is_inline)
                tasks[batch.count++] = (Task){.symbol = symbol_at(module->ir, id)};
        work_through(run, &batch);
        for (uint32_t i = 0; i < batch.count; i++) hand_on(run, &tasks[i]);
    }
}

static void recall_target(lw_context *context, const Target *target) {
    if (context->memory && context->memory->target_name == target->machine.name) return;
    forget_target(context);
    TargetMemory memory = {
        target->machine.name, default_pipeline(context, target, &context->remembered), {.arena = &context->remembered}};
    context->memory = arena_copy(&context->remembered, &memory, sizeof memory);
}

static void choose_pipeline(Request *request, const lw_pipeline *pipeline) {
    const lw_module *module = request->module;
    lw_context *context = module->context;
    if (module->target) recall_target(context, module->target);
    if (!module->target && !pipeline) fail_at(&context->failure, 0, 0, "the default pipeline needs a target");
    request->pipeline = pipeline ? pipeline->contents : context->memory->default_pipeline;
    arena_release(&context->scratch);
    FOR_EACH (const Step, step, request->pipeline.steps) {
        const char *name = step->pass->name;
        if (!module->target && step_needs_target(step))
            fail_at(&context->failure, 0, 0, "pass '%s' needs a target", name);
        if (step->owner && (!module->target || step->owner != module->target->passes))
            fail_at(&context->failure, 0, 0, "pass '%s' belongs to another target", name);
    }
}

static void start_module(Run *run) {
    const lw_module *module = run->request.module;
    Text text = {.arena = &module->context->call};
    declare_frame_symbols(module->ir);
    if (run->request.encodes) {
        run->object = new_object(module->target, module->ir, run->is_for_memory, text.arena);
        return;
    }
    emit_module_start(module->target, module->ir, &text);
    if (run->request.wants_lines) emit_source_files(module->target, module->ir, module->name, &text);
    if (text.length) flush_text(&text, run->output);
}

static void remark_on_call(void *user, const Symbol *function, const char *reason) {
    const lw_module *module = user;
    Text message = {.arena = &module->context->call};
    text_format(&message, "@%.100s is not inlined: %s", function->name, reason);
    report_diagnostic(module->context,
                      &(lw_diagnostic){LW_REMARK, module->name, function->function->line, 0, text_finish(&message)});
}

static void prepare_inlining(const Request *request) {
    lw_context *context = request->module->context;
    const Step *steps = request->pipeline.steps.items;
    for (uint32_t i = 1; i < request->pipeline.steps.count; i++)
        if (is_inlining(&steps[i])) fail_at(&context->failure, 0, 0, "pass 'inline' must come first");
    bool inlines = request->pipeline.steps.count && is_inlining(steps);
    if (request->emits || request->pipeline.steps.count)
        settle_inlining(request->module->ir, inlines, context->options[LW_REMARKS] ? remark_on_call : NULL,
                        request->module, &context->call);
}

// Nothing calls them any more.
static void drop_inline_functions(Module *module) {
    FOR_EACH (Symbol, symbol, module->symbols)
        if (symbol->is_inline) *symbol = (Symbol){.name = symbol->name};
}

static void end_object(Run *run) {
    add_data_to_object(run->object);
    if (run->is_for_memory) return;
    settle_local_references(run->object);
    add_unwind_tables(run->object);
    if (run->request.wants_lines) add_line_tables(run->object, run->request.module->name);
    add_notes_to_object(run->object);
    if (run->output.write) write_elf(run->object, (ByteSink){run->output.write, run->output.user});
}

static void end_module(Run *run) {
    const lw_module *module = run->request.module;
    uint64_t start = start_timing(module->context);
    if (run->request.encodes) {
        end_object(run);
        charge_time(module->context, "encoding", start);
        return;
    }
    Text text = {.arena = &module->context->call};
    emit_module_end(module->target, module->ir, run->pool.items, run->pool.count, &text);
    flush_text(&text, run->output);
    charge_time(module->context, "printing", start);
}

static lw_status process_module(Run *run, const lw_pipeline *pipeline) {
    const lw_module *module = run->request.module;
    lw_context *context = module->context;
    WITH_USUAL_FLOAT_MODE;
    begin_call(context);
    if (setjmp(context->failure.landing)) {
        context->failure.refusals = NULL;
        dismiss_workers(run);
        forget_target(context); // it may be half made
        return report_failure(context, &context->failure, module->name);
    }
    require_whole(module);
    if (run->request.emits && !module->target) fail_at(&context->failure, 0, 0, "compiling needs a target");
    if (run->request.encodes && !module->target->encoder)
        fail_at(&context->failure, 0, 0, "%s has only assembly output, and no objects", module->target->machine.name);
    run->request.wants_lines |= context->options[LW_SOURCE_LINES] != 0;
    choose_pipeline(&run->request, pipeline);
    prepare_inlining(&run->request);
    hire_workers(run);
    run->refusals.arena = &context->call;
    context->failure.refusals = &run->refusals;
    if (run->request.emits) start_module(run);
    context->failure.refusals = NULL;
    process_functions(run);
    fail_if_refused(module, &run->refusals);
    dismiss_workers(run);
    if (run->request.emits)
        end_module(run);
    else if (run->request.pipeline.steps.count)
        drop_inline_functions(module->ir);
    return LW_OK;
}

lw_status lw_module_transform(lw_module *module, const lw_pipeline *pipeline) {
    return process_module(&(Run){.request = {.module = module}}, pipeline);
}

lw_status lw_module_compile(lw_module *module, const lw_pipeline *pipeline, lw_output output) {
    return process_module(&(Run){.request = {.module = module, .emits = true}, .output = output}, pipeline);
}

lw_status lw_module_compile_object(lw_module *module, const lw_pipeline *pipeline, lw_output output) {
    Run run = {.request = {.module = module, .emits = true, .encodes = true}, .output = output};
    return process_module(&run, pipeline);
}

lw_status compile_for_memory(lw_module *module, const lw_pipeline *pipeline, bool wants_lines, Object **object) {
    Run run = {.request = {.module = module, .emits = true, .encodes = true, .wants_lines = wants_lines},
               .is_for_memory = true};
    lw_status status = process_module(&run, pipeline);
    *object = run.object;
    return status;
}

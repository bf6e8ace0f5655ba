#include "driver/worker.h"

#include "codegen/select.h"
#include "codegen/syntax.h"
#include "driver/features.h"
#include "ir/print.h"
#include "ir/scalable.h"
#include "ir/verify.h"
#include "legalize/legalize.h"
#include "passes/passes.h"

static lw_context *context_of(const Worker *worker) { return worker->request->module->context; }
static uint64_t option(const Worker *worker, lw_option which) { return context_of(worker)->options[which]; }

bool must_be_serial(const Request *request) {
    for (uint32_t i = 0; i < request->pipeline.steps.count; i++)
        if (request->pipeline.steps.items[i].pass->is_serial) return true;
    const uint64_t *options = request->module->context->options;
    return options[LW_REMARKS] || options[LW_TIME_STEPS] || options[LW_PRINT_AFTER_ALL] || options[LW_TRACE_RULES] ||
           options[LW_RULE_LIMIT] != UINT64_MAX;
}

static void trace_rule(void *user, const Rule *rule, uint32_t line) {
    Worker *worker = user;
    Text text = {.arena = &worker->scratch};
    text_format(&text, "; rule %llu: %s (%s:%u) at line %u\n", (unsigned long long)worker->log.fired, rule->name,
                rule->file, rule->line, line);
    flush_text(&text, context_of(worker)->trace);
}

static void trace_retraction(void *user, const Rule *rule) {
    Worker *worker = user;
    Text text = {.arena = &worker->scratch};
    text_format(&text, "; no result: %s (%s:%u)\n", rule->name, rule->file, rule->line);
    flush_text(&text, context_of(worker)->trace);
}

static void report_remark(void *user, uint32_t line, const char *message) {
    const lw_module *module = ((Worker *)user)->request->module;
    report_diagnostic(module->context, &(lw_diagnostic){LW_REMARK, module->name, line, 0, message});
}

void worker_init(Worker *worker, const Request *request) {
    *worker = (Worker){.request = request};
    Allocator allocator = context_of(worker)->allocator;
    arena_init(&worker->function, allocator, &worker->failure);
    arena_init(&worker->scratch, allocator, &worker->failure);
    arena_init(&worker->products, allocator, &worker->failure);
    arena_init(&worker->lasting, allocator, &worker->failure);
    worker->own_memo.arena = &worker->lasting;
    worker->memo = &worker->own_memo;
    worker->log = (RuleLog){.combine_limit = option(worker, LW_RULE_LIMIT), .budget = UINT64_MAX, .user = worker};
    if (option(worker, LW_TRACE_RULES)) {
        worker->log.observe = trace_rule;
        worker->log.retract = trace_retraction;
    }
    // Work that the user watches must not happen twice, so it has a log from the start.
    worker->is_logging = must_be_serial(request);
}

void worker_release(Worker *worker) {
    arena_release(&worker->function);
    arena_release(&worker->scratch);
    arena_release(&worker->products);
    arena_release(&worker->lasting);
}

static void end_step(Worker *worker, const char *name) {
    arena_reset(&worker->scratch);
    worker->clock = charge_time(context_of(worker), name, worker->clock);
}

static void trace_after(Worker *worker, const Function *function, const char *pass) {
    if (!option(worker, LW_PRINT_AFTER_ALL)) return;
    Text text = {.arena = &worker->products};
    text_format(&text, "; after %s\n", pass);
    (option(worker, LW_SOURCE_LINES) ? print_function_with_lines : print_function)(&text, function, &worker->scratch);
    text_char(&text, '\n');
    flush_text(&text, context_of(worker)->trace);
    end_step(worker, "tracing");
}

static void verify_after(Worker *worker, const Function *function, const char *pass) {
    Failure failure;
    worker->scratch.failure = &failure;
    if (setjmp(failure.landing)) {
        worker->scratch.failure = &worker->failure;
        if (failure.kind == FAILURE_OUT_OF_MEMORY) fail_again(&worker->failure, &failure);
        fail_internally(&worker->failure, failure.line, "after %s: %s", pass, failure.message);
    }
    verify_function(function, &worker->scratch);
    worker->scratch.failure = &worker->failure;
}

static void end_pass(Worker *worker, const Function *function, const char *name) {
    end_step(worker, name);
    trace_after(worker, function, name);
    if (option(worker, LW_VERIFY_EACH)) {
        verify_after(worker, function, name);
        end_step(worker, "verifying");
    }
}

// Passes that share a walk are shown and timed as one step, under all their names.
static const char *name_steps(Worker *worker, const Step *first, const Step *last) {
    if (first == last || !(worker->is_logging || option(worker, LW_VERIFY_EACH))) return last->pass->name;
    Text names = {.arena = &worker->function};
    for (; first <= last; first++) text_format(&names, "%s%s", first->pass->name, first < last ? ", " : "");
    return text_finish(&names);
}

static void run_passes(Worker *worker, PassContext *context, Function *function) {
    const Pipeline *pipeline = &worker->request->pipeline;
    const Step *step = pipeline->steps.items;
    if (!pipeline->steps.count || !is_inlining(step)) fix_scalable_types(context, function);
    for (uint32_t left = pipeline->steps.count; left; left--, step++) {
        if (step->pass->run_allocated) continue;
        const Step *first = step;
        if (step->pass->run) {
            step->pass->run(context, function, step);
            context->stage.has_marks &= step->pass->keeps_marks;
        } else {
            unsigned actions = step->pass->actions;
            for (; left > 1 && step[1].pass->actions; left--) actions |= (++step)->pass->actions;
            legalize(context, function, actions);
        }
        end_pass(worker, function, name_steps(worker, first, step));
    }
}

// Only a target that writes another language looks at them again.
static void forget_nodes(Function *function, Arena *scratch) {
    arena_hand_over(function->arena, scratch, function->nodes.items);
    function->nodes.items = NULL;
    function->nodes.count = function->nodes.capacity = 0;
}

static void generate_code(Worker *worker, PassContext *context, Function *function, Product *product) {
    const Request *request = worker->request;
    finish_legalizing(context, function, request->pipeline.strict);
    end_pass(worker, function, "finishing legalization");
    MFunction *code = select_instructions(worker->target, function, &worker->scratch, context->log);
    if (!worker->target->syntax->language) forget_nodes(function, &worker->scratch);
    if (code->target->before_allocating) code->target->before_allocating(code);
    end_step(worker, "selection");
    allocate_registers(code);
    end_step(worker, "allocation");
    if (option(worker, LW_CHECK_ALLOCATION)) {
        check_allocation(code);
        end_step(worker, "checking allocation");
    }
    if (code->target->after_allocating) code->target->after_allocating(code);
    FOR_EACH (const Step, step, request->pipeline.steps) {
        if (!step->pass->run_allocated) continue;
        step->pass->run_allocated(code);
        end_step(worker, step->pass->name);
    }
    const Listing *listing = finalize(code);
    end_step(worker, "finalizing");
    if (request->encodes)
        product->encoded = encode_function(listing, request->wants_lines, &worker->products);
    else
        emit_function(listing, request->wants_lines, &product->assembly, &product->pool);
    end_step(worker, request->encodes ? "encoding" : "printing");
}

static const Target *target_for(Worker *worker, const Function *function) {
    const Target *target = worker->request->module->target;
    Features own = symbol_at(function->module, function->symbol)->features;
    return own ? with_features(target, own, true, &worker->instances, &worker->lasting) : target;
}

static bool attempt(Worker *worker, const Function *original, Product *product, RuleLog *log) {
    if (setjmp(worker->failure.landing)) return false;
    worker->clock = start_timing(context_of(worker));
    arena_reset(&worker->function);
    Function *function = copy_function(original, &worker->function);
    *product = (Product){.function = function, .assembly = {.arena = &worker->products}};
    end_step(worker, "copying");
    trace_after(worker, function, "reading");
    const Target *target = worker->target = target_for(worker, function);
    PassContext context = {
        .scratch = &worker->scratch,
        .machine = target ? &target->machine : NULL,
        .log = log,
        .memo = worker->memo,
        .remark = option(worker, LW_REMARKS) ? report_remark : NULL,
        .user = worker,
    };
    run_passes(worker, &context, function);
    if (context.remark) remark_slow_code(&context, function);
    if (worker->request->emits) generate_code(worker, &context, function, product);
    return true;
}

bool make_product(Worker *worker, const Function *function, Product *product) {
    if (worker->is_logging) return attempt(worker, function, product, &worker->log);
    if (attempt(worker, function, product, NULL)) return true;
    // Rules that loop are named only by a log, which costs too much to keep always.
    return worker->failure.kind == FAILURE_INTERNAL && attempt(worker, function, product, &worker->log);
}

// The entry points of lanewise/load.h.
#include "lanewise/load.h"

#include "codegen/load/load.h"
#include "driver/compile.h"

typedef struct {
    SymbolId id;
    Visibility visibility;
    Threading threading;
} Promise;

typedef ARRAY(Promise) Promises;

// Code takes a hidden name to lie nearby, but one that the host defines may lie anywhere. Nor can loaded data be at a
// fixed distance from the thread pointer. The list outlasts compiling.
static lw_status withdraw_promises(lw_module *module, Arena *arena, Promises *promises) {
    lw_context *context = module->context;
    CATCH_FAILURES(context, module->name);
    require_whole(module);
    if (!module->target) fail_at(&context->failure, 0, 0, "loading needs a target");
    require_host(module->target, &context->failure);
    for (SymbolId id = 0; id < module->ir->symbols.count; id++) {
        Symbol *symbol = symbol_at(module->ir, id);
        bool is_far = !is_defined(symbol) && symbol->visibility == VISIBILITY_HIDDEN;
        if (!is_far && !symbol->threading) continue;
        PUSH(arena, *promises, (Promise){id, symbol->visibility, symbol->threading});
        if (is_far) symbol->visibility = VISIBILITY_DEFAULT;
        if (symbol->threading) symbol->threading = THREAD_LOCAL;
    }
    return LW_OK;
}

static lw_status compile_without_promises(lw_module *module, const lw_pipeline *pipeline, bool wants_lines,
                                          Object **object) {
    Arena arena;
    arena_init(&arena, module->context->allocator, &module->context->failure);
    Promises promises = {0};
    lw_status status = withdraw_promises(module, &arena, &promises);
    if (!status) status = compile_for_memory(module, pipeline, wants_lines, object);
    FOR_EACH (const Promise, promise, promises) {
        symbol_at(module->ir, promise->id)->visibility = promise->visibility;
        symbol_at(module->ir, promise->id)->threading = promise->threading;
    }
    arena_release(&arena);
    return status;
}

static lw_status link_into_memory(lw_context *context, Object *object, Load *load, lw_code **code) {
    if (setjmp(context->failure.landing)) {
        if (load->thread_data) close_thread_data(load->thread_data);
        return_pages(&load->pages, false);
        return report_failure(context, &context->failure, load->module_name);
    }
    uint64_t start = start_timing(context);
    if (context->options[LW_TIME_STEPS]) charge_time(context, "loading", start); // so that the second cannot fail
    *code = (lw_code *)load_object(object, load);
    charge_time(context, "loading", start);
    return LW_OK;
}

lw_status lw_module_load(lw_module *module, const lw_pipeline *pipeline, lw_resolver *resolve, void *user,
                         lw_code **code) {
    const uint64_t *options = module->context->options;
    Load load = {.resolve = resolve,
                 .user = user,
                 .module_name = module->name,
                 .tells_debugger = options[LW_TELL_DEBUGGER],
                 .writes_perf_map = options[LW_PERF_MAP],
                 .writes_jitdump = options[LW_PERF_JITDUMP]};
    Object *object = NULL;
    *code = NULL;
    lw_status status = compile_without_promises(module, pipeline, load.tells_debugger || load.writes_jitdump, &object);
    return status ? status : link_into_memory(module->context, object, &load, code);
}

void *lw_code_symbol(const lw_code *code, const char *name) { return find_in_code((const Code *)code, name); }

void lw_code_destroy(lw_code *code) {
    if (code) unload_code((const Code *)code);
}

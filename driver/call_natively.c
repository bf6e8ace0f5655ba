// C cannot make a call whose signature it learns at run time, so a second module does: its one function has the
// arguments as constants, and stores each lane of the results in a word.
#include "driver/interpret.h"
#include "lanewise/build.h"
#include "lanewise/load.h"

typedef struct {
    lw_module *module, *caller; // the second also holds the values
    const Function *function;
    Execution execution;
    Value *results;
    lw_value *values; // the arguments, then the results
    lw_passing *passing;
    lw_type *result_types;
} Call;

static void describe_arguments(Call *call, const lw_argument *arguments, Arena *arena) {
    const Refs *params = &block_at(call->function, 0)->params;
    call->passing = NEW_ARRAY(arena, lw_passing, params->count);
    for (uint32_t i = 0; i < params->count; i++) {
        const Node *param = node_at(call->function, params->items[i]);
        call->passing[i] = (lw_passing){param->flags & (FLAG_BYVAL | FLAG_SRET | FLAG_RECORD), byval_size(param),
                                        byval_alignment(param)};
        if (!arguments[i].literal && !arguments[i].lanes)
            *call->execution.arguments[i].lanes = (uintptr_t)arguments[i].buffer;
    }
}

static lw_status prepare(Call *call, const char *name, const lw_argument *arguments, size_t count) {
    const lw_module *module = call->module;
    Arena *arena = &call->caller->arena;
    CATCH_FAILURES(module->context, module->name);
    require_whole(module);
    if (!module->target) fail_at(arena->failure, 0, 0, "loading needs a target");
    Scale scale = call->execution.scale = scale_of(module->ir, &module->target->machine);
    const Function *function = call->function = bind_call(module, name, arguments, count, &call->execution, arena);
    describe_arguments(call, arguments, arena);
    call->values = NEW_ARRAY(arena, lw_value, count + function->results.count);
    call->results = NEW_ARRAY(arena, Value, function->results.count);
    call->result_types = NEW_ARRAY(arena, lw_type, function->results.count);
    for (uint32_t i = 0; i < function->results.count; i++) {
        Type type = function->results.items[i];
        type = call->result_types[i] = fixed_type(scale, type, arena->failure, function->line);
        call->results[i] = (Value){.type = type, .lanes = NEW_ARRAY(arena, uint64_t, lane_count(type))};
    }
    call->execution.results = call->results;
    call->execution.result_count = function->results.count;
    call->caller->ir->is_from_llvm = module->ir->is_from_llvm;
    return LW_OK;
}

static void store_lanes(lw_builder *builder, lw_value value, const uint64_t *to) {
    Type type = lw_type_of(builder, value), words = with_lane(type, LANE_I64);
    if (is_pointer(type)) value = lw_unary(builder, "ptrtoint", words, value);
    if (is_float(type)) value = lw_unary(builder, "bitcast", as_integer(type), value);
    if (lane_bits(type) < 64) value = lw_unary(builder, "zext", words, value);
    lw_build(builder,
             &(lw_instruction){"store", LW_VOID, .operands = {value, lw_constant(builder, LW_PTR, (uintptr_t)to)}});
}

static lw_status build_caller(const Call *call) {
    const Execution *execution = &call->execution;
    lw_builder *builder;
    lw_status status = lw_function_begin(call->caller, "call", LW_EXPORTED, NULL, 0, &builder);
    if (status) return status;
    lw_value callee = lw_add_parameter(builder, LW_ENTRY, LW_PTR, 0),
             *results = call->values + execution->argument_count;
    for (uint32_t i = 0; i < execution->argument_count; i++) {
        const Value *value = &execution->arguments[i];
        call->values[i] = is_vector(value->type) ? lw_lanes(builder, value->type, value->lanes)
                                                 : lw_constant(builder, value->type, *value->lanes);
    }
    bool is_variadic = symbol_at(call->module->ir, call->function->symbol)->attributes & ATTRIBUTE_VARIADIC;
    lw_call_passing(builder, callee, call->values, call->passing, execution->argument_count, is_variadic,
                    call->result_types, results, execution->result_count);
    for (uint32_t i = 0; i < execution->result_count; i++) store_lanes(builder, results[i], call->results[i].lanes);
    lw_return(builder, NULL, 0);
    return lw_function_end(builder);
}

// As if the function were exported.
static lw_status load_callee(const Call *call, lw_resolver *resolve, void *user, lw_code **code, void **callee) {
    const Module *module = call->module->ir;
    SymbolId id = call->function->symbol;
    Symbol original = *symbol_at(module, id);
    if (original.linkage == LINKAGE_INTERNAL) symbol_at(module, id)->linkage = LINKAGE_EXPORTED;
    symbol_at(module, id)->is_inline = false;
    lw_status status = lw_module_load(call->module, NULL, resolve, user, code);
    *symbol_at(module, id) = original;
    if (!status) *callee = lw_code_symbol(*code, original.name);
    return status;
}

static lw_status describe(const Call *call, lw_outcome *outcome) {
    CATCH_FAILURES(call->module->context, call->module->name);
    Arena *arena = &call->module->context->call;
    for (uint32_t i = 0; i < call->execution.result_count; i++) {
        Value *result = &call->results[i];
        result->lanes = arena_copy(arena, result->lanes, lane_count(result->type) * sizeof *result->lanes);
    }
    *outcome = describe_outcome(&call->execution, arena);
    return LW_OK;
}

lw_status lw_call_natively(lw_module *module, const char *function, const lw_argument *arguments, size_t argument_count,
                           lw_resolver *resolve, void *user, lw_outcome *outcome) {
    Call call = {.module = module};
    lw_code *code = NULL, *caller = NULL;
    void *callee = NULL;
    lw_status status = lw_module_create(module->context, (const lw_target *)module->target, module->name, &call.caller);
    if (!status) status = prepare(&call, function, arguments, argument_count);
    if (!status) status = load_callee(&call, resolve, user, &code, &callee);
    if (!status) status = build_caller(&call);
    if (!status) status = lw_module_load(call.caller, NULL, NULL, NULL, &caller);
    if (!status) {
        ((void (*)(void *))lw_code_symbol(caller, "call"))(callee);
        status = describe(&call, outcome);
    }
    lw_code_destroy(caller);
    lw_code_destroy(code);
    lw_module_destroy(call.caller);
    return status;
}

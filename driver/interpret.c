// The interpreter's entry point: turns the caller's arguments into values, and the results back.
#include "driver/interpret.h"

#include "ir/parse.h"
#include "ir/print.h"
#include "support/nearest.h"

enum { USUAL_VECTOR_BITS = 4096, WORD_BITS = 32 };

static const Function *find_function(const lw_module *module, const char *name) {
    const Symbol *symbol = find_symbol(module->ir, name);
    if (symbol && symbol->alias && !symbol->alias->offset) symbol = symbol_at(module->ir, symbol->alias->target);
    if (symbol && symbol->function) return symbol->function;
    Nearest nearest = {.wanted = name, .length = strlen(name)};
    for (SymbolId id = 0; id < module->ir->symbols.count; id++)
        if (symbol_at(module->ir, id)->function) offer_name(&nearest, symbol_at(module->ir, id)->name);
    fail_at(&module->context->failure, 0, 0, "no function '%.100s' is defined%s", name, suggest(nearest.name).text);
}

static bool read_lane(const char **text, Type type, uint64_t *bits) {
    const char *start = *text + strspn(*text, " ");
    size_t length = strcspn(start, ",]> ");
    *text = start + length + strspn(start + length, " ");
    return length && parse_lane(lane_of(type), start, length, bits);
}

static bool read_literal(const char *text, Value *value) {
    unsigned count = lane_count(value->type);
    char opener = *text;
    if (opener != '[' && opener != '<') {
        if (!read_lane(&text, value->type, value->lanes)) return false;
        for (unsigned i = 1; i < count; i++) value->lanes[i] = value->lanes[0];
        return !*text;
    }
    for (unsigned i = 0; i < count; i++)
        if (*text++ != (i ? ',' : opener) || !read_lane(&text, value->type, &value->lanes[i])) return false;
    return is_vector(value->type) && !strcmp(text, opener == '[' ? "]" : ">");
}

static void bind_arguments(Execution *execution, const Function *function, const lw_argument *arguments, Arena *arena) {
    const Refs *params = &block_at(function, 0)->params;
    Value *values = NEW_ZEROED(arena, Value, params->count);
    Buffer *buffers = NEW_ARRAY(arena, Buffer, params->count);
    for (uint32_t i = 0; i < params->count; i++) {
        const lw_argument *argument = &arguments[i];
        Type type = node_at(function, params->items[i])->type;
        Value *value = &values[i];
        value->type = fixed_type(execution->scale, type, arena->failure, function->line);
        value->lanes = NEW_ARRAY(arena, uint64_t, lane_count(value->type));
        if (argument->literal) {
            if (!read_literal(argument->literal, value))
                fail_at(arena->failure, function->line, 0, "argument %u is '%.100s', but must be of type %s", i + 1,
                        argument->literal, type_name(type).text);
        } else if (argument->lanes) {
            for (unsigned k = 0; k < lane_count(value->type); k++)
                value->lanes[k] = argument->lanes[k] & lane_ones(type);
        } else {
            // Passes for a target have made pointers integers.
            if (type != LANE_PTR && type != integer_lane(pointer_bits(function->module)))
                fail_at(arena->failure, function->line, 0, "argument %u is a buffer, but must be of type %s", i + 1,
                        type_name(type).text);
            buffers[execution->buffer_count] = (Buffer){argument->buffer, argument->size, argument->unspecified};
            value->lanes[0] = buffer_address(buffers, execution->buffer_count++);
        }
    }
    execution->arguments = values;
    execution->argument_count = params->count;
    execution->buffers = buffers;
}

static lw_result describe_result(const Value *value, Arena *arena) {
    unsigned count = lane_count(value->type);
    const uint64_t *unspecified = value->unspecified ? value->unspecified : NEW_ZEROED(arena, uint64_t, count);
    Text text = {.arena = arena};
    for (unsigned i = 0; i < count; i++) {
        if (is_vector(value->type)) text_string(&text, i ? ", " : "[");
        if (unspecified[i] == lane_ones(value->type))
            text_string(&text, "undef");
        else
            print_lane(&text, lane_of(value->type), value->lanes[i]);
    }
    if (is_vector(value->type)) text_char(&text, ']');
    return (lw_result){text_finish(&text), count, value->lanes, unspecified};
}

const Function *bind_call(const lw_module *module, const char *name, const lw_argument *arguments, size_t count,
                          Execution *execution, Arena *arena) {
    const Function *function = find_function(module, name);
    uint32_t expected = block_at(function, 0)->params.count;
    if (count != expected)
        fail_at(arena->failure, function->line, 0, "'%.100s' takes %u argument%s, not %zu", name, expected,
                expected == 1 ? "" : "s", count);
    bind_arguments(execution, function, arguments, arena);
    return function;
}

lw_outcome describe_outcome(const Execution *execution, Arena *arena) {
    lw_result *results = NEW_ARRAY(arena, lw_result, execution->result_count);
    for (uint32_t i = 0; i < execution->result_count; i++) results[i] = describe_result(&execution->results[i], arena);
    return (lw_outcome){results, execution->result_count, execution->instructions, execution->followed_unspecified};
}

static Scale interpreted_scale(const lw_module *module) {
    unsigned chosen = (unsigned)module->context->options[LW_VECTOR_BITS], bits = chosen ? chosen : USUAL_VECTOR_BITS;
    Scale scale = {.lanes = bits / WORD_BITS, .vscale = vscale_for(module->ir, bits)};
    if (module->target && !chosen) scale.vscale = scale_of(module->ir, &module->target->machine).vscale;
    return scale;
}

static void run_function(lw_module *module, const char *name, const lw_argument *arguments, size_t argument_count,
                         lw_outcome *outcome) {
    Arena *arena = &module->context->call;
    Execution execution = {.may_flush = module->target && module->target->flushes_denormals,
                           .step_limit = module->context->options[LW_STEP_LIMIT],
                           .scale = interpreted_scale(module),
                           .choice = module->context->options[LW_FREEZE_SEED]};
    interpret(bind_call(module, name, arguments, argument_count, &execution, arena), &execution, arena);
    *outcome = describe_outcome(&execution, arena);
}

lw_status lw_interpret(lw_module *module, const char *function, const lw_argument *arguments, size_t argument_count,
                       lw_outcome *outcome) {
    CATCH_FAILURES(module->context, module->name);
    require_whole(module);
    run_function(module, function, arguments, argument_count, outcome);
    return LW_OK;
}

// Control flow: blocks, calls and returns. Frames are a list, so the host's stack stays flat.
#include "ir/evaluate.h"
#include "ir/interpreter/interpreter.h"

#include <inttypes.h>

enum { STACK_LIMIT = 1 << 29, MOST_LIBRARY_ARGUMENTS = 3 };

static uint64_t frame_cost(const Program *program) {
    return sizeof(Frame) + program->cell_count * sizeof(Cell) + 2 * program->stack_bytes;
}

static Frame *take_frame(Interpreter *interpreter, Program *program) {
    if (interpreter->stack_used > STACK_LIMIT || program->stack_bytes > STACK_LIMIT)
        FAIL(interpreter, "the stack overflows");
    if (interpreter->frame) interpreter->stack_used += frame_cost(program);
    Frame *frame = program->spare_frames;
    if (frame) {
        program->spare_frames = frame->caller;
    } else {
        frame = NEW_ARRAY(interpreter->arena, Frame, 1);
        frame->program = program;
        frame->cells = NEW_ARRAY(interpreter->arena, Cell, program->cell_count);
        frame->stack = NEW_ARRAY(interpreter->arena, uint8_t, 2 * program->stack_bytes);
    }
    memset(frame->stack, 0, program->stack_bytes);
    memset(frame->stack + program->stack_bytes, 0xff, program->stack_bytes);
    frame->caller = interpreter->frame;
    frame->block = 0;
    frame->step = program->first_step[0];
    frame->outer_region_count = interpreter->regions.count;
    return frame;
}

// Makes the frame's objects, once its parameters are set.
static void enter_frame(Interpreter *interpreter, Frame *frame) {
    const Program *program = frame->program;
    const Function *function = program->function;
    uint8_t *next = frame->stack;
    for (uint32_t i = 0; i < function->slots.count; i++) {
        Slot slot = function->slots.items[i];
        add_region(interpreter, (Span){next, next + program->stack_bytes}, slot.size, slot.alignment);
        next += slot.size;
    }
    for (uint32_t i = 0; i < program->slot_addresses.count; i++) {
        Ref ref = program->slot_addresses.items[i];
        const Region *region = &interpreter->regions.items[frame->outer_region_count + node_at(function, ref)->aux];
        *cells_in(frame, ref) = (Cell){region->address, 0};
    }
    const Refs *params = &block_at(function, 0)->params;
    for (uint32_t i = 0; i < params->count; i++) {
        const Node *param = node_at(function, params->items[i]);
        uint32_t size = param->flags & FLAG_BYVAL ? byval_size(param) : 0;
        if (!size) continue;
        Cell *address = cells_in(frame, params->items[i]);
        Span original = find_span(interpreter, follow(interpreter, *address), size, false);
        Span copy = {memcpy(next, original.bytes, size), memcpy(next + program->stack_bytes, original.unknown, size)};
        *address = (Cell){add_region(interpreter, copy, size, byval_alignment(param)), 0};
        next += size;
    }
    interpreter->frame = frame;
}

static void copy_cells(Cell *to, const Cell *from, Type type) { memcpy(to, from, lane_count(type) * sizeof *to); }

static void check_result(const Interpreter *interpreter, const char *callee, const Node *wanted, Type given) {
    if (wanted->type != given)
        FAIL(interpreter, "result %u of @%s is %s, not %s", wanted->aux + 1, callee, type_name(given).text,
             type_name(wanted->type).text);
}

static uint32_t count_arguments(const Interpreter *interpreter, const Node *call) {
    uint32_t count = 0;
    for (Ref link = call->args[1]; link; link = running_node(interpreter, link)->args[1]) count++;
    return count;
}

static void call_builtin(Interpreter *interpreter, Ref call, const char *name) {
    const Node *argument = running_node(interpreter, call);
    Scalar arguments[MOST_LIBRARY_ARGUMENTS];
    uint32_t count = count_arguments(interpreter, argument);
    for (uint32_t i = count; i--;) {
        argument = running_node(interpreter, argument->args[1]);
        if (i < MOST_LIBRARY_ARGUMENTS)
            arguments[i] =
                (Scalar){running_node(interpreter, argument->args[0])->type, *cells_of(interpreter, argument->args[0])};
    }
    Scalar result = call_library(interpreter, name, arguments, count);
    const Ref *next_result = interpreter->frame->program->next_result;
    for (Ref ref = next_result[call]; ref; ref = next_result[ref]) {
        const Node *wanted = running_node(interpreter, ref);
        check_result(interpreter, name, wanted, wanted->aux ? LANE_VOID : result.type);
        *cells_of(interpreter, ref) = result.cell;
    }
}

static void call_function(Interpreter *interpreter, const Node *call, const Symbol *symbol) {
    Program **program = &interpreter->programs[symbol->function->symbol];
    if (!*program) *program = prepare_program(interpreter, symbol->function);
    const Function *callee = (*program)->function;
    const Refs *params = &block_at(callee, 0)->params;
    uint32_t count = count_arguments(interpreter, call);
    if (call->flags & FLAG_VARIADIC ? count < params->count : count != params->count)
        FAIL(interpreter, "@%s takes %u arguments, not %u", symbol->name, params->count, count);
    Frame *frame = take_frame(interpreter, *program);
    const Node *argument = call;
    for (uint32_t i = count; i--;) {
        argument = running_node(interpreter, argument->args[1]);
        if (i >= params->count) continue;
        Type given = running_node(interpreter, argument->args[0])->type,
             wanted = node_at(callee, params->items[i])->type;
        if (given != wanted)
            FAIL(interpreter, "argument %u of @%s must be %s, not %s", i + 1, symbol->name, type_name(wanted).text,
                 type_name(given).text);
        copy_cells(cells_in(frame, params->items[i]), cells_of(interpreter, argument->args[0]), given);
    }
    enter_frame(interpreter, frame);
}

static void run_call(Interpreter *interpreter, Ref ref) {
    const Node *call = running_node(interpreter, ref);
    if (call->aux & (CALL_ASSEMBLY | CALL_CATCHES))
        FAIL(interpreter, "%s cannot be interpreted", call->aux & CALL_ASSEMBLY ? "assembly" : "a call that catches");
    uint64_t address = follow(interpreter, *cells_of(interpreter, call->args[0]));
    const Region *region = region_before(interpreter, address);
    if (!region || region->address != address || !region->symbol || region->symbol->data)
        FAIL(interpreter, "a call to 0x%" PRIx64 ", which is no function", address);
    if (region->symbol->function)
        call_function(interpreter, call, region->symbol);
    else
        call_builtin(interpreter, ref, region->symbol->name);
}

static void return_to_caller(Interpreter *interpreter, const Refs *values) {
    Frame *frame = interpreter->frame, *caller = frame->caller;
    const Function *callee = frame->program->function;
    const Program *program = caller->program;
    Ref call = program->steps.items[caller->step - 1].ref;
    interpreter->line = node_at(program->function, call)->line;
    for (Ref ref = program->next_result[call]; ref; ref = program->next_result[ref]) {
        const Node *wanted = node_at(program->function, ref);
        Ref value = wanted->aux < values->count ? values->items[wanted->aux] : 0;
        check_result(interpreter, symbol_at(interpreter->module, callee->symbol)->name, wanted,
                     node_at(callee, value)->type);
        copy_cells(cells_in(caller, ref), cells_in(frame, value), wanted->type);
    }
    interpreter->regions.count = frame->outer_region_count;
    interpreter->stack_used -= frame_cost(frame->program);
    interpreter->frame = caller;
    frame->caller = frame->program->spare_frames;
    frame->program->spare_frames = frame;
}

// All arguments are read before any parameter is written.
static void take_edge(Interpreter *interpreter, const Edge *edge) {
    Frame *frame = interpreter->frame;
    const Program *program = frame->program;
    const Refs *params = &block_at(program->function, edge->target)->params;
    interpreter->passed.count = 0;
    for (uint32_t i = 0; i < params->count; i++) {
        if (!program->uses[params->items[i]]) continue;
        const Cell *cells = cells_in(frame, edge->args.items[i]);
        for (unsigned lane = 0; lane < lane_count(running_node(interpreter, params->items[i])->type); lane++)
            PUSH(interpreter->arena, interpreter->passed, cells[lane]);
    }
    const Cell *next = interpreter->passed.items;
    for (uint32_t i = 0; i < params->count; i++) {
        if (!program->uses[params->items[i]]) continue;
        Type type = running_node(interpreter, params->items[i])->type;
        copy_cells(cells_in(frame, params->items[i]), next, type);
        next += lane_count(type);
    }
    frame->block = edge->target;
    frame->step = program->first_step[edge->target];
}

static const Edge *chosen_edge(const Interpreter *interpreter, const Block *block) {
    const Edge *edges = block->edges.items;
    if (block->exit == EXIT_UNREACHABLE) FAIL(interpreter, "'unreachable' is reached");
    if (block->exit == EXIT_JUMP || block->exit == EXIT_RETURN) return edges;
    uint64_t value = follow(interpreter, *cells_of(interpreter, block->value));
    if (block->exit == EXIT_BRANCH) return &edges[!value];
    for (uint32_t i = 1; i < block->edges.count; i++)
        if (edges[i].value == value) return &edges[i];
    return edges;
}

static void take_meaning(const Interpreter *interpreter, const Node *node, const Cell *meaning, Cell *out) {
    bool is_lanewise = has_trait(interpreter->frame->program->function, node, TRAIT_LANEWISE);
    Activity activity = is_lanewise ? activity_of(interpreter, node) : (Activity){0};
    for (unsigned lane = 0; node->type && lane < lane_count(node->type); lane++)
        out[lane] = choose(is_active(&activity, lane), meaning[lane], inactive_cell(&activity, node->type, lane));
}

static void count_instruction(Interpreter *interpreter) {
    Execution *execution = interpreter->execution;
    if (++execution->instructions > execution->step_limit && execution->step_limit)
        FAIL(interpreter, "the limit of %" PRIu64 " instructions is reached", execution->step_limit);
}

// Gives the unspecified bits other values. A computed NaN stays a NaN.
static void choose_anew(Interpreter *interpreter, Cell *cells, Type type) {
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        if (!cells[lane].unknown) continue;
        uint64_t state[] = {interpreter->execution->choice, interpreter->choices++};
        uint64_t noise = hash_bytes(state, sizeof state) * UINT64_C(0x9e3779b97f4a7c15);
        uint64_t bits = cells[lane].bits ^ ((noise ^ noise >> 32) & cells[lane].unknown);
        bool is_nan = is_float(type) && is_nan_bits(type, cells[lane].bits);
        if (!is_nan || cells[lane].unknown & float_exponent_mask(type) || is_nan_bits(type, bits))
            cells[lane].bits = bits;
    }
}

// After arithmetic, more bits may count as unspecified than could really change.
static bool holds_bits_of_param(const Interpreter *interpreter, const Node *node) {
    while (node->op == OP_BITCAST || node->op == OP_TRUNC || node->op == OP_HIGH || node->op == OP_SPLAT ||
           node->op == OP_EXTRACT || node->op == OP_SLICE || node->op == OP_SHUFFLE)
        node = running_node(interpreter, node->args[0]);
    return node->op == OP_PARAM;
}

static void vary_operands(Interpreter *interpreter, const Node *node) {
    for (unsigned i = 0; i < 6; i++) {
        Ref operand = i < 3 ? node->args[i] : running_node(interpreter, node->predicate)->args[i - 3];
        const Node *source = running_node(interpreter, operand);
        if (holds_bits_of_param(interpreter, source))
            choose_anew(interpreter, cells_of(interpreter, operand), source->type);
    }
}

static void run_freeze(Interpreter *interpreter, const Node *node, Cell *out) {
    copy_cells(out, cells_of(interpreter, node->args[0]), node->type);
    if (!interpreter->execution->choice) return;
    if (!interpreter->execution->varies_uses) choose_anew(interpreter, out, node->type);
    for (unsigned lane = 0; lane < lane_count(node->type); lane++)
        out[lane] = (Cell){follow(interpreter, out[lane]), 0};
}

static void run_step(Interpreter *interpreter, Step step) {
    const Node *node = running_node(interpreter, step.ref);
    Cell *out = cells_of(interpreter, step.ref);
    interpreter->line = node->line;
    if (step.is_counted) count_instruction(interpreter);
    if (is_barrier(node->op) || node->op == OP_ATOMIC_FENCE || node->op == OP_PREFETCH) return;
    if (interpreter->execution->varies_uses) vary_operands(interpreter, node);
    if (step.meaning)
        take_meaning(interpreter, node, cells_of(interpreter, step.meaning), out);
    else if (generic_ops[node->op].traits & TRAIT_LANEWISE)
        run_lanewise(interpreter, node, out);
    else if (freezes(node->op))
        run_freeze(interpreter, node, out);
    else if (node->op == OP_CALL)
        run_call(interpreter, step.ref);
    else if (is_atomic(node->op))
        run_atomic(interpreter, node, out);
    else if (node->op == OP_THREAD_ADDRESS) // there is one thread
        *out = *cells_of(interpreter, node->args[0]);
    else if (is_about_frame(node->op))
        FAIL(interpreter, "'%s' needs a real stack, so it cannot be interpreted", generic_ops[node->op].name);
    else if (generic_ops[node->op].traits & (TRAIT_READS | TRAIT_WRITES))
        run_access(interpreter, node, out);
    else
        run_across_lanes(interpreter, node, out);
}

// Returns the results of the outermost frame.
static const Refs *run(Interpreter *interpreter) {
    for (;;) {
        Frame *frame = interpreter->frame;
        const Program *program = frame->program;
        if (frame->step < program->last_step[frame->block]) {
            run_step(interpreter, program->steps.items[frame->step++]);
            continue;
        }
        const Block *block = block_at(program->function, frame->block);
        interpreter->line = block->line;
        count_instruction(interpreter);
        const Edge *edge = chosen_edge(interpreter, block);
        if (block->exit != EXIT_RETURN)
            take_edge(interpreter, edge);
        else if (frame->caller)
            return_to_caller(interpreter, &edge->args);
        else
            return &edge->args;
    }
}

static void pass_arguments(Interpreter *interpreter, Frame *frame) {
    const Execution *execution = interpreter->execution;
    const Function *function = frame->program->function;
    const Refs *params = &block_at(function, 0)->params;
    if (execution->argument_count != params->count)
        FAIL(interpreter, "@%s takes %u arguments, not %u", symbol_at(interpreter->module, function->symbol)->name,
             params->count, execution->argument_count);
    for (uint32_t i = 0; i < params->count; i++) {
        const Value *value = &execution->arguments[i];
        Type type = node_at(function, params->items[i])->type;
        for (unsigned lane = 0; lane < lane_count(type); lane++)
            cells_in(frame, params->items[i])[lane] =
                (Cell){value->lanes[lane] & lane_ones(type),
                       value->unspecified ? value->unspecified[lane] & lane_ones(type) : 0};
    }
}

static Value export_value(const Interpreter *interpreter, Type type, const Cell *cells) {
    unsigned count = lane_count(type);
    Value value = {type, NEW_ARRAY(interpreter->arena, uint64_t, count),
                   NEW_ARRAY(interpreter->arena, uint64_t, count)};
    for (unsigned lane = 0; lane < count; lane++) {
        value.lanes[lane] = cells[lane].bits;
        value.unspecified[lane] = cells[lane].unknown;
    }
    return value;
}

static void refuse_constructors(const Interpreter *interpreter) {
    FOR_EACH (const Symbol, symbol, interpreter->module->symbols)
        if (symbol->section && (strstr(symbol->section, ".init_array") || strstr(symbol->section, ".fini_array")))
            FAIL(interpreter, "a module with a constructor or destructor (%.100s) cannot be interpreted",
                 symbol->section);
}

void interpret(const Function *function, Execution *execution, Arena *arena) {
    const Module *module = function->module;
    Interpreter interpreter = {.module = module,
                               .execution = execution,
                               .arena = arena,
                               .programs = NEW_ZEROED(arena, Program *, module->symbols.count),
                               .line = function->line};
    execution->instructions = execution->stored_bytes = 0;
    execution->followed_unspecified = false;
    refuse_constructors(&interpreter);
    lay_out_memory(&interpreter);
    Frame *frame = take_frame(&interpreter, prepare_program(&interpreter, function));
    pass_arguments(&interpreter, frame);
    enter_frame(&interpreter, frame);

    const Refs *results = run(&interpreter);
    execution->result_count = results->count;
    execution->results = NEW_ARRAY(arena, Value, results->count);
    for (uint32_t i = 0; i < results->count; i++) {
        Type type = fixed_type(execution->scale, function->results.items[i], arena->failure, function->line);
        execution->results[i] = export_value(&interpreter, type, cells_in(frame, results->items[i]));
    }
}

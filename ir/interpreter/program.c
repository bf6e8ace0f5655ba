// Makes a function ready to run: lists its live nodes, with the meanings of target nodes among them, and gives each
// value its place.
#include "ir/builder.h"
#include "ir/interpreter/interpreter.h"

typedef struct {
    Interpreter *interpreter;
    Program *program;
    Function *function; // a copy, which takes the meanings
    Builder builder;    // set up at the first target node
} Preparer;

static Type running_type(const Interpreter *interpreter, const Node *node) {
    Type type = fixed_type(interpreter->execution->scale, node->type, interpreter->arena->failure, node->line);
    return is_pointer(type) ? with_integer_lanes(type, pointer_bits(interpreter->module)) : type;
}

static void add_step(Preparer *preparer, Ref ref, bool is_counted);

// In a block of its own, so that it shares nothing with another meaning that may not have run.
static Ref add_meaning(Preparer *preparer, Node node) {
    Function *function = preparer->function;
    Builder *builder = &preparer->builder;
    const OpInfo *info = op_info(function, node.op);
    if (!builder->function) builder_init(builder, function, function->arena, 0);
    builder->block = add_block(function);
    builder->line = preparer->interpreter->line = node.line;
    if (info->traits & TRAIT_LANEWISE) node.predicate = 0; // its step applies that
    Ref first = function->nodes.count, value = info->meaning ? info->meaning(builder, &node) : 0;
    if (!value) FAIL(preparer->interpreter, "'%s' has no meaning to interpret", info->name);
    if (node_at(function, value)->type != node.type)
        FAIL(preparer->interpreter, "the meaning of '%s' is %s, not %s", info->name,
             type_name(node_at(function, value)->type).text, type_name(node.type).text);
    for (Ref ref = first, end = function->nodes.count; ref < end; ref++) add_step(preparer, ref, false);
    return value;
}

static void add_step(Preparer *preparer, Ref ref, bool is_counted) {
    Node node = *node_at(preparer->function, ref);
    if (node.block == NO_BLOCK || node.op == OP_PREDICATE || node.op == OP_ARGUMENT || node.op == OP_RESULT) return;
    Ref meaning = node.op >= OP_FIRST_TARGET ? add_meaning(preparer, node) : 0;
    PUSH(preparer->function->arena, preparer->program->steps, (Step){ref, meaning, is_counted});
}

static void list_steps(Preparer *preparer, const Cfg *cfg) {
    Program *program = preparer->program;
    Arena *arena = preparer->function->arena;
    BlockNodes nodes = list_block_nodes(preparer->function, program->uses, arena);
    program->first_step = NEW_ARRAY(arena, uint32_t, cfg->block_count);
    program->last_step = NEW_ARRAY(arena, uint32_t, cfg->block_count);
    for (BlockId id = 0; id < cfg->block_count; id++) {
        program->first_step[id] = program->steps.count;
        for (uint32_t i = nodes.start[id]; i < nodes.start[id + 1]; i++) add_step(preparer, nodes.refs[i], true);
        program->last_step[id] = program->steps.count;
    }
}

static Cell constant_cell(const Preparer *preparer, const Node *node, unsigned lane) {
    if (node->op == OP_UNDEF) return unspecified_cell(node->type);
    if (node->op == OP_SYMBOL) return (Cell){preparer->interpreter->symbol_addresses[node->aux], 0};
    return (Cell){constant_lane(preparer->function, node, lane) & lane_ones(node->type), 0};
}

static bool is_needed(const Preparer *preparer, Ref ref, uint32_t given_count) {
    return ref >= given_count || preparer->program->uses[ref] || node_at(preparer->function, ref)->op == OP_PARAM;
}

static void place_values(Preparer *preparer, uint32_t given_count) {
    Program *program = preparer->program;
    Function *function = preparer->function;
    program->places = NEW_ZEROED(function->arena, Place, function->nodes.count);
    program->next_result = NEW_ZEROED(function->arena, Ref, function->nodes.count);
    size_t constant_count = 0;
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        Node *node = node_at(function, ref);
        node->type = running_type(preparer->interpreter, node);
        if (!is_needed(preparer, ref, given_count)) continue;
        bool is_shared = node->block == NO_BLOCK && node->op != OP_SLOT;
        size_t *count = is_shared ? &constant_count : &program->cell_count;
        program->places[ref] = (Place){*count, is_shared};
        *count += lane_count(node->type);
        if (node->op == OP_SLOT) PUSH(function->arena, program->slot_addresses, ref);
        if (node->op == OP_PARAM && node->flags & FLAG_BYVAL) program->stack_bytes += byval_size(node);
        if (node->op != OP_RESULT) continue;
        program->next_result[ref] = program->next_result[node->args[0]];
        program->next_result[node->args[0]] = ref;
    }
    program->constants = NEW_ARRAY(function->arena, Cell, constant_count);
    for (Ref ref = 1; ref < function->nodes.count; ref++) {
        const Node *node = node_at(function, ref);
        for (unsigned lane = 0; program->places[ref].is_shared && lane < lane_count(node->type); lane++)
            program->constants[program->places[ref].offset + lane] = constant_cell(preparer, node, lane);
    }
}

Program *prepare_program(Interpreter *interpreter, const Function *function) {
    Arena *arena = interpreter->arena;
    Program *program = NEW_ZEROED(arena, Program, 1);
    Preparer preparer = {interpreter, program, copy_function(function, arena), {0}};
    const Cfg *cfg = analyze_cfg(function, arena);
    program->function = preparer.function;
    program->uses = count_uses(function, cfg, arena);
    list_steps(&preparer, cfg);
    place_values(&preparer, function->nodes.count);
    for (uint32_t i = 0; i < function->slots.count; i++) program->stack_bytes += function->slots.items[i].size;
    return program;
}

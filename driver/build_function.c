// The API's functions, blocks and exits.
#include "driver/builder.h"
#include "driver/primitives.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/verify.h"

enum { EXPECTED_NODES = 64 };

void remember_failure(lw_builder *builder) {
    const lw_module *module = builder->module;
    builder->status = module ? report_failure(module->context, builder->failure, module->name) : LW_BAD_INPUT;
}

static void open_function(lw_builder *builder, const char *name, const lw_type *results, size_t result_count) {
    Arena *arena = &builder->arena;
    Function *function = new_function(builder->module->ir, arena, declare_symbol(builder->module, name));
    builder->ir = NEW_ARRAY(arena, Builder, 1);
    builder_init(builder->ir, function, arena, EXPECTED_NODES);
    add_block(function);
    for (size_t i = 0; i < result_count; i++) PUSH(arena, function->results, checked_type(builder, results[i]));
}

lw_status lw_function_begin(lw_module *module, const char *name, lw_linkage linkage, const lw_type *results,
                            size_t result_count, lw_builder **builder) {
    Failure *failure = &module->context->failure;
    *builder = NULL;
    if (setjmp(failure->landing)) {
        if (*builder) release_owner(&(*builder)->arena);
        *builder = NULL;
        return report_failure(module->context, failure, module->name);
    }
    lw_builder *made = *builder = new_owner(module->context, sizeof *made);
    made->failure = failure;
    made->module = module;
    made->linkage = linkage;
    open_function(made, name, results, result_count);
    return LW_OK;
}

void require_own_function(const lw_builder *builder) {
    if (!builder->module) REJECT(builder, "a pass cannot change functions, blocks or exits");
}

static void define_function(lw_builder *builder) {
    CATCH_BUILDER_FAILURES(builder, );
    require_own_function(builder);
    const Function *function = builder->ir->function;
    bool is_inline = builder->linkage == LW_INLINE;
    lw_linkage linkage = is_inline ? LW_INTERNAL : builder->linkage;
    Symbol *symbol = undefined_symbol(builder->module, function->symbol, linkage);
    if (builder->open.count)
        REJECT(builder, "%s has no lw_end",
               builder->open.items[builder->open.count - 1].kind == CONSTRUCT_FOR ? "lw_for" : "lw_if");
    verify_function(function, &builder->arena);
    if (builder->variables.count) make_variables_values(builder);
    symbol->function = copy_function(function, &builder->module->arena);
    set_linkage(symbol, linkage);
    symbol->is_inline = is_inline;
    builder->module->ir->has_inline_functions |= is_inline;
    bind_called_primitives(builder->module, function);
}

lw_status lw_function_end(lw_builder *builder) {
    define_function(builder);
    lw_status status = builder->status;
    if (builder->module) release_owner(&builder->arena);
    return status;
}

lw_status lw_builder_status(const lw_builder *builder) { return builder->status; }

void lw_function_abandon(lw_builder *builder) {
    if (builder && builder->module) release_owner(&builder->arena);
}

static BlockId checked_block(const lw_builder *builder, lw_block block) {
    require_own_function(builder);
    if (block >= builder->ir->function->blocks.count) REJECT(builder, "there is no block %u", block);
    return block;
}

lw_block lw_add_block(lw_builder *builder) {
    CATCH_BUILDER_FAILURES(builder, 0);
    require_own_function(builder);
    return add_block(builder->ir->function);
}

void lw_name_block(lw_builder *builder, lw_block block, const char *name) {
    CATCH_BUILDER_FAILURES(builder, );
    name_block(builder->ir->function, checked_block(builder, block), name);
}

static Ref add_parameter(lw_builder *builder, BlockId block, lw_type type, lw_passing passing) {
    if (passing.flags && block != LW_ENTRY) REJECT(builder, "only a parameter of the entry block can have flags");
    if (passing.flags & LW_VARIADIC) REJECT(builder, "only an argument can be variadic");
    Node passed = checked_passing(builder, checked_type(builder, type), passing);
    Ref ref = build_param(builder->ir, block, type);
    Node *param = node_at(builder->ir->function, ref);
    param->flags = passed.flags;
    param->aux = passed.aux;
    return ref;
}

lw_value lw_add_parameter(lw_builder *builder, lw_block block, lw_type type, uint32_t flags) {
    CATCH_BUILDER_FAILURES(builder, 0);
    return add_parameter(builder, checked_block(builder, block), type, (lw_passing){.flags = flags});
}

lw_value lw_add_parameter_passed(lw_builder *builder, lw_type type, lw_passing passing) {
    CATCH_BUILDER_FAILURES(builder, 0);
    return add_parameter(builder, checked_block(builder, LW_ENTRY), type, passing);
}

void lw_set_block(lw_builder *builder, lw_block block) {
    CATCH_BUILDER_FAILURES(builder, );
    builder->ir->block = checked_block(builder, block);
}

void lw_set_line(lw_builder *builder, uint32_t line) {
    builder->ir->line = line;
    if (builder->module && !builder->ir->function->line) builder->ir->function->line = line;
}

void require_open_block(const lw_builder *builder) {
    require_own_function(builder);
    const Builder *ir = builder->ir;
    if (block_at(ir->function, ir->block)->exit)
        REJECT(builder, "%s has ended already", describe_block(ir->function, ir->block).text);
}

static void end_open_block(lw_builder *builder, ExitKind exit, Ref value) {
    require_open_block(builder);
    end_block(builder->ir, exit, value);
}

static Edge *leave_with(lw_builder *builder, BlockId target, const lw_value *values, size_t count) {
    Edge *edge = add_edge(builder->ir->function, builder->ir->block, target);
    for (size_t i = 0; i < count; i++) PUSH(&builder->arena, edge->args, checked_value(builder, values[i]));
    return edge;
}

static Edge *leave_by(lw_builder *builder, lw_edge edge) {
    return leave_with(builder, checked_block(builder, edge.block), edge.arguments, edge.argument_count);
}

void lw_jump(lw_builder *builder, lw_edge edge) {
    CATCH_BUILDER_FAILURES(builder, );
    end_open_block(builder, EXIT_JUMP, 0);
    leave_by(builder, edge);
}

void lw_branch(lw_builder *builder, lw_value condition, lw_edge if_true, lw_edge if_false) {
    CATCH_BUILDER_FAILURES(builder, );
    end_open_block(builder, EXIT_BRANCH, checked_value(builder, condition));
    leave_by(builder, if_true);
    leave_by(builder, if_false);
}

void lw_switch(lw_builder *builder, lw_value value, lw_edge otherwise, const uint64_t *cases, const lw_edge *edges,
               size_t count) {
    CATCH_BUILDER_FAILURES(builder, );
    end_open_block(builder, EXIT_SWITCH, checked_value(builder, value));
    leave_by(builder, otherwise);
    for (size_t i = 0; i < count; i++)
        leave_by(builder, edges[i])->value = cases[i] & lane_ones(type_of(builder->ir, value));
}

void lw_return(lw_builder *builder, const lw_value *values, size_t count) {
    CATCH_BUILDER_FAILURES(builder, );
    end_open_block(builder, EXIT_RETURN, 0);
    leave_with(builder, NO_BLOCK, values, count);
}

void lw_unreachable(lw_builder *builder) {
    CATCH_BUILDER_FAILURES(builder, );
    end_open_block(builder, EXIT_UNREACHABLE, 0);
}

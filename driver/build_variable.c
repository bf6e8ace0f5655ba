// The API's variables. Each is a stack slot while the function is built, and becomes values when it ends.
#include "driver/builder.h"
#include "ir/names.h"
#include "ir/scalable.h"
#include "passes/passes.h"

static const Ref unpredicated[3] = {0};

// It matters only for a variable that is live in so many blocks that it stays in memory.
static uint32_t size_in_memory(const lw_builder *builder, Type type) {
    const lw_module *module = builder->module;
    if (module->target)
        type = fixed_type(scale_of(module->ir, &module->target->machine), type, builder->failure, builder->ir->line);
    return type_bytes(is_scalable(type) ? vector_of(type, MAX_LANES) : type);
}

static BuilderVariable *checked_variable(const lw_builder *builder, lw_variable variable) {
    require_own_function(builder);
    if (!variable || variable > builder->variables.count)
        REJECT(builder, "%u is not a variable of this function", variable);
    return &builder->variables.items[variable - 1];
}

static void remember(lw_builder *builder, BuilderVariable *variable, Ref value) {
    Function *function = builder->ir->function;
    variable->block = builder->ir->block;
    variable->value = value;
    if (variable->name && !value_name(function, value)) name_value(function, value, variable->name);
}

static Ref read_variable(lw_builder *builder, BuilderVariable *variable) {
    if (variable->block != builder->ir->block) {
        Node load = {.op = OP_LOAD, .type = variable->type, .args = {variable->address}};
        remember(builder, variable, build_checked(builder, &load, unpredicated));
    }
    return variable->value;
}

static void write_variable(lw_builder *builder, BuilderVariable *variable, Ref value) {
    build_checked(builder, &(Node){.op = OP_STORE, .args = {value, variable->address}}, unpredicated);
    remember(builder, variable, value);
}

lw_variable lw_add_variable(lw_builder *builder, const char *name, lw_value initial) {
    CATCH_BUILDER_FAILURES(builder, 0);
    require_own_function(builder);
    Type type = type_of(builder->ir, checked_value(builder, initial));
    uint32_t slot = add_slot(builder->ir->function, size_in_memory(builder, type), sizeof(uint64_t));
    BuilderVariable variable = {.name = name && *name ? arena_string(&builder->arena, name, strlen(name)) : NULL,
                                .type = type,
                                .address = build_op(builder->ir, OP_SLOT, LANE_PTR, 0, 0, 0, slot)};
    write_variable(builder, &variable, initial);
    PUSH(&builder->arena, builder->variables, variable);
    return builder->variables.count;
}

lw_value lw_get(lw_builder *builder, lw_variable variable) {
    CATCH_BUILDER_FAILURES(builder, 0);
    return read_variable(builder, checked_variable(builder, variable));
}

static void assign(lw_builder *builder, BuilderVariable *variable, Ref value, Ref mask, Ref length) {
    Type type = type_of(builder->ir, value);
    if (type != variable->type)
        REJECT(builder, "%s holds %s, not %s", variable->name ? describe_name(variable->name).text : "the variable",
               type_name(variable->type).text, type_name(type).text);
    if (length) {
        Node first = {.op = OP_FIRST, .type = mask_of(type), .args = {length}};
        Node select = {.op = OP_SELECT, .type = type, .args = {build_checked(builder, &first, unpredicated), value}};
        select.args[2] = read_variable(builder, variable);
        value = build_checked(builder, &select, unpredicated);
    }
    if (mask) {
        Node select = {.op = OP_SELECT, .type = type, .args = {mask, value, read_variable(builder, variable)}};
        value = build_checked(builder, &select, unpredicated);
    }
    write_variable(builder, variable, value);
}

void lw_set_masked(lw_builder *builder, lw_variable variable, lw_value value, lw_value mask, lw_value length) {
    CATCH_BUILDER_FAILURES(builder, );
    BuilderVariable *assigned = checked_variable(builder, variable);
    checked_value(builder, value);
    assign(builder, assigned, value, optional_value(builder, mask), optional_value(builder, length));
}

void lw_set(lw_builder *builder, lw_variable variable, lw_value value) {
    lw_set_masked(builder, variable, value, 0, 0);
}

void make_variables_values(lw_builder *builder) {
    Function *function = builder->ir->function;
    Type *types = NEW_ZEROED(&builder->arena, Type, function->slots.count);
    FOR_EACH (const BuilderVariable, variable, builder->variables)
        types[node_at(function, variable->address)->aux] = variable->type;
    promote_whole_slots(function, types, &builder->arena);
}

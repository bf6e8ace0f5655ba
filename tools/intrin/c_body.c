// One statement of C for each step, so that clang contracts no float operations.
#include "tools/intrin/c_writer.h"

typedef struct {
    CWriter *writer;
    const Intrinsic *intrinsic;
    const Step *step;
    const char *type, *operands[MAX_OPERANDS];
} Statement;

static Type type_at(const Statement *statement, unsigned index) {
    return operand_type(statement->intrinsic, statement->step, index);
}

static const char *repeat(const char *item, unsigned count) {
    Text text = new_text();
    for (unsigned i = 0; i < count; i++) {
        if (i) text_string(&text, ", ");
        text_string(&text, item);
    }
    return text_finish(&text);
}

static const char *list_indices(Indices indices) {
    Text text = new_text();
    for (uint32_t i = 0; i < indices.count; i++) {
        if (i) text_string(&text, ", ");
        text_signed(&text, indices.items[i]);
    }
    return text_finish(&text);
}

static const char *list_operands(const Statement *statement) {
    Text text = new_text();
    for (unsigned i = 0; i < statement->step->count; i++)
        text_format(&text, "%s%s", i ? ", " : "", statement->operands[i]);
    return text_finish(&text);
}

static const char *splat(const Statement *statement, const char *scalar) {
    unsigned lanes = statement->step->type.lanes;
    return lanes ? format("{%s}", repeat(scalar, lanes)) : scalar;
}

static const char *constant(const Statement *statement) {
    const Step *step = statement->step;
    if (is_float(step->type)) return splat(statement, format("%a", step->real));
    int64_t sign = step->type.bits < 64 && step->type.kind == KIND_SIGNED ? INT64_C(1) << (step->type.bits - 1) : 0;
    if (step->number >= 0) return splat(statement, format("%lld", (long long)((step->number ^ sign) - sign)));
    return splat(statement, format("(%s)%#llx", c_type_name(scalar_of(step->type)), (unsigned long long)step->number));
}

static const char *operate(Statement *statement) {
    const Step *step = statement->step;
    const Operation *operation = step->operation;
    Type type = type_at(statement, 0), held = type;
    bool is_narrow_scalar = !type.lanes && type.bits < 32;
    if (operation->shape == SHAPE_WRAPPING && !is_float(type)) {
        held.kind = KIND_UNSIGNED;
        if (is_narrow_scalar) held.bits = 32;
    }
    // Builtins would promote a narrow scalar to int or float, and make the abs of the lowest integer undefined.
    bool is_boxed =
        !type.lanes && *operation->c == '_' && (is_narrow_scalar || (!is_float(type) && operation->arity == 1));
    if (is_boxed) held.lanes = 1;
    for (unsigned i = 0; i < step->count && !same_type(held, type); i++)
        statement->operands[i] =
            format(is_boxed ? "(%s){%s}" : "(%s)%s", declare_type(statement->writer, held), statement->operands[i]);
    const char *value = fill_operands(operation->c, statement->operands, step->type);
    if (is_boxed) return format("%s[0]", value);
    return format("(%s)%s(%s)", statement->type, operation->shape == SHAPE_COMPARE && !type.lanes ? "-" : "", value);
}

static const char *convert(const Statement *statement) {
    const char *value = statement->operands[0];
    if (statement->step->type.is_pointer)
        return format("(%s)%s%s", statement->type, type_at(statement, 0).is_pointer ? "" : "(intptr_t)", value);
    if (statement->step->type.lanes) return format("__builtin_convertvector(%s, %s)", value, statement->type);
    return format("(%s)%s", statement->type, value);
}

static const char *low_lane_first(const char *value, Type type) {
    if (type.lanes < 2) return value;
    Indices reversed = {0};
    for (unsigned i = type.lanes; i--;) PUSH(&arena, reversed, i);
    return format("__LW_LOW_LANE_FIRST(%s, %s)", value, list_indices(reversed));
}

static const char *bitcast(const Statement *statement) {
    Type from = type_at(statement, 0), to = statement->step->type;
    const char *value = statement->operands[0];
    if (from.bits == to.bits) return format("__builtin_bit_cast(%s, %s)", statement->type, value);
    return low_lane_first(format("__builtin_bit_cast(%s, %s)", statement->type, low_lane_first(value, from)), to);
}

static const char *select_lanes(const Statement *statement) {
    const char *const *operands = statement->operands;
    if (!statement->step->type.lanes) return format("%s ? %s : %s", operands[0], operands[1], operands[2]);
    const char *mask = declare_type(statement->writer, type_at(statement, 0));
    return format("(%s)((%s & (%s)%s) | (~%s & (%s)%s))", statement->type, operands[0], mask, operands[1], operands[0],
                  mask, operands[2]);
}

// Both operands must have one type, and a parameter's may be Arm's own.
static const char *shuffle(Statement *statement) {
    const char *type = declare_type(statement->writer, type_at(statement, 0));
    for (unsigned i = 0; i < statement->step->count; i++)
        statement->operands[i] = format("(%s)%s", type, statement->operands[i]);
    return format("(%s)__builtin_shufflevector(%s, %s)", statement->type, list_operands(statement),
                  list_indices(statement->step->indices));
}

static const char *window(const Statement *statement) {
    Text text = new_text();
    for (unsigned i = 0; i < statement->step->type.lanes; i++)
        text_format(&text, "%s%s[(%s + %uu) %% %u]", i ? ", " : "{", statement->operands[0], statement->operands[1], i,
                    type_at(statement, 0).lanes);
    return format("%s}", text_finish(&text));
}

// clang would access four lanes for three.
static const char *access(const Statement *statement) {
    const char *const *operands = statement->operands;
    bool writes = statement->step->kind == STEP_STORE;
    Type type = writes ? type_at(statement, 0) : statement->step->type;
    const char *name = declare_type(statement->writer, type);
    unsigned bytes = register_bits(type) / 8;
    if (type.lanes == 3 && writes) return format("__builtin_memcpy(%s, &%s, %u)", operands[1], operands[0], bytes);
    if (type.lanes == 3)
        return format("({ %s __lw_v; __builtin_memcpy(&__lw_v, %s, %u); __lw_v; })", name, operands[0], bytes);
    const char *memory = format("__LW_AT(%s, %s)", name, operands[writes]);
    return writes ? format("%s = %s", memory, operands[0]) : memory;
}

const char *inner_name(const Library *library, const Intrinsic *intrinsic) {
    bool is_wrapped = library->prefix.text;
    for (unsigned i = 0; i < intrinsic->count; i++) is_wrapped |= intrinsic->parameters[i].type.role == ROLE_IMMEDIATE;
    return is_wrapped ? format("__lw_%s", intrinsic->name) : intrinsic->name;
}

static const char *expression(Statement *statement) {
    const Step *step = statement->step;
    const char **operands = statement->operands;
    switch (step->kind) {
    case STEP_CONSTANT: return constant(statement);
    case STEP_LANES: return format("{%s}", list_indices(step->indices));
    case STEP_CONVERT: return convert(statement);
    case STEP_BITCAST: return bitcast(statement);
    case STEP_SPLAT: return splat(statement, operands[0]);
    case STEP_SELECT: return select_lanes(statement);
    case STEP_EXTRACT: return format("%s[%s]", operands[0], operands[1]);
    case STEP_INSERT:
        return format("({ %s __lw_v = %s; __lw_v[%s] = %s; __lw_v; })", statement->type, operands[0], operands[2],
                      operands[1]);
    case STEP_SHUFFLE: return shuffle(statement);
    case STEP_WINDOW: return window(statement);
    case STEP_TUPLE: return format("{{%s}}", list_operands(statement));
    case STEP_MEMBER: return format("%s.val[%d]", operands[0], (int)step->number);
    case STEP_ADVANCE: return format("(%s)((char *)%s + %lld)", statement->type, operands[0], (long long)step->number);
    case STEP_CALL:
        return format("%s(%s)", inner_name(statement->writer->library, step->callee), list_operands(statement));
    case STEP_OPERATE:
        if (!step->operation->is_primitive) return operate(statement);
        break;
    case STEP_LOAD:
    case STEP_STORE:
        if (step->count == 1U + (step->kind == STEP_STORE)) return access(statement);
        break;
    default: break;
    }
    return call_primitive(statement->writer, statement->intrinsic, step, operands);
}

void write_c_body(CWriter *writer, const Intrinsic *intrinsic, Text *out) {
    const bool *is_live = find_live_steps(intrinsic);
    const char **names = NEW_ARRAY(&arena, const char *, intrinsic->steps.count);
    for (uint32_t i = 0; i < intrinsic->steps.count; i++) {
        const Step *step = &intrinsic->steps.items[i];
        names[i] = i < intrinsic->count ? format("__%s", intrinsic->parameters[i].name) : format("__%u", i);
        if (i < intrinsic->count || !is_live[i]) continue;
        Statement statement = {writer, intrinsic, step, .type = declare_type(writer, step->type)};
        for (unsigned k = 0; k < step->count; k++) statement.operands[k] = names[step->operands[k]];
        if (step->type.kind)
            text_format(out, "    %s %s = %s;\n", statement.type, names[i], expression(&statement));
        else
            text_format(out, "    %s;\n", expression(&statement));
    }
    if (intrinsic->result.kind) text_format(out, "    return %s;\n", names[intrinsic->returned]);
}

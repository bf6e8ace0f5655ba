// The library of inline functions. A tuple is its members, and an immediate an ordinary i32.
#include "tools/intrin/emit.h"

typedef struct {
    const char *members[MAX_MEMBERS];
} Name;

typedef struct {
    const Intrinsic *intrinsic;
    Text *out;
    Name *names; // by step
    unsigned next;
} Writer;

static const char *assign(Writer *writer, const char *instruction) {
    const char *name = format("%%%u", writer->next++);
    text_format(writer->out, "  %s = %s\n", name, instruction);
    return name;
}

#define ASSIGN(writer, ...) assign(writer, format(__VA_ARGS__))

static const char *operand(const Writer *writer, const Step *step, unsigned index) {
    return writer->names[step->operands[index]].members[0];
}

static const char *mask_type(unsigned lanes) { return lanes ? format("v%ui1", lanes) : "i1"; }

static const char *mask_operand(Writer *writer, const Step *step, unsigned index) {
    return ASSIGN(writer, "icmp ne %s %s, 0", ir_type_name(operand_type(writer->intrinsic, step, index)),
                  operand(writer, step, index));
}

static const char *list_operands(const Writer *writer, const Step *step) {
    Text text = new_text();
    for (unsigned i = 0; i < step->count; i++)
        for (unsigned k = 0; k < member_count(operand_type(writer->intrinsic, step, i)); k++)
            text_format(&text, "%s%s", text.length ? ", " : "", writer->names[step->operands[i]].members[k]);
    return text_finish(&text);
}

static const char *list_indices(Indices indices) {
    Text text = new_text();
    for (uint32_t i = 0; i < indices.count; i++) text_format(&text, "%s%d", i ? ", " : "[", (int)indices.items[i]);
    return format("%s]", text_finish(&text));
}

// i * times / over, for each i below `count`.
static const char *scaled_indices(unsigned count, unsigned times, unsigned over) {
    Indices indices = {0};
    for (unsigned i = 0; i < count; i++) PUSH(&arena, indices, i * times / over);
    return list_indices(indices);
}

static const char *result_types(Type type) {
    Text text = new_text();
    for (unsigned i = 0; type.kind && i < member_count(type); i++)
        text_format(&text, "%s%s", i ? ", " : "", ir_type_name(type));
    return text_finish(&text);
}

static const char *conversion(Type from, Type to) {
    if (to.is_pointer) return "inttoptr";
    if (is_float(from) && is_float(to)) return to.bits > from.bits ? "fpext" : "fptrunc";
    if (is_float(from)) return to.kind == KIND_SIGNED ? "fptosi" : "fptoui";
    if (is_float(to)) return from.kind == KIND_SIGNED ? "sitofp" : "uitofp";
    return to.bits < from.bits ? "trunc" : from.kind == KIND_SIGNED ? "sext" : "zext";
}

static const char *cast(Writer *writer, const Step *step) {
    Type from = operand_type(writer->intrinsic, step, 0);
    const char *type = ir_type_name(step->type), *value = operand(writer, step, 0);
    if (equals(type, ir_type_name(from))) return value;
    if (step->type.is_pointer && from.kind == KIND_SIGNED && from.bits < 64)
        value = ASSIGN(writer, "sext i64 %s", value);
    return ASSIGN(writer, "%s %s %s", step->kind == STEP_BITCAST ? "bitcast" : conversion(from, step->type), type,
                  value);
}

static const char *operate(Writer *writer, const Step *step) {
    Type from = operand_type(writer->intrinsic, step, 0);
    bool compares = step->operation->shape == SHAPE_COMPARE;
    const char *value = ASSIGN(writer, "%s %s %s", ir_name(step->operation, from),
                               ir_type_name(compares ? from : step->type), list_operands(writer, step));
    return compares ? ASSIGN(writer, "sext %s %s", ir_type_name(step->type), value) : value;
}

static const char *window(Writer *writer, const Step *step) {
    unsigned lanes = step->type.lanes;
    const char *first = ASSIGN(writer, "splat v%ui32 %s", lanes, operand(writer, step, 1));
    const char *sum = ASSIGN(writer, "add v%ui32 %s, %s", lanes, first, scaled_indices(lanes, 1, 1));
    const char *picks =
        ASSIGN(writer, "urem v%ui32 %s, %u", lanes, sum, operand_type(writer->intrinsic, step, 0).lanes);
    return ASSIGN(writer, "permute %s %s, %s", ir_type_name(step->type), operand(writer, step, 0), picks);
}

static const char *to_bits(Writer *writer, const Step *step) {
    unsigned lanes = operand_type(writer->intrinsic, step, 0).lanes, bits = step->type.bits;
    const char *mask = mask_operand(writer, step, 0);
    if (bits > lanes)
        mask = ASSIGN(writer, "shuffle %s %s, %s, %s", mask_type(bits), mask, mask, scaled_indices(bits, lanes, bits));
    return ASSIGN(writer, "tobits %s %s", ir_type_name(step->type), mask);
}

static const char *from_bits(Writer *writer, const Step *step) {
    unsigned lanes = step->type.lanes, bits = operand_type(writer->intrinsic, step, 0).bits;
    const char *mask = ASSIGN(writer, "frombits %s %s", mask_type(bits), operand(writer, step, 0));
    if (bits > lanes)
        mask =
            ASSIGN(writer, "shuffle %s %s, %s, %s", mask_type(lanes), mask, mask, scaled_indices(lanes, bits, lanes));
    return ASSIGN(writer, "sext %s %s", ir_type_name(step->type), mask);
}

static const char *access(Writer *writer, const Step *step) {
    static const char *const names[] = {"load", "store", "gather", "scatter"};
    bool writes = !step->type.kind, is_indexed = step->kind >= STEP_GATHER;
    Type type = writes ? operand_type(writer->intrinsic, step, 0) : step->type;
    Step unmasked = *step;
    unmasked.count = 1U + writes + is_indexed;
    Text text = new_text();
    text_format(&text, "%s %s %s", names[step->kind - STEP_LOAD], ir_type_name(type), list_operands(writer, &unmasked));
    if (is_indexed) {
        Type held = operand_type(writer->intrinsic, step, writes);
        text_format(&text, ", scale %d", (int)step->number);
        if (operand_type(writer->intrinsic, step, writes + 1).kind == KIND_SIGNED) text_string(&text, ", signed");
        if (held.bits < type.bits)
            text_format(&text, ", %s i%u", writes ? "trunc" : conversion(scalar_of(held), type), held.bits);
    } else {
        Type pointer = operand_type(writer->intrinsic, step, writes);
        text_format(&text, ", align %u", step->count == unmasked.count ? 1 : masked_alignment(pointer));
    }
    if (step->count > unmasked.count)
        text_format(&text, ", mask %s%s", mask_operand(writer, step, unmasked.count), writes ? "" : ", else 0");
    if (!writes) return assign(writer, text_finish(&text));
    text_format(writer->out, "  %s\n", text_finish(&text));
    return NULL;
}

static Name call(Writer *writer, const Step *step, const char *callee) {
    Name name = {0};
    text_string(writer->out, "  ");
    for (unsigned i = 0; step->type.kind && i < member_count(step->type); i++) {
        name.members[i] = format("%%%u", writer->next++);
        text_format(writer->out, "%s%s", name.members[i], i + 1 < member_count(step->type) ? ", " : " = ");
    }
    text_format(writer->out, "call %s%s@%s(%s)\n", result_types(step->type), step->type.kind ? " " : "", callee,
                list_operands(writer, step));
    return name;
}

static const char *write_plain_step(Writer *writer, const Step *step) {
    const char *type = ir_type_name(step->type);
    switch (step->kind) {
    case STEP_CONSTANT:
        return is_float(step->type) ? ASSIGN(writer, "const %s %a", type, step->real)
                                    : ASSIGN(writer, "const %s %llu", type, (unsigned long long)step->number);
    case STEP_LANES: return ASSIGN(writer, "const %s %s", type, list_indices(step->indices));
    case STEP_OPERATE: return operate(writer, step);
    case STEP_CONVERT:
    case STEP_BITCAST: return cast(writer, step);
    case STEP_SPLAT: return ASSIGN(writer, "splat %s %s", type, list_operands(writer, step));
    case STEP_EXTRACT: return ASSIGN(writer, "extract %s %s", type, list_operands(writer, step));
    case STEP_INSERT: return ASSIGN(writer, "insert %s %s", type, list_operands(writer, step));
    case STEP_PERMUTE: return ASSIGN(writer, "permute %s %s", type, list_operands(writer, step));
    case STEP_SELECT:
        return ASSIGN(writer, "select %s %s, %s, %s", type, mask_operand(writer, step, 0), operand(writer, step, 1),
                      operand(writer, step, 2));
    case STEP_SHUFFLE:
        return ASSIGN(writer, "shuffle %s %s, %s", type, list_operands(writer, step), list_indices(step->indices));
    case STEP_WINDOW: return window(writer, step);
    case STEP_TO_BITS: return to_bits(writer, step);
    case STEP_FROM_BITS: return from_bits(writer, step);
    case STEP_MEMBER: return writer->names[step->operands[0]].members[step->number];
    case STEP_ADVANCE: return ASSIGN(writer, "ptradd ptr %s, %lld", operand(writer, step, 0), (long long)step->number);
    default: return access(writer, step);
    }
}

static Name write_step(Writer *writer, const Step *step) {
    if (step->kind == STEP_CALL) return call(writer, step, step->callee->name);
    if (step->kind != STEP_TUPLE) return (Name){{write_plain_step(writer, step)}};
    Name name = {0};
    for (unsigned i = 0; i < step->count; i++) name.members[i] = operand(writer, step, i);
    return name;
}

static Writer begin_function(const Intrinsic *intrinsic, const char *name, Text *out) {
    Writer writer = {.intrinsic = intrinsic, .out = out, .names = NEW_ZEROED(&arena, Name, intrinsic->steps.count + 1)};
    text_format(out, "\ninline func @%s(", name);
    for (unsigned i = 0; i < intrinsic->count; i++) {
        const Parameter *parameter = &intrinsic->parameters[i];
        for (unsigned k = 0; k < member_count(parameter->type); k++) {
            const char *member = format(parameter->type.members ? "%%%s.%u" : "%%%s", parameter->name, k);
            text_format(out, "%s%s: %s", i || k ? ", " : "", member, ir_type_name(parameter->type));
            writer.names[i].members[k] = member;
        }
    }
    text_format(out, ")%s%s {\n", intrinsic->result.kind ? " -> " : "", result_types(intrinsic->result));
    return writer;
}

static void end_function(const Writer *writer, Name result) {
    text_string(writer->out, "  ret");
    for (unsigned i = 0; i < MAX_MEMBERS && result.members[i]; i++)
        text_format(writer->out, "%s %s", i ? "," : "", result.members[i]);
    text_string(writer->out, "\n}\n");
}

static void write_body(const Intrinsic *intrinsic, const char *name, Text *out) {
    Writer writer = begin_function(intrinsic, name, out);
    const bool *is_live = find_live_steps(intrinsic);
    for (uint32_t i = intrinsic->count; i < intrinsic->steps.count; i++)
        if (is_live[i]) writer.names[i] = write_step(&writer, &intrinsic->steps.items[i]);
    end_function(&writer, writer.names[intrinsic->returned]);
}

static void write_node(const Intrinsic *intrinsic, Text *out) {
    const char *symbol = format("\"%s\"", node_symbol(intrinsic));
    if (intrinsic->entry->parsed_body) write_body(intrinsic, symbol, out);
    Writer writer = begin_function(intrinsic, intrinsic->name, out);
    Step step = {.type = intrinsic->result, .count = intrinsic->count, .operands = {0, 1, 2, 3, 4, 5}};
    end_function(&writer, call(&writer, &step, symbol));
}

void emit_vir(const Library *library, Text *out) {
    text_format(out, "; The intrinsics of %s. Made by vintrin: edit the definitions, not this file.\n",
                library->header.text);
    for (uint32_t i = 0; i < library->ordered.count; i++) {
        const Intrinsic *intrinsic = library->ordered.items[i];
        if (intrinsic->is_needed && intrinsic->node)
            write_node(intrinsic, out);
        else if (intrinsic->is_needed)
            write_body(intrinsic, intrinsic->name, out);
    }
}

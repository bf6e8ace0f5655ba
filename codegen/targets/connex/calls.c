// Scalars cross a call as C++ arguments and results, so C can call and be called. Vectors stay on the array. This
// follows the places that codegen/calls.c gives to both.
#include "codegen/targets/connex/output.h"

enum { MAX_CXX_RESULTS = 2 };

typedef struct {
    const Target *target;
    unsigned taken[REG_CLASSES];
    uint32_t passed_bytes;
} Places;

typedef struct {
    Type types[MAX_CXX_RESULTS];
    unsigned count;
} Results;

// A float's register is where C passes one of 16 bits.
static const char *cxx_type(Type type) {
    static const char *const names[LANE_KINDS] = {"void",  "uint8_t", "int8_t", "int16_t", "int32_t", "int64_t",
                                                  "float", "float",   "float",  "double",  "void *"};
    return names[lane_of(type)];
}

static void print_parameter_type(Text *out, const Node *node, Type type) {
    if (node->flags & FLAG_BYVAL)
        text_format(out, "lw::Bytes<%u, %u>", (unsigned)max_of(byval_size(node), 1), byval_alignment(node));
    else
        text_string(out, cxx_type(type));
}

static void note_result(Results *results, Type type) {
    if (!is_vector(type) && results->count < MAX_CXX_RESULTS) results->types[results->count++] = type;
}

static Results results_of(const Function *function) {
    Results results = {0};
    for (uint32_t i = 0; i < function->results.count; i++) note_result(&results, function->results.items[i]);
    return results;
}

static void print_result_type(Text *out, const Results *results) {
    if (results->count == 2)
        text_format(out, "lw::Two<%s, %s>", cxx_type(results->types[0]), cxx_type(results->types[1]));
    else
        text_string(out, cxx_type(results->types[0]));
}

// The C++ for the place of the next argument; NULL for a vector.
static const char *next_place(Writer *writer, Places *places, Type type) {
    unsigned class = class_for(places->target, type), size = register_bytes(places->target, type);
    Reg reg = class_at(places->target, class)->arguments[places->taken[class]];
    Text text = {.arena = writer->function->arena};
    if (reg) {
        places->taken[class]++;
        if (class == HOST_CLASS) spell_operand(writer, &text, &(Operand){.kind = OPERAND_REGISTER, .reg = reg});
    } else {
        places->passed_bytes = (uint32_t)round_up(places->passed_bytes, size) + size;
        text_format(&text, "lw::passed[%u]", places->passed_bytes / size - 1);
    }
    return class == HOST_CLASS ? text_finish(&text) : NULL;
}

void print_signature(Printer *printer, SymbolId symbol) {
    const Function *function = symbol_at(printer->module, symbol)->function;
    const Refs *params = &block_at(function, 0)->params;
    Results results = results_of(function);
    Text *out = printer->out;
    print_result_type(out, &results);
    text_char(out, ' ');
    print_name(printer->module, out, symbol);
    text_char(out, '(');
    for (uint32_t i = 0, scalars = 0; i < params->count; i++) {
        const Node *param = node_at(function, params->items[i]);
        if (is_vector(param->type)) continue;
        if (scalars) text_string(out, ", ");
        print_parameter_type(out, param, param->type);
        text_format(out, is_pointer(param->type) && !(param->flags & FLAG_BYVAL) ? "p%u" : " p%u", scalars++);
    }
    text_char(out, ')');
}

void add_entry(Writer *writer) {
    const Function *function = writer->function->source;
    const Refs *params = &block_at(function, 0)->params;
    Places places = {.target = writer->function->target};
    for (uint32_t i = 0, scalars = 0; i < params->count; i++) {
        const Node *param = node_at(function, params->items[i]);
        const char *place = next_place(writer, &places, param->type);
        if (!place) continue;
        Text text = {.arena = writer->function->arena};
        text_format(&text, "%s = (uint64_t)", place);
        text_format(&text,
                    param->flags & FLAG_BYVAL ? "&p%u"
                    : is_float(param->type)   ? "lw::bits(p%u)"
                                              : "p%u",
                    scalars++);
        add_fixed_statement(writer, text_finish(&text));
    }
}

static void print_as(Text *out, Type type, const char *bits) {
    if (is_float(type))
        text_format(out, "lw::as<%s>(%s)", cxx_type(type), bits);
    else
        text_format(out, type == LANE_I1 ? "(%s)(%s & 1)" : "(%s)%s", cxx_type(type), bits);
}

void add_return(Writer *writer) {
    const Function *function = writer->function->source;
    Results results = results_of(symbol_at(function->module, function->symbol)->function);
    Text text = {.arena = writer->function->arena};
    text_string(&text, results.count == 2 ? "return {" : results.count ? "return " : "return");
    for (unsigned i = 0; i < results.count; i++) {
        if (i) text_string(&text, ", ");
        print_as(&text, results.types[i], i ? "s1" : "s0");
    }
    if (results.count == 2) text_char(&text, '}');
    writer->variables |= low_bits(results.count);
    add_fixed_statement(writer, text_finish(&text));
}

// They follow the call in order.
static Results results_of_call(const Function *function, Ref call) {
    Results results = {0};
    for (Ref ref = call + 1; ref < function->nodes.count && node_at(function, ref)->op != OP_CALL; ref++) {
        const Node *node = node_at(function, ref);
        if (node->op == OP_RESULT && node->args[0] == call) note_result(&results, node->type);
    }
    return results;
}

static void print_arguments(Writer *writer, const Node *call, Text *types, Text *values) {
    const Function *function = writer->function->source;
    Refs reversed = {0};
    for (Ref ref = call->args[1]; ref; ref = node_at(function, ref)->args[1])
        PUSH(writer->function->arena, reversed, ref);
    Places places = {.target = writer->function->target};
    for (uint32_t i = reversed.count; i--;) {
        const Node *argument = node_at(function, reversed.items[i]);
        Type type = node_at(function, argument->args[0])->type;
        const char *place = next_place(writer, &places, type);
        if (!place) continue;
        if (!(argument->flags & FLAG_VARIADIC)) {
            if (types->length) text_string(types, ", ");
            print_parameter_type(types, argument, type);
        }
        if (values->length) text_string(values, ", ");
        if (argument->flags & FLAG_BYVAL) {
            text_string(values, "*(");
            print_parameter_type(values, argument, type);
            text_format(values, " *)%s", place);
        } else {
            print_as(values, type, place);
        }
    }
    if (call->flags & FLAG_VARIADIC) text_string(types, types->length ? ", ..." : "...");
}

// The operands are the node of the call, then the callee.
void add_call(Writer *writer, const Inst *call) {
    const Function *function = writer->function->source;
    Arena *arena = writer->function->arena;
    Ref ref = (Ref)call->operands[0].number;
    Results results = results_of_call(function, ref);
    Text types = {.arena = arena}, values = {.arena = arena}, text = {.arena = arena};
    print_arguments(writer, node_at(function, ref), &types, &values);
    text_string(&text, results.count == 2 ? "lw::take(s0, s1, ((" : results.count ? "s0 = lw::bits(((" : "((");
    print_result_type(&text, &results);
    text_string(&text, " (*)(");
    text_string(&text, text_finish(&types));
    text_string(&text, "))");
    spell_operand(writer, &text, &call->operands[1]);
    text_string(&text, ")(");
    text_string(&text, text_finish(&values));
    text_string(&text, results.count ? "))" : ")");
    writer->variables |= low_bits(results.count);
    add_fixed_statement(writer, "lw::run()");
    add_fixed_statement(writer, text_finish(&text));
}

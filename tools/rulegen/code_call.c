// Calls in expressions: those that build a node, and those of defs and externs.
#include "tools/rulegen/coder.h"

// A node on its way to being built. Types are C text.
typedef struct {
    const Operation *operation;
    const Expression *call;
    Code operands[MAX_OPERANDS];
    const char *stated_type;
    const char *expected_type; // the stated one, else that of the context, or NULL
    const char *peer_type;     // that of the first value among the operands that share a type, or NULL
} Construction;

static void check_argument_count(const Expression *call, uint32_t count) {
    if (call->operands.count != count)
        error_at(call->at, "'%s' takes %u argument%s", call->text, count, count == 1 ? "" : "s");
}

Code code_arithmetic(Coder *coder, const char *constant, Code left, Code right, Location at) {
    const char *type = code_type_of(left.kind == KIND_VALUE ? left.text : right.text);
    const char *a = convert(coder, left, KIND_VALUE, type, at), *b = convert(coder, right, KIND_VALUE, type, at);
    return hold(coder, KIND_VALUE, format("build_alike(builder, %s, %s, %s)", constant, a, b));
}

static bool operands_have_result_type(const Operation *operation) {
    return operation->signature == SIGNATURE_INTEGER || operation->signature == SIGNATURE_FLOAT ||
           operation->number == OP_SELECT;
}

// What a number becomes as operand `index`.
static const char *operand_type(const Construction *node, unsigned index) {
    const char *peer = node->peer_type, *expected = node->expected_type;
    switch (node->operation->number) {
    case OP_SELECT: return !index ? "LANE_I1" : peer ? peer : expected;
    case OP_SPLAT: return expected ? format("lane_of(%s)", expected) : NULL;
    case OP_FIRST: return "LANE_I32";
    case OP_EXTRACT: return index ? "LANE_I32" : NULL;
    case OP_INSERT: return index == 2 ? "LANE_I32" : !index ? expected : peer ? format("lane_of(%s)", peer) : NULL;
    case OP_ACCUMULATE: return !index && peer ? format("lane_of(%s)", peer) : NULL;
    case OP_PTRADD:
    case OP_PERMUTE: return index && peer ? format("as_integer(%s)", peer) : NULL;
    case OP_PAIR: return peer ? peer : expected ? format("narrower_lanes(%s)", expected) : NULL;
    case OP_STORE:
    case OP_STORE_FIELDS:
    case OP_STORE_STRIDED:
    case OP_SCATTER: return NULL;
    default:
        if (peer) return peer;
        return operands_have_result_type(node->operation) || node->operation->number >= OP_FIRST_TARGET ? expected
                                                                                                        : NULL;
    }
}

// NULL if it cannot be told.
static const char *result_type(const Construction *node, const char *const operands[MAX_OPERANDS]) {
    if (node->stated_type) return node->stated_type;
    if (node->operation->traits & TRAIT_WRITES) return "LANE_VOID";
    const char *first = code_type_of(operands[0]);
    switch (node->operation->number) {
    case OP_SELECT: return code_type_of(operands[1]);
    case OP_EXTRACT:
    case OP_REDUCE: return format("lane_of(%s)", first);
    case OP_CONCAT:
        return format("vector_of(%s, lane_count(%s) + lane_count(%s))", first, first, code_type_of(operands[1]));
    case OP_PERMUTE: return format("with_lane(%s, %s)", code_type_of(operands[1]), first);
    case OP_PAIR: return format("wider_lanes(%s)", first);
    case OP_HIGH: return format("narrower_lanes(%s)", first);
    case OP_TOMASK: return format("mask_of(%s)", first);
    case OP_SPLAT:
    case OP_FIRST:
    case OP_SLICE: return node->expected_type;
    default: break;
    }
    unsigned signature = node->operation->signature;
    if (signature == SIGNATURE_COMPARE || signature == SIGNATURE_INTEGER_TEST) return format("mask_of(%s)", first);
    if (signature == SIGNATURE_CAST || node->operation->traits & TRAIT_READS || !node->operation->operand_count)
        return node->expected_type;
    return first;
}

static const char *matched_node(const Coder *coder, Location at) {
    const Code *self = find_binding(coder, "self");
    if (!self || self->kind != KIND_NODE) error_at(at, "'keep' needs a node named 'self'");
    return self->text;
}

// NULL if there is none.
static const char *code_predicate(Coder *coder, const Expression *call, const char *type) {
    if (call->keeps_predicate) return format("%s->predicate", matched_node(coder, call->at));
    const char *types[PREDICATE_PARTS] = {format("mask_of(%s)", type), "LANE_I32", type}, *parts[PREDICATE_PARTS];
    bool has_part = false;
    for (unsigned i = 0; i < PREDICATE_PARTS; i++) {
        parts[i] = call->predicate[i] ? code_as(coder, call->predicate[i], KIND_VALUE, types[i]) : "0";
        has_part |= call->predicate[i] != NULL;
    }
    return has_part ? format("build_predicate(builder, %s, %s, %s)", parts[0], parts[1], parts[2]) : NULL;
}

static void code_operands(Coder *coder, Construction *node, const char *values[MAX_OPERANDS]) {
    const Expression *call = node->call;
    unsigned op = node->operation->number;
    bool last_is_optional = op == OP_NATIVE_SHUFFLE || op == OP_CALL || op == OP_ARGUMENT;
    check_argument_count(call, node->operation->operand_count -
                                   (last_is_optional && call->operands.count < node->operation->operand_count));
    for (unsigned i = 0; i < call->operands.count; i++) {
        Code operand = node->operands[i] = code_expression(coder, call->operands.items[i], operand_type(node, i));
        if (operand.kind == KIND_VALUE && !node->peer_type && (i || op != OP_SELECT))
            node->peer_type = code_type_of(operand.text);
    }
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        values[i] = i >= call->operands.count ? "0"
                                              : convert(coder, node->operands[i], KIND_VALUE, operand_type(node, i),
                                                        call->operands.items[i]->at);
}

// An int is the constant's bits.
static Code code_constant(Coder *coder, const Expression *call, const char *type) {
    check_argument_count(call, 1);
    Code number = code_expression(coder, call->operands.items[0], NULL);
    if (number.kind == KIND_VALUE) error_at(call->at, "'const' takes a number");
    number.is_literal = false;
    return (Code){.kind = KIND_VALUE, .text = convert(coder, number, KIND_VALUE, type, call->at)};
}

static Code code_node(Coder *coder, const Expression *call, const Operation *operation, const char *type) {
    Construction node = {.operation = operation, .call = call, .expected_type = type};
    if (call->type) node.expected_type = node.stated_type = code_as(coder, call->type, KIND_TYPE, NULL);
    if (operation->number == OP_CONST) return code_constant(coder, call, node.expected_type);
    const char *immediate = find_condition(call->text) ? format("COND_%s", upper_case(call->text)) : "0";
    if (call->immediate) immediate = format("(uint32_t)%s", code_as(coder, call->immediate, KIND_INT, NULL));
    const char *values[MAX_OPERANDS];
    code_operands(coder, &node, values);
    type = result_type(&node, values);
    if (!type) error_at(call->at, "'%s' needs a type, as in %s<T>(...)", call->text, call->text);
    const char *operands = format("%s, %s, %s", values[0], values[1], values[2]);
    const char *predicate = code_predicate(coder, call, type);
    if (!predicate && !call->flags && !call->keeps_flags)
        return hold(coder, KIND_VALUE,
                    format("build_typed(builder, %s, %s, %s, %s)", operation->constant, type, operands, immediate));
    const char *kept = call->keeps_flags ? format(" | %s->flags", matched_node(coder, call->at)) : "";
    return hold(
        coder, KIND_VALUE,
        format("build_in_place(builder, &(Node){.op = %s, .flags = %#x%s, .type = %s, .args = {%s}, .predicate = %s, "
               ".aux = %s})",
               operation->constant, call->flags, kept, type, operands, predicate ? predicate : "0", immediate));
}

// `not(a)` and `neg(a)`.
static Code code_shorthand(Coder *coder, const Expression *call, const char *type) {
    check_argument_count(call, 1);
    bool is_not = equal(call->text, "not");
    Expression number = {.kind = EXPRESSION_INTEGER, .at = call->at, .text = is_not ? "0xffffffffffffffff" : "0"};
    Expression binary = *call, *operands[2];
    operands[!is_not] = call->operands.items[0];
    operands[is_not] = &number;
    binary.operands.items = operands;
    binary.operands.count = 2;
    return code_node(coder, &binary, find_operation(coder->program, is_not ? "xor" : "sub"), type);
}

static Code code_helper_call(Coder *coder, const Expression *call, Helper *helper, const char *type) {
    const Parameter *parameters = helper->parameters.items;
    uint32_t count = helper->parameters.count, explicit_count = 0;
    bool needs_selector = helper->body && helper->kind == KIND_OPERAND;
    Text arguments = new_text();
    if (helper->body) text_string(&arguments, needs_selector ? "builder, selector" : "builder");
    for (uint32_t i = 0; i < count; i++) {
        explicit_count += parameters[i].kind < KIND_BUILDER;
        needs_selector |= parameters[i].kind == KIND_SELECTOR;
    }
    check_argument_count(call, explicit_count);
    if (needs_selector && !coder->has_selector) error_at(call->at, "only an operand can use '%s'", call->text);

    // A number takes the type of the first value among the arguments, or else that of the context.
    Code *codes = NEW_ARRAY(&arena, Code, count);
    const char *peer_type = NULL;
    for (uint32_t i = 0, next = 0; i < count; i++) {
        Kind kind = parameters[i].kind;
        codes[i] = kind < KIND_BUILDER ? code_expression(coder, call->operands.items[next++], peer_type)
                                       : (Code){.kind = kind, .text = kind_names[kind]};
        if (codes[i].kind == KIND_VALUE && !peer_type) peer_type = code_type_of(codes[i].text);
    }
    for (uint32_t i = 0; i < count; i++)
        text_format(&arguments, "%s%s", arguments.length ? ", " : "",
                    convert(coder, codes[i], parameters[i].kind, peer_type ? peer_type : type, call->at));
    helper->is_needed = true;
    return hold(coder, helper->kind, format("%s(%s)", helper->c_name, text_finish(&arguments)));
}

static bool has_modifiers(const Expression *call) {
    return call->type || call->immediate || call->flags || call->keeps_flags || call->keeps_predicate ||
           call->predicate[PREDICATE_MASK] || call->predicate[PREDICATE_LENGTH] || call->predicate[PREDICATE_ELSE];
}

Code code_call(Coder *coder, const Expression *call, const char *type) {
    Cond cond = find_condition(call->text);
    const Operation *operation = find_operation(coder->program, !cond                 ? call->text
                                                                : cond & COND_INTEGER ? "icmp"
                                                                                      : "fcmp");
    Helper *helper = find_helper(coder->program, call->text);
    if (operation && (!helper || has_modifiers(call))) return code_node(coder, call, operation, type);
    if (equal(call->text, "not") || equal(call->text, "neg")) return code_shorthand(coder, call, type);
    if (!helper && !equal(call->text, "type")) error_at(call->at, "unknown operation or helper '%s'", call->text);
    if (has_modifiers(call)) error_at(call->at, "'%s' is no operation, so it takes only arguments", call->text);
    if (helper) return code_helper_call(coder, call, helper, type);
    check_argument_count(call, 1);
    return (Code){.kind = KIND_TYPE,
                  .text = format("%s->type", code_as(coder, call->operands.items[0], KIND_NODE, NULL))};
}

#include "tools/rulegen/coder.h"

#include <ctype.h>

const char *const c_types[KIND_BUILDER] = {"Ref",          "int64_t",      "double", "Type",
                                           "const char *", "const Node *", "Operand"};

static const char *new_temporary(Coder *coder) { return format("t%u", ++coder->temporaries); }

Code hold(Coder *coder, Kind kind, const char *text) {
    Code held = {.kind = kind, .text = new_temporary(coder)};
    EMIT(coder, "%s %s = %s; ", c_types[kind], held.text, text);
    return held;
}

void bind(Coder *coder, const char *name, Code code) { APPEND(coder->scope, (Binding){name, code}); }

const Code *find_binding(const Coder *coder, const char *name) {
    for (uint32_t i = coder->scope.count; i--;)
        if (equal(coder->scope.items[i].name, name)) return &coder->scope.items[i].code;
    return NULL;
}

void require(Coder *coder, const char *condition) {
    EMIT(coder, "if (%s) { ", condition);
    coder->open_blocks++;
}

void close_blocks(Coder *coder) {
    for (; coder->open_blocks; coder->open_blocks--) text_char(coder->out, '}');
}

static Code int_code(const char *text) { return (Code){.kind = KIND_INT, .text = text}; }
static bool is_number(Code code) { return code.kind == KIND_INT || code.kind == KIND_REAL; }

const char *convert(Coder *coder, Code code, Kind kind, const char *type, Location at) {
    if (code.kind == kind) return code.text;
    if (kind == KIND_VALUE && is_number(code)) {
        if (!type) error_at(at, "this constant needs a type, as in const<T>(1)");
        const char *maker = code.kind == KIND_REAL ? "build_float" : code.is_literal ? "build_number" : "build_const";
        return hold(coder, KIND_VALUE, format("%s(builder, %s, %s)", maker, type, code.text)).text;
    }
    if (kind == KIND_REAL && code.kind == KIND_INT) return format("(double)%s", code.text);
    if (kind == KIND_NODE && code.kind == KIND_VALUE) return format("node_of(builder, %s)", code.text);
    if (kind == KIND_OPERAND && coder->has_selector) {
        if (code.kind == KIND_VALUE) return hold(coder, kind, format("use_operand(selector, %s)", code.text)).text;
        if (code.kind == KIND_INT) return format("number_operand(%s)", code.text);
        if (code.kind == KIND_TEXT) return format("text_operand(%s)", code.text);
    }
    error_at(at, "expected '%s', not '%s'", kind_names[kind], kind_names[code.kind]);
}

const char *code_as(Coder *coder, const Expression *expression, Kind kind, const char *type) {
    return convert(coder, code_expression(coder, expression, type), kind, type, expression->at);
}

const char *code_truth(Coder *coder, const Expression *expression) {
    Code code = code_expression(coder, expression, NULL);
    if (code.kind == KIND_REAL || code.kind == KIND_OPERAND)
        error_at(expression->at, "'%s' is neither true nor false", kind_names[code.kind]);
    return code.text;
}

static Code code_name(const Coder *coder, const Expression *expression) {
    const char *name = expression->text;
    if (find_binding(coder, name)) return *find_binding(coder, name);
    if (equal(name, "none")) return (Code){.kind = KIND_VALUE, .text = "0"};
    if (equal(name, "true") || equal(name, "false")) return int_code(name);
    if (equal(name, "inf")) return (Code){.kind = KIND_REAL, .text = "(double)INFINITY"};
    if (find_type(name)) return (Code){.kind = KIND_TYPE, .text = format("%#xU", find_type(name))};
    if (find_condition(name)) return int_code(format("COND_%s", upper_case(name)));
    if (find_operation(coder->program, name)) return int_code(find_operation(coder->program, name)->constant);
    if (isupper((unsigned char)name[0]) && name[1] && equal(name, upper_case(name)))
        return int_code(format("(int64_t)%s", name));
    error_at(expression->at, "unknown name '%s'", name);
}

static Code code_unary(Coder *coder, const Expression *unary, const char *type) {
    char symbol = unary->text[0];
    if (symbol == '!') return int_code(format("(!%s)", code_truth(coder, unary->operands.items[0])));
    Code operand = code_expression(coder, unary->operands.items[0], type);
    if (operand.kind == KIND_VALUE)
        return symbol == '-' ? code_arithmetic(coder, "OP_SUB", int_code("0"), operand, unary->at)
                             : code_arithmetic(coder, "OP_XOR", operand, int_code("-1"), unary->at);
    if (operand.kind == KIND_REAL && symbol == '-')
        return (Code){.kind = KIND_REAL, .text = format("(-%s)", operand.text)};
    Code result =
        int_code(format("(int64_t)%c(uint64_t)%s", symbol, convert(coder, operand, KIND_INT, NULL, unary->at)));
    result.is_literal = operand.is_literal && symbol == '-';
    return result;
}

static Code code_logical(Coder *coder, const Expression *binary) {
    Code result = hold(coder, KIND_INT, format("!!%s", code_truth(coder, binary->operands.items[0])));
    EMIT(coder, "if (%s%s) { ", equal(binary->text, "||") ? "!" : "", result.text);
    const char *right = code_truth(coder, binary->operands.items[1]);
    EMIT(coder, "%s = !!%s; } ", result.text, right);
    return result;
}

static Code code_comparison(const Expression *binary, Code left, Code right) {
    const char *symbol = binary->text;
    bool is_equality = equal(symbol, "==") || equal(symbol, "!=");
    if (!(is_number(left) && is_number(right)) && !(is_equality && left.kind == right.kind && left.kind < KIND_NODE))
        error_at(binary->at, "cannot compare '%s' and '%s' with '%s'", kind_names[left.kind], kind_names[right.kind],
                 symbol);
    // The cast keeps clang from warning of `if ((a == b))`.
    if (left.kind == KIND_TEXT) return int_code(format("(int)(strcmp(%s, %s) %s 0)", left.text, right.text, symbol));
    return int_code(format("(int)(%s %s %s)", left.text, symbol, right.text));
}

static Code code_binary(Coder *coder, const Expression *binary, const char *type) {
    static const struct {
        const char *symbol, *on_values, *on_ints;
        bool on_reals;
    } operators[] = {
        {"+", "OP_ADD", "wrapping_add", true},
        {"-", "OP_SUB", "wrapping_subtract", true},
        {"*", "OP_MUL", "wrapping_multiply", true},
        {"/", NULL, "total_quotient", true},
        {"%", NULL, "total_remainder", false},
        {"<<", "OP_SHL", "total_shift_left", false},
        {">>", "OP_LSHR", "total_shift_right", false},
        {"&", "OP_AND", NULL, false},
        {"|", "OP_OR", NULL, false},
        {"^", "OP_XOR", NULL, false},
    };
    const char *symbol = binary->text;
    if (equal(symbol, "&&") || equal(symbol, "||")) return code_logical(coder, binary);
    size_t i = 0;
    while (i < COUNT_OF(operators) && !equal(operators[i].symbol, symbol)) i++;
    Code left = code_expression(coder, binary->operands.items[0], type);
    Code right =
        code_expression(coder, binary->operands.items[1], left.kind == KIND_VALUE ? code_type_of(left.text) : type);
    if (i == COUNT_OF(operators)) return code_comparison(binary, left, right);

    const char *as_in_c = format("(%s %s %s)", left.text, symbol, right.text);
    if ((left.kind == KIND_VALUE || right.kind == KIND_VALUE) && operators[i].on_values)
        return code_arithmetic(coder, operators[i].on_values, left, right, binary->at);
    if (left.kind == KIND_INT && right.kind == KIND_INT)
        return int_code(operators[i].on_ints ? format("%s(%s, %s)", operators[i].on_ints, left.text, right.text)
                                             : as_in_c);
    if (is_number(left) && is_number(right) && operators[i].on_reals) return (Code){.kind = KIND_REAL, .text = as_in_c};
    error_at(binary->at, "cannot apply '%s' to '%s' and '%s'", symbol, kind_names[left.kind], kind_names[right.kind]);
}

// The kind that the other converts to.
static Kind common_kind(Kind a, Kind b) {
    static const Kind by_priority[] = {KIND_OPERAND, KIND_NODE, KIND_VALUE, KIND_REAL};
    for (size_t i = 0; i < COUNT_OF(by_priority); i++)
        if (a == by_priority[i] || b == by_priority[i]) return by_priority[i];
    return a;
}

// The sides are coded apart first, because the kind of the result is not known until then.
static Code code_choice(Coder *coder, const Expression *choice, const char *type) {
    const char *condition = code_truth(coder, choice->operands.items[0]);
    Text *out = coder->out, statements[2] = {new_text(), new_text()};
    Code sides[2];
    for (unsigned i = 0; i < 2; i++) {
        coder->out = &statements[i];
        sides[i] = code_expression(coder, choice->operands.items[1 + i], type);
    }
    coder->out = out;
    Code result = {common_kind(sides[0].kind, sides[1].kind), new_temporary(coder),
                   sides[0].is_literal && sides[1].is_literal};
    EMIT(coder, "%s %s; if (%s) ", c_types[result.kind], result.text, condition);
    for (unsigned i = 0; i < 2; i++) {
        EMIT(coder, "%s{ %s", i ? "else " : "", text_finish(&statements[i]));
        const char *side = convert(coder, sides[i], result.kind, type, choice->operands.items[1 + i]->at);
        EMIT(coder, "%s = %s; } ", result.text, side);
    }
    return result;
}

static Code code_let(Coder *coder, const Expression *let, const char *type) {
    Code value = code_expression(coder, let->operands.items[0], NULL);
    bind(coder, let->text, value.is_literal ? value : hold(coder, value.kind, value.text));
    Code body = code_expression(coder, let->operands.items[1], type);
    coder->scope.count--;
    return body;
}

static Code code_is(Coder *coder, const Expression *test) {
    Code subject = code_expression(coder, test->operands.items[0], NULL);
    const char *type = subject.kind == KIND_TYPE
                           ? subject.text
                           : format("%s->type", convert(coder, subject, KIND_NODE, NULL, test->at));
    return int_code(format("type_in(%s, %#xU)", type, test->types));
}

Code code_expression(Coder *coder, const Expression *expression, const char *type) {
    switch (expression->kind) {
    case EXPRESSION_INTEGER: return (Code){KIND_INT, format("(int64_t)%sULL", expression->text), true};
    case EXPRESSION_REAL: return (Code){.kind = KIND_REAL, .text = expression->text};
    case EXPRESSION_STRING: return (Code){.kind = KIND_TEXT, .text = quoted(expression->text)};
    case EXPRESSION_NAME: return code_name(coder, expression);
    case EXPRESSION_CALL: return code_call(coder, expression, type);
    case EXPRESSION_UNARY: return code_unary(coder, expression, type);
    case EXPRESSION_BINARY: return code_binary(coder, expression, type);
    case EXPRESSION_CHOICE: return code_choice(coder, expression, type);
    case EXPRESSION_LET: return code_let(coder, expression, type);
    default: return code_is(coder, expression);
    }
}

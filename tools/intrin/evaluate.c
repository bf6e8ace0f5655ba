#include "tools/intrin/evaluate.h"

#include "support/bits.h"
#include "support/nearest.h"

// Helpers may be recursive, so both are bounded.
enum { MAX_DEPTH = 1000, MAX_WORK = 200000 };

static const Helper *find_helper(const Evaluator *evaluator, const char *name) {
    const Library *library = evaluator->library;
    for (uint32_t i = 0; i < library->helpers.count; i++)
        if (equals(library->helpers.items[i].head->name, name)) return &library->helpers.items[i];
    return NULL;
}

static bool find_name(Evaluator *evaluator, const char *name, const Binding *scope, Value *result) {
    for (; scope; scope = scope->outer)
        if (equals(scope->name, name)) return *result = scope->value, true;
    const Intrinsic *intrinsic = evaluator->intrinsic;
    Type type = equals(name, "T") ? intrinsic->type : equals(name, "F") ? intrinsic->source_type : type_of_suffix(name);
    if (type.kind || equals(name, "void")) return *result = type_value(type), true;
    const Helper *helper = find_helper(evaluator, name);
    if (!helper || helper->head->kind != EXPR_NAME) return false;
    *result = evaluate(evaluator, helper->body, NULL);
    return true;
}

static Value expand_helper(Evaluator *evaluator, const Helper *helper, const Value *arguments, unsigned count) {
    const Expr *head = helper->head;
    if (count != head->operands.count)
        fail(evaluator->place, "'%s' takes %u arguments, not %u", head->name, head->operands.count, count);
    Binding bindings[MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        bindings[i] = (Binding){head->operands.items[i]->name, arguments[i], i ? &bindings[i - 1] : NULL};
    return evaluate(evaluator, helper->body, count ? &bindings[count - 1] : NULL);
}

// 2 if each argument that has a type has the parameter's, 1 if they all adapt, else 0.
static int fit(const Evaluator *evaluator, const Intrinsic *callee, const Value *arguments, unsigned count) {
    int quality = callee->count == count ? 2 : 0;
    for (unsigned i = 0; quality && i < count; i++) {
        Type type = callee->parameters[i].type;
        if (!adapts(evaluator, arguments[i], type)) return 0;
        if (!is_literal(arguments[i]) && !same_type(arguments[i].type, type)) quality = 1;
    }
    return quality;
}

static const char *describe_call(const char *name, const Value *arguments, unsigned count) {
    Text text = new_text();
    for (unsigned i = 0; i < count; i++) text_format(&text, "%s%s", i ? ", " : "", describe(arguments[i]));
    return format("%s(%s)", name, text_finish(&text));
}

static Intrinsic *resolve(const Evaluator *evaluator, const char *name, const Value *arguments, unsigned count) {
    const Library *library = evaluator->library;
    uint32_t stem = find_interned(&library->stems, name, strlen(name));
    if (!stem) {
        Nearest nearest = {.wanted = name, .length = strlen(name)};
        for (uint32_t i = 1; i <= library->stems.entries.count; i++)
            offer_name(&nearest, interned(&library->stems, i)->bytes);
        fail(evaluator->place, "unknown function '%s'%s", name, suggest(likely_name(&nearest)).text);
    }
    Intrinsics candidates = library->overloads.items[stem - 1];
    Intrinsic *best = NULL, *rival = NULL;
    int best_quality = 0;
    for (uint32_t i = 0; i < candidates.count; i++) {
        int quality = fit(evaluator, candidates.items[i], arguments, count);
        if (quality > best_quality) {
            best = candidates.items[i];
            best_quality = quality;
            rival = NULL;
        } else if (quality && quality == best_quality) {
            rival = candidates.items[i];
        }
    }
    if (!best) fail(evaluator->place, "no overload matches %s", describe_call(name, arguments, count));
    if (rival)
        fail(evaluator->place, "several overloads match %s: %s and %s", describe_call(name, arguments, count),
             best->name, rival->name);
    return best;
}

static Value call_intrinsic(Evaluator *evaluator, const char *name, Value *arguments, unsigned count) {
    Intrinsic *callee = resolve(evaluator, name, arguments, count);
    if (callee->state == BEING_CHECKED) fail(evaluator->place, "calling %s makes a cycle", callee->name);
    if (*callee->guard && !equals(callee->guard, evaluator->intrinsic->guard))
        fail(evaluator->place, "%s is only available if %s", callee->name, callee->guard);
    check_body(evaluator->library, callee);
    for (unsigned i = 0; i < count; i++) {
        const Parameter *parameter = &callee->parameters[i];
        int64_t n = arguments[i].number;
        if (parameter->type.role == ROLE_IMMEDIATE && is_literal(arguments[i]) &&
            (n < parameter->low || n > parameter->high || (n - parameter->low) % parameter->step ||
             (parameter->doubles && !is_power_of_two((uint64_t)n))))
            fail(evaluator->place, "%lld is out of range for '%s' of %s", (long long)n, parameter->name, callee->name);
        arguments[i] = adapt(evaluator, arguments[i], parameter->type);
    }
    return add_step(evaluator, (Step){.kind = STEP_CALL, .type = callee->result, .callee = callee}, arguments, count);
}

// each(i, n, value): the tuple of the value for i from 0 up to n.
static Value evaluate_each(Evaluator *evaluator, const Expr *expr, const Binding *scope) {
    const Expr *const *operands = expr->operands.items;
    if (expr->operands.count != 3 || operands[0]->kind != EXPR_NAME) fail(expr->place, "expected each(name, n, value)");
    int64_t count = as_number(evaluator, evaluate(evaluator, operands[1], scope));
    if (count < 1 || count > MAX_MEMBERS) fail(expr->place, "'each' counts to at most %d", MAX_MEMBERS);
    Value members[MAX_MEMBERS], result;
    for (int64_t i = 0; i < count; i++)
        members[i] = evaluate(evaluator, operands[2], &(Binding){operands[0]->name, number_value(i), scope});
    if (count == 1 || !members[0].type.kind) return members[0];
    call_builtin(evaluator, "tuple", members, (unsigned)count, &result);
    return result;
}

static Value cast(Evaluator *evaluator, Value type, const Value *arguments, unsigned count) {
    if (count != 1) fail(evaluator->place, "a cast takes one value");
    return convert(evaluator, arguments[0], as_type(evaluator, type));
}

static Value call(Evaluator *evaluator, const char *name, Value *arguments, unsigned count, const Binding *scope) {
    Value result;
    if (!name) return cast(evaluator, arguments[0], arguments + 1, count - 1);
    if (find_name(evaluator, name, scope, &result) && result.kind == VALUE_TYPE)
        return cast(evaluator, result, arguments, count);
    const Helper *helper = find_helper(evaluator, name);
    if (helper) return expand_helper(evaluator, helper, arguments, count);
    if (call_builtin(evaluator, name, arguments, count, &result)) return result;
    if (is_operation(name)) return operate(evaluator, name, arguments, count);
    return call_intrinsic(evaluator, name, arguments, count);
}

static Value member(Evaluator *evaluator, const char *name, const Value *operands, unsigned count) {
    bool takes_argument = member_takes_argument(name);
    if (takes_argument && count != 2) fail(evaluator->place, "'%s' takes one argument", name);
    Value result;
    if (!find_member(evaluator, as_type(evaluator, operands[0]), name, takes_argument ? &operands[1] : NULL, &result))
        fail(evaluator->place, "a type has no '%s'", name);
    return takes_argument || count == 1 ? result : cast(evaluator, result, operands + 1, count - 1);
}

static int64_t compute(const Evaluator *evaluator, const char *name, int64_t a, int64_t b) {
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    bool is_shift = name[0] == name[1] && (*name == '<' || *name == '>'), is_division = *name == '/' || *name == '%';
    if ((is_shift && y > 63) || (is_division && b <= 0))
        fail(evaluator->place, "%lld is out of range for '%s'", (long long)b, name);
    switch (*name) {
    case '+': return (int64_t)(x + y);
    case '-': return (int64_t)(x - y);
    case '*': return (int64_t)(x * y);
    case '/': return a / b;
    case '%': return a % b;
    case '&': return name[1] ? a && b : a & b;
    case '|': return name[1] ? a || b : a | b;
    case '^': return a ^ b;
    case '<': return is_shift ? (int64_t)(x << y) : name[1] ? a <= b : a < b;
    case '>': return is_shift ? a >> b : name[1] ? a >= b : a > b;
    default: return (a == b) == (*name == '=');
    }
}

static Value unary(Evaluator *evaluator, const char *name, Value a) {
    if (*name == '!') return number_value(!as_number(evaluator, a));
    if (*name == '-' && a.kind == VALUE_REAL) return (Value){.kind = VALUE_REAL, .real = -a.real};
    if (a.kind == VALUE_NUMBER) return number_value(*name == '~' ? ~a.number : compute(evaluator, "-", 0, a.number));
    if (*name == '~') return operate(evaluator, "^", (Value[]){a, number_value(-1)}, 2);
    if (is_float(a.type)) return operate(evaluator, "-", &a, 1);
    return operate(evaluator, "-", (Value[]){number_value(0), a}, 2);
}

static Value binary(Evaluator *evaluator, const char *name, Value *operands) {
    Value a = operands[0], b = operands[1];
    if (a.kind == VALUE_NUMBER && b.kind == VALUE_NUMBER)
        return number_value(compute(evaluator, name, a.number, b.number));
    if (a.kind == VALUE_TYPE && b.kind == VALUE_TYPE && (equals(name, "==") || equals(name, "!=")))
        return number_value(same_type(a.type, b.type) == (*name == '='));
    if (a.kind != VALUE_STEP || !a.type.is_pointer || *name != '+') return operate(evaluator, name, operands, 2);
    int64_t bytes = compute(evaluator, "*", as_number(evaluator, b), register_bits(a.type) / 8);
    return bytes ? add_step(evaluator, (Step){.kind = STEP_ADVANCE, .type = a.type, .number = bytes}, &a, 1) : a;
}

// A condition that is known picks its side, and the other is not even checked.
static Value choose(Evaluator *evaluator, const Expr *expr, const Binding *scope) {
    const Expr *const *parts = expr->operands.items;
    Value condition = evaluate(evaluator, parts[1], scope);
    if (condition.kind == VALUE_NUMBER) return evaluate(evaluator, parts[condition.number ? 0 : 2], scope);
    Value operands[3] = {condition};
    operands[1] = evaluate(evaluator, parts[0], scope);
    operands[2] = evaluate(evaluator, parts[2], scope);
    Type type = unify(evaluator, operands + 1, 2);
    operands[0] = as_mask(evaluator, condition, type);
    return add_step(evaluator, (Step){.kind = STEP_SELECT, .type = type}, operands, 3);
}

static Value evaluate_kind(Evaluator *evaluator, const Expr *expr, const Binding *scope) {
    Value operands[MAX_OPERANDS] = {0}, result;
    unsigned count = expr->operands.count;
    if (expr->kind == EXPR_CHOICE) return choose(evaluator, expr, scope);
    if (expr->kind == EXPR_CALL && expr->name && equals(expr->name, "each"))
        return evaluate_each(evaluator, expr, scope);
    if (expr->kind == EXPR_SEQUENCE) {
        Binding binding = {expr->name, evaluate(evaluator, expr->operands.items[0], scope), scope};
        return evaluate(evaluator, expr->operands.items[1], expr->name ? &binding : scope);
    }
    if (count > MAX_OPERANDS) fail(expr->place, "a call has at most %d arguments", MAX_OPERANDS);
    for (unsigned i = 0; i < count; i++) operands[i] = evaluate(evaluator, expr->operands.items[i], scope);
    switch (expr->kind) {
    case EXPR_NUMBER: return number_value(expr->number);
    case EXPR_REAL: return (Value){.kind = VALUE_REAL, .real = expr->real};
    case EXPR_CALL: return call(evaluator, expr->name, operands, count, scope);
    case EXPR_MEMBER: return member(evaluator, expr->name, operands, count);
    case EXPR_INDEX: call_builtin(evaluator, "extract", operands, count, &result); return result;
    case EXPR_OPERATOR:
        return count == 1 ? unary(evaluator, expr->name, operands[0]) : binary(evaluator, expr->name, operands);
    default:
        if (!find_name(evaluator, expr->name, scope, &result))
            fail(expr->place, "unknown type or name '%s'", expr->name);
        return result;
    }
}

Value evaluate(Evaluator *evaluator, const Expr *expr, const Binding *scope) {
    if (++evaluator->depth > MAX_DEPTH || ++evaluator->work > MAX_WORK)
        fail(expr->place, "helpers call each other in a cycle, or too often");
    Place outer = evaluator->place;
    evaluator->place = expr->place;
    Value value = evaluate_kind(evaluator, expr, scope);
    evaluator->place = outer;
    evaluator->depth--;
    return value;
}

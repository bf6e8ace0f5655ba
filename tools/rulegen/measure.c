// The measure of a function is two numbers, compared in this order:
//  1. the cost of its live nodes;
//  2. its weight as a tree: a node weighs its rank, plus its operands' weights times its leverage.
// Neither can fall for ever, so combines that each lower the measure come to an end. Constants count for nothing.
#include "tools/rulegen/check.h"

enum { MAX_CHOICES = 12, MAX_CALL_DEPTH = 16, TERM_PARTS = MAX_OPERANDS + PREDICATE_PARTS };

typedef struct {
    int cost, rank, leverage;
} Price;

static Price price_of(unsigned op) {
    switch (op) {
    // These move toward their users.
    case OP_ZEXT:
    case OP_TOBITS:
    case OP_SPLAT:
    case OP_CONCAT:
    case OP_FNEG: return (Price){0, 3, 1};
    case OP_SEXT:
    case OP_BITCAST: return (Price){0, 4, 1};
    // These move toward their operands.
    case OP_TRUNC:
    case OP_SLICE:
    case OP_FROMBITS: return (Price){0, 2, 4};
    case OP_AND:
    case OP_OR:
    case OP_XOR: return (Price){0, 4, 2};
    // These give way to a plainer operation.
    case OP_SUB:
    case OP_ASHR:
    case OP_UITOFP:
    case OP_SELECT: return (Price){1, 8, 2};
    case OP_ICMP:
    case OP_FCMP:
    case OP_MUL:
    case OP_FMUL: return (Price){2, 4, 2};
    case OP_REDUCE:
    case OP_FDIV: return (Price){4, 4, 2};
    case OP_UDIV: return (Price){16, 4, 2};
    case OP_UREM: return (Price){32, 4, 2};
    case OP_SDIV: return (Price){48, 4, 2};
    case OP_SREM: return (Price){64, 4, 2};
    default: return (Price){1, op < OP_FIRST_TARGET ? 4 : 3, 2};
    }
}

typedef struct Term Term;

// A value on either side of the rule. A constant, or anything that is no value, is NULL.
struct Term {
    unsigned op; // OP_NONE for a variable
    Term *parts[TERM_PARTS];
    const Pattern *pattern; // NULL if the result builds it
    bool is_lower;          // than its only part, on the word of an extern
    bool is_kept;           // the result uses it
    int64_t surplus;        // of a variable: how many more times its weight counts in the result than in the pattern
};

typedef struct {
    const char *name;
    Term *term;
} NamedTerm;

typedef struct {
    const Program *program;
    const RuleDefinition *rule;
    ARRAY(NamedTerm) scope;
    ARRAY(Term *) terms;
    uint32_t scope_start;
    unsigned choices, choice_count, depth; // a bit of `choices` decides each `?:` in turn
} Walk;

static Term *new_term(Walk *walk, Term term) {
    APPEND(walk->terms, arena_copy(&arena, &term, sizeof term));
    return walk->terms.items[walk->terms.count - 1];
}

static const NamedTerm *find_term(const Walk *walk, const char *name) {
    for (uint32_t i = walk->scope.count; i-- > walk->scope_start;)
        if (equal(walk->scope.items[i].name, name)) return &walk->scope.items[i];
    return NULL;
}

static Term *term_of_pattern(Walk *walk, const Pattern *pattern) {
    if (!pattern) return NULL;
    if (pattern->name && find_term(walk, pattern->name)) return find_term(walk, pattern->name)->term;
    const Operation *operation = pattern->operation;
    Term *term = NULL;
    if (!operation || !(operation->traits & TRAIT_FLOATING)) {
        term = new_term(walk, (Term){.op = operation ? operation->number : OP_NONE, .pattern = pattern});
        for (unsigned i = 0; i < TERM_PARTS; i++) term->parts[i] = term_of_pattern(walk, subpattern(pattern, i));
    }
    if (pattern->name) APPEND(walk->scope, (NamedTerm){pattern->name, term});
    return term;
}

// As in the builder, an operation on constants is a constant.
static Term *build_term(Walk *walk, Term term) {
    for (unsigned i = 0; i < TERM_PARTS; i++)
        if (term.parts[i]) return new_term(walk, term);
    return NULL;
}

static Term *term_of(Walk *walk, const Expression *expression);

static Term *term_of_helper(Walk *walk, const Expression *call, const Helper *helper) {
    if (helper->kind != KIND_VALUE) return NULL;
    const Expression *body = helper->body ? helper->body : helper->model;
    if (!body)
        error_at(call->at, "a combine can use '%s' only if its declaration says 'like' or 'below' what it is",
                 call->text);
    if (++walk->depth > MAX_CALL_DEPTH) error_at(walk->rule->at, "the size of a recursive result is not known");
    NamedTerm *arguments = NEW_ARRAY(&arena, NamedTerm, helper->parameters.count);
    uint32_t count = 0, outer_start = walk->scope_start, outer_count = walk->scope.count;
    for (uint32_t i = 0; i < helper->parameters.count && count < call->operands.count; i++) {
        const Parameter *parameter = &helper->parameters.items[i];
        if (parameter->kind >= KIND_BUILDER) continue;
        arguments[count] =
            (NamedTerm){parameter->name ? parameter->name : "", term_of(walk, call->operands.items[count])};
        count++;
    }
    for (uint32_t i = 0; i < count; i++) APPEND(walk->scope, arguments[i]);
    walk->scope_start = outer_count;
    Term *term = term_of(walk, body);
    walk->scope_start = outer_start;
    walk->scope.count = outer_count;
    walk->depth--;
    return helper->is_below_model ? build_term(walk, (Term){.parts = {term}, .is_lower = true}) : term;
}

static Term *term_of_operation(Walk *walk, const Expression *expression, unsigned op) {
    Term term = {.op = op};
    for (uint32_t i = 0; i < expression->operands.count && i < MAX_OPERANDS; i++)
        term.parts[i] = term_of(walk, expression->operands.items[i]);
    for (unsigned i = 0; i < PREDICATE_PARTS; i++)
        if (expression->predicate[i]) term.parts[MAX_OPERANDS + i] = term_of(walk, expression->predicate[i]);
    return build_term(walk, term);
}

static Term *term_of_call(Walk *walk, const Expression *call) {
    const char *name = call->text;
    if (find_helper(walk->program, name)) return term_of_helper(walk, call, find_helper(walk->program, name));
    if (find_condition(name)) name = find_condition(name) & COND_INTEGER ? "icmp" : "fcmp";
    name = equal(name, "not") ? "xor" : equal(name, "neg") ? "sub" : name;
    const Operation *operation = find_operation(walk->program, name);
    return operation ? term_of_operation(walk, call, operation->number) : NULL;
}

static Term *term_of_operator(Walk *walk, const Expression *expression) {
    static const struct {
        const char *symbol;
        Op op;
    } operators[] = {{"+", OP_ADD}, {"-", OP_SUB}, {"*", OP_MUL},  {"&", OP_AND},  {"|", OP_OR},
                     {"^", OP_XOR}, {"~", OP_XOR}, {"<<", OP_SHL}, {">>", OP_LSHR}};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (equal(operators[i].symbol, expression->text)) return term_of_operation(walk, expression, operators[i].op);
    return NULL;
}

static Term *term_of(Walk *walk, const Expression *expression) {
    Expression *const *operands = expression->operands.items;
    switch (expression->kind) {
    case EXPRESSION_NAME: return find_term(walk, expression->text) ? find_term(walk, expression->text)->term : NULL;
    case EXPRESSION_CALL: return term_of_call(walk, expression);
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY: return term_of_operator(walk, expression);
    case EXPRESSION_CHOICE:
        if (walk->choice_count == MAX_CHOICES) error_at(walk->rule->at, "this result has too many cases to measure");
        return term_of(walk, operands[1 + (walk->choices >> walk->choice_count++ & 1)]);
    case EXPRESSION_LET: {
        NamedTerm named = {expression->text, term_of(walk, operands[0])};
        APPEND(walk->scope, named);
        Term *body = term_of(walk, operands[1]);
        walk->scope.count--;
        return body;
    }
    default: return NULL;
    }
}

// Marks what the result uses, and returns the cost of the new nodes among that.
static int cost_built(Term *term) {
    if (!term || term->is_kept) return 0;
    term->is_kept = true;
    int cost = term->pattern || term->is_lower ? 0 : price_of(term->op).cost;
    for (unsigned i = 0; i < TERM_PARTS; i++) cost += cost_built(term->parts[i]);
    return cost;
}

// The term is the root, or has no user but one that dies.
static int cost_freed(Term *term) {
    if (term->is_kept || term->op == OP_NONE) return 0;
    term->is_kept = true; // so that it counts only once
    int cost = price_of(term->op).cost;
    for (unsigned i = 0; i < TERM_PARTS; i++)
        if (term->parts[i] && term->parts[i]->pattern->once) cost += cost_freed(term->parts[i]);
    return cost;
}

// The weight of the term without its variables, which are left to `surplus`.
static int64_t weigh(Term *term, int64_t times) {
    if (!term) return 0;
    if (term->is_lower) return weigh(term->parts[0], times) - times;
    if (term->op == OP_NONE) {
        term->surplus += times;
        return 0;
    }
    int64_t weight = times * price_of(term->op).rank;
    for (unsigned i = 0; i < TERM_PARTS; i++) weight += weigh(term->parts[i], times * price_of(term->op).leverage);
    return weight;
}

static _Noreturn void reject(const RuleDefinition *rule, const char *why) {
    error_at(rule->at, "'%s' does not lower the measure: %s; see Termination in docs/rules.md", rule->name, why);
}

static void check_case(Walk *walk) {
    const RuleDefinition *rule = walk->rule;
    Term *root = term_of_pattern(walk, rule->pattern);
    APPEND(walk->scope, (NamedTerm){"self", root});
    for (uint32_t i = 0; i < rule->guard.count; i++) {
        const Clause *clause = &rule->guard.items[i];
        NamedTerm named = {clause->name, clause->name ? term_of(walk, clause->expression) : NULL};
        if (named.name) APPEND(walk->scope, named);
    }
    Term *result = term_of(walk, rule->result);
    if (!root) reject(rule, "a constant counts for nothing already");
    int built = cost_built(result), freed = cost_freed(root);
    if (built > freed) reject(rule, format("it builds nodes of cost %d, and is sure to free only %d", built, freed));
    if (built < freed) return;
    if (weigh(result, 1) + weigh(root, -1) >= 0) reject(rule, "at the same cost, its result weighs no less");
    for (uint32_t i = 0; i < walk->terms.count; i++)
        if (walk->terms.items[i]->surplus > 0)
            reject(rule,
                   format("at the same cost, it repeats '%s' or moves it deeper", walk->terms.items[i]->pattern->name));
}

void check_measure(const Program *program, const RuleDefinition *rule) {
    if (rule->kind != RULE_COMBINE || rule->is_assumed) return;
    for (unsigned choices = 0, most = 0; !(choices >> most); choices++) {
        Walk walk = {.program = program, .rule = rule, .choices = choices};
        check_case(&walk);
        most = (unsigned)max_of(most, walk.choice_count);
    }
}

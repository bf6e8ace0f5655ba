// A pattern becomes nested `if`s, cheapest first, with a loop of two turns for each operation that commutes.
#include "tools/rulegen/coder.h"

typedef struct {
    const Pattern *pattern;
    const char *ref; // NULL for a root that may not exist yet
    const char *node;
} Matched;

typedef struct {
    Coder *coder;
    const RuleDefinition *rule;
    ARRAY(Matched) matched;
} Matcher;

static void match_value(Matcher *matcher, const Pattern *pattern, const char *ref);

static bool reads_memory(const Pattern *pattern) {
    return pattern->operation && pattern->operation->traits & TRAIT_READS;
}

bool needs_folding(const Pattern *root) {
    for (unsigned i = 0; i < MAX_OPERANDS + PREDICATE_PARTS; i++) {
        const Pattern *inner = subpattern(root, i);
        if (inner && (inner->once || reads_memory(inner) || needs_folding(inner))) return true;
    }
    return false;
}

static unsigned count_bindings(const Pattern *pattern, const char *name) {
    if (!pattern) return 0;
    unsigned count = (pattern->name && equal(pattern->name, name)) + mentions(pattern->immediate, name) +
                     (pattern->kind == PATTERN_CONSTANT && pattern->text && equal(pattern->text, name));
    for (unsigned i = 0; i < MAX_OPERANDS + PREDICATE_PARTS; i++) count += count_bindings(subpattern(pattern, i), name);
    return count;
}

// Whether what the name is bound to can make no difference to whether the rule applies.
static bool is_unconstrained(const Matcher *matcher, const char *name) {
    const RuleDefinition *rule = matcher->rule;
    if (!name) return true;
    for (uint32_t i = 0; i < rule->guard.count; i++)
        if (mentions(rule->guard.items[i].expression, name)) return false;
    return count_bindings(rule->pattern, name) == 1 &&
           !(mentions(rule->result, name) && may_be_none(matcher->coder->program, rule->result));
}

// Whether the two patterns match the same values, so that trying them in the other order is of no use.
static bool are_symmetric(const Matcher *matcher, const Pattern *a, const Pattern *b) {
    if (!a || !b) return a == b;
    if (a->kind != b->kind || a->types != b->types || a->once != b->once) return false;
    bool has_one_name = a->name && b->name && equal(a->name, b->name);
    if (!has_one_name && !(is_unconstrained(matcher, a->name) && is_unconstrained(matcher, b->name))) return false;
    if (a->kind == PATTERN_ANY) return true;
    if (a->kind != PATTERN_OPERATION || a->operation != b->operation || a->flags != b->flags || a->immediate ||
        b->immediate || a->any_predicate != b->any_predicate)
        return false;
    for (unsigned i = 0; i < MAX_OPERANDS + PREDICATE_PARTS; i++)
        if (!are_symmetric(matcher, subpattern(a, i), subpattern(b, i))) return false;
    return true;
}

// The builder puts constants last, and splats before them.
static unsigned operand_rank(const Pattern *pattern) {
    unsigned op = pattern && pattern->operation ? pattern->operation->number : OP_NONE;
    return op == OP_CONST || op == OP_LANES ? 2 : op == OP_SPLAT;
}

// A bare name beside a splat may be a constant, which goes after it, or anything else, which goes before.
static bool has_known_order(const Pattern *a, const Pattern *b) {
    bool has_bare_name = !a || !b || a->kind == PATTERN_ANY || b->kind == PATTERN_ANY;
    return operand_rank(a) != operand_rank(b) && !(has_bare_name && operand_rank(a) + operand_rank(b) == 1);
}

// Whether the instruction reads this operand through `rm`, and so would like it to be a load.
static bool may_be_memory(const Matcher *matcher, const Pattern *pattern) {
    const Instruction *instruction = matcher->rule->instruction;
    if (!matcher->coder->has_selector || !instruction || !pattern || pattern->kind != PATTERN_ANY || !pattern->name)
        return false;
    for (uint32_t i = 0; i < instruction->operands.count; i++)
        if (is_memory_operand(&instruction->operands.items[i], pattern->name)) return true;
    return false;
}

// C for the index in `node` of the pattern's first operand: 0, or 1 where the first two trade places.
static const char *code_order(Matcher *matcher, const Pattern *pattern, const char *node) {
    if (!commutes(pattern)) return "0";
    Coder *coder = matcher->coder;
    const Pattern *a = pattern->operands[0], *b = pattern->operands[1];
    unsigned op = pattern->operation->number;
    bool is_ordered = op < OP_FIRST_TARGET && op != OP_SETCC;
    const char *preferred = is_ordered && operand_rank(a) > operand_rank(b) ? "1" : "0";
    if (is_ordered && has_known_order(a, b)) return preferred;
    if (may_be_memory(matcher, a) != may_be_memory(matcher, b)) {
        const char *other = format("%s->args[%d]", node, may_be_memory(matcher, a));
        preferred =
            hold(coder, KIND_INT, format("node_of(builder, %s)->op == OP_LOAD && can_fold(selector, %s)", other, other))
                .text;
    }
    if (are_symmetric(matcher, a, b)) return preferred;
    const char *turn = format("turn%u", ++coder->temporaries);
    EMIT(coder, "for (int %s = 0; %s < 2; %s++) { ", turn, turn, turn);
    coder->open_blocks++;
    return format("(%s ^ %s)", turn, preferred);
}

static void bind_or_compare(Coder *coder, const char *name, Kind kind, const char *text, Location at) {
    const Code *earlier = find_binding(coder, name);
    if (!earlier) {
        bind(coder, name, hold(coder, kind, text));
        return;
    }
    if (earlier->kind != kind) error_at(at, "'%s' is already bound, as '%s'", name, kind_names[earlier->kind]);
    require(coder, format("%s == %s", earlier->text, text));
}

static void match_predicate(Matcher *matcher, const Pattern *pattern, const char *node) {
    Coder *coder = matcher->coder;
    if (pattern->any_predicate || pattern->operation->traits & TRAIT_FLOATING) return;
    if (!has_predicate(pattern)) {
        require(coder, format("!%s->predicate", node));
        return;
    }
    const char *parts = hold(coder, KIND_NODE, format("node_of(builder, %s->predicate)", node)).text;
    for (unsigned i = 0; i < PREDICATE_PARTS; i++)
        require(coder, format("%s%s->args[%u]", pattern->predicate[i] ? "" : "!", parts, i));
    for (unsigned i = 0; i < PREDICATE_PARTS; i++)
        match_value(matcher, pattern->predicate[i], format("%s->args[%u]", parts, i));
}

static void match_operation(Matcher *matcher, const Pattern *pattern, const char *node) {
    Coder *coder = matcher->coder;
    if (pattern->flags) require(coder, format("(%s->flags & %#x) == %#x", node, pattern->flags, pattern->flags));
    const char *name = immediate_name(coder->program, pattern);
    if (name)
        bind_or_compare(coder, name, KIND_INT, format("(int32_t)%s->aux", node), pattern->immediate->at);
    else if (pattern->immediate && !pattern->immediate->operands.count)
        require(coder, format("%s->aux == (uint32_t)%s", node, code_as(coder, pattern->immediate, KIND_INT, NULL)));
    match_predicate(matcher, pattern, node);
    const char *first = code_order(matcher, pattern, node), *indices[MAX_OPERANDS] = {first, format("!%s", first), "2"};
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        match_value(matcher, pattern->operands[i], format("%s->args[%s]", node, indices[i]));
}

// The node's operation is already known to be the right one.
static void match_node(Matcher *matcher, const Pattern *pattern, const char *ref, const char *node) {
    Coder *coder = matcher->coder;
    APPEND(matcher->matched, (Matched){pattern, ref, node});
    if (pattern->types != ALL_TYPES) require(coder, format("type_in(%s->type, %#xU)", node, pattern->types));
    switch (pattern->kind) {
    case PATTERN_ANY: break;
    case PATTERN_INTEGER: require(coder, format("const_is_integer(%s, (int64_t)%sULL)", node, pattern->text)); break;
    case PATTERN_REAL: require(coder, format("const_is_real(%s, %s)", node, pattern->text)); break;
    case PATTERN_CONSTANT:
        if (pattern->text)
            bind_or_compare(coder, pattern->text, KIND_INT, format("const_signed(%s)", node), pattern->at);
        break;
    case PATTERN_OPERATION: match_operation(matcher, pattern, node); break;
    }
}

static void match_value(Matcher *matcher, const Pattern *pattern, const char *ref) {
    if (!pattern) return;
    Coder *coder = matcher->coder;
    if (pattern->name) bind_or_compare(coder, pattern->name, KIND_VALUE, ref, pattern->at);
    const char *node = format("node_of(builder, %s)", ref);
    if (pattern->operation) {
        node = hold(coder, KIND_NODE, node).text;
        require(coder, format("%s->op == %s", node, pattern->operation->constant));
    }
    match_node(matcher, pattern, ref, node);
}

// The tests that cost a call, or that may use any name in the pattern.
static void finish_match(const Matcher *matcher, const Matched *matched) {
    Coder *coder = matcher->coder;
    const Pattern *pattern = matched->pattern;
    if (pattern->immediate && pattern->immediate->operands.count)
        require(coder,
                format("%s->aux == (uint32_t)%s", matched->node, code_as(coder, pattern->immediate, KIND_INT, NULL)));
    if (!matched->ref) {
        if (pattern->once) error_at(pattern->at, "the root of this pattern cannot be ':once'");
    } else if (is_rewrite(matcher->rule->kind)) {
        if (pattern->once) require(coder, format("is_used_once(builder, %s)", matched->ref));
    } else if (pattern->once || reads_memory(pattern)) {
        require(coder, format("can_fold(selector, %s)", matched->ref));
    }
}

static void code_guard(Coder *coder, const RuleDefinition *rule) {
    // Whether a node is native is asked without a selector.
    bool had_selector = coder->has_selector;
    coder->has_selector &= rule->kind != RULE_SELECT;
    for (uint32_t i = 0; i < rule->guard.count; i++) {
        const Clause *clause = &rule->guard.items[i];
        if (clause->name) {
            Code value = code_expression(coder, clause->expression, NULL);
            bind(coder, clause->name, hold(coder, value.kind, value.text));
        } else {
            require(coder, code_truth(coder, clause->expression));
        }
    }
    coder->has_selector = had_selector;
}

void code_match(Coder *coder, const RuleDefinition *rule) {
    Matcher matcher = {.coder = coder, .rule = rule};
    Code self = {.kind = KIND_NODE, .text = "self"};
    bind(coder, "self", self);
    bind(coder, "T", (Code){.kind = KIND_TYPE, .text = "self->type"});
    if (rule->kind > RULE_SELECT) {
        match_value(&matcher, rule->pattern, "root");
    } else {
        if (rule->pattern->name) bind(coder, rule->pattern->name, self);
        match_node(&matcher, rule->pattern, NULL, "self");
    }
    for (uint32_t i = 0; i < matcher.matched.count; i++) finish_match(&matcher, &matcher.matched.items[i]);
    code_guard(coder, rule);
}

#include "test/rules/check_rule.h"

#include "codegen/target.h"
#include "ir/features.h"
#include "ir/print.h"
#include "ir/rule_log.h"
#include "ir/rule_support.h"
#include "ir/verify.h"
#include "test/rules/machines.h"
#include "test/rules/refinement.h"

// Widest first, where trying all inputs takes the fewest runs. 0 is a scalar.
static const unsigned widths[] = {32, 17, 16, 8, 4, 3, 2, 1, 0};

enum { ATTEMPTS = 40, INSTANCES = 3, RUNS = 12, LAST_ATTEMPTS = 100000, LAST_INSTANCES = 30 };

typedef struct {
    Campaign *campaign;
    const RuleSuite *suite;
    const RuleCase *rule;
    Random random;
    Failure failure;
    Arena arena;
    Rule fired; // the latest
    bool was_exhausted[LANE_KINDS][LANE_KINDS];
    RuleVerdict verdict;
} Checker;

static void observe(void *user, const Rule *rule, uint32_t line) {
    (void)line;
    ((Checker *)user)->fired = *rule;
}

static const Machine *pick_machine(Checker *checker, MockMachine *mock) {
    if (checker->suite->machine) {
        mock->machine = *level_for(checker->suite->machine, checker->rule->needs);
        mock->machine.features |= checker->rule->needs;
        return checker->rule->needs ? &mock->machine : checker->suite->machine;
    }
    unsigned target_count = 0;
    while (all_targets[target_count]) target_count++;
    if (checker->rule->kind == KIND_COMBINE && one_in(&checker->random, 2)) return NULL;
    if (target_count && checker->rule->kind != KIND_PAIR && one_in(&checker->random, 4))
        return &all_targets[random_below(&checker->random, target_count)]->machine;
    *mock = random_machine(&checker->random, checker->rule->kind == KIND_PAIR);
    return &mock->machine;
}

// Whether the legalizer could hand this node to a rule of this kind.
static bool is_offered(const Checker *checker, Instance *instance) {
    Builder *builder = &instance->rewrite.builder;
    const Machine *machine = builder->machine;
    const Node *root = &instance->root;
    if (!machine) return true;
    bool fits = true, has_pair = false, has_mask = false;
    for (unsigned i = 0; i <= operand_count(builder->function, root); i++) {
        Type type = i ? type_of(builder, root->args[i - 1]) : root->type;
        if (is_pointer(type) || type_in(type, machine->refused)) return false;
        fits &= fits_register(machine, type) || is_mask(type);
        has_mask |= is_mask(type);
        has_pair |= is_integer(type) && lane_bits(type) > widest_integer_like(machine, type);
    }
    if (checker->rule->kind == KIND_COMBINE) return true;
    if (!machine->has_length && predicate_part(builder->function, root, PREDICATE_LENGTH)) return false;
    if (checker->rule->kind == KIND_PAIR) return has_pair;
    if (checker->rule->kind == KIND_SPLIT) return !fits && !(has_mask && machine->masks == MASKS_IN_LANES);
    if (!checker->suite->machine) return true;
    return has_pair || (fits && !machine->is_native(builder, root));
}

// What the rule makes of the instance's root; 0 if it is not this rule that applies.
static Ref apply_rule(Checker *checker, Instance *instance) {
    RuleLog log = {.combine_limit = UINT64_MAX, .budget = UINT64_MAX, .observe = observe, .user = checker};
    const RuleCase *rule = checker->rule;
    instance->rewrite.builder.log = &log;
    checker->fired = (Rule){0};
    Ref value = rule->rules(&instance->rewrite.builder, &instance->root);
    instance->rewrite.builder.log = NULL;
    const Rule *fired = &checker->fired;
    return fired->name && fired->line == rule->line && !strcmp(fired->name, rule->name) &&
                   !strcmp(fired->file, rule->file)
               ? value
               : 0;
}

static void condemn(Checker *checker, const Comparison *comparison, const char *why) {
    const RuleCase *rule = checker->rule;
    FILE *report = checker->campaign->report;
    checker->verdict = RULE_WRONG;
    if (!report) return;
    fprintf(report, "%s:%u:1: error: rule '%s' is wrong: %s\n", rule->file, rule->line, rule->name, why);
    if (setjmp(checker->failure.landing)) return;
    Text functions = {.arena = &checker->arena};
    if (comparison->source) print_function(&functions, comparison->source, &checker->arena);
    if (comparison->replacement) print_function(&functions, comparison->replacement, &checker->arena);
    fputs(text_finish(&functions), report);
}

static bool refines(Checker *checker, Comparison *comparison) {
    const Instance *instance = comparison->instance;
    Type operand = type_of(&instance->rewrite.builder, instance->root.op == OP_CONST ? 0 : instance->root.args[0]);
    bool *was_exhausted = &checker->was_exhausted[lane_of(instance->root.type)][lane_of(operand)];
    if (instance->recipe.has_plain_leaves && !*was_exhausted && !instance->is_approximate &&
        has_few_inputs(comparison->source)) {
        *was_exhausted = true;
        if (!refines_on_all_inputs(comparison)) return false;
    }
    return refines_on_samples(comparison, RUNS);
}

// Whether the rule fired on the instance.
static bool try_recipe(Checker *checker, const Recipe *recipe) {
    static Instance before, after;
    static Comparison comparison;
    arena_reset(&checker->arena);
    Text complaint = {.arena = &checker->arena};
    comparison = (Comparison){.instance = &before, .random = &checker->random, .complaint = &complaint};
    if (setjmp(checker->failure.landing)) {
        condemn(checker, &comparison, checker->failure.message);
        return true;
    }
    if (!instantiate(&after, recipe, &checker->arena) || !is_offered(checker, &after)) return false;
    Ref value = apply_rule(checker, &after);
    if (!value) return false;
    instantiate(&before, recipe, &checker->arena);
    comparison.source = finish_instance(&before, build_verbatim(&before.rewrite.builder, &before.root));
    comparison.replacement = finish_instance(&after, value);
    verify_function(comparison.replacement, &checker->arena);
    if (!refines(checker, &comparison))
        condemn(checker, &comparison, text_finish(&complaint));
    else
        checker->verdict = RULE_HELD;
    checker->campaign->instances++;
    checker->campaign->lanes += comparison.lanes_compared;
    return true;
}

static bool try_type(Checker *checker, Type type, Lane other_lane, bool has_plain_leaves) {
    MockMachine mock;
    Recipe recipe = {checker->rule->shape, pick_machine(checker, &mock), type, other_lane,
                     has_plain_leaves,     random_bits(&checker->random)};
    return !(recipe.machine && (is_pointer(type) || other_lane == LANE_PTR)) && try_recipe(checker, &recipe);
}

static Type type_at(Lane lane, unsigned width) { return width ? vector_of(lane, width) : lane; }
static Lane random_lane(Checker *checker) { return LANE_I1 + random_below(&checker->random, LANE_PTR); }

// A cast is tried from every lane type.
static void check_type(Checker *checker, Type type) {
    unsigned op = checker->rule->shape->op, effort = checker->campaign->effort;
    bool is_cast = op < OP_FIRST_TARGET && generic_ops[op].signature == SIGNATURE_CAST;
    unsigned sources = is_cast ? LANE_PTR : 1, share = is_cast ? 3 : 1;
    for (unsigned source = 0; source < sources; source++)
        for (unsigned attempt = 0, found = 0; attempt < effort * ATTEMPTS / share && found < effort * INSTANCES / share;
             attempt++) {
            if (checker->verdict == RULE_WRONG) return;
            bool is_plain = found ? found % 3 != 1 && attempt % 2 : attempt % 4 != 3;
            found += try_type(checker, type, is_cast ? LANE_I1 + source : random_lane(checker), is_plain);
        }
}

// For rules whose guards are seldom true.
static void search_harder(Checker *checker) {
    for (unsigned attempt = 0, found = 0; attempt < LAST_ATTEMPTS && found < LAST_INSTANCES; attempt++) {
        Type type = type_at(random_lane(checker), widths[random_below(&checker->random, COUNT_OF(widths))]);
        if (checker->verdict != RULE_WRONG && admits_root(checker->rule->shape, type))
            found += try_type(checker, type, random_lane(checker), attempt % 2);
    }
}

RuleVerdict check_rule(Campaign *campaign, const RuleSuite *suite, const RuleCase *rule) {
    Checker checker = {campaign, suite, rule, .random = {campaign->seed + hash_bytes(rule->name, strlen(rule->name))}};
    arena_init(&checker.arena, (Allocator){0}, &checker.failure);
    uint64_t instances_before = campaign->instances;
    for (Lane lane = LANE_I1; lane < LANE_KINDS; lane++)
        for (size_t i = 0; i < COUNT_OF(widths); i++)
            if (admits_root(rule->shape, type_at(lane, widths[i]))) check_type(&checker, type_at(lane, widths[i]));
    if (campaign->instances - instances_before < LAST_INSTANCES) search_harder(&checker);
    arena_release(&checker.arena);
    return checker.verdict;
}

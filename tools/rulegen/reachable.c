#include "tools/rulegen/check.h"

enum { MAX_NAMES = 32 };

// What each name of the earlier pattern stands for in the later one.
typedef struct {
    const char *names[MAX_NAMES], *meanings[MAX_NAMES]; // a meaning is NULL if it has no name there
    unsigned count;
} Renaming;

static bool covers(const Program *program, const Pattern *earlier, const Pattern *later, Renaming *renaming);

static bool can_rename(Renaming *renaming, const char *name, const char *meaning) {
    if (!name) return true;
    for (unsigned i = 0; i < renaming->count; i++)
        if (equal(renaming->names[i], name))
            return meaning && renaming->meanings[i] && equal(renaming->meanings[i], meaning);
    if (renaming->count == MAX_NAMES) return false;
    renaming->names[renaming->count] = name;
    renaming->meanings[renaming->count++] = meaning;
    return true;
}

static bool covers_immediate(const Program *program, const Pattern *earlier, const Pattern *later, Renaming *renaming) {
    const Expression *a = earlier->immediate, *b = later->immediate;
    const char *spelling = b && !b->operands.count ? b->text : NULL;
    if (!a || immediate_name(program, earlier)) return can_rename(renaming, immediate_name(program, earlier), spelling);
    return spelling && !a->operands.count && equal(a->text, spelling);
}

static bool covers_operation(const Program *program, const Pattern *earlier, const Pattern *later, Renaming *renaming) {
    if (earlier->flags & ~later->flags || !covers_immediate(program, earlier, later, renaming)) return false;
    if (later->any_predicate && !earlier->any_predicate) return false;
    for (unsigned i = 0; i < PREDICATE_PARTS && !earlier->any_predicate; i++)
        if (!earlier->predicate[i] != !later->predicate[i] ||
            !covers(program, earlier->predicate[i], later->predicate[i], renaming))
            return false;
    for (unsigned swap = 0; swap <= commutes(earlier); swap++) {
        Renaming attempt = *renaming;
        if (covers(program, earlier->operands[0], later->operands[swap], &attempt) &&
            covers(program, earlier->operands[1], later->operands[!swap], &attempt) &&
            covers(program, earlier->operands[2], later->operands[2], &attempt)) {
            *renaming = attempt;
            return true;
        }
    }
    return false;
}

// Whether `earlier` matches whatever `later` does.
static bool covers(const Program *program, const Pattern *earlier, const Pattern *later, Renaming *renaming) {
    static const Pattern anything = {.kind = PATTERN_ANY, .types = ALL_TYPES};
    if (!earlier) return true;
    if (!later) later = &anything;
    if (later->types & ~earlier->types || (earlier->once && !later->once) ||
        !can_rename(renaming, earlier->name, later->name))
        return false;
    if (earlier->kind == PATTERN_ANY) return true;
    if (earlier->operation != later->operation) return false;
    if (earlier->kind == PATTERN_CONSTANT)
        return can_rename(renaming, earlier->text, later->kind == PATTERN_OPERATION ? NULL : later->text);
    if (earlier->kind == PATTERN_OPERATION) return covers_operation(program, earlier, later, renaming);
    return earlier->kind == later->kind && equal(earlier->text, later->text);
}

void check_reachable(const Program *program, uint32_t index) {
    const RuleDefinition *rule = program->rules.items[index];
    for (uint32_t i = 0; i < index; i++) {
        const RuleDefinition *earlier = program->rules.items[i];
        if (earlier->kind != rule->kind || earlier->guard.count || earlier->needs.scalable != rule->needs.scalable)
            continue;
        if (!equal(code_features(&earlier->needs.present), code_features(&rule->needs.present)) ||
            earlier->needs.absent.count)
            continue;
        if (earlier->result && earlier->kind == RULE_SELECT && earlier->result->kind == EXPRESSION_CALL) continue;
        if (!covers(program, earlier->pattern, rule->pattern, &(Renaming){0})) continue;
        if (!is_rewrite(rule->kind) || !may_be_none(program, earlier->result))
            error_at(rule->at, "this rule is hidden by the one at %s:%u", earlier->at.file, earlier->at.line);
    }
}

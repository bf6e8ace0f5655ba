// What tests are told: the patterns of the IR-to-IR rules as data, from which the soundness test builds nodes for them
// to match, and the list of what a target's tests must exercise.
#include "tools/rulegen/emit.h"
#include "tools/rulegen/table.h"

// The C for an immediate that the pattern spells out, or NULL.
static const char *fixed_immediate(const Program *program, const Expression *immediate) {
    if (!immediate) return NULL;
    if (immediate->kind == EXPRESSION_INTEGER) return immediate->text;
    if (immediate->kind != EXPRESSION_NAME) return NULL;
    const Operation *operation = find_operation(program, immediate->text);
    unsigned number = operation ? operation->number : find_condition(immediate->text);
    return number ? format("%u", number) : NULL;
}

static void emit_shape(Text *out, const Program *program, const Pattern *pattern) {
    text_format(out, "&(const Shape){.types = %#xU", pattern->types);
    if (pattern->name) text_format(out, ", .name = %s", quoted(pattern->name));
    if (pattern->operation) text_format(out, ", .op = %s, .flags = %u", pattern->operation->constant, pattern->flags);
    if (pattern->kind == PATTERN_INTEGER)
        text_format(out, ", .form = IS_INTEGER, .integer = (int64_t)%sULL", pattern->text);
    if (pattern->kind == PATTERN_REAL) text_format(out, ", .form = IS_REAL, .real = %s", pattern->text);
    const char *immediate = fixed_immediate(program, pattern->immediate);
    if (immediate) text_format(out, ", .form = HAS_IMMEDIATE, .integer = %s", immediate);
    if (pattern->any_predicate) text_string(out, ", .any_predicate = true");
    for (unsigned i = 0; i < MAX_OPERANDS + PREDICATE_PARTS; i++) {
        if (!subpattern(pattern, i)) continue;
        text_format(out, ", .parts[%u] = ", i);
        emit_shape(out, program, subpattern(pattern, i));
    }
    text_char(out, '}');
}

const char *emit_shapes(const Program *program, const char *name, const TargetDescription *target) {
    Text out = new_text();
    text_format(&out, "%s\n#include \"test/rules/suite.h\"\n\nstatic const RuleCase cases[] = {\n",
                emit_header(program, name, target));
    for (uint32_t i = 0; i < program->rules.count; i++) {
        const RuleDefinition *rule = program->rules.items[i];
        if (!is_rewrite(rule->kind) || rule->needs.scalable) continue;
        const char *kind = rule_kind_names[rule->kind];
        text_format(&out, "    {%s, %s, %u, KIND_%s, %s_%s, %s, ", quoted(rule->name), quoted(rule->at.file),
                    rule->at.line, upper_case(kind), name, kind, code_features(&rule->needs.present));
        emit_shape(&out, program, rule->pattern);
        text_string(&out, "},\n");
    }
    text_format(&out, "    {0},\n};\n\nconst RuleSuite %s_suite = {%s, %s, cases};\n", name, quoted(name),
                target ? format("&%s_target.machine", name) : "NULL");
    return text_finish(&out);
}

const char *emit_inventory(const Program *program) {
    Text out = new_text();
    FOR_EACH (RuleDefinition *const, rule, program->rules)
        if (!is_rewrite((*rule)->kind) || (*rule)->needs.scalable)
            text_format(&out, "%s:%u: %s\n", (*rule)->at.file, (*rule)->at.line, (*rule)->name);
    for (uint32_t i = 0; program->table && i < program->table->mnemonics.count; i++)
        FOR_EACH (const TableRow, row, program->table->mnemonics.items[i].rows)
            text_format(&out, "%s:%u: %s\n", row->at.file, row->at.line, row->text);
    return text_finish(&out);
}

// Each kind of rule becomes a switch on the opcode, and a function for each opcode that tries its rules in order.
#include "tools/rulegen/emit.h"

#include "tools/rulegen/coder.h"
#include "tools/rulegen/forms.h"
#include "tools/rulegen/intrinsics.h"
#include "tools/rulegen/table.h"

typedef struct {
    const Program *program;
    Text out;
    Forms forms;
} Emitter;

// One of the generated functions that take a node.
typedef struct {
    RuleKind kind;
    const char *name, *result, *parameter, *argument;
    bool only_asks; // whether a rule applies, without applying it
    bool is_scalable;
} Dispatcher;

static const char *const selector_prologue = "Builder *builder = selector_builder(selector);";

bool has_rules(const Program *program, RuleKind kind) {
    for (uint32_t i = 0; i < program->rules.count; i++)
        if (program->rules.items[i]->kind == kind) return true;
    return false;
}

static void emit_action(Emitter *emitter, Coder *coder, const RuleDefinition *rule) {
    EMIT(coder, "const Rule rule = {.name = %s, .file = %s, .is_optional = %d, .line = %u}; ", quoted(rule->name),
         quoted(rule->at.file), rule->kind == RULE_COMBINE, rule->at.line);
    require(coder, "rule_fires(builder, rule)");
    if (rule->instruction) {
        code_instruction(coder, rule->instruction, define_form(&emitter->forms, rule->instruction));
        EMIT(coder, "return true; ");
        return;
    }
    const Helper *helper =
        rule->result->kind == EXPRESSION_CALL ? find_helper(coder->program, rule->result->text) : NULL;
    if (!is_rewrite(rule->kind) && helper && helper->kind == KIND_INT) {
        const char *has_selected = code_truth(coder, rule->result);
        EMIT(coder, "if (%s) { return true; } ", has_selected);
        return;
    }
    bool may_decline = is_rewrite(rule->kind) && may_be_none(coder->program, rule->result);
    if (may_decline) EMIT(coder, "const Ref first_built = builder->function->nodes.count; ");
    const char *result = code_as(coder, rule->result, KIND_VALUE, "self->type");
    if (!is_rewrite(rule->kind)) {
        EMIT(coder, "select_alias(selector, %s); return true; ", result);
        return;
    }
    EMIT(coder, "if (%s) { return %s; } ", result, result);
    if (may_decline) EMIT(coder, "rule_gave_none(builder, rule, first_built); ");
}

// A rule is one line of C, so that the C compiler and debuggers give its own line for all of it.
static void emit_rule(Emitter *emitter, const RuleDefinition *rule, bool only_asks) {
    Coder coder = {.program = emitter->program,
                   .out = &emitter->out,
                   .open_blocks = 1,
                   .has_selector = !is_rewrite(rule->kind) && !only_asks};
    line_directive(coder.out, rule->at);
    EMIT(&coder, "    { ");
    const char *present = code_features(&rule->needs.present), *absent = code_features(&rule->needs.absent);
    if (rule->needs.present.count || rule->needs.absent.count)
        require(&coder, format("(builder->machine->features & (%s | %s)) == %s", present, absent, present));
    code_match(&coder, rule);
    if (only_asks)
        EMIT(&coder, "return true; ");
    else
        emit_action(emitter, &coder, rule);
    close_blocks(&coder);
}

// False if there are no rules for the operation.
static bool emit_operation(Emitter *emitter, const Dispatcher *dispatcher, const Operation *operation) {
    bool found = false;
    for (uint32_t i = 0; i < emitter->program->rules.count; i++) {
        const RuleDefinition *rule = emitter->program->rules.items[i];
        if (rule->kind != dispatcher->kind || rule->pattern->operation != operation) continue;
        if (rule->needs.scalable != dispatcher->is_scalable) continue;
        if (dispatcher->only_asks && needs_folding(rule->pattern)) continue;
        if (!found)
            text_format(&emitter->out, "\nRULE_FUNCTION %s %s_on_%s(%s, const Node *self) { %s", dispatcher->result,
                        dispatcher->name, operation->name, dispatcher->parameter,
                        equal(dispatcher->argument, "selector") ? selector_prologue : "");
        found = true;
        emit_rule(emitter, rule, dispatcher->only_asks);
    }
    if (found) text_string(&emitter->out, "\n    return 0;\n}\n");
    return found;
}

static bool has_scalable_rules(const Program *program) {
    FOR_EACH (RuleDefinition *const, rule, program->rules)
        if ((*rule)->needs.scalable) return true;
    return false;
}

static void emit_dispatcher(Emitter *emitter, Dispatcher dispatcher) {
    const char *detour = "";
    if (!dispatcher.is_scalable && has_scalable_rules(emitter->program)) {
        Dispatcher scalable = dispatcher;
        scalable.name = format("%s_scalable", dispatcher.name);
        scalable.is_scalable = true;
        emit_dispatcher(emitter, scalable);
        detour = format(
            "    %s if (builder->machine->most_vscale && is_on_scaled_lanes(builder, self)) return %s(%s, self);\n",
            equal(dispatcher.argument, "selector") ? selector_prologue : "", scalable.name, dispatcher.argument);
    }
    Text cases = new_text();
    for (uint32_t op = 0; op < emitter->program->operations.count; op++) {
        const Operation *operation = emitter->program->operations.items[op];
        if (emit_operation(emitter, &dispatcher, operation))
            text_format(&cases, "    case %s: return %s_on_%s(%s, self);\n", operation->constant, dispatcher.name,
                        operation->name, dispatcher.argument);
    }
    text_format(&emitter->out,
                "\n%s%s %s(%s, const Node *self) {\n%s    switch (self->op) {\n%s    default: return 0;\n    }\n}\n",
                dispatcher.is_scalable        ? "APART static "
                : is_rewrite(dispatcher.kind) ? ""
                                              : "static ",
                dispatcher.result, dispatcher.name, dispatcher.parameter, detour, text_finish(&cases));
}

static void emit_exit_selector(Emitter *emitter, RuleKind kind) {
    text_format(&emitter->out,
                "\nstatic bool target_%s(Selector *selector, Ref root) {\n    %s\n    const Node *self = "
                "node_of(builder, root);",
                rule_kind_names[kind], selector_prologue);
    for (uint32_t i = 0; i < emitter->program->rules.count; i++)
        if (emitter->program->rules.items[i]->kind == kind) emit_rule(emitter, emitter->program->rules.items[i], false);
    text_string(&emitter->out, "\n    return false;\n}\n");
}

static void emit_meaning(Emitter *emitter, const Operation *node) {
    Coder coder = {.program = emitter->program, .out = &emitter->out};
    line_directive(coder.out, node->at);
    EMIT(&coder, "static Ref meaning_of_%s(Builder *builder, const Node *self) { ", node->name);
    bind(&coder, "self", (Code){.kind = KIND_NODE, .text = "self"});
    bind(&coder, "T", hold(&coder, KIND_TYPE, "self->type"));
    bind(&coder, "imm", hold(&coder, KIND_INT, "(int32_t)self->aux"));
    for (uint32_t i = 0; i < node->parameters.count; i++)
        bind(&coder, node->parameters.items[i], hold(&coder, KIND_VALUE, format("self->args[%u]", i)));
    const char *result = code_as(&coder, node->meaning, KIND_VALUE, "self->type");
    EMIT(&coder, "return %s; }\n", result);
}

static void emit_target_nodes(Emitter *emitter, const TargetDescription *target) {
    Text rows = new_text();
    for (uint32_t op = OP_FIRST_TARGET; op < emitter->program->operations.count; op++) {
        const Operation *node = emitter->program->operations.items[op];
        emit_meaning(emitter, node);
        text_format(&rows, "    {%s, %u, SIGNATURE_SPECIAL, %#x, meaning_of_%s},\n",
                    quoted(format("%s.%s", target->machine_name, node->name)), node->operand_count, node->traits,
                    node->name);
    }
    text_format(&emitter->out, "\nstatic const OpInfo target_nodes[] = {\n%s    {0},\n};\n", text_finish(&rows));
}

static void emit_target(Emitter *emitter, const char *name, const TargetDescription *target) {
    emit_target_nodes(emitter, target);
    emit_intrinsics(emitter->program, &emitter->out, name);
    emit_dispatcher(emitter, (Dispatcher){RULE_SELECT, "target_is_native", "bool", "Builder *builder", "builder",
                                          .only_asks = true});
    emit_dispatcher(emitter, (Dispatcher){RULE_SELECT, "target_select", "bool", "Selector *selector", "selector",
                                          .only_asks = false});
    emit_exit_selector(emitter, RULE_BRANCH);
    emit_exit_selector(emitter, RULE_JUMP_TABLE);
    FOR_EACH (const NamedForm, form, emitter->program->forms)
        text_format(&emitter->out, "const Form %s_form_%s = %s;\n", name, form->name,
                    form_initializer(&emitter->forms, form->instruction));
    if (emitter->program->table) text_string(&emitter->out, define_table(emitter->program->table));
    text_string(&emitter->out, target->definitions);
}

static void emit_def(Emitter *emitter, const Helper *def, Text *prototypes) {
    Coder coder = {.program = emitter->program, .out = &emitter->out, .has_selector = def->kind == KIND_OPERAND};
    Text head = new_text();
    text_format(&head, "static %s %s(Builder *builder%s", c_types[def->kind], def->c_name,
                coder.has_selector ? ", Selector *selector" : "");
    for (uint32_t i = 0; i < def->parameters.count; i++) {
        const Parameter *parameter = &def->parameters.items[i];
        Code code = {.kind = parameter->kind, .text = format("p%u", i)};
        text_format(&head, ", %s %s", c_types[code.kind], code.text);
        bind(&coder, parameter->name, code);
    }
    text_format(prototypes, "%s);\n", text_finish(&head));
    line_directive(coder.out, def->at);
    EMIT(&coder, "%s) { ", text_finish(&head));
    const Code *type = find_binding(&coder, "T");
    const char *result = code_as(&coder, def->body, def->kind, type && type->kind == KIND_TYPE ? type->text : NULL);
    EMIT(&coder, "return %s; }\n", result);
}

// Emitting one def may show that an earlier one is needed too.
static void emit_needed_defs(Emitter *emitter, Text *prototypes) {
    for (bool found = true; found;) {
        found = false;
        for (uint32_t i = 0; i < emitter->program->helpers.count; i++) {
            Helper *def = emitter->program->helpers.items[i];
            if (!def->body || !def->is_needed || def->is_emitted) continue;
            found = def->is_emitted = true;
            emit_def(emitter, def, prototypes);
        }
    }
}

static void emit_includes(Text *out, const Strings *includes) {
    for (uint32_t i = 0; i < includes->count; i++) text_format(out, "#include \"%s\"\n", includes->items[i]);
}

const char *emit_header(const Program *program, const char *name, const TargetDescription *target) {
    Text out = new_text();
    text_format(&out, "// Made by rulegen.\n#ifndef %s_GENERATED_H\n#define %s_GENERATED_H\n\n#include \"%s\"\n\n",
                upper_case(name), upper_case(name), target ? "codegen/select.h" : "ir/machine.h");
    for (RuleKind kind = RULE_COMBINE; is_rewrite(kind); kind++)
        if (has_rules(program, kind)) text_format(&out, "RuleSet %s_%s;\n", name, rule_kind_names[kind]);
    if (target) text_format(&out, "extern const Target %s_target;\n\nenum {\n%s};\n", name, target->constants);
    if (program->table) text_format(&out, "\nenum {\n%s};\n\n", declare_table(program->table));
    FOR_EACH (const NamedForm, form, program->forms)
        text_format(&out, "extern const Form %s_form_%s;\n#define FORM_%s (&%s_form_%s)\n", name, form->name,
                    upper_case(form->name), name, form->name);
    if (program->operations.count > OP_FIRST_TARGET) {
        text_string(&out, "\nenum {\n");
        for (uint32_t op = OP_FIRST_TARGET; op < program->operations.count; op++)
            text_format(&out, "    %s = OP_FIRST_TARGET + %u,\n", program->operations.items[op]->constant,
                        op - OP_FIRST_TARGET);
        text_string(&out, "};\n");
    }
    text_string(&out, "\n#endif\n");
    return text_finish(&out);
}

static void reject_target_parts(const Program *program) {
    if (program->forms.count) error_at(program->forms.items->instruction->template->at, "only a target can have forms");
    if (program->intrinsics.count) error_at(program->intrinsics.items[0]->at, "only a target can have intrinsics");
    if (program->operations.count > OP_FIRST_TARGET)
        error_at(program->operations.items[OP_FIRST_TARGET]->at, "only a target can have nodes");
    for (uint32_t i = 0; i < program->rules.count; i++)
        if (!is_rewrite(program->rules.items[i]->kind))
            error_at(program->rules.items[i]->at, "only a target can select instructions");
}

const char *emit_source(const Program *program, const char *name, const TargetDescription *target) {
    Emitter emitter = {program, new_text(), {.program = program, .target = target, .out = new_text()}};
    for (RuleKind kind = RULE_COMBINE; is_rewrite(kind); kind++)
        if (has_rules(program, kind))
            emit_dispatcher(&emitter, (Dispatcher){kind, format("%s_%s", name, rule_kind_names[kind]), "Ref",
                                                   "Builder *builder", "builder", .only_asks = false});
    if (target)
        emit_target(&emitter, name, target);
    else
        reject_target_parts(program);

    Text out = new_text();
    text_format(&out, "%s\n#include \"ir/rule_runtime.h\"\n", emit_header(program, name, target));
    emit_includes(&out, &program->includes);
    if (target) emit_includes(&out, &target->includes);
    text_string(&out, "\n#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                      "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n"
                      "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n\n");
    emit_needed_defs(&emitter, &out);
    text_string(&out, text_finish(&emitter.forms.out));
    text_string(&out, text_finish(&emitter.out));
    return text_finish(&out);
}

// target.yaml becomes a C initializer, without any knowledge of the struct: the C compiler checks the field names.
#include "codegen/mir.h"
#include "tools/rulegen/emit.h"
#include "tools/rulegen/parse.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>
#include <yaml.h>

enum { MAX_NESTING = 32, MAX_RANGE = 4096, MAX_FEATURES = 31 };

typedef struct {
    const Program *program;
    const char *path, *file; // to open it, and for messages
    yaml_document_t document;
    Strings registers;
    Text out;
    unsigned depth;
} Converter;

static Location location_of(const Converter *converter, const yaml_node_t *node) {
    return (Location){converter->file, (uint32_t)node->start_mark.line + 1, (uint32_t)node->start_mark.column + 1};
}

static const yaml_node_t *yaml_node(Converter *converter, int index) {
    return yaml_document_get_node(&converter->document, index);
}

static const char *scalar_text(const Converter *converter, const yaml_node_t *node) {
    if (node->type != YAML_SCALAR_NODE) error_at(location_of(converter, node), "expected a single value");
    return arena_string(&arena, (const char *)node->data.scalar.value, node->data.scalar.length);
}

// "Type" for `!Type`, or NULL.
static const char *local_tag(const yaml_node_t *node) {
    return node->tag[0] == '!' ? (const char *)node->tag + 1 : NULL;
}

static const yaml_node_t *find_field(Converter *converter, const yaml_node_t *mapping, const char *key, bool required) {
    if (mapping->type != YAML_MAPPING_NODE) error_at(location_of(converter, mapping), "expected a mapping");
    for (yaml_node_pair_t *pair = mapping->data.mapping.pairs.start; pair < mapping->data.mapping.pairs.top; pair++)
        if (equal(scalar_text(converter, yaml_node(converter, pair->key)), key))
            return yaml_node(converter, pair->value);
    if (required) error_at(location_of(converter, mapping), "'%s' is missing", key);
    return NULL;
}

static size_t item_count(const Converter *converter, const yaml_node_t *sequence) {
    if (sequence->type != YAML_SEQUENCE_NODE) error_at(location_of(converter, sequence), "expected a list");
    return (size_t)(sequence->data.sequence.items.top - sequence->data.sequence.items.start);
}

static const yaml_node_t *item_at(Converter *converter, const yaml_node_t *sequence, size_t index) {
    return yaml_node(converter, sequence->data.sequence.items.start[index]);
}

// Appends the item, or the members of a range such as s0..s27, %xmm0..15 or %r8d..%r15d.
static void expand_range(const Converter *converter, const yaml_node_t *item, Strings *members) {
    const char *text = scalar_text(converter, item), *dots = strstr(text, ".."), *digits = "0123456789";
    if (!dots) {
        APPEND(*members, text);
        return;
    }
    const char *start = dots;
    while (start > text && !isdigit((unsigned char)start[-1])) start--;
    while (start > text && isdigit((unsigned char)start[-1])) start--;
    const char *end = dots + strcspn(dots, digits);
    char *suffix;
    long first = strtol(start, NULL, 10), last = strtol(end, &suffix, 10), step = first <= last ? 1 : -1;
    if (!isdigit((unsigned char)*start) || !*end || labs(last - first) > MAX_RANGE)
        error_at(location_of(converter, item), "expected a range such as r0..r7");
    for (long number = first; number != last + step; number += step)
        APPEND(*members, format("%.*s%ld%s", (int)(start - text), text, number, suffix));
}

static Strings expand_list(Converter *converter, const yaml_node_t *sequence) {
    Strings members = {0};
    for (size_t i = 0; sequence && i < item_count(converter, sequence); i++)
        expand_range(converter, item_at(converter, sequence, i), &members);
    return members;
}

static bool lists(const Strings *names, const char *name) {
    FOR_EACH (const char *, listed, *names)
        if (equal(*listed, name)) return true;
    return false;
}

static void declare_registers(Converter *converter, const yaml_node_t *classes, Text *members) {
    for (size_t class = 0; class < item_count(converter, classes); class ++) {
        const yaml_node_t *list = find_field(converter, item_at(converter, classes, class), "registers", true);
        Strings names = expand_list(converter, list);
        if (names.count > REGS_PER_CLASS) error_at(location_of(converter, list), "too many registers for one class");
        for (uint32_t i = 0; i < names.count; i++) {
            APPEND(converter->registers, names.items[i]);
            text_format(members, "    REG_%s = %zu,\n", upper_case(names.items[i]), (class + 1) * REGS_PER_CLASS + i);
        }
    }
}

// Returns the definition of their table.
static const char *declare_features(Converter *converter, const yaml_node_t *features, Text *members) {
    Text table = new_text();
    text_string(&table, "static const Feature target_features[] = {\n");
    find_field(converter, features, "", false);
    unsigned bit = 0;
    for (yaml_node_pair_t *pair = features->data.mapping.pairs.start; pair < features->data.mapping.pairs.top; pair++) {
        const char *name = scalar_text(converter, yaml_node(converter, pair->key));
        Strings implied = expand_list(converter, yaml_node(converter, pair->value));
        if (bit == MAX_FEATURES) error_at(location_of(converter, features), "too many features");
        text_format(members, "    FEATURE_%s = 1 << %u,\n", upper_case(name), bit++);
        text_format(&table, "    {%s, %s},\n", quoted(name), code_features(&implied));
    }
    text_string(&table, "    {0},\n};\n");
    return text_finish(&table);
}

static void list_register_names(Converter *converter, const yaml_node_t *classes, TargetDescription *target) {
    for (size_t class = 0; class < item_count(converter, classes); class ++) {
        const yaml_node_t *views = find_field(converter, item_at(converter, classes, class), "views", false);
        for (size_t i = 0; views && i < item_count(converter, views); i++) {
            const yaml_node_t *view = item_at(converter, views, i);
            unsigned bits =
                (unsigned)strtoul(scalar_text(converter, find_field(converter, view, "bits", true)), NULL, 0);
            Strings names = expand_list(converter, find_field(converter, view, "names", true));
            for (uint32_t number = 0; number < names.count; number++)
                APPEND(target->register_names, (RegisterName){names.items[number], make_reg(class + 1, number), bits});
        }
    }
}

// 0 unless every part between the bars is a set of types.
static TypeSet type_set_of(const Program *program, const char *text) {
    TypeSet set = 0;
    for (size_t length; *(text += strspn(text, " |")); text += length) {
        length = strcspn(text, " |");
        bool both_shapes = *text == '*';
        TypeSet part = find_type_set(program, arena_string(&arena, text + both_shapes, length - both_shapes));
        if (!part) return 0;
        set |= both_shapes ? part | part << TYPE_VECTOR | part >> TYPE_VECTOR : part;
    }
    return set;
}

static const char *convert_scalar(const Converter *converter, const yaml_node_t *node, const char *text) {
    if (local_tag(node)) {
        if (!equal(local_tag(node), "c"))
            error_at(location_of(converter, node), "a single value can only be tagged !c");
        return text;
    }
    if (node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE) return quoted(text);
    if (!*text) error_at(location_of(converter, node), "expected a value");
    for (uint32_t i = 0; i < converter->registers.count; i++)
        if (equal(converter->registers.items[i], text)) return format("REG_%s", upper_case(text));
    TypeSet types = type_set_of(converter->program, text);
    return types ? format("%#xU", types) : text;
}

static const char *designator(const char *key) {
    if (find_type(key)) return format("[LANE_%s]", upper_case(key));
    if (!islower((unsigned char)key[0])) return format("[%s]", key);
    char *field = arena_string(&arena, key, strlen(key));
    for (char *c = field; *c; c++) *c = *c == '-' ? '_' : *c;
    return format(".%s", field);
}

static void convert_node(Converter *converter, const yaml_node_t *node);

// But for those that `later` has too, which may be NULL, and those named in `skipped`.
static void convert_some_fields(Converter *converter, const yaml_node_t *mapping, const yaml_node_t *later,
                                const char *skipped) {
    for (yaml_node_pair_t *pair = mapping->data.mapping.pairs.start; pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_node(converter, pair->key);
        const char *name = scalar_text(converter, key);
        if (strstr(skipped, format(" %s ", name)) || (later && find_field(converter, later, name, false))) continue;
        line_directive(&converter->out, location_of(converter, key));
        text_format(&converter->out, "%s = ", designator(name));
        convert_node(converter, yaml_node(converter, pair->value));
        text_string(&converter->out, ", ");
    }
}

static void convert_items(Converter *converter, const yaml_node_t *sequence) {
    for (size_t i = 0; i < item_count(converter, sequence); i++) {
        const yaml_node_t *item = item_at(converter, sequence, i);
        if (item->type != YAML_SCALAR_NODE) {
            convert_node(converter, item);
            text_string(&converter->out, ", ");
            continue;
        }
        Strings members = {0};
        expand_range(converter, item, &members);
        for (uint32_t j = 0; j < members.count; j++)
            text_format(&converter->out, "%s, ", convert_scalar(converter, item, members.items[j]));
    }
}

// A bit for each number, or for the number of each register.
static void convert_set(Converter *converter, const yaml_node_t *sequence) {
    Strings members = expand_list(converter, sequence);
    text_char(&converter->out, '0');
    FOR_EACH (const char *, member, members)
        text_format(&converter->out, " | UINT64_C(1) << %s %% REGS_PER_CLASS",
                    isdigit((unsigned char)**member) ? *member : format("REG_%s", upper_case(*member)));
}

static const yaml_node_t *load_document(Converter *converter, const char *text);

static void convert_file(Converter *converter, const yaml_node_t *name) {
    Converter inner = *converter;
    inner.file = path_beside(converter->file, scalar_text(converter, name));
    inner.path = path_beside(converter->path, scalar_text(converter, name));
    if (++inner.depth > MAX_NESTING) error_at(location_of(converter, name), "this is nested too deeply");
    convert_node(&inner, load_document(&inner, read_file(inner.path, location_of(converter, name))));
    yaml_document_delete(&inner.document);
    converter->out = inner.out;
}

static void convert_node(Converter *converter, const yaml_node_t *node) {
    Text *out = &converter->out;
    if (local_tag(node) && equal(local_tag(node), "include")) {
        convert_file(converter, node);
        return;
    }
    if (local_tag(node) && equal(local_tag(node), "set")) {
        convert_set(converter, node);
        return;
    }
    if (node->type == YAML_SCALAR_NODE) {
        text_string(out, convert_scalar(converter, node, scalar_text(converter, node)));
        return;
    }
    if (++converter->depth > MAX_NESTING) error_at(location_of(converter, node), "this is nested too deeply");
    bool is_mapping = node->type == YAML_MAPPING_NODE;
    if (local_tag(node)) text_format(out, is_mapping ? "&(const %s)" : "(const %s[])", local_tag(node));
    text_char(out, '{');
    size_t empty_length = out->length;
    if (is_mapping)
        convert_some_fields(converter, node, NULL, "");
    else
        convert_items(converter, node);
    text_string(out, out->length == empty_length ? "0}" : "}");
    converter->depth--;
}

static const yaml_node_t *load_document(Converter *converter, const char *text) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) fail_out_of_memory(arena.failure);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    if (!yaml_parser_load(&parser, &converter->document)) {
        Location at = {converter->file, (uint32_t)parser.problem_mark.line + 1,
                       (uint32_t)parser.problem_mark.column + 1};
        error_at(at, "%s", parser.problem ? parser.problem : "malformed YAML");
    }
    yaml_parser_delete(&parser);
    const yaml_node_t *top = yaml_document_get_root_node(&converter->document);
    if (!top) error_at((Location){converter->file, 1, 1}, "expected a mapping");
    return top;
}

static bool takes_any_operands(const RuleDefinition *rule) {
    const Pattern *root = rule->pattern;
    for (unsigned i = 0; i < MAX_OPERANDS; i++) {
        const Pattern *operand = root->operands[i];
        if (operand && (operand->kind != PATTERN_ANY || operand->types != ALL_TYPES || operand->once)) return false;
        for (unsigned j = 0; operand && operand->name && j < i; j++)
            if (root->operands[j] && root->operands[j]->name && equal(root->operands[j]->name, operand->name))
                return false;
    }
    return !rule->guard.count && !root->flags && !root->immediate && !has_predicate(root);
}

static bool holds_with(const Needs *needs, const Strings *features) {
    FOR_EACH (const char *, name, needs->present)
        if (!lists(features, *name)) return false;
    FOR_EACH (const char *, name, needs->absent)
        if (lists(features, *name)) return false;
    return true;
}

static void tabulate_operation(Text *fields, const Program *program, const Operation *operation,
                               const Strings *features) {
    bool is_arithmetic = operation->signature == SIGNATURE_INTEGER || operation->signature == SIGNATURE_FLOAT;
    TypeSet selected = 0, native = 0;
    FOR_EACH (RuleDefinition *const, rule, program->rules) {
        if ((*rule)->kind != RULE_SELECT || (*rule)->pattern->operation != operation) continue;
        if ((*rule)->needs.scalable || !holds_with(&(*rule)->needs, features)) continue;
        selected |= (*rule)->pattern->types;
        if (is_arithmetic && takes_any_operands(*rule) && !(*rule)->needs.absent.count)
            native |= (*rule)->pattern->types;
    }
    if (selected) text_format(fields, ".selected_types[%s] = %#xU, ", operation->constant, selected);
    if (native) text_format(fields, ".native_types[%s] = %#xU, ", operation->constant, native);
}

static const char *machine_fields(const Program *program, const char *name, const Strings *features,
                                  const Strings *own) {
    Text fields = new_text();
    text_format(&fields, ".features = %s, .level_features = %s, ", code_features(features), code_features(own));
    text_format(&fields, ".ops = {target_nodes, %u}, .is_native = target_is_native, ",
                program->operations.count - OP_FIRST_TARGET);
    for (RuleKind kind = RULE_COMBINE; is_rewrite(kind); kind++)
        if (has_rules(program, kind))
            text_format(&fields, ".%s = %s_%s, ", rule_kind_names[kind], name, rule_kind_names[kind]);
    for (uint32_t op = 0; op < OP_FIRST_TARGET; op++)
        tabulate_operation(&fields, program, program->operations.items[op], features);
    return text_finish(&fields);
}

static const char *read_pipeline(const char *target_path) {
    const char *path = path_beside(target_path, "pipeline.yaml");
    return access(path, F_OK) ? "NULL" : quoted(read_file(path, (Location){.file = target_path}));
}

// The initializer of the Target that `top` describes, with the fields of `level` in the place of its own if that is
// not NULL.
static const char *convert_target(Converter *converter, const yaml_node_t *top, const yaml_node_t *level,
                                  const char *name) {
    static const char own_keys[] = " include features level machine ";
    Text *out = &converter->out;
    *out = new_text();
    const yaml_node_t *changes = level ? find_field(converter, level, "machine", true) : NULL;
    Strings own = level ? expand_list(converter, find_field(converter, level, "features", true)) : (Strings){0};
    Strings features = {0};
    FOR_EACH (const char *, feature, own) {
        Strings implied =
            expand_list(converter, find_field(converter, find_field(converter, top, "features", true), *feature, true));
        APPEND(features, *feature);
        FOR_EACH (const char *, other, implied) APPEND(features, *other);
    }
    text_string(out, "{.machine = {");
    convert_some_fields(converter, find_field(converter, top, "machine", true), changes, "");
    if (level) convert_some_fields(converter, changes, NULL, "");
    text_string(out, machine_fields(converter->program, name, &features, &own));
    if (find_field(converter, top, "features", false)) text_string(out, ".optional = target_features, ");
    if (!level && find_field(converter, top, "level", false)) text_string(out, ".next_level = &next_level.machine, ");
    text_string(out, "}, ");
    convert_some_fields(converter, top, level, own_keys);
    if (level) convert_some_fields(converter, level, NULL, own_keys);
    if (converter->program->table) text_string(out, ".instructions = &target_instructions,");
    text_format(out,
                "\n.pipeline = %s,\n.select = target_select, .select_branch = target_branch, "
                ".select_jump_table = target_jump_table}",
                read_pipeline(converter->path));
    return text_finish(out);
}

TargetDescription *read_target(const Program *program, const char *name, const char *root, const char *path) {
    Converter converter = {.program = program, .path = path, .file = path_from_root(root, path)};
    const yaml_node_t *top = load_document(&converter, read_file(path, (Location){.file = "rulegen"}));
    const yaml_node_t *machine = find_field(&converter, top, "machine", true);
    const yaml_node_t *features = find_field(&converter, top, "features", false);
    const yaml_node_t *level = find_field(&converter, top, "level", false);
    TargetDescription *target = NEW(TargetDescription);
    target->machine_name = scalar_text(&converter, find_field(&converter, machine, "name", true));
    target->includes = expand_list(&converter, find_field(&converter, top, "include", false));
    APPEND(target->includes, "codegen/templates.h");
    // A level has the registers of the one below it, and perhaps more.
    const yaml_node_t *classes = level ? find_field(&converter, level, "classes", false) : NULL;
    if (!classes) classes = find_field(&converter, top, "classes", true);
    Text constants = new_text(), definitions = new_text();
    declare_registers(&converter, classes, &constants);
    if (program->table) list_register_names(&converter, classes, target);
    if (features) text_string(&definitions, declare_features(&converter, features, &constants));
    if (level)
        text_format(&definitions, "\nstatic const Target next_level = %s;\n",
                    convert_target(&converter, top, level, name));
    text_format(&definitions, "\nconst Target %s_target = %s;\n", name, convert_target(&converter, top, NULL, name));
    yaml_document_delete(&converter.document);
    target->constants = text_finish(&constants);
    target->definitions = text_finish(&definitions);
    return target;
}

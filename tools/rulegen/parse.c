// Statements: rules, declarations, imports and `for`.
#include "tools/rulegen/parse.h"

#include "tools/rulegen/intrinsics.h"

#include <ctype.h>

typedef struct {
    const char *path;
    const char *name; // from the root
    ARRAY(RuleDefinition *) rules;
    ARRAY(const Token *) assumed;
    IntrinsicFamily family;
    Needs needs; // of the rules from here on
} File;

typedef struct {
    Program *program;
    const char *root;
    ARRAY(File *) files;
    File *file;        // the one being read
    const char *cells; // of the rows of the `for` statements being read, each in brackets
} Reader;

static void parse_statements(Reader *reader, const char *text, Location start);

const char *path_from_root(const char *root, const char *path) {
    size_t length = strlen(root);
    return !strncmp(path, root, length) && path[length] == '/' ? path + length + 1 : path;
}

static File *read_once(Reader *reader, const char *path, Location wanted_at) {
    const char *name = path_from_root(reader->root, path);
    for (uint32_t i = 0; i < reader->files.count; i++)
        if (equal(reader->files.items[i]->name, name)) return reader->files.items[i];
    File *importer = reader->file, *file = reader->file = NEW(File);
    file->path = path;
    file->name = name;
    APPEND(reader->files, file);
    parse_statements(reader, read_file(path, wanted_at), (Location){name, 1, 1});
    reader->file = importer;
    return file;
}

// "./a.rules" is beside the file that imports it; any other path is from the root.
static const char *import_path(const Reader *reader, const char *path) {
    return strncmp(path, "./", 2) ? format("%s/%s", reader->root, path) : path_beside(reader->file->path, path + 2);
}

static void parse_guard(const Program *program, Cursor *cursor, RuleDefinition *rule) {
    do {
        Clause clause = {0};
        if (accept(cursor, "let") || is_ahead(cursor, 1, "=")) {
            clause.name = expect_name(cursor);
            expect(cursor, "=");
        }
        clause.expression = parse_expression(program, cursor);
        APPEND(rule->guard, clause);
    } while (accept(cursor, ",") || accept(cursor, "in"));
}

static void parse_rule(Reader *reader, Cursor *cursor, RuleKind kind) {
    RuleDefinition *rule = NEW(RuleDefinition);
    *rule = (RuleDefinition){
        .kind = kind, .name = format("%s%s", rule_kind_names[kind], reader->cells), .at = cursor->next[-1].at};
    rule->needs = reader->file->needs;
    if (is_rewrite(kind)) {
        rule->name = expect_name(cursor);
        expect(cursor, ":");
    }
    rule->pattern = parse_pattern(reader->program, cursor);
    if (rule->pattern->kind == PATTERN_ANY && kind <= RULE_SELECT)
        error_at(rule->pattern->at, "this pattern must start with an operation");
    if (accept(cursor, "if")) parse_guard(reader->program, cursor, rule);
    expect(cursor, "=>");
    if (is_rewrite(kind) || (kind == RULE_SELECT && next_kind(cursor) != TOKEN_STRING))
        rule->result = parse_expression(reader->program, cursor);
    else
        rule->instruction = parse_instruction(reader->program, cursor, rule);
    APPEND(reader->file->rules, rule);
}

static Needs parse_needs(Cursor *cursor) {
    Needs needs = {0};
    if (accept(cursor, "nothing")) return needs;
    if (accept(cursor, "scalable")) return (Needs){.scalable = true};
    do {
        Strings *list = accept(cursor, "no") ? &needs.absent : &needs.present;
        APPEND(*list, expect_name(cursor));
    } while (accept(cursor, ","));
    return needs;
}

static void parse_assumption(File *file, Cursor *cursor) {
    do APPEND(file->assumed, expect_kind(cursor, TOKEN_NAME, "the name of a combine"));
    while (accept(cursor, ","));
    expect(cursor, ":");
    expect_kind(cursor, TOKEN_STRING, "the reason why they come to an end");
}

static void assume_termination(const Program *program, const Token *name) {
    bool found = false;
    for (uint32_t i = 0; i < program->rules.count; i++) {
        RuleDefinition *rule = program->rules.items[i];
        if (rule->kind == RULE_COMBINE && equal(rule->name, name->text)) found = rule->is_assumed = true;
    }
    if (!found) error_at(name->at, "no combine before this has the name '%s'", name->text);
}

static Kind parse_kind(Cursor *cursor, Kind limit) {
    for (Kind kind = KIND_VALUE; kind < limit; kind++)
        if (accept(cursor, kind_names[kind])) return kind;
    expected(cursor, "a kind, such as 'value' or 'int'");
}

static const Token *parse_new_name(const Program *program, Cursor *cursor) {
    const Token *name = expect_kind(cursor, TOKEN_NAME, "a name");
    const Helper *helper = find_helper(program, name->text);
    if (helper) error_at(name->at, "'%s' is already declared at %s:%u", name->text, helper->at.file, helper->at.line);
    const Operation *operation = find_operation(program, name->text);
    if ((operation && !is_math(operation->number)) || find_condition(name->text))
        error_at(name->at, "'%s' is already an operation", name->text);
    return name;
}

static void parse_helper(Program *program, Cursor *cursor, bool is_extern) {
    Helper *helper = NEW(Helper);
    helper->kind = parse_kind(cursor, KIND_BUILDER);
    const Token *name = parse_new_name(program, cursor);
    helper->name = name->text;
    helper->at = name->at;
    expect(cursor, "(");
    for (bool more = !is_next(cursor, ")"); more; more = accept(cursor, ",")) {
        Parameter parameter = {.kind = parse_kind(cursor, is_extern ? KIND_COUNT : KIND_BUILDER)};
        if (!is_extern || next_kind(cursor) == TOKEN_NAME) parameter.name = expect_name(cursor);
        APPEND(helper->parameters, parameter);
    }
    expect(cursor, ")");
    expect(cursor, "=");
    helper->c_name = is_extern ? expect_name(cursor) : format("def_%s", helper->name);
    if (!is_extern) helper->body = parse_expression(program, cursor);
    helper->is_below_model = is_extern && accept(cursor, "below");
    if (helper->is_below_model || (is_extern && accept(cursor, "like")))
        helper->model = parse_expression(program, cursor);
    APPEND(program->helpers, helper);
}

static unsigned parse_trait(Cursor *cursor) {
    if (accept(cursor, "lanewise")) return TRAIT_LANEWISE;
    if (accept(cursor, "commutes")) return TRAIT_COMMUTES;
    if (accept(cursor, "traps")) return TRAIT_TRAPS;
    if (accept(cursor, "reads")) return TRAIT_READS;
    if (accept(cursor, "writes")) return TRAIT_WRITES;
    expected(cursor, "'lanewise', 'commutes', 'traps', 'reads' or 'writes'");
}

static void parse_node(Program *program, Cursor *cursor) {
    Operation *node = NEW(Operation);
    while (!is_ahead(cursor, 1, "(")) node->traits |= parse_trait(cursor);
    const Token *name = parse_new_name(program, cursor);
    node->name = name->text;
    node->at = name->at;
    node->constant = format("NODE_%s", upper_case(name->text));
    node->number = program->operations.count;
    node->signature = SIGNATURE_SPECIAL;
    expect(cursor, "(");
    for (bool more = !is_next(cursor, ")"); more; more = accept(cursor, ",")) {
        if (node->operand_count++ == MAX_OPERANDS) error_at(next_location(cursor), "too many operands");
        APPEND(node->parameters, expect_name(cursor));
    }
    expect(cursor, ")");
    expect(cursor, "=");
    node->meaning = parse_expression(program, cursor);
    APPEND(program->operations, node);
}

static void parse_types(Program *program, Cursor *cursor) {
    const Token *name = expect_kind(cursor, TOKEN_NAME, "a name");
    expect(cursor, "=");
    TypeSet types = parse_type_set(program, cursor), earlier = find_type_set(program, name->text);
    if (earlier && earlier != types) error_at(name->at, "'%s' is already another set of types", name->text);
    APPEND(program->type_sets, (NamedTypes){name->text, types});
}

// The text up to the next comma or bracket that is not nested.
static const char *parse_cell(Cursor *cursor) {
    Text text = new_text();
    for (int depth = 0; !at_end(cursor) && next_kind(cursor) != TOKEN_BLOCK; cursor->next++) {
        if (!depth && (is_next(cursor, ",") || is_next(cursor, ")"))) break;
        depth += is_next(cursor, "(") - is_next(cursor, ")");
        if (text.length && cursor->next->follows_space) text_char(&text, ' ');
        text_string(&text, cursor->next->text);
    }
    if (!text.length) expected(cursor, "a value");
    return text_finish(&text);
}

static const char **parse_row(Cursor *cursor, uint32_t width) {
    const char **cells = NEW_ARRAY(&arena, const char *, width);
    bool has_brackets = accept(cursor, "(");
    if (!has_brackets && width > 1) expected(cursor, "'('");
    for (uint32_t i = 0; i < width; i++) {
        if (i) expect(cursor, ",");
        cells[i] = parse_cell(cursor);
    }
    if (has_brackets) expect(cursor, ")");
    return cells;
}

// The longest variable that `text` starts with, or -1.
static int variable_at(const char *text, const Strings *variables) {
    int best = -1;
    for (uint32_t i = 0; i < variables->count; i++) {
        size_t length = strlen(variables->items[i]);
        if (!strncmp(text, variables->items[i], length) && !isupper((unsigned char)text[length]) &&
            (best < 0 || length > strlen(variables->items[best])))
            best = (int)i;
    }
    return best;
}

// A string loses its quotes inside another string or a name.
static const char *substitute(const char *body, const Strings *variables, const char **cells) {
    Text text = new_text();
    const char *quoted_until = body;
    for (const char *c = body + 1; c[1]; c++) {
        if (c >= quoted_until) quoted_until = skip_string_or_comment(c);
        int variable = *c == '$' ? variable_at(c + 1, variables) : -1;
        if (variable < 0) {
            text_char(&text, *c);
            continue;
        }
        const char *cell = cells[variable], *last = c + strlen(variables->items[variable]);
        bool is_inside = c < quoted_until || c[-1] == '_' || last[1] == '_';
        size_t quote = is_inside && cell[0] == '"';
        text_bytes(&text, cell + quote, strlen(cell) - 2 * quote);
        c = last;
    }
    return text_finish(&text);
}

static void parse_for(Reader *reader, Cursor *cursor) {
    Strings variables = {0};
    do APPEND(variables, expect_name(cursor));
    while (accept(cursor, ","));
    expect(cursor, "in");
    ARRAY(const char **) rows = {0};
    do APPEND(rows, parse_row(cursor, variables.count));
    while (accept(cursor, ","));
    const Token *body = expect_kind(cursor, TOKEN_BLOCK, "'{'");
    Location start = {body->at.file, body->at.line, body->at.column + 1};
    const char *outer = reader->cells;
    for (uint32_t i = 0; i < rows.count; i++) {
        Text cells = new_text();
        for (uint32_t j = 0; j < variables.count; j++) text_format(&cells, "%s%s", j ? ", " : "", rows.items[i][j]);
        reader->cells = format("%s[%s]", outer, text_finish(&cells));
        parse_statements(reader, substitute(body->text, &variables, rows.items[i]), start);
    }
    reader->cells = outer;
}

static void parse_statement(Reader *reader, Cursor *cursor) {
    Program *program = reader->program;
    RuleKind kind = RULE_COMBINE;
    while (kind < RULE_KINDS && !accept(cursor, rule_kind_names[kind])) kind++;
    if (kind < RULE_KINDS) {
        parse_rule(reader, cursor, kind);
    } else if (accept(cursor, "import")) {
        const Token *path = expect_kind(cursor, TOKEN_STRING, "a path");
        read_once(reader, import_path(reader, string_value(path)), path->at);
    } else if (accept(cursor, "include")) {
        APPEND(program->includes, string_value(expect_kind(cursor, TOKEN_STRING, "a path")));
    } else if (accept(cursor, "extern")) {
        parse_helper(program, cursor, true);
    } else if (accept(cursor, "def")) {
        parse_helper(program, cursor, false);
    } else if (accept(cursor, "node")) {
        parse_node(program, cursor);
    } else if (accept(cursor, "prefix")) {
        reader->file->family = parse_family(cursor);
    } else if (accept(cursor, "intrinsic")) {
        APPEND(program->intrinsics, parse_intrinsic(program, cursor, reader->file->family));
    } else if (accept(cursor, "form")) {
        const char *name = expect_name(cursor);
        APPEND(program->forms, (NamedForm){name, parse_named_form(program, cursor)});
    } else if (accept(cursor, "types")) {
        parse_types(program, cursor);
    } else if (accept(cursor, "needs")) {
        reader->file->needs = parse_needs(cursor);
    } else if (accept(cursor, "assume")) {
        parse_assumption(reader->file, cursor);
    } else if (accept(cursor, "for")) {
        parse_for(reader, cursor);
    } else {
        expected(cursor, "a rule or a declaration");
    }
    if (!at_end(cursor)) expected(cursor, "the end of the statement");
}

static void parse_statements(Reader *reader, const char *text, Location start) {
    for (const Token *token = tokenize(text, start); token->kind != TOKEN_END;) {
        Cursor cursor = statement_at(token);
        parse_statement(reader, &cursor);
        token = cursor.end;
    }
}

Program *read_program(const char *root, const Strings *paths, Table *table) {
    Reader reader = {.program = new_program(), .root = root, .cells = ""};
    Program *program = reader.program;
    program->table = table;
    Location command_line = {.file = "rulegen"};
    read_once(&reader, format("%s/ir/prelude.rules", root), command_line);
    for (uint32_t i = 0; i < paths->count; i++) {
        const File *file = read_once(&reader, paths->items[i], command_line);
        for (uint32_t j = 0; j < file->rules.count; j++) APPEND(program->rules, file->rules.items[j]);
        for (uint32_t j = 0; j < file->assumed.count; j++) assume_termination(program, file->assumed.items[j]);
        // So that a fault in a def is found even while nothing uses it.
        for (uint32_t j = 0; j < program->helpers.count; j++)
            program->helpers.items[j]->is_needed |= program->helpers.items[j]->at.file == file->name;
    }
    for (uint32_t i = 0; i < program->rules.count; i++) resolve_pattern(program, program->rules.items[i]->pattern);
    return program;
}

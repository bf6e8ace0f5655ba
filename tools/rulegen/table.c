#include "tools/rulegen/table.h"

#include "codegen/mir.h"
#include "tools/rulegen/parse.h"

#include <ctype.h>
#include <unistd.h>

unsigned name_id(const TableNames *names, const char *text) {
    for (uint32_t i = 0; i < names->count; i++)
        if (equal(names->items[i].text, text)) return i + 1;
    return 0;
}

unsigned shape_id(const Table *table, const char *shape) {
    for (uint32_t i = 0; i < table->shapes.count; i++)
        if (equal(table->shapes.items[i], shape)) return i + 1;
    return 0;
}

static size_t atom_length(const char *text) {
    if (*text == FORM_OPERAND) return 3;
    if (*text == FORM_TARGET) return 1;
    size_t length = *text == '-' && isdigit((unsigned char)text[1]);
    bool is_number = isdigit((unsigned char)text[length]);
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || (is_number && text[length] == '.')) length++;
    return length;
}

Atoms split_atoms(const char *spelling) {
    Atoms split = {0};
    Text shape = new_text();
    bool follows_atom = false;
    for (const char *c = spelling; *c;) {
        TermRole role = !follows_atom ? TERM_ARGUMENT
                        : *c == '.'   ? TERM_SUFFIX
                        : *c == '['   ? TERM_SUBSCRIPT
                                      : TERM_ARGUMENT;
        c += role != TERM_ARGUMENT;
        size_t length = atom_length(c);
        if (!length) {
            follows_atom &= *c == '}';
            if (*c && !strchr(" %{}", *c)) text_char(&shape, *c);
            c += *c != 0;
            continue;
        }
        APPEND(split.atoms, (Atom){arena_string(&arena, c, length), role});
        if (role == TERM_ARGUMENT) text_char(&shape, '_');
        c += length + (role == TERM_SUBSCRIPT && c[length] == ']');
        follows_atom = true;
    }
    split.shape = text_finish(&shape);
    return split;
}

static Strings split_at(const char *text, const char *separators, bool keeps_empty) {
    Strings parts = {0};
    for (size_t length;; text += length + 1) {
        length = strcspn(text, separators);
        if (length || keeps_empty) APPEND(parts, arena_string(&arena, text, length));
        if (!text[length]) return parts;
    }
}

// One text for each choice within the brackets, which all take their first choice together, then their second.
static Strings expand_choices(const char *text, const char *brackets, Location at) {
    Strings texts = {0};
    for (uint32_t index = 0, count = 0; !index || index < count; index++) {
        Text chosen = new_text();
        for (const char *c = text; *c; c++) {
            if (*c != brackets[0]) {
                text_char(&chosen, *c);
                continue;
            }
            const char *end = strchr(c, brackets[1]);
            if (!end) error_at(at, "'%c' is never closed", *c);
            Strings choices = split_at(arena_string(&arena, c + 1, (size_t)(end - c - 1)), ",", true);
            if (count && choices.count != count) error_at(at, "these lists are not equally long");
            count = choices.count;
            text_string(&chosen, choices.items[index]);
            c = end;
        }
        APPEND(texts, text_finish(&chosen));
    }
    return texts;
}

static Strings expand(const char *text, Location at) {
    Strings all = {0}, outer = expand_choices(text, "{}", at);
    FOR_EACH (const char *, chosen, outer) {
        Strings inner = expand_choices(*chosen, "<>", at);
        FOR_EACH (const char *, one, inner) APPEND(all, *one);
    }
    return all;
}

static TableName *add_name(TableNames *names, const char *text, Location at) {
    if (name_id(names, text)) return &names->items[name_id(names, text) - 1];
    if (strlen(text) >= NAME_SIZE) error_at(at, "'%s' is too long", text);
    FOR_EACH (const TableName, other, *names)
        if (extend_name(EMPTY_NAME, other->text) == extend_name(EMPTY_NAME, text))
            error_at(at, "'%s' has the same hash as '%s'", text, other->text);
    APPEND(*names, (TableName){.text = text});
    return &names->items[names->count - 1];
}

static void read_operands(Table *table, TableRow *row, const char *operands) {
    if (equal(operands, " ...")) return;
    table->has_encodings = true;
    Atoms split = split_atoms(operands);
    if (split.atoms.count > MAX_ARGUMENTS) error_at(row->at, "too many operands");
    if (!shape_id(table, split.shape)) APPEND(table->shapes, split.shape);
    if (table->shapes.count > UINT8_MAX) error_at(row->at, "too many shapes of operands");
    row->shape = shape_id(table, split.shape);
    for (uint32_t i = 0; i < split.atoms.count; i++)
        row->kinds = format("%s%sKIND_%s", i ? row->kinds : "", i ? ", " : "", upper_case(split.atoms.items[i].text));
}

static void read_encoding(TableRow *row, const char *text) {
    Strings parts = split_at(text, " .", false);
    FOR_EACH (const char *, part, parts) {
        Strings sides = split_at(*part, "=", true);
        if (!strncmp(*part, "0x", 2))
            row->code = format("%s | %s", row->code, *part);
        else if (sides.count == 2)
            row->encoding = format("%s | ENCODING_%s(%s)", row->encoding, upper_case(sides.items[0]), sides.items[1]);
        else
            row->encoding = format("%s | ENCODING_%s", row->encoding, upper_case(*part));
    }
}

static void read_row(Table *table, const char *text, Location at) {
    const char *colon = strstr(text, " : ");
    size_t length = 1 + strcspn(text + 1, table->has_dotted_mnemonics ? " " : " .");
    TableRow row = {.at = at, .text = text, .kinds = "0", .encoding = "0", .code = "0"};
    if (colon) {
        read_operands(table, &row, arena_string(&arena, text + length, (size_t)(colon - text) - length));
        read_encoding(&row, colon + strlen(" : "));
    }
    TableName *mnemonic = add_name(&table->mnemonics, colon ? arena_string(&arena, text, length) : text, at);
    APPEND(mnemonic->rows, row);
}

static void read_line(Table *table, const char *line, Location at) {
    Strings items = {0};
    if (strstr(line, " : "))
        APPEND(items, line);
    else
        items = split_at(line, " ", false);
    bool lists_words = items.count && equal(items.items[0], "words");
    for (uint32_t i = lists_words; i < items.count; i++) {
        Strings texts = expand(items.items[i], at);
        FOR_EACH (const char *, text, texts) {
            if (lists_words)
                add_name(&table->words, *text, at);
            else
                read_row(table, *text, at);
        }
    }
}

static void read_spelling(Table *table, const char *text, Location at) {
    size_t length = strcspn(text, " ");
    add_name(&table->mnemonics, arena_string(&arena, text, length), at)->spelling = text + length + (text[length] != 0);
}

static void read_rows(Table *table, const char *root, const char *path, Location from) {
    Strings lines = split_at(read_file(path, from), "\n", true);
    for (uint32_t i = 0; i < lines.count; i++) {
        Location at = {path_from_root(root, path), i + 1, 1};
        if (!strncmp(lines.items[i], "include ", strlen("include ")))
            read_rows(table, root, path_beside(path, lines.items[i] + strlen("include ")), at);
        else if (!strncmp(lines.items[i], "spell ", strlen("spell ")))
            read_spelling(table, lines.items[i] + strlen("spell "), at);
        else if (equal(lines.items[i], "dotted"))
            table->has_dotted_mnemonics = true;
        else if (*lines.items[i] != '#')
            read_line(table, lines.items[i], at);
    }
}

Table *read_table(const char *root, const char *target_path) {
    const char *path = path_beside(target_path, "instructions.rows");
    if (access(path, F_OK)) return NULL;
    Table *table = NEW(Table);
    read_rows(table, root, path, (Location){.file = target_path});
    return table;
}

static void declare_names(Text *out, const char *prefix, const TableNames *names) {
    for (uint32_t i = 0; i < names->count; i++) {
        text_format(out, "    %s_", prefix);
        for (const char *c = upper_case(names->items[i].text); *c; c++) text_char(out, *c == '.' ? '_' : *c);
        text_format(out, " = %u,\n", i + 1);
    }
}

const char *declare_table(const Table *table) {
    Text out = new_text();
    declare_names(&out, "OPCODE", &table->mnemonics);
    declare_names(&out, "WORD", &table->words);
    return text_finish(&out);
}

static void define_names(Text *out, const TableNames *names) {
    uint32_t size = (uint32_t)ceil_power_of_two(2 * names->count + 1), first_row = 0;
    uint16_t *buckets = NEW_ZEROED(&arena, uint16_t, size);
    text_string(out, "{(const Name[]){{.hash = 0},\n");
    for (uint32_t i = 0; i < names->count; i++) {
        const TableName *name = &names->items[i];
        uint32_t hash = extend_name(EMPTY_NAME, name->text), at = hash % size;
        while (buckets[at]) at = (at + 1) % size;
        buckets[at] = (uint16_t)(i + 1);
        const char *text = name->spelling ? name->spelling : name->text;
        text_format(out, "{%s, %#xU, %u, %u, %zu},\n", quoted(text), hash, first_row, name->rows.count, strlen(text));
        first_row += name->rows.count;
    }
    text_string(out, "}, (const uint16_t[]){");
    for (uint32_t i = 0; i < size; i++) text_format(out, "%u,", buckets[i]);
    text_format(out, "}, %u, %u},\n", names->count + 1, size - 1);
}

const char *define_table(const Table *table) {
    Text out = new_text();
    uint32_t count = 0;
    text_string(&out, "static const InstructionSet target_instructions = {\n");
    define_names(&out, &table->mnemonics);
    define_names(&out, &table->words);
    text_string(&out, "(const Row[]){");
    FOR_EACH (const TableName, mnemonic, table->mnemonics)
        FOR_EACH (const TableRow, row, mnemonic->rows) {
            line_directive(&out, row->at);
            text_format(&out, "{%u, {%s}, %s, %s},", row->shape, row->kinds, row->code, row->encoding);
            count++;
        }
    text_format(&out, "\n}, %u};\n", count);
    return text_finish(&out);
}

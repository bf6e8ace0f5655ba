// Reads the YAML of definitions into entries and helpers.
#include "tools/intrin/library.h"

#include "driver/yaml_tree.h"
#include "support/nearest.h"

#include <ctype.h>
#include <unistd.h>

enum { MAX_INCLUDE_DEPTH = 8, MAX_LOOPS = 4 };

typedef struct {
    const char *name;
    size_t offset; // of its Field
} Key;

static const Key library_keys[] = {
    {"header", offsetof(Library, header)},
    {"summary", offsetof(Library, summary)},
    {"preamble", offsetof(Library, preamble)},
    {"sizes", offsetof(Library, sizes)},
    {"prefix", offsetof(Library, prefix)},
    {"prefix-only-if", offsetof(Library, prefix_guard)},
    {"nodes-only-if", offsetof(Library, node_guard)},
    {"predicate-name", offsetof(Library, predicate_name)},
    {0},
};

static const Key entry_keys[] = {
    {"define", offsetof(Entry, define)},
    {"types", offsetof(Entry, types)},
    {"from", offsetof(Entry, source_types)},
    {"sizes", offsetof(Entry, sizes)},
    {"where", offsetof(Entry, where)},
    {"body", offsetof(Entry, body)},
    {"node", offsetof(Entry, node)},
    {"overload", offsetof(Entry, overload)},
    {"guard", offsetof(Entry, guard)},
    {"unless", offsetof(Entry, unless)},
    {"unspecified", offsetof(Entry, unspecified)},
    {"summary", offsetof(Entry, summary)},
    {0},
};

typedef ARRAY(const char *) Words;

static Place place_of(const Input *file, const Tree *tree) { return (Place){file, tree->line}; }
static Field *field_at(void *owner, const Key *key) { return (Field *)((char *)owner + key->offset); }

static const Tree *require_kind(const Input *file, const Tree *tree, TreeKind kind) {
    static const char *const names[] = {[TREE_SCALAR] = "text", [TREE_LIST] = "a list", [TREE_MAP] = "a map"};
    if (tree->kind != kind) fail_at_column(place_of(file, tree), tree->column, format("expected %s", names[kind]));
    return tree;
}

// Text that ends its last line is a block, which starts on the line after its key.
static Field field_of(const Input *file, const Tree *tree) {
    const char *text = require_kind(file, tree, TREE_SCALAR)->text;
    return (Field){text, {file, tree->line + (*text && text[strlen(text) - 1] == '\n')}};
}

static void set_field(const Input *file, void *owner, const Key *keys, const Tree *name) {
    Nearest nearest = {.wanted = name->text, .length = strlen(name->text)};
    for (; keys->name && !equals(keys->name, name->text); keys++) offer_name(&nearest, keys->name);
    if (!keys->name) fail(place_of(file, name), "unknown key '%s'%s", name->text, suggest(likely_name(&nearest)).text);
    *field_at(owner, keys) = field_of(file, name + 1);
}

static Words split(const char *text, const char *separators) {
    Words words = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        PUSH(&arena, words, arena_string(&arena, text, length));
        text += length;
    }
    return words;
}

// Puts a row's values in the place of $NAME. The value _ is nothing.
static const char *substitute(const char *text, Words names, const char **values) {
    if (!text || !strchr(text, '$')) return text;
    Text result = new_text();
    while (*text) {
        size_t length = 0, i = 0;
        while (*text == '$' && isupper((unsigned char)text[length + 1])) length++;
        while (i < names.count && (strlen(names.items[i]) != length || memcmp(names.items[i], text + 1, length) != 0))
            i++;
        if (i == names.count) {
            text_char(&result, *text++);
            continue;
        }
        if (!equals(values[i], "_")) text_string(&result, values[i]);
        text += length + 1;
    }
    return text_finish(&result);
}

static void add_entry(Library *library, Entry entry) {
    entry.prototype = parse_prototype(entry.define);
    set_subject((Subject){.entry = entry.prototype.name});
    if (!entry.body.text && !entry.node.text) fail(entry.define.place, "an entry needs a 'body' or a 'node'");
    if (entry.unspecified.text && !equals(entry.unspecified.text, "inactive") && !equals(entry.unspecified.text, "all"))
        fail(entry.unspecified.place, "expected 'inactive' or 'all'");
    if (entry.body.text) entry.parsed_body = parse_body(entry.body);
    if (!entry.sizes.text) entry.sizes = library->sizes;
    PUSH(&arena, library->entries, arena_copy(&arena, &entry, sizeof entry));
    set_subject((Subject){0});
}

// A loop is "A B in a1 b1, a2 b2".
static void expand_loops(Library *library, const Entry *entry, Words loops, Place place) {
    if (!loops.count) {
        add_entry(library, *entry);
        return;
    }
    const char *loop = loops.items[0], *in = strstr(loop, " in ");
    if (!in) fail(place, "expected 'NAMES in VALUES, VALUES'");
    Words names = split(arena_string(&arena, loop, (size_t)(in - loop)), " \n"), rows = split(in + 4, ",");
    loops.items++;
    loops.count--;
    for (uint32_t row = 0; row < rows.count; row++) {
        Words values = split(rows.items[row], " \n");
        if (values.count != names.count) fail(place, "expected %u values in '%s'", names.count, rows.items[row]);
        Entry copy = *entry;
        for (const Key *key = entry_keys; key->name; key++)
            field_at(&copy, key)->text = substitute(field_at(&copy, key)->text, names, values.items);
        expand_loops(library, &copy, loops, place);
    }
}

static void read_entry(Library *library, const Input *file, const Tree *tree) {
    Entry entry = {0};
    Field loops = {.text = ""};
    for (uint32_t i = 0; i < require_kind(file, tree, TREE_MAP)->members.count; i += 2) {
        const Tree *key = &tree->members.items[i];
        if (equals(key->text, "for"))
            loops = field_of(file, key + 1);
        else
            set_field(file, &entry, entry_keys, key);
    }
    if (!entry.define.text) fail(place_of(file, tree), "an entry needs a 'define'");
    Words list = split(loops.text, ";");
    if (list.count > MAX_LOOPS) fail(loops.place, "an entry has at most %d loops", MAX_LOOPS);
    expand_loops(library, &entry, list, loops.place);
}

static void read_helper(Library *library, const Input *file, const Tree *key) {
    const Expr *head = parse_body(field_of(file, key));
    bool is_head = head->kind == EXPR_NAME || (head->kind == EXPR_CALL && head->name);
    for (uint32_t i = 0; i < head->operands.count; i++) is_head &= head->operands.items[i]->kind == EXPR_NAME;
    if (!is_head) fail(head->place, "expected 'name' or 'name(a, b)'");
    for (uint32_t i = 0; i < library->helpers.count; i++)
        if (equals(library->helpers.items[i].head->name, head->name))
            fail(head->place, "the helper '%s' is defined twice", head->name);
    PUSH(&arena, library->helpers, (Helper){head, parse_body(field_of(file, key + 1))});
}

static const Tree *read_tree(const Input *file) {
    Failure failure, *outer = arena.failure;
    arena.failure = &failure;
    if (setjmp(failure.landing)) fail_at_column((Place){file, failure.line}, failure.column, failure.message);
    const Tree *tree = read_yaml(&arena, file->bytes, file->size);
    arena.failure = outer;
    return require_kind(file, tree, TREE_MAP);
}

static void read_definitions(Library *library, const char *path, unsigned depth);

static void read_included(Library *library, const char *includer, Field name, unsigned depth) {
    const char *slash = *name.text == '/' ? NULL : strrchr(includer, '/');
    const char *path = format("%.*s%s", slash ? (int)(slash + 1 - includer) : 0, includer, name.text);
    if (depth == MAX_INCLUDE_DEPTH) fail(name.place, "files include each other more than %d deep", MAX_INCLUDE_DEPTH);
    if (access(path, R_OK)) fail(name.place, "cannot read '%s'", path);
    read_definitions(library, path, depth + 1);
}

static void read_definitions(Library *library, const char *path, unsigned depth) {
    Input *file = NEW_ARRAY(&arena, Input, 1);
    *file = read_source(path);
    const Tree *root = read_tree(file);
    for (uint32_t i = 0; i < root->members.count; i += 2) {
        const Tree *key = &root->members.items[i], *value = key + 1, *members = value->members.items;
        if (equals(key->text, "include")) {
            for (uint32_t k = 0; k < require_kind(file, value, TREE_LIST)->members.count; k++)
                read_included(library, path, field_of(file, &members[k]), depth);
        } else if (equals(key->text, "sets")) {
            for (uint32_t k = 0; k < require_kind(file, value, TREE_MAP)->members.count; k += 2)
                PUSH(&arena, library->sets, (TypeSet){members[k].text, field_of(file, &members[k + 1])});
        } else if (equals(key->text, "helpers")) {
            for (uint32_t k = 0; k < require_kind(file, value, TREE_MAP)->members.count; k += 2)
                read_helper(library, file, &members[k]);
        } else if (equals(key->text, "intrinsics")) {
            for (uint32_t k = 0; k < require_kind(file, value, TREE_LIST)->members.count; k++)
                read_entry(library, file, &members[k]);
        } else {
            set_field(file, library, library_keys, key);
        }
    }
    if (!depth && !library->header.text) fail(place_of(file, root), "the file needs a 'header'");
}

void load_definitions(Library *library, const char *path) { read_definitions(library, path, 0); }

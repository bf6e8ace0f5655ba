#include "driver/yaml_tree.h"

#include <stdbool.h>
#include <yaml.h>

enum { MAX_YAML_SIZE = 64 * 1024, MAX_YAML_DEPTH = 16 };

typedef struct {
    Arena *arena;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event;
    Tree *root;
} Reader;

static _Noreturn void fail_here(const Reader *reader, yaml_mark_t mark, const char *message) {
    fail_at(reader->arena->failure, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1, "%s", message);
}

// An error in the encoding has only an offset.
static yaml_mark_t problem_mark(const Reader *reader) {
    if (reader->parser.error != YAML_READER_ERROR) return reader->parser.problem_mark;
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < reader->parser.problem_offset; i++)
        mark = reader->text[i] == '\n' ? (yaml_mark_t){.line = mark.line + 1}
                                       : (yaml_mark_t){0, mark.line, mark.column + 1};
    return mark;
}

static yaml_event_type_t advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event)) return reader->event.type;
    if (reader->parser.error == YAML_MEMORY_ERROR) fail_out_of_memory(reader->arena->failure);
    fail_here(reader, problem_mark(reader), reader->parser.problem);
}

static void check_keys(const Reader *reader, const Tree *map) {
    Failure *failure = reader->arena->failure;
    for (uint32_t i = 0; i < map->members.count; i += 2) {
        const Tree *key = &map->members.items[i];
        if (key->kind != TREE_SCALAR) fail_at(failure, key->line, key->column, "expected a name as the key");
        for (uint32_t j = 0; j < i; j += 2)
            if (!strcmp(key->text, map->members.items[j].text))
                fail_at(failure, key->line, key->column, "'%.100s' is given twice", key->text);
    }
}

// From the present event to the last one of its node.
static Tree read_node(Reader *reader, unsigned depth) {
    const yaml_event_t *event = &reader->event;
    Tree tree = {
        .line = (uint32_t)event->start_mark.line + 1, .column = (uint32_t)event->start_mark.column + 1, .text = ""};
    if (event->type == YAML_ALIAS_EVENT)
        fail_here(reader, event->start_mark, "aliases are not allowed; write the value out");
    if (depth > MAX_YAML_DEPTH) fail_here(reader, event->start_mark, "nested deeper than the limit of 16 levels");
    if (event->type == YAML_SCALAR_EVENT) {
        tree.text = arena_string(reader->arena, (const char *)event->data.scalar.value, event->data.scalar.length);
        return tree;
    }
    tree.kind = event->type == YAML_MAPPING_START_EVENT ? TREE_MAP : TREE_LIST;
    while (advance(reader) != (tree.kind == TREE_MAP ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
        Tree member = read_node(reader, depth + 1);
        PUSH(reader->arena, tree.members, member);
    }
    if (tree.kind == TREE_MAP) check_keys(reader, &tree);
    return tree;
}

static void read_stream(Reader *reader) {
    advance(reader);
    if (advance(reader) == YAML_STREAM_END_EVENT) return;
    advance(reader);
    *reader->root = read_node(reader, 1);
    advance(reader);
    if (advance(reader) != YAML_STREAM_END_EVENT)
        fail_here(reader, reader->event.start_mark, "expected only one document");
}

static bool try_read_stream(Reader *reader) {
    if (setjmp(reader->arena->failure->landing)) return false;
    read_stream(reader);
    return true;
}

const Tree *read_yaml(Arena *arena, const char *text, size_t size) {
    Failure *failure = arena->failure;
    if (size > MAX_YAML_SIZE) fail_at(failure, 1, 1, "the file is larger than the limit of 64 KiB");
    Reader reader = {.arena = arena, .text = text, .root = NEW_ARRAY(arena, Tree, 1)};
    *reader.root = (Tree){.line = 1, .column = 1, .text = ""};
    if (!yaml_parser_initialize(&reader.parser)) fail_out_of_memory(failure);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, size);

    // libyaml's blocks are in no arena, so a failure has to stop here on its way.
    jmp_buf outer;
    memcpy(outer, failure->landing, sizeof outer);
    bool was_read = try_read_stream(&reader);
    memcpy(failure->landing, outer, sizeof outer);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    if (!was_read) fail_again(failure, failure);
    return reader.root;
}

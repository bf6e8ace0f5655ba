// A quick pass over the first character of each line, for what the text may use before it defines it.
#include "ir/llvm/state.h"

#include <stdlib.h>

enum { MAX_SPARE_NUMBERS = 1 << 16 };

static bool starts_with(const char *text, const char *prefix) { return !strncmp(text, prefix, strlen(prefix)); }

// The number at `*at`, which is passed, or UINT64_MAX if no text of this size could need it.
static uint64_t read_index(const Reader *reader, const char **at) {
    uint64_t number = 0, limit = (uint64_t)(reader->lexer.end - reader->lexer.text) + MAX_SPARE_NUMBERS;
    if (!is_decimal_digit(**at)) return UINT64_MAX;
    for (; is_decimal_digit(**at) && number < limit; ++*at) number = number * 10 + (uint64_t)(**at - '0');
    return number < limit ? number : UINT64_MAX;
}

static void index_metadata(Reader *reader, Position line) {
    const char *at = line.at + 1;
    uint64_t number = read_index(reader, &at);
    if (number == UINT64_MAX) {
        if (starts_with(at, "llvm.module.flags") && strchr(" \t=", at[strlen("llvm.module.flags")]))
            reader->module_flags = line;
        return;
    }
    EXTEND(reader->arena, reader->metadata, number + 1);
    reader->metadata.items[number].text = at;
}

static void index_group(Reader *reader, Position line) {
    const char *at = line.at + strspn(line.at, " \t");
    uint64_t number = skip_text(&at, "#") ? read_index(reader, &at) : UINT64_MAX;
    if (number == UINT64_MAX) return;
    EXTEND(reader->arena, reader->groups, number + 1);
    reader->groups.items[number].definition = (Position){at + strspn(at, " \t"), line.line};
}

static void index_triple(Reader *reader, Position line) {
    ll_seek(&reader->lexer, line);
    if (peek(reader)->kind != TOKEN_WORD || !spells(peek(reader), "triple")) return;
    advance(reader);
    if (accept(reader, '=') && peek(reader)->kind == TOKEN_STRING) ll_set_platform(reader, peek(reader));
}

static void index_type(Reader *reader, Position line) {
    ll_seek(&reader->lexer, line);
    Token name = *peek(reader);
    advance(reader);
    if (accept(reader, '=') && accept_keyword(reader, KEYWORD_TYPE))
        ll_named_type(reader, name.name, name.length)->definition = position_of(reader);
}

// Definitions get their symbols here, which keeps those in the order of the text.
static Global *index_function(Reader *reader, Position header, const char *line_end, bool is_definition) {
    const char *sigil = memchr(header.at, '@', (size_t)(line_end - header.at));
    if (!sigil) return NULL;
    ll_seek(&reader->lexer, (Position){sigil, header.line});
    Global *global = ll_global(reader, peek(reader));
    global->header_position = header;
    global->has_body = is_definition && !starts_with(header.at + strspn(header.at, " \t"), "available_externally");
    if (global->has_body) ll_symbol(reader, global, peek(reader));
    return global;
}

// Passes the word if a space or a tab follows it.
static inline bool skip_word(Position *position, const char *word) {
    const char *at = position->at;
    if (!skip_text(&at, word) || (*at != ' ' && *at != '\t')) return false;
    position->at = at;
    return true;
}

// Returns the function whose body starts here, if any.
static Global *index_entity(Reader *reader, Position line, const char *line_end) {
    if (*line.at == '%') index_type(reader, line);
    while (*line.at == ' ' || *line.at == '\t') line.at++;
    if (*line.at == '!') index_metadata(reader, line);
    if (skip_word(&line, "define"))
        return index_function(reader, line, line_end, true);
    else if (skip_word(&line, "declare"))
        index_function(reader, line, line_end, false);
    else if (skip_word(&line, "attributes"))
        index_group(reader, line);
    else if (skip_word(&line, "target"))
        index_triple(reader, line);
    return NULL;
}

// False for most instructions and labels.
static inline bool may_start_entity(const char *line) {
    if (!skip_text(&line, "  ")) return *line != '\n' && !is_decimal_digit(*line);
    return *line != '%' && *line != 'b' && *line != 's';
}

void ll_index_text(Reader *reader) {
    const char *end = reader->lexer.end;
    Global *function = NULL; // whose body the line is in
    for (Position line = {reader->lexer.text, 1}; line.at < end; line.line++) {
        const char *line_end = memchr(line.at, '\n', (size_t)(end - line.at));
        if (!line_end) line_end = end;
        if (function) {
            function->line_count++;
            if (*line.at == '}') function = NULL;
        }
        Global *defined = may_start_entity(line.at) ? index_entity(reader, line, line_end) : NULL;
        if (defined) function = defined;
        line.at = line_end + (line_end < end);
    }
    if (reader->module_flags.at) ll_read_module_flags(reader, reader->module_flags);
}

// What follows `field` in the rest of the line, outside strings; or NULL.
static const char *find_field(const char *text, const char *field) {
    size_t length = strlen(field);
    for (bool is_quoted = false; text && *text && *text != '\n'; is_quoted ^= *text++ == '"')
        if ((*text == '(' || *text == ' ') && text[1] == *field && !is_quoted && !strncmp(text + 1, field, length))
            return text + 1 + length;
    return NULL;
}

// The number there, or UINT64_MAX.
static uint64_t field_of(const char *text, const char *field) {
    text = find_field(text, field);
    return text ? strtoull(text, NULL, 10) : UINT64_MAX;
}

static Token string_field_of(const char *text, const char *field) {
    text = find_field(text, field);
    return (Token){.name = text ? text : "", .length = text ? (uint32_t)strcspn(text, "\"\n") : 0};
}

uint32_t ll_source_file(Reader *reader, uint64_t subprogram) {
    if (subprogram >= reader->metadata.count) return 0;
    uint64_t file = field_of(reader->metadata.items[subprogram].text, "file: !");
    if (file >= reader->metadata.count) return 0;
    const char *text = reader->metadata.items[file].text;
    Token folder = string_field_of(text, "directory: \""), name = string_field_of(text, "filename: \"");
    if (!name.length) return 0;
    char *path = NEW_ARRAY(reader->scratch, char, (size_t)folder.length + name.length + 2);
    size_t length = *name.name == '/' ? 0 : ll_unescape(&folder, path);
    if (length) path[length++] = '/';
    path[length + ll_unescape(&name, path + length)] = '\0';
    return *path ? intern(&reader->module->source_files, reader->module->arena, path, strlen(path)) : 0;
}

// Inlined code often comes from another file, so it takes the line of the outermost call.
uint32_t ll_source_line(Reader *reader, uint64_t metadata) {
    if (metadata >= reader->metadata.count) return 0;
    Metadata *asked = &reader->metadata.items[metadata], *location = asked;
    for (int depth = 0; !location->line && location->text && depth < MAX_NESTING; depth++) {
        uint64_t caller = field_of(location->text, "inlinedAt: !");
        if (caller < reader->metadata.count) {
            location = &reader->metadata.items[caller];
        } else {
            uint64_t line = field_of(location->text, "line: ");
            location->line = line <= UINT32_MAX ? (uint32_t)line : 0;
            if (!location->line) location->text = NULL;
        }
    }
    return asked->line = location->line;
}

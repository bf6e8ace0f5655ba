// A quick pass over the first character of each line, for what the text may use before it defines it.
#include "ir/llvm/state.h"

#include <stdlib.h>

static bool starts_with(const char *text, const char *prefix) { return !strncmp(text, prefix, strlen(prefix)); }

static void index_metadata(Reader *reader, const char *line) {
    uint64_t number = 0, limit = (uint64_t)(reader->lexer.end - reader->lexer.text);
    for (line++; is_decimal_digit(*line) && number < limit; line++) number = number * 10 + (uint64_t)(*line - '0');
    if (number >= limit || (!starts_with(line, " = !DILocation") && !starts_with(line, " = distinct !DI"))) return;
    EXTEND(reader->arena, reader->metadata, number + 1);
    reader->metadata.items[number].text = line;
}

static void index_type(Reader *reader, Position line) {
    ll_seek(&reader->lexer, line);
    Token name = *peek(reader);
    advance(reader);
    if (accept(reader, '=') && accept_keyword(reader, KEYWORD_TYPE))
        ll_named_type(reader, name.name, name.length)->definition = position_of(reader);
}

// Definitions get their symbols here, which keeps those in the order of the text.
static Global *index_function(Reader *reader, Position line, const char *line_end, const char *keyword) {
    const char *sigil = memchr(line.at, '@', (size_t)(line_end - line.at));
    if (!sigil) return NULL;
    ll_seek(&reader->lexer, (Position){sigil, line.line});
    Global *global = ll_global(reader, peek(reader));
    global->header_position = (Position){line.at + strlen(keyword), line.line};
    if (starts_with(line.at, "define ") && !starts_with(line.at, "define available_externally"))
        ll_symbol(reader, global, peek(reader));
    return global;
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
        if (*line.at == '!') index_metadata(reader, line.at);
        if (*line.at == '%') index_type(reader, line);
        if (*line.at == 'd' && starts_with(line.at, "declare ")) index_function(reader, line, line_end, "declare");
        if (*line.at == 'd' && starts_with(line.at, "define "))
            function = index_function(reader, line, line_end, "define");
        line.at = line_end + (line_end < end);
    }
}

// The number after `field` in the rest of the line, or UINT64_MAX.
static uint64_t field_of(const char *text, const char *field) {
    size_t length = strlen(field);
    for (; *text && *text != '\n'; text++)
        if ((*text == '(' || *text == ' ') && text[1] == *field && !strncmp(text + 1, field, length))
            return strtoull(text + 1 + length, NULL, 10);
    return UINT64_MAX;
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
            *location = (Metadata){.line = line <= UINT32_MAX ? (uint32_t)line : 0};
        }
    }
    return asked->line = location->line;
}

#include "tools/views/listing.h"

#include "support/bits.h"

#include <ctype.h>
#include <stdlib.h>

// Cuts `line N` from the end of a line, or from before the `{` of a heading.
static uint32_t cut_source_line(char *text) {
    char *last = NULL, *end;
    for (char *found = text; (found = strstr(found, " line ")); found++) last = found;
    if (!last) return 0;
    uint32_t line = (uint32_t)strtoul(last + strlen(" line "), &end, 10);
    memmove(last, end, strlen(end) + 1);
    return line;
}

Listing read_listing(Arena *arena, const char *pass, char *text) {
    Listing listing = {.pass = pass};
    char *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        PUSH(arena, listing.lines, (Line){.text = line, .source_line = cut_source_line(line)});
    return listing;
}

// A quote within a name is printed as \22, so the next one ends it.
static const char *skip_symbol(const char *at) {
    return at[1] == '"' ? strchr(at + 2, '"') + 1 : at + strcspn(at, " ,()");
}

static bool is_definition(const Line *line, const Name *name) {
    if (name->is_block) return name->begin == line->text;
    if (*name->end == ':') return true;
    return name->end[strspn(name->end, "%0123456789_, ")] == '=';
}

bool next_name(const Line *line, Name *name) {
    for (const char *at = name->end ? name->end : line->text; *at; at = *at == '@' ? skip_symbol(at) : at + 1) {
        bool is_block = *at == 'b' && (at == line->text || at[-1] == ' ');
        if (!(is_block || *at == '%') || !isdigit((unsigned char)at[1])) continue;
        char *end;
        uint32_t number = (uint32_t)strtoul(at + 1, &end, 10);
        *name = (Name){at, at + 1, end, number, is_block, false};
        name->is_definition = is_definition(line, name);
        return true;
    }
    return false;
}

uint32_t name_limit(const Listing *listing) {
    uint32_t limit = 1;
    for (uint32_t i = 0; i < listing->lines.count; i++)
        for (Name name = {0}; next_name(&listing->lines.items[i], &name);) limit = max_of(limit, name.number + 1);
    return limit;
}

const char *function_name(Arena *arena, const Listing *listing) {
    const char *name = strchr(listing->lines.items[0].text, '@');
    return arena_string(arena, name, (size_t)(skip_symbol(name) - name));
}

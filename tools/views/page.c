#include "tools/views/page.h"

#include <ctype.h>
#include <stdlib.h>

// The columns go in the place of the mark.
static const unsigned char frame[] = {
#include "tools/views/page_html.inc"
};
#define MARK "<!-- columns -->\n"

static void write_escaped(Text *out, const char *text, size_t length) {
    for (const char *c = text; c < text + length; c++) {
        if (*c == '<' || *c == '>' || *c == '&')
            text_string(out, *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : "&amp;");
        else if (*c != '\r')
            text_char(out, *c);
    }
}

static void open_column(Text *out, const char *kind, const char *title) {
    text_format(out, "<section class=%s><h2>", kind);
    write_escaped(out, title, strlen(title));
    text_string(out, "</h2><div>\n");
}

static void close_column(Text *out) { text_string(out, "</div></section>\n"); }

static void write_line(Text *out, const char *text, size_t length, uint32_t source_line, bool is_new) {
    text_string(out, is_new ? "<p class=new" : "<p");
    if (source_line) text_format(out, " data-line=%u", source_line);
    text_char(out, '>');
    write_escaped(out, text, length);
    text_string(out, "</p>\n");
}

static const char *next_line(const char *line, size_t length) { return line + length + (line[length] == '\n'); }

static void write_source(Text *out, const Input *source) {
    open_column(out, "source", source->name);
    size_t length;
    uint32_t number = 1;
    for (const char *line = source->bytes; *line; line = next_line(line, length))
        write_line(out, line, length = strcspn(line, "\n"), number++, false);
    close_column(out);
}

// Every function goes through the same passes.
static void write_pass(Text *out, const Histories *histories, uint32_t pass) {
    bool is_shown = !pass;
    for (uint32_t i = 0; i < histories->count; i++) is_shown |= histories->items[i].items[pass].differs;
    open_column(out, is_shown ? "pass" : "idle", histories->items[0].items[pass].pass);
    for (uint32_t i = 0; is_shown && i < histories->count; i++) {
        const Listing *listing = &histories->items[i].items[pass];
        for (const Line *line = listing->lines.items; line < listing->lines.items + listing->lines.count; line++)
            write_line(out, line->text, strlen(line->text), line->source_line, line->is_new);
        write_line(out, "", 0, 0, false);
    }
    close_column(out);
}

// N, for a line such as "\t# line N" with any target's comment mark; else 0.
static uint32_t commented_line(const char *text) {
    text += strspn(text, " \t");
    while (ispunct((unsigned char)*text) && *text != '"') text++;
    return strncmp(text, " line ", strlen(" line ")) != 0 ? 0 : (uint32_t)strtoul(text + strlen(" line "), NULL, 10);
}

static bool is_instruction(const char *text) {
    return isblank((unsigned char)*text) && text[strspn(text, " \t")] != '.';
}

// A comment holds for the instructions after it, up to the empty line that ends their function.
static void write_assembly(Text *out, const char *assembly) {
    open_column(out, "assembly", "assembly");
    size_t length;
    uint32_t source_line = 0;
    for (const char *line = assembly; *line; line = next_line(line, length)) {
        length = strcspn(line, "\n");
        uint32_t named = commented_line(line);
        if (named || !length) source_line = named;
        bool is_for_debuggers = !strncmp(line, "\t.loc ", 6) || !strncmp(line, "\t.file ", 7);
        if (!named && !is_for_debuggers) write_line(out, line, length, is_instruction(line) ? source_line : 0, false);
    }
    close_column(out);
}

void write_page(Text *out, const Input *source, const Histories *histories, const char *assembly) {
    const char *start = (const char *)frame, *mark = strstr(start, MARK);
    text_bytes(out, start, (size_t)(mark - start));
    write_source(out, source);
    text_string(out, "<main>\n");
    for (uint32_t pass = 0; histories->count && pass < histories->items[0].count; pass++)
        write_pass(out, histories, pass);
    text_string(out, "</main>\n");
    if (assembly) write_assembly(out, assembly);
    text_string(out, mark + strlen(MARK));
}

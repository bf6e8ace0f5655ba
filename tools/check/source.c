#include "tools/check/source.h"

#include "tools/common/files.h"
#include "tools/common/report.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void *resize(void *memory, size_t size) { return require_memory(realloc(memory, size ? size : 1)); }
FILE *open_string(char **string, size_t *size) { return require_memory(open_memstream(string, size)); }

Span span_of(const char *string) { return (Span){string, string + strlen(string)}; }
bool span_equal(Span a, Span b) { return span_size(a) == span_size(b) && memcmp(a.begin, b.begin, span_size(a)) == 0; }

Span span_trim(Span span) {
    while (span.begin < span.end && *span.begin == ' ') span.begin++;
    while (span.begin < span.end && span.end[-1] == ' ') span.end--;
    return span;
}

bool span_take(Span *span, const char *word) {
    size_t size = strlen(word);
    if (span_size(*span) < size || memcmp(span->begin, word, size) != 0) return false;
    span->begin += size;
    return true;
}

const char *span_find(Span span, const char *word) {
    for (const char *at = span.begin; at < span.end; at++)
        if (*at == *word && span_take(&(Span){at, span.end}, word)) return at;
    return span.end;
}

const char *span_line_end(Span span) { return span_find(span, "\n"); }

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

size_t edit_distance(Span wanted, Span text, bool anywhere) {
    size_t height = span_size(wanted) + 1;
    size_t *columns = resize(NULL, 3 * height * sizeof *columns);
    size_t *older = columns, *old = columns + height, *new = columns + 2 * height;
    for (size_t i = 0; i < height; i++) old[i] = older[i] = i;
    size_t best = height - 1;
    for (size_t j = 1; j <= span_size(text); j++) {
        new[0] = anywhere ? 0 : j;
        for (size_t i = 1; i < height; i++) {
            new[i] = smaller(smaller(old[i], new[i - 1]) + 1, old[i - 1] + (wanted.begin[i - 1] != text.begin[j - 1]));
            if (i > 1 && j > 1 && wanted.begin[i - 1] == text.begin[j - 2] && wanted.begin[i - 2] == text.begin[j - 1])
                new[i] = smaller(new[i], older[i - 2] + 1);
        }
        best = anywhere ? smaller(best, new[height - 1]) : new[height - 1];
        size_t *spare = older;
        older = old;
        old = new;
        new = spare;
    }
    free(columns);
    return best;
}

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static Span original_without_bom(const Source *source) {
    Span original = {source->original, source->original + source->original_size};
    span_take(&original, "\xEF\xBB\xBF");
    return original;
}

// Consumes the original bytes that make one character of the text.
static char take_character(Span *original) {
    if (span_take(original, "\r\n")) return '\n';
    if (!is_blank(*original->begin)) return *original->begin++;
    while (original->begin < original->end && is_blank(*original->begin)) original->begin++;
    return ' ';
}

static void normalize(Source *source) {
    char *out = source->text = resize(NULL, source->original_size + 1);
    for (Span rest = original_without_bom(source); rest.begin < rest.end;) *out++ = take_character(&rest);
    *out = '\0';
    source->all = (Span){source->text, out};
}

void source_read(Source *source, const char *path) {
    Input input = read_file(path);
    *source = (Source){.name = input.name, .original = input.bytes, .original_size = input.size};
    normalize(source);
}

void source_from_string(Source *source, const char *name, const char *string) {
    size_t size = strlen(string);
    *source =
        (Source){.name = name, .original = memcpy(resize(NULL, size + 1), string, size + 1), .original_size = size};
    normalize(source);
}

void source_free(Source *source) {
    free(source->original);
    free(source->text);
}

unsigned source_line_number(const Source *source, const char *at) {
    unsigned line = 1;
    for (const char *c = source->text; c < at; c++) line += *c == '\n';
    return line;
}

void source_report(const Source *source, const char *at, const char *severity, const char *format, ...) {
    Span rest = original_without_bom(source);
    Span line = rest;
    for (const char *c = source->text; c < at; c++)
        if (take_character(&rest) == '\n') line.begin = rest.begin;
    line.end = span_line_end(line);
    if (line.end > line.begin && line.end[-1] == '\r') line.end--;

    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    uint32_t column = (uint32_t)(rest.begin - line.begin) + 1;
    print_message((Spot){source->name, source_line_number(source, at), column, line.begin, line.end}, severity,
                  message);
}

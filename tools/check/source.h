// A file as vcheck sees it, and messages that point into it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
    const char *begin, *end;
} Span;

// Matching reads `text`, which has no BOM, LF for CRLF and one space for each run of blanks. Messages quote `original`.
typedef struct {
    const char *name;
    char *original;
    size_t original_size;
    char *text; // ends in a NUL
    Span all;   // the whole of `text`
} Source;

// Reads standard input if `path` is "-". A failure ends the program.
void source_read(Source *source, const char *path);
void source_from_string(Source *source, const char *name, const char *string);
void source_free(Source *source);

unsigned source_line_number(const Source *source, const char *at);

// Prints `name:line:column: severity: message`, the line and a caret.
__attribute__((format(printf, 4, 5))) void source_report(const Source *source, const char *at, const char *severity,
                                                         const char *format, ...);
#define source_error(source, at, ...) (source_report(source, at, "error", __VA_ARGS__), false)
#define source_note(source, at, ...) source_report(source, at, "note", __VA_ARGS__)

// These two end the program if memory runs out.
void *resize(void *memory, size_t size);
FILE *open_string(char **string, size_t *size);

static inline size_t span_size(Span span) { return (size_t)(span.end - span.begin); }
#define SPAN_ARGS(span) (int)span_size(span), (span).begin // for "%.*s"

bool span_equal(Span a, Span b);
Span span_of(const char *string);
Span span_trim(Span span);
// Drops `word` from the front of `span`, if it is there.
bool span_take(Span *span, const char *word);
// Both return `span.end` if there is nothing to find.
const char *span_find(Span span, const char *word);
const char *span_line_end(Span span);

// The fewest insertions, deletions, replacements and swaps of neighbours that turn `wanted` into `text`, or with
// `anywhere` into some part of it.
size_t edit_distance(Span wanted, Span text, bool anywhere);

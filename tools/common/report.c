#include "tools/common/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A longer line is quoted only around the caret.
enum { QUOTE_WIDTH = 160 };

typedef struct {
    const char *name, *begin, *end;
} Source;

static const char *tool_name;
static Source *sources;
static size_t source_count;

void set_tool_name(const char *name) { tool_name = name; }

void remember_source(const char *name, const char *text, size_t size) {
    size_t mark = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
    sources = require_memory(realloc(sources, (source_count + 1) * sizeof *sources));
    sources[source_count++] = (Source){name, text + mark, text + size};
}

static const char *colour(const char *code) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool is_unwanted = (refusal && *refusal) || (terminal && !strcmp(terminal, "dumb"));
    return isatty(STDERR_FILENO) && !is_unwanted ? code : "";
}

// Without its line end; empty if there is no such line.
static Source find_line(const char *file, uint32_t line) {
    for (size_t i = 0; file && line && i < source_count; i++) {
        if (strcmp(sources[i].name, file) != 0) continue;
        const char *begin = sources[i].begin, *end;
        while ((end = memchr(begin, '\n', (size_t)(sources[i].end - begin))) && line > 1) begin = end + 1, line--;
        if (line > 1) break;
        if (!end) end = sources[i].end;
        return (Source){file, begin, end > begin && end[-1] == '\r' ? end - 1 : end};
    }
    return (Source){0};
}

static bool is_control(char c) { return ((unsigned char)c < ' ' && c != '\t') || c == '\177'; }
static bool continues_character(char c) { return (c & 0xc0) == 0x80; }

// Text from the input must not steer the terminal.
static void print_plain(const char *begin, const char *end) {
    for (; begin < end; begin++) fputc(is_control(*begin) ? '?' : *begin, stderr);
}

static void quote_line(Source line, uint32_t column) {
    if (memchr(line.begin, 0, (size_t)(line.end - line.begin))) return;
    const char *caret = column <= line.end - line.begin ? line.begin + column - 1 : line.end;
    const char *begin = caret - line.begin > QUOTE_WIDTH ? caret - QUOTE_WIDTH / 2 : line.begin;
    const char *end = line.end - caret > QUOTE_WIDTH ? caret + QUOTE_WIDTH / 2 : line.end;
    if (begin > line.begin) fputs("...", stderr);
    print_plain(begin, end);
    fprintf(stderr, "%s\n%s", end < line.end ? "..." : "", begin > line.begin ? "   " : "");
    for (; begin < caret; begin++)
        if (!continues_character(*begin)) fputc(*begin == '\t' ? '\t' : ' ', stderr);
    fprintf(stderr, "%s^%s\n", colour("\033[1;32m"), colour("\033[0m"));
}

static uint32_t first_column(Source line) {
    const char *first = line.begin;
    while (first < line.end && (*first == ' ' || *first == '\t')) first++;
    return (uint32_t)(first - line.begin) + 1;
}

void print_message(Spot at, const char *severity, const char *message) {
    fprintf(stderr, "%s%s:", colour("\033[1m"), at.file ? at.file : tool_name);
    if (at.line) fprintf(stderr, "%u:%u:", at.line, at.column);
    fprintf(stderr, " %s%s:%s ", colour(strcmp(severity, "error") ? "\033[34m" : "\033[31m"), severity,
            colour("\033[0m"));
    print_plain(message, strchr(message, '\0'));
    fputc('\n', stderr);
    if (at.line_begin != at.line_end) quote_line((Source){at.file, at.line_begin, at.line_end}, at.column);
    fflush(stderr);
}

void print_diagnostic(void *unused, const lw_diagnostic *diagnostic) {
    (void)unused;
    Source line = find_line(diagnostic->file, diagnostic->line);
    uint32_t column = diagnostic->column ? diagnostic->column : line.name ? first_column(line) : 1;
    print_message((Spot){diagnostic->file, diagnostic->line, column, line.begin, line.end},
                  diagnostic->severity == LW_ERROR ? "error" : "remark", diagnostic->message);
}

static void print_error(const char *format, va_list arguments) {
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    print_diagnostic(NULL, &(lw_diagnostic){.severity = LW_ERROR, .message = message});
}

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    exit(EXIT_BAD_INPUT);
}

void die_of_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", tool_name);
    exit(EXIT_BAD_USAGE);
}

void require(lw_status status) {
    if (status != LW_OK) exit(EXIT_BAD_INPUT);
}

void require_usage(lw_status status) {
    if (status != LW_OK) exit(status == LW_BAD_INPUT ? EXIT_BAD_USAGE : EXIT_BAD_INPUT);
}

void *require_memory(void *block) {
    if (!block) die("out of memory");
    return block;
}

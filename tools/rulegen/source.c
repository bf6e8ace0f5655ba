#include "tools/rulegen/source.h"

#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Arena arena;
static Strings paths_read;

void start_afresh(Failure *failure) {
    arena_init(&arena, (Allocator){0}, failure);
    paths_read = (Strings){0};
}

void error_at(Location at, const char *format, ...) {
    if (at.line)
        fprintf(stderr, "%s:%u:%u: error: ", at.file, at.line, at.column);
    else
        fprintf(stderr, "%s: error: ", at.file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

const char *format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format(&arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *upper_case(const char *text) {
    char *copy = arena_string(&arena, text, strlen(text));
    for (char *c = copy; *c; c++) *c = (char)toupper((unsigned char)*c);
    return copy;
}

const char *quoted(const char *text) {
    Text literal = new_text();
    text_char(&literal, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '?') text_char(&literal, '\\');
        if (isprint((unsigned char)*text))
            text_char(&literal, *text);
        else
            text_format(&literal, "\\%03o", (unsigned char)*text);
    }
    text_char(&literal, '"');
    return text_finish(&literal);
}

void line_directive(Text *out, Location at) { text_format(out, "\n#line %u %s\n", at.line, quoted(at.file)); }

const char *path_beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return format("%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

static const char *try_reading(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    Text text = new_text();
    for (size_t count; (count = fread(text_reserve(&text, BUFSIZ), 1, BUFSIZ, file));) text.length += count;
    bool failed = ferror(file);
    fclose(file);
    return failed ? NULL : text_finish(&text);
}

const char *read_file(const char *path, Location wanted_at) {
    const char *text = try_reading(path);
    if (!text) error_at(wanted_at, "cannot read %s: %s", path, strerror(errno));
    APPEND(paths_read, path);
    if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
        error_at((Location){path, 1, 1}, "this file is in UTF-16; save it as UTF-8");
    return strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;
}

void write_file(const char *path, const char *text) {
    const char *present = try_reading(path);
    if (present && equal(present, text)) return;
    FILE *file = fopen(path, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file))
        error_at((Location){.file = path}, "cannot write: %s", strerror(errno));
}

const Strings *files_read(void) { return &paths_read; }

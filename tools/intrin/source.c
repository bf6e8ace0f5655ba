#include "tools/intrin/source.h"

#include "tools/common/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Arena arena;
static Subject present_subject;

static const char *format_list(const char *pattern, va_list arguments) {
    char buffer[256];
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(buffer, sizeof buffer, pattern, arguments);
    char *text = arena_allocate(&arena, length + 1);
    if (length < sizeof buffer)
        memcpy(text, buffer, length + 1);
    else
        vsnprintf(text, length + 1, pattern, again);
    va_end(again);
    return text;
}

const char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = format_list(pattern, arguments);
    va_end(arguments);
    return text;
}

Subject set_subject(Subject subject) {
    Subject earlier = present_subject;
    present_subject = subject;
    return earlier;
}

void fail_at_column(Place place, uint32_t column, const char *message) {
    Subject subject = present_subject;
    if (subject.instance)
        message = format("in '%s', for %s: %s", subject.entry, subject.instance, message);
    else if (subject.entry)
        message = format("in '%s': %s", subject.entry, message);
    print_diagnostic(NULL, &(lw_diagnostic){LW_ERROR, place.file->name, place.line, column, message});
    exit(EXIT_BAD_INPUT);
}

void fail(Place place, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *message = format_list(pattern, arguments);
    va_end(arguments);
    fail_at_column(place, 0, message);
}

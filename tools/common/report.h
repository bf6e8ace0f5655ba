// How the tools speak and stop: diagnostics on standard error, and exit codes.
#pragma once

#include "lanewise/lanewise.h"

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

void set_tool_name(const char *name);
// Diagnostics in the file of this name will quote their line from `text`, which must last.
void remember_source(const char *name, const char *text, size_t size);
// A place in a file. The line is without its end, and empty if it is not known.
typedef struct {
    const char *file;      // NULL for the tool itself
    uint32_t line, column; // from 1; the line is 0 for the whole file
    const char *line_begin, *line_end;
} Spot;

// `severity` is "error", "remark" or "note". Quotes the line, with a caret under the column.
void print_message(Spot at, const char *severity, const char *message);
// An lw_diagnostic_handler.
void print_diagnostic(void *unused, const lw_diagnostic *diagnostic);

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void die_of_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));
// Exits unless the call went well. Why it did not has been printed by then.
void require(lw_status status);
void require_usage(lw_status status);
// Passes on the result of malloc and the like.
void *require_memory(void *block);

#include "support/failure.h"

#include <stdarg.h>
#include <stdio.h>

static _Noreturn void unwind(Failure *failure, FailureKind kind, uint32_t line, uint32_t column) {
    failure->kind = kind;
    failure->line = line;
    failure->column = column;
    longjmp(failure->landing, 1);
}

void fail_at(Failure *failure, uint32_t line, uint32_t column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    unwind(failure, FAILURE_BAD_INPUT, line, column);
}

void fail_internally(Failure *failure, uint32_t line, const char *format, ...) {
    int used = snprintf(failure->message, sizeof failure->message, "internal error: ");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message + used, sizeof failure->message - (size_t)used, format, arguments);
    va_end(arguments);
    unwind(failure, FAILURE_INTERNAL, line, 0);
}

void fail_out_of_memory(Failure *failure) {
    snprintf(failure->message, sizeof failure->message, "out of memory");
    unwind(failure, FAILURE_OUT_OF_MEMORY, 0, 0);
}

void fail_output(Failure *failure) {
    snprintf(failure->message, sizeof failure->message, "cannot write the output");
    unwind(failure, FAILURE_OUTPUT, 0, 0);
}

void fail_again(Failure *failure, const Failure *caught) {
    if (failure != caught) snprintf(failure->message, sizeof failure->message, "%s", caught->message);
    unwind(failure, caught->kind, caught->line, caught->column);
}

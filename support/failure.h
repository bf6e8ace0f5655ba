// Errors unwind to the API entry point that set `landing`. All memory is in arenas, so nothing leaks on the way.
#pragma once

#include <setjmp.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum { FAILURE_BAD_INPUT = 1, FAILURE_OUT_OF_MEMORY, FAILURE_INTERNAL, FAILURE_OUTPUT } FailureKind;

typedef struct Refusals Refusals;

typedef struct {
    jmp_buf landing;
    FailureKind kind;
    uint32_t line, column; // from 1; 0 if unknown
    char message[512];
    Refusals *refusals; // may be NULL; see refuse_and_go_on
} Failure;

_Noreturn void fail_at(Failure *failure, uint32_t line, uint32_t column, const char *format, ...) PRINTF_LIKE(4, 5);
_Noreturn void fail_internally(Failure *failure, uint32_t line, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void fail_out_of_memory(Failure *failure);
// The receiver of some text refused it.
_Noreturn void fail_output(Failure *failure);
// Passes on a failure that another landing caught.
_Noreturn void fail_again(Failure *failure, const Failure *caught);

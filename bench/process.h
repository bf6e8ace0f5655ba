// Runs commands in a scratch folder, and measures them.
#pragma once

#include "support/failure.h"

#include <stdbool.h>

typedef struct {
    double seconds; // of processor time, which other work on the machine disturbs less than it does the clock
    double mebibytes;
} Usage;

// The folder is removed when the benchmark ends, unless that is by an error.
void enter_scratch(void);
void leave_scratch(void);

// The string lasts until the benchmark ends.
char *formatted(const char *format, ...) PRINTF_LIKE(1, 2);

// A shell command's diagnostics go to the file `errors`.
bool try_shell(const char *format, ...) PRINTF_LIKE(1, 2);
void shell(const char *format, ...) PRINTF_LIKE(1, 2);
// What a command prints, without the last newline; NULL if it fails.
char *shell_output(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void die_of_command(const char *what);

// The least usage of several runs. No shell is started, so `command` is only split at its spaces.
Usage measure(const char *command, unsigned runs);

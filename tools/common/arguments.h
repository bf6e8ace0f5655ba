// Reads a command line by a table of flags, from which --help is also made.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// One of `on`, `text` and `number` says where the flag goes.
typedef struct {
    const char *name;  // with its dashes; NULL ends the table
    const char *value; // what --help calls its value, if it takes one
    const char *help;
    bool *on;
    const char **text;
    uint64_t *number;
} Flag;

typedef struct {
    const char *name, *operands, *summary;
    const Flag *flags;
} Command;

// Answers --help and --version itself. Moves the operands to the front of `argv`, and returns their number.
int read_arguments(const Command *command, int argc, char **argv);

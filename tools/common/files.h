// Whole files in, and whole files out. "-" is standard input or output. Any failure ends the tool.
#pragma once

#include "lanewise/lanewise.h"

typedef struct {
    const char *name; // for diagnostics
    char *bytes;      // followed by a zero byte
    size_t size;
    bool is_mapped;
} Input;

// The bytes can be changed.
Input read_file(const char *path);
// The bytes cannot be changed, and last until the tool ends: diagnostics quote from them.
Input read_source(const char *path);
// Refuses UTF-16, a binary file and lines that end in a carriage return alone, as the library does in what it reads.
void require_plain_text(const Input *input);
// Gives back the memory of a source that was read through; its bytes come back if they are looked at again.
void set_source_aside(const Input *source);

typedef struct Output Output;

// One at a time. A regular file is replaced only by finish_output, so it stays as it was if the tool ends earlier.
Output *open_output(const char *path);
bool is_terminal(const Output *output);
lw_output writer_for(Output *output);
void finish_output(Output *output);

// All three steps at once.
void replace_file(const char *path, const void *bytes, size_t size);
// For what was printed without an Output.
void flush_standard_output(void);

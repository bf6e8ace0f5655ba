// One function's printed IR, line by line.
#pragma once

#include "support/text.h"

#include <stdbool.h>

typedef struct {
    const char *text;     // without its `line N`
    uint32_t source_line; // 0 if unknown
    bool is_new;          // the listing before has no such line
    uint32_t old_index;   // otherwise, where it has it
} Line;

typedef struct {
    const char *pass; // what made it
    ARRAY(Line) lines;
    bool differs; // from the listing before
} Listing;

// A function as it was read, and after each pass.
typedef ARRAY(Listing) History;
typedef ARRAY(History) Histories;

// `text` is the function as printed with source lines, and must last; it is cut up in place.
Listing read_listing(Arena *arena, const char *pass, char *text);

static inline bool is_label(const Line *line) { return line->text[0] == 'b' || !strcmp(line->text, "entry:"); }

// A value, %N, or a block other than the entry, bN.
typedef struct {
    const char *begin, *digits, *end;
    uint32_t number;
    bool is_block, is_definition;
} Name;

// Finds the line's next name. Start with a Name of all zeros.
bool next_name(const Line *line, Name *name);
// One more than the highest number of a name.
uint32_t name_limit(const Listing *listing);
// The function's name, as printed.
const char *function_name(Arena *arena, const Listing *listing);

// String and numeric variables, and the arithmetic of `[[#...]]`.
#pragma once

#include "tools/check/source.h"

// Holds every int64_t and every uint64_t.
__extension__ typedef __int128 Number;

typedef struct {
    char conversion; // one of "udxX", or 0 if none was given
    bool with_0x;
    int min_digits;
} NumberFormat;

typedef struct {
    Span name;
    Span text; // as it was matched
    bool is_number;
    Number number;
    NumberFormat format;
} Variable;

typedef struct {
    Variable *items;
    size_t count;
} Variables;

const Variable *variables_find(const Variables *variables, Span name);
void variables_set(Variables *variables, Variable variable);

// Consumes a variable's name; the result is empty if there is none.
Span take_name(Span *span);

// Consumes a format such as `%.8x,`, if there is one. Returns false if it is malformed.
bool take_format(Span *span, NumberFormat *format);
void print_number_regex(FILE *out, NumberFormat format);
// Returns false if the format cannot show the number.
bool print_number(FILE *out, Number number, NumberFormat format);
// Reads text that matched the format's regex. Returns false if it does not fit 64 bits.
bool read_number(Span text, NumberFormat format, Number *number);

// Reports what is wrong with `expression`, a part of `source`. A format that is not yet set becomes that of the first
// variable used.
bool evaluate(const Source *source, Span expression, const Variables *variables, Number *value, NumberFormat *format);

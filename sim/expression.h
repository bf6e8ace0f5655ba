// Integer expressions in assembly text.
#pragma once

#include "sim/assembler.h"

typedef struct {
    uint64_t bits;
    bool has_symbols; // then `bits` is right only in the second pass
    int addresses;    // symbols added less symbols subtracted: 1 for an address, 0 for a number
} Value;

Value read_expression(Assembler *assembler);
// An expression without symbols.
int64_t read_constant(Assembler *assembler, int64_t least, int64_t most);

// Fails unless the value is without symbols and within the bounds.
int64_t require_constant(const Assembler *assembler, Place place, Value value, int64_t least, int64_t most);

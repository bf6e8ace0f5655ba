// The assembler's symbol table.
#pragma once

#include "sim/lexer.h"

typedef struct {
    Word name;
    // A numeric label such as `1:` is a new symbol at each definition, numbered from 2; instance 1 counts them.
    // Other symbols have instance 0.
    unsigned instance;
    unsigned definitions[2]; // how many each pass has seen
    bool is_weak;
    size_t section;
    uint64_t offset;
} Symbol;

typedef struct {
    Symbol **slots;
    size_t capacity, count;
} Symbols;

// Finds or adds a symbol.
Symbol *symbols_get(Run *run, Symbols *symbols, Word name, unsigned instance);

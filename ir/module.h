// A module is a list of symbols: functions, data, and names defined elsewhere.
#pragma once

#include "ir/graph.h"

typedef enum {
    LINKAGE_EXPORTED,
    LINKAGE_HIDDEN, // seen by the other objects of the same library only
    LINKAGE_INTERNAL,
    LINKAGE_WEAK,
} Linkage;

// A pointer-sized field of some data that holds the address of a symbol.
typedef struct {
    uint64_t offset;
    SymbolId symbol;
    int64_t addend;
} Relocation;

#define MAX_DATA_SIZE (UINT64_C(1) << 40)
enum { MAX_DATA_ALIGNMENT = 1 << 30 };

typedef struct {
    uint64_t size;
    uint32_t alignment;
    bool read_only;
    const uint8_t *bytes;          // NULL if all are zero
    ARRAY(Relocation) relocations; // by rising offset
} Data;

// Defined elsewhere if it has neither a function nor data.
typedef struct {
    const char *name; // any bytes but zero
    Linkage linkage;
    bool is_inline; // an internal function whose calls the inline pass replaces
    Function *function;
    Data *data;
    uint32_t line;
} Symbol;

struct Module {
    Arena *arena;
    unsigned pointer_bits; // 32 or 64; 0 while neither the input nor a target has said, and then 64 is assumed
    bool has_inline_functions;
    OpTable target_ops;
    ARRAY(Symbol) symbols;
    Interner names;
};

Module *new_module(Arena *arena);
// Finds the symbol, or adds it as one defined elsewhere.
SymbolId module_symbol(Module *module, const char *name, size_t length);
// NULL if there is none.
Symbol *find_symbol(const Module *module, const char *name);
static inline Symbol *symbol_at(const Module *module, SymbolId id) { return &module->symbols.items[id]; }
static inline unsigned pointer_bits(const Module *module) { return module->pointer_bits ? module->pointer_bits : 64; }

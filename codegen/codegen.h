// From selected instructions to assembly text. Functions only read their module, so each may go through these steps on
// a thread of its own; the file is emit_module_start, their texts in order, then emit_module_end.
#pragma once

#include "codegen/finalize.h"
#include "ir/module.h"
#include "support/text.h"

// Gives every operand its register, and adds the moves, spills and reloads that this takes.
void allocate_registers(MFunction *function);
// Fails internally unless every use in an allocated function reads the value that it names. For tests and debugging.
void check_allocation(const MFunction *function);
// For Target.after_allocating: adds the instructions that set Target.length.
void set_length_register(MFunction *function);

// A constant that the code of one function reads.
typedef struct {
    SymbolId function;
    uint32_t index; // in that function's pool
    PoolEntry entry;
} PoolUse;

typedef ARRAY(PoolUse) PoolUses;

// Prints a function, and adds the constants that it reads to `pool`. That list and its bytes come from
// `out`'s arena, so they outlive the function's. `line_comments` notes the source line wherever it changes.
void emit_function(const Listing *listing, bool line_comments, Text *out, PoolUses *pool);
void emit_module_start(const Target *target, const Module *module, Text *out);
// Follows that, if functions will note their lines.
void emit_source_files(const Target *target, const Module *module, const char *module_name, Text *out);
// Prints the module's data, and the constants of all its functions, of which equal ones share an entry.
void emit_module_end(const Target *target, const Module *module, const PoolUse *pool, size_t pool_count, Text *out);

// Writing the C++: a function's instructions become statements, which get their delays and are then printed.
#pragma once

#include "codegen/syntax.h"

enum { HOST_CLASS = 1, ARRAY_CLASS = 2, SCRATCH_REGISTER = 31, PASSED_BYTES = 1 << 24 };

enum {
    ON_ARRAY = 1 << 0, // adds one instruction to the kernel
    SETS_FLAGS = 1 << 1,
    READS_CARRY = 1 << 2,
    OPENS_WHERE = 1 << 3,
    CLOSES_WHERE = 1 << 4,
    REACHES_ROW = 1 << 5, // with a register, as data or as the address
    USES_HIDDEN = 1 << 6, // the product or the shift register
    IS_ORDERED = 1 << 7,  // touches memory, rows or sums
    IS_WAIT = 1 << 8,
    IS_CALL = 1 << 9, // which nothing may pass
    IS_PINNED = 1 << 10,
    IS_MASKED = 1 << 11,
};

typedef struct {
    const char *text; // without its semicolon
    RegSet reads[REG_CLASSES], writes[REG_CLASSES];
    unsigned traits;
    unsigned wait; // cycles, if they are known
    uint32_t line;
} Statement;

typedef ARRAY(Statement) Statements;

typedef struct {
    Printer *printer;
    const MFunction *function;
    Statements statements;             // of the piece at hand
    Interner spill_slots[REG_CLASSES]; // numbered by their offsets
    RegSet variables;
    uint32_t line;
} Writer;

// statements.c
void add_statements(Writer *writer, const Inst *inst);
// For the host alone; it keeps its place.
void add_fixed_statement(Writer *writer, const char *text);
// One line of a form.
const char *spell_form(Writer *writer, const Inst *inst, const char *form);
void spell_operand(Writer *writer, Text *out, const Operand *operand);

// delays.c: joins where-blocks, and fills each delay with other statements, or else with NOPs.
void arrange_statements(Statements *statements, Arena *arena);

// calls.c
// The type, name and scalar parameters of a function of the module.
void print_signature(Printer *printer, SymbolId symbol);
void add_entry(Writer *writer);
void add_call(Writer *writer, const Inst *call);
void add_return(Writer *writer);

// function.c
void print_host_function(Printer *printer, bool line_comments);

// module.c
void print_name(const Module *module, Text *out, SymbolId symbol);

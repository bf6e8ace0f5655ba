// The part of an assembler that is the same for every target: labels, sections, expressions and directives.
//
// It reads the text twice. The first pass measures, and the second fills memory, so the size of a statement must not
// depend on a symbol's value. Instructions are never encoded: the target keeps each as a record of its own design.
#pragma once

#include "sim/memory.h"
#include "sim/symbols.h"

typedef struct Assembler Assembler;

typedef struct {
    unsigned address_size, instruction_size;
    size_t record_size;
    // Reads the operands, and adds the instruction or a macro's several.
    void (*read_instruction)(Assembler *assembler, Word mnemonic);
    void (*add_nop)(Assembler *assembler);
} Dialect;

typedef struct {
    uint64_t entry; // the address of the job's function
    // One record for each instruction-sized step from `base`; all zeros where there is no instruction.
    uint64_t base;
    void *records;
    size_t record_count;
} Program;

typedef enum { SECTION_CODE, SECTION_READ_ONLY, SECTION_DATA, SECTION_ZERO } SectionKind;

typedef struct {
    Word name;
    SectionKind kind;
    uint64_t size; // so far in this pass
    uint64_t alignment, base;
    uint8_t *bytes; // NULL in the first pass
} Section;

typedef enum { PASS_MEASURE, PASS_FILL } Pass;

struct Assembler {
    Run *run;
    const Dialect *dialect;
    Pass pass;
    Lexer lexer;
    Place statement;
    Symbols symbols;
    Section *sections;
    size_t section_count, current_section;
    Program program;
    void *discarded_record;
};

// Assembles the job's text into `memory`.
Program assemble(Memory *memory, const Dialect *dialect);

void assembler_select_section(Assembler *assembler, Word name, SectionKind kind);
void assembler_define(Assembler *assembler, Symbol *symbol);
// The address of the next byte; as a symbol's, it is right only in the second pass.
uint64_t assembler_address(const Assembler *assembler);
// Fails if the symbol is undefined, unless it is weak: then it is 0.
uint64_t assembler_symbol_address(const Assembler *assembler, const Symbol *symbol, Place use);
// The label that `1f` or `1b` means.
Symbol *assembler_numeric_label(Assembler *assembler, Word number, bool is_forward);

// Appends `count` little-endian values of `size` bytes.
void assembler_add_data(Assembler *assembler, uint64_t value, unsigned size, uint64_t count);
void assembler_align(Assembler *assembler, uint64_t alignment, uint8_t fill);
// Returns the record for the target to fill.
void *assembler_add_instruction(Assembler *assembler);

// How a target spells addresses and directives; and frames and copies, if it has no table of instructions.
#pragma once

#include "codegen/codegen.h"
#include "codegen/finalize.h"

enum { MAX_PREFIX = 8, WIDTH_LEVELS = 20 };

typedef struct {
    const Target *target;
    const Syntax *syntax;
    const Module *module;
    const MFunction *function; // NULL at the end of the module
    Text *out;
    Frame frame;
    bool *reads_pool_entry;
    const RegisterView *views[REG_CLASSES][WIDTH_LEVELS]; // by the log2 of the bits that a register holds, rounded up
    char prefix[MAX_PREFIX];                              // of a register
    char label_start[16];                                 // ".LB", the function's number and "_"
    unsigned prefix_length, label_start_length;
    bool target_flag;   // for the hooks of one function to share
    void *target_state; // likewise
} Printer;

// For a target whose output is no assembly: these print all of it, and the rest of its Syntax is empty.
typedef struct {
    void (*print_module_start)(Printer *printer);
    void (*print_function)(Printer *printer, bool line_comments);
} Language;

typedef struct Templates Templates;

// Hooks that print instructions print whole lines.
struct Syntax {
    const Language *language;   // NULL for assembly
    const char *comment;        // starts one
    bool has_relative_tables;   // a jump table holds 32-bit distances from its start, not addresses
    const Templates *templates; // if not NULL, they stand in for the hooks that are left out

    // These may be left out. Those that name no default are then empty.
    const char *register_prefix;     // before every register's name; at most 8 bytes
    const char *function_alignment;  // lines of directives; ".p2align 2"
    const char *loop_alignment;      // likewise, before an innermost loop
    const char *relocated_constants; // the line that opens the section for read-only data with addresses in it; .rodata
    const char *word_directive;      // for 4 bytes of data; ".long"
    const char *module_start, *module_end;
    uint32_t branch_reach; // the most machine instructions that a conditional branch can span; no limit

    void (*print_address)(Printer *printer, const Operand *address);
    // Optional. Prints an operand that has a modifier, as in `{x:v}`, and with FORM_OWN_WIDTH a register that has none.
    void (*print_modified)(Printer *printer, const Operand *operand, char modifier);
    void (*print_mask)(Printer *printer, Reg mask, bool zeroes); // after the operands of a masked instruction
    void (*print_preamble)(Printer *printer);                    // optional: what goes before the function's label
    bool (*is_reserved_name)(const char *name);                  // optional: whether a symbol would be misread
    // Optional. Runs before an instruction's operand that is a name in quotes, which not every assembler takes as it
    // is.
    void (*prepare_quoted_operand)(Printer *printer, const Symbol *symbol);

    // In the place of Frames.
    const char *jump; // the text before the label
    const char *trap;
    // Completes `printer->frame`.
    void (*print_prologue)(Printer *printer);
    void (*print_return)(Printer *printer, const Inst *inst);
    // INST_MOVE between two different registers, INST_LOAD, INST_STORE or INST_ADDRESS.
    void (*print_copy)(Printer *printer, const Inst *inst);
    // Optional. Runs before a form with this address, and may print what it takes to reach it.
    void (*prepare_address)(Printer *printer, const Inst *inst, Operand *address);
    void (*prepare_call)(Printer *printer, const Inst *call); // optional
};

// The target's Syntax, with the defaults and its templates in place of what it leaves out.
const Syntax *complete_syntax(const Target *target, Arena *arena);

// Under the name that it has when holding `bits` bits.
void print_register_piece(Printer *printer, Reg reg, unsigned bits, unsigned piece);
static inline void print_register(Printer *printer, Reg reg, unsigned bits) {
    print_register_piece(printer, reg, bits, 0);
}
// `text`, such as a mnemonic, then a register and a comma.
void print_start(Printer *printer, const char *text, Reg reg, unsigned bits);
void print_number(Printer *printer, const char *before, int64_t number, const char *after);
void print_symbol(Printer *printer, SymbolId id);
// The same, as the operand of an instruction.
void print_symbol_operand(Printer *printer, SymbolId id);
_Noreturn void fail_to_spell(const Printer *printer, const Symbol *symbol);
// The label of an address whose base is a symbol or a pool entry.
void print_base_label(Printer *printer, const Operand *address);
void print_pool_label(Text *out, SymbolId function, uint32_t index);
void print_constant_table(Printer *printer, const ConstantTable *table);
// With its sign; nothing for 0.
void print_addend(Text *out, int64_t addend);
// `directive`, then the name, and no end of line.
void print_symbol_directive(Printer *printer, const char *directive, SymbolId symbol);
// The linkage and visibility.
void print_binding(Printer *printer, SymbolId id);
// `type` is "function" or "object".
void print_symbol_type(Printer *printer, SymbolId symbol, const char *type);
// These open a section of sections.h: a definition's, the present function's, and those of its tables.
void print_section_of(Printer *printer, SymbolId id);
void print_function_section(Printer *printer);
void print_table_section(Printer *printer);
void print_exception_table_section(Printer *printer);
// The binding, the type and the label.
void print_definition(Printer *printer, SymbolId symbol, const char *type);

static inline unsigned copied_bytes(const Printer *printer, const Inst *inst) {
    return bytes_of_copy(printer->function, inst);
}
static inline Type operand_type(const Printer *printer, const Operand *operand) {
    return type_of_operand(printer->function, operand);
}
// Makes an address in the frame a register and an offset. Any other stays as it is.
static inline void resolve_frame_address(const Printer *printer, Operand *address, Reg stack_pointer) {
    if (is_in_frame(address)) place_in_frame(printer->function, &printer->frame, address, stack_pointer);
}

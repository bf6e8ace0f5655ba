// From a listing to machine code. A function is encoded on its own: whatever lies outside it is left as a fixup.
#pragma once

#include "codegen/finalize.h"
#include "codegen/object/linking.h"

typedef enum {
    FIXUP_SYMBOL, // `id` is a SymbolId
    FIXUP_POOL,   // `id` is an index in the function's pool
    FIXUP_TABLE,  // `id` is an index in EncodedFunction.tables
} FixupBase;

typedef struct {
    uint32_t offset;
    uint16_t type; // of the ELF relocation
    uint8_t base;
    uint32_t id;
    int64_t addend;
} Fixup;

// In memory, each entry is the 32-bit distance from the start of the table to its target.
typedef struct {
    const uint32_t *targets; // offsets in the function
    uint32_t count;
} EncodedTable;

typedef struct {
    uint32_t offset, line;
} LineMark;

typedef struct {
    SymbolId symbol;
    const uint8_t *bytes;
    uint32_t size, alignment;
    ARRAY(Fixup) fixups; // by rising offset
    ARRAY(EncodedTable) tables;
    Catchers catchers;     // their places are offsets
    const PoolEntry *pool; // those that no fixup names have no bytes
    uint32_t pool_count;
    const uint8_t *unwind; // the instructions of its entry in the unwind tables
    uint32_t unwind_size;
    bool signs_with_b_key; // its return address, so that its entry needs the augmentation "B"
    ARRAY(LineMark) lines; // wherever the source line changes, if asked for
} EncodedFunction;

// The result and all that it points to come from `arena`, so they can outlive the listing.
EncodedFunction encode_function(const Listing *listing, bool wants_lines, Arena *arena);
Catchers copy_catchers(const Catchers *catchers, Arena *arena);

// The rest is for a target's encoder.

typedef enum {
    ARGUMENT_REGISTER,
    ARGUMENT_NUMBER,
    ARGUMENT_WORD,
    ARGUMENT_SYMBOL,
    ARGUMENT_ADDRESS,
    ARGUMENT_LABEL,
    ARGUMENT_TABLE
} ArgumentKind;

// A term of a line with its operand looked up.
typedef struct {
    uint8_t kind;
    Reg reg;
    uint8_t width;          // as after FORM_OPERAND
    uint8_t subscript;      // if not 0, 1 more than it
    uint16_t bits;          // at which a register is named, unless it has a modifier
    uint16_t suffix;        // a word, or 0
    int64_t number;         // also a word, a label or the index of a table
    const Operand *operand; // NULL for a literal
} Argument;

// A branch to a label of the function, whose length may depend on the distance.
typedef struct {
    uint32_t offset, code;
    Label label; // NO_LABEL for the padding before a loop
    uint8_t size;
} Branch;

typedef struct {
    const Listing *listing;
    const FinalInst *inst; // the one being encoded
    Text bytes;            // without the branches
    ARRAY(Branch) branches;
    ARRAY(Fixup) fixups;
} Assembly;

struct Encoder {
    uint16_t elf_machine, elf_flags;
    const Linking *linking;
    uint32_t function_alignment, loop_alignment; // the second is 0 for none
    uint8_t shortest_branch;
    // Adds the instruction if the row's kinds fit the arguments, of which one beyond the last is all zeros. There is
    // room for MAX_INSTRUCTION_BYTES.
    bool (*encode)(Assembly *assembly, const Row *row, const Argument *arguments);
    // The distance is from the start of the branch. 0 if it cannot reach.
    unsigned (*branch_size)(uint32_t code, int64_t distance);
    void (*write_branch)(uint8_t *to, const Branch *branch, int64_t distance);
    void (*write_padding)(uint8_t *to, uint32_t size); // instructions that do nothing
};

enum { MAX_INSTRUCTION_BYTES = 16 };

void add_branch_to(Assembly *assembly, Label label, uint32_t code);
// For the field that starts `offset` bytes into the instruction, which is not yet added. `place` is a symbol, an
// address with a label for its base, or a table.
void add_fixup(Assembly *assembly, unsigned offset, unsigned type, const Argument *place, int64_t addend);

// How to find the caller's registers from any instruction, as DWARF's call frame information says it. The frame's
// address is the stack pointer before the call.
#pragma once

#include "codegen/target.h"
#include "support/text.h"

typedef enum {
    UNWIND_FRAME_OFFSET, // the frame's address is `offset` past the same register as before
    UNWIND_FRAME,        // it is `offset` past `reg`
    UNWIND_FRAME_STORED, // it is `addend` past the word that lies `offset` past `reg`
    UNWIND_SAVED,        // `reg` lies `offset` past it
    UNWIND_RESTORED,
    UNWIND_REMEMBER,
    UNWIND_RECALL,
    UNWIND_SIGNATURE, // the return address gains or loses one
} UnwindKind;

typedef struct {
    uint8_t kind;
    Reg reg;
    int32_t offset, addend;
} UnwindNote;

// What every function's entry in the unwind tables starts from.
struct Unwinding {
    uint8_t numbers[REG_CLASSES][REGS_PER_CLASS]; // DWARF's, of the registers
    uint8_t return_column, code_unit;
    int8_t data_unit;
    uint8_t at_entry[8], at_entry_size; // the instructions that describe a function before its prologue
};

void print_unwind_note(Text *out, const Unwinding *unwinding, const UnwindNote *note);
void encode_unwind_note(Text *out, const Unwinding *unwinding, const UnwindNote *note);
// The next notes hold from `bytes` further on.
void encode_unwind_advance(Text *out, const Unwinding *unwinding, uint32_t bytes);
// LEB128.
void encode_unsigned(Text *out, uint64_t value);
void encode_signed(Text *out, int64_t value);

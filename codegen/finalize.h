// The last form of a function: one list of instructions, with its frame, copies and jumps. The printer and the encoder
// only read it.
#pragma once

#include "codegen/exception_tables.h"
#include "codegen/frame.h"
#include "codegen/unwind.h"
#include "ir/module.h"

typedef uint32_t Label; // of a piece, it is its id

typedef enum {
    FINAL_LINE,
    FINAL_LABEL,
    FINAL_LOOP_ALIGNMENT,
    FINAL_UNWIND,
    // What a target without Frames prints through the hooks of its Syntax.
    FINAL_PROLOGUE,
    FINAL_INST, // a copy or a return; or a form, to be prepared for
} FinalKind;

typedef struct {
    union {
        struct {
            const Line *line;
            const Operand *operands;
        };
        const Inst *inst;
        UnwindNote note;
    };
    Label label; // the one that it defines, or that its `{target}` names
    uint32_t source_line;
    Opcode opcode;
    uint8_t kind;
    bool names_table; // `label` is that of a jump table
    Reg mask;         // that it runs under, or 0
    bool zeroes;      // the lanes that are off
} FinalInst;

typedef ARRAY(FinalInst) FinalInsts;

typedef struct {
    Label label;
    const Label *targets;
    uint32_t count;
} JumpTable;

// A function's different constants of one size side by side, so that one address reaches them all. Its label is that of
// one more pool entry.
typedef struct {
    uint32_t *offsets; // by pool entry
    uint8_t *bytes;
    uint32_t entry_size, size;
    bool is_in_text; // just before the function
} ConstantTable;

typedef struct {
    const MFunction *function;
    const Symbol *symbol;
    Frame frame;
    FinalInsts insts;
    ARRAY(JumpTable) tables;
    Catchers catchers;       // their places are labels, and so are the next two
    Label start, end;        // of the function, if it has any
    ConstantTable constants; // if the target has asked for one
    uint32_t label_count;
    bool has_inner_loop;
    // While it is made.
    uint32_t source_line;
    bool target_flag;   // for the hooks of one function to share
    void *target_state; // likewise
} Listing;

// The instructions that a target adds round those that were selected.
struct Frames {
    uint32_t attributes; // those of a function that it honours
    Reg stack_pointer;
    Reg spare; // free once the arguments of a tail call are in place; 0 if there are no tail calls
    const Form *jump, *trap, *ret;
    const Form *landing; // with ATTRIBUTE_BRANCH_TARGETS, where a jump table or a second return leads
    // With machine.has_exceptions: these set abi.landed after a call that has returned, and where the unwinder lands.
    const Form *returned, *caught;
    // Completes `listing->frame`.
    void (*add_prologue)(Listing *listing);
    // Takes the frame down before a return or a tail call. True if that has also returned.
    bool (*add_epilogue)(Listing *listing, const Inst *exit);
    // INST_MOVE between two different registers, INST_LOAD, INST_STORE or INST_ADDRESS.
    void (*add_copy)(Listing *listing, const Inst *inst);

    // These may be left out.
    // Runs before a form with this address, and adds what it takes to reach it.
    void (*reach_address)(Listing *listing, const Inst *inst, Operand *address);
    void (*prepare_call)(Listing *listing, const Inst *call);
    // Adds instructions in the place of a pseudo-instruction.
    void (*expand)(Listing *listing, const FinalInst *pseudo);
    // May change the finished list, for what depends on neighbours.
    void (*revise)(Listing *listing);
};

// Adds the names that the frames of a module's functions call for. Do this before any of them is finalized.
void declare_frame_symbols(Module *module);
// `function` must be allocated. The result lives in its arena.
Listing *finalize(const MFunction *function);

// For the hooks. The operands must last as long as the listing.
void add_form(Listing *listing, const Form *form, const Operand *operands);
void add_form_copying(Listing *listing, const Form *form, const Operand *operands, size_t size);
#define ADD_FORM(listing, form, ...)                                                                                   \
    add_form_copying(listing, form, (const Operand[]){__VA_ARGS__}, sizeof(const Operand[]){__VA_ARGS__})
void add_note(Listing *listing, UnwindKind kind, Reg reg, int64_t offset);
void lay_out_constants(Listing *listing, uint32_t entry_size, bool is_in_text);
// The names of declare_frame_symbols.
#define THREAD_DATA_FINDER "__tls_get_addr"
Operand symbol_named(const Module *module, const char *name);
Operand stack_guard(const Listing *listing);
Operand stack_guard_failure(const Listing *listing);

// far_branches.c: turns each conditional branch that may not reach into its opposite, over a jump.
void lengthen_branches(Listing *listing, const Line *jump);

static inline Operand sized_register(Reg reg, unsigned bits) {
    Type type = bits <= 32 ? LANE_I32 : bits == 64 ? LANE_I64 : vector_of(LANE_I64, bits / 64);
    return (Operand){.reg = reg, .type = type};
}
static inline Operand address_past(Reg base, int64_t offset) {
    return (Operand){.kind = OPERAND_ADDRESS, .reg = base, .number = offset};
}
// The label of an address whose base is a symbol or a pool entry.
static inline Operand label_of(const Operand *address) {
    return (Operand){.kind = OPERAND_SYMBOL, .base = address->base, .id = address->id};
}
static inline Operand constant_table_label(const Listing *listing, int64_t offset) {
    return (Operand){.kind = OPERAND_SYMBOL, .base = BASE_POOL, .id = listing->function->pool.count, .number = offset};
}
static inline bool has_attribute(const Listing *listing, uint32_t attribute) {
    return listing->symbol->attributes & attribute;
}
static inline Opcode opcode_of(const Line *line, const Operand *operands) {
    return line->opcode_operand ? (Opcode)operands[line->opcode_operand - 1].number : line->opcode;
}
// The operand of a line's term, which must be one.
static inline const Operand *operand_at(const FinalInst *inst, unsigned term) {
    return &inst->operands[inst->line->terms[term].value];
}
static inline bool is_line_of(const FinalInst *inst, Opcode opcode) {
    return inst->kind == FINAL_LINE && inst->opcode == opcode;
}
// Makes an address in the frame a register and an offset. Any other stays as it is.
static inline void resolve_address(const Listing *listing, Operand *address) {
    if (is_in_frame(address))
        place_in_frame(listing->function, &listing->frame, address, listing->function->target->frames->stack_pointer);
}

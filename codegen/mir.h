// Machine instructions: what the selector makes and the allocator completes. finalize.h has their last form.
// Before allocation they are in SSA form over virtual registers, in the blocks of the IR function.
#pragma once

#include "codegen/rows.h"
#include "ir/cfg.h"

// A physical register: its class (1 to 3) times 64, plus its number. 0 is none.
typedef uint8_t Reg;
typedef uint32_t VReg; // 0 is none

typedef uint64_t RegSet; // of one class, by number

enum { REG_CLASSES = 4, REGS_PER_CLASS = 64, MAX_TUPLE = 4 };

static inline unsigned reg_class(Reg reg) { return reg / REGS_PER_CLASS; }
static inline unsigned reg_number(Reg reg) { return reg % REGS_PER_CLASS; }
static inline Reg make_reg(unsigned class, unsigned number) { return (Reg)(class * REGS_PER_CLASS + number); }
static inline RegSet reg_bit(Reg reg) { return (RegSet)1 << reg_number(reg); }

typedef enum {
    OPERAND_REGISTER,
    OPERAND_NUMBER,
    OPERAND_TEXT,   // only printed
    OPERAND_WORD,   // `id` is among InstructionSet.words
    OPERAND_SYMBOL, // `id` is a SymbolId, or with BASE_POOL an entry of the pool; `number` is added
    OPERAND_ADDRESS,
    OPERAND_STATE, // `id` is the VReg that a state register holds; `number` says if the instruction can do without it
    OPERAND_NONE,  // prints as nothing
} OperandKind;

typedef enum {
    ROLE_USE,
    ROLE_DEF,       // written after every use is read
    ROLE_EARLY_DEF, // shares no register with a use, unless tied to it; a scratch register is one that nobody reads
} OperandRole;

typedef enum {
    BASE_REGISTER,
    BASE_SLOT,     // `id` is a slot of the function
    BASE_SYMBOL,   // `id` is a SymbolId
    BASE_POOL,     // `id` is an index in MFunction.pool
    BASE_INCOMING, // the stack arguments of this function
    BASE_OUTGOING, // the stack arguments of its calls
    BASE_SPILL,    // `id` is the VReg whose spill slot it is
    BASE_DYNAMIC,  // just above the stack arguments of its calls, where the latest stack_allocate starts
} AddressBase;

// What becomes of the lanes that a mask turns off. A merging instruction has its result tied to their source.
typedef enum { MASK_NONE, MASK_MERGES, MASK_ZEROES } Masking;

// How an index of half a pointer's width is widened.
typedef enum { INDEX_WHOLE, INDEX_UNSIGNED, INDEX_SIGNED } IndexExtension;

typedef struct {
    uint8_t kind : 3;
    uint8_t extension : 2; // of an address: an IndexExtension
    uint8_t mode : 3;      // of an address: which of the target's
    bool steps : 1;        // of an address: the offset is added to the base afterwards instead, and a def is tied to it
    uint8_t role : 2;
    uint8_t piece : 2;   // which of the narrower names within the register it has; see RegisterView
    uint8_t subset : 2;  // if not 0, the register or base must be among RegisterClass.subsets[subset]
    bool commutes : 1;   // of a use that could be memory: it may trade places with the only other use
    Reg reg;             // of a register or an address's base: a constraint before allocation, the choice after it
    Reg index_reg;       // after allocation
    uint8_t tied;        // of a def: 1 + the index of the use whose register it overwrites, or 0
    uint8_t or_tied : 7; // likewise, a use that may trade places with that one
    bool is_length : 1;  // a number or a use that the length register must hold
    uint8_t base : 3, scale_log2 : 3;
    uint8_t masking : 2; // of the register that masks an INST_MASKED: a Masking
    // Of a use: if not 0, the instruction can read that many bytes from an address instead. Of an address: its bytes.
    uint8_t memory_bytes;
    Type type; // picks the register's name
    VReg vreg, index;
    union {
        uint32_t id;
        struct {
            uint8_t length, index;
        } run; // of a register: if the length is not 0, the operands of the run have consecutive registers
    };
    union {
        int64_t number; // also the offset of an address
        const char *text;
    };
} Operand;

// Assembly text with operands in it. FORM_OPERAND is followed by two bytes: 1 + the operand's index, then 1 + the
// log2 of the width in bytes to name a register at, or FORM_OWN_WIDTH, or a letter for Syntax.print_modified.
// FORM_PIECE times a piece may be added to a width.
// '\n' separates instructions.
enum { FORM_OPERAND = 1, FORM_TARGET = 2, FORM_OWN_WIDTH = 15, FORM_PIECE = 16, MAX_CLOBBERS = 4 };

// The instructions of one template, which the allocator sees as one. They are lines if the target has a table of
// instructions, and else text.
typedef struct Form {
    const Line *lines;
    const char *text;
    const struct Form *paired;  // of an access to operand 0: also moves one more operand, at the next address
    const char *inverse_text;   // of a branch: jumps if the condition is false
    Reg clobbers[MAX_CLOBBERS]; // ends at 0
    uint8_t line_count;
} Form;

typedef enum {
    INST_FORM,
    INST_MASKED,     // a form whose last line runs under the mask in one of its operands
    INST_CALL,       // a form, followed by fixed uses and defs; overwrites every register that a callee need not keep
    INST_ENTRY,      // first in the entry block: fixed defs of the register parameters
    INST_RETURN,     // last in a returning block: fixed uses of the results
    INST_BRANCH,     // last in a block with two edges: a form that goes to edge 0
    INST_TABLE_JUMP, // last in a switch block: a form whose operand picks an edge; FORM_TARGET is the table's label
    INST_MOVE,       // def, use
    INST_LOAD,       // def, address
    INST_STORE,      // use, address
    INST_ADDRESS,    // def, address: the address itself
} InstKind;

typedef struct {
    const Form *form;
    Operand *operands;
    uint16_t operand_count;
    uint8_t kind;
    bool is_inserted : 1; // by the allocator
    bool has_run : 1;
    bool is_tail_call : 1; // its last operand is the number of bytes that it passes on the stack
    bool returns_twice : 1;
    bool is_plain : 1;         // by the allocator: at most one result, and no register is fixed or limited
    bool catches : 1;          // its last operand is the number of its list of clauses
    uint8_t throwing_edge : 2; // 1 + the edge that its block takes just if it has caught something, or 0
    uint32_t line;
} Inst;

typedef ARRAY(Inst) Insts;
typedef ARRAY(VReg) VRegs;

typedef struct {
    BlockId target;
    VRegs args;
    Insts moves; // after allocation: what runs on the way
} MEdge;

// No edge and no INST_RETURN means a trap. One edge is a jump, which has no instruction of its own.
typedef struct {
    VRegs params;
    Insts insts;
    ARRAY(MEdge) edges;
    VReg length_mask; // of a loop that could do without it, if Target.after_selecting finds those
} MBlock;

// A constant has no defining instruction in any block: the allocator runs `rebuild` wherever it wants the value in a
// register, and never spills it. An undefined value has neither.
typedef struct {
    Type type;
    uint8_t class;
    bool is_undefined;
    uint8_t memory_operand; // 1 + the operand of `rebuild` where a constant can also be read, or 0
    uint32_t spill_offset;  // after allocation, if it has a spill slot; that of a vxNT counts vscale bytes
    VReg alias;             // during selection: the one that it turned out to be, or 0
    const Inst *rebuild;    // its only register operands are the def and scratch registers
} VRegInfo;

// Bytes that the code reads. Only entries that the printed code names are emitted.
typedef struct {
    const uint8_t *bytes;
    uint32_t size; // a power of two, and the alignment
} PoolEntry;

typedef struct Target Target;

typedef struct {
    const Target *target;
    Function *source; // for its symbol and slots
    const Cfg *cfg;
    Arena *arena;
    Arena *scratch;       // the driver may reset it between two steps
    ARRAY(MBlock) blocks; // unreachable ones are empty
    ARRAY(VRegInfo) vregs;
    ARRAY(PoolEntry) pool;
    uint32_t outgoing_bytes, outgoing_alignment;
    bool has_calls;         // but for tail calls that pass nothing on the stack
    bool returns_twice;     // some call does
    bool has_frame_record;  // because its address is taken
    bool has_dynamic_stack; // the stack pointer moves after the prologue
    bool has_scalable_signature;
    RegSet named[REG_CLASSES]; // the registers that inline assembly names
    // After allocation.
    const BlockId *order; // the reachable blocks: each after its dominator, and those of a loop together
    RegSet written[REG_CLASSES];
    uint32_t spill_bytes, spill_alignment;
    uint32_t scalable_spill_bytes; // for each unit of vscale
} MFunction;

static inline Operand number_operand(int64_t number) { return (Operand){.kind = OPERAND_NUMBER, .number = number}; }
static inline Operand text_operand(const char *text) { return (Operand){.kind = OPERAND_TEXT, .text = text}; }

static inline Type type_of_operand(const MFunction *function, const Operand *operand) {
    return operand->type ? operand->type : function->vregs.items[operand->vreg].type;
}

// The width at which a template names a register.
static inline unsigned named_bits(const MFunction *function, const Operand *operand, unsigned width) {
    enum { NARROWEST_OWN_WIDTH = 32 };
    if (width % FORM_PIECE != FORM_OWN_WIDTH) return 4U << width % FORM_PIECE;
    return (unsigned)max_of(type_bits(type_of_operand(function, operand)), NARROWEST_OWN_WIDTH);
}

static inline bool is_rare(const MFunction *function, BlockId id) {
    return id < function->source->blocks.count && block_at(function->source, id)->is_rare;
}

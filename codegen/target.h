// Everything that code generation knows about a target. rulegen fills it in from the target's `target.yaml`, whose
// keys are these field names.
#pragma once

#include "codegen/mir.h"
#include "ir/machine.h"

typedef struct Encoder Encoder;
typedef struct Frames Frames;
typedef struct Pass Pass;
typedef struct Selector Selector;
typedef struct CallSignature CallSignature;
typedef struct Syntax Syntax;
typedef struct Unwinding Unwinding;

enum { MAX_VIEWS = 5, REGISTER_NAME_SIZE = 8, MAX_ABI_REGISTERS = 16, MAX_ADDRESS_MODES = 8, MAX_TRIPLES = 6 };
enum { MAX_SUBSETS = 4, MAX_STATES = 2 };

// The names of a class's registers when they hold at most `bits` bits.
typedef struct {
    unsigned bits;
    unsigned pieces; // if not 0, each register has this many names, for its successive runs of `bits` bits
    char names[REGS_PER_CLASS][REGISTER_NAME_SIZE];
} RegisterView;

// Lists of registers end at 0.
typedef struct {
    TypeSet types;
    Reg registers[REGS_PER_CLASS + 1];   // all, by number; this list declares the names that YAML and rules use
    Reg allocatable[REGS_PER_CLASS + 1]; // best first
    Reg preserved[REGS_PER_CLASS + 1];   // by a callee
    unsigned preserved_bits;             // if not 0, a callee keeps only this many low bits of them
    Reg preserved_if_scalable[REGS_PER_CLASS + 1]; // whole, by a function that takes or gives a vxNT
    unsigned min_spill_bytes;
    bool forms_groups; // a value of more than machine.grouped_bits takes 2, 4 or 8, from a multiple of that number
    RegSet only_masks; // of such a class: those in which instructions want their masks, and which hold nothing else
    RegSet subsets[MAX_SUBSETS]; // from 1: those to which some operands are limited
    bool aligns_tuples;          // a run of consecutive registers starts at a multiple of its length
    Reg arguments[MAX_ABI_REGISTERS + 1], results[MAX_ABI_REGISTERS + 1];
    RegisterView views[MAX_VIEWS]; // narrowest first
} RegisterClass;

typedef struct {
    int32_t min_offset, max_offset;
    bool offset_is_scaled; // the range counts units of the access's size
    uint8_t scales;        // of an index register, as a set of 1, 2, 4 and 8; 0 if there is none
    bool index_excludes_offset;
    bool extends_index;         // from half a pointer's width
    bool symbols;               // a symbol of this module, or a pool entry, can be the base
    bool slots;                 // and so can a stack slot
    uint8_t alternative;        // if not 0, another mode that the same instruction has
    uint8_t paired_mode;        // of the instruction's `pair` form
    int16_t min_step, max_step; // what an access can add to its base afterwards
    bool step_is_scaled;
} AddressMode;

static inline bool offset_fits(const AddressMode *mode, int64_t offset, unsigned bytes) {
    int64_t unit = mode->offset_is_scaled ? bytes : 1;
    return offset % unit == 0 && offset / unit >= mode->min_offset && offset / unit <= mode->max_offset;
}

// What va_start stores. The saved arguments are the registers for arguments of the first class and then the second.
typedef enum { VA_NONE, VA_STACK, VA_SAVED, VA_TAKEN } VaValue;

typedef struct {
    uint8_t offset;
    uint8_t value;  // the address of the unnamed stack arguments or of the saved ones, or 32 bits
    uint8_t class;  // for VA_TAKEN: the bytes that its named arguments have among the saved ones
    int16_t addend; // to any of them
} VaField;

enum { MAX_VA_FIELDS = 5, MAX_LETTERS = 12 };

// What a letter of a constraint or a modifier means in inline assembly.
typedef struct {
    char letter;
    Reg reg; // a constraint: any register of its class
    uint8_t subset;
    uint8_t width; // a modifier: as after FORM_OPERAND
} AssemblyLetter;

typedef struct {
    AssemblyLetter constraints[MAX_LETTERS], modifiers[MAX_LETTERS];
    uint8_t widths[REG_CLASSES]; // of a register with no modifier; 0 for that of its value
    const char *number_prefix;
    const char *read_flag[2]; // the text round the condition of a flag that is an output; `#` stands for its number
    const char *zeros[2];     // what a 0 is called with the modifier for 32 bits, and for 64; optional
    const char *other_names[4][2]; // of registers, and the first letters that the views have for those
    const char *unused_names[12];  // how the names start of what generated code keeps nothing in; ends at NULL
    Reg return_address;            // if it has a register
} InlineAssembly;

typedef struct {
    void (*classify)(CallSignature *signature); // optional; see convention.h
    unsigned stack_alignment;
    unsigned stack_argument_bytes; // the least size and alignment of one
    bool variadic_on_stack;        // a variadic call passes everything on the stack
    Reg variadic_vector_count;     // where a variadic call says how many vector registers it uses
    Reg result_address;            // where an sret parameter goes, if not with the others
    bool returns_result_address;   // a function with an sret parameter returns it
    bool byval_by_address;         // a byval argument is the address of the caller's copy
    // For a classifier that gives a float or a vector PLACE_PIECE or PLACE_WORDS. Each form moves operand 1 to operand
    // 0, either of which may be a piece.
    const Form *move_word, *move_doubleword, *move_across;
    Reg frame_pointer;           // a preserved register, given up by a function that realigns its stack
    Reg base_pointer;            // another, which reaches the slots of a function with a dynamic stack
    Reg landed[LANDING_RESULTS]; // where the last results of a call that catches are; they hold no other result
    VaField va_list[MAX_VA_FIELDS];
} Abi;

// A register that holds one value at a time for the instructions around it, such as a predicate or a length. It is
// never allocated. An operand that is fixed to it is a value of an ordinary class, which stays out of ordinary
// registers as far as it can; see state_operands.c.
typedef struct {
    Reg reg;
    const Form *set;  // from the register of operand 0
    const Form *save; // to the register of operand 0; needed only if instructions leave results in the state
} StateRegister;

// A register with the active length of vector instructions. Operand 0 of each form is the length.
typedef struct {
    const Form *set, *set_large; // the second is for a constant above `max_immediate`
    unsigned max_immediate;
    const Form *skip_if_zero, *resume; // around instructions whose length is in a register
} LengthRegister;

enum { MAX_PROPERTIES = 3 };

// The word of an ELF note that tells the linker and the system which protections all of an object's code has.
typedef struct {
    uint32_t type;
    uint32_t attributes[MAX_PROPERTIES]; // by bit: every function must have one of these
} Properties;

struct Target {
    Machine machine;
    TypeSet stored_only;              // types that it moves, but whose arithmetic it may refuse
    bool flushes_denormals;           // of f32, in vectors
    const char *triples[MAX_TRIPLES]; // prefixes of the triples that name it
    const char *baseline_features;    // the names of those that it always has, with spaces between
    RegisterClass classes[REG_CLASSES - 1];
    AddressMode address_modes[MAX_ADDRESS_MODES]; // the first is that of a plain load
    bool merges_accesses;                         // into pairs, or with the steps of their pointers
    StateRegister states[MAX_STATES];
    const LengthRegister *length; // if machine.has_length
    Abi abi;
    Properties properties;
    const Syntax *syntax;
    const InstructionSet *instructions;    // NULL if the target's instructions are only text
    const Frames *frames;                  // with a table of instructions; without, the syntax prints frames and copies
    const Unwinding *unwinding;            // NULL if the target has no tables of DWARF's
    const Encoder *encoder;                // NULL if the target has only assembly
    const InlineAssembly *inline_assembly; // with machine.has_assembly
    const Pass *passes;                    // its own, ended by one without a name; may be NULL
    // Optional: sees the nodes of each block once they are selected.
    void (*after_selecting)(Selector *selector, const Ref *nodes, uint32_t count);
    // Optional: what the target's code needs whatever the pipeline is.
    void (*before_allocating)(MFunction *function);
    void (*after_allocating)(MFunction *function);
    const char *pipeline; // as YAML, which may extend the usual one; NULL for just that
    bool (*select)(Selector *selector, const Node *node);
    bool (*select_branch)(Selector *selector, Ref condition);
    bool (*select_jump_table)(Selector *selector, Ref index);
};

static inline const RegisterClass *class_at(const Target *target, unsigned class) {
    return &target->classes[class - 1];
}

static inline unsigned class_for(const Target *target, Type type) {
    unsigned class = 1;
    while (class < REG_CLASSES - 1 && !type_in(type, class_at(target, class)->types)) class ++;
    return class;
}

static inline RegSet set_of(const Reg *list) {
    RegSet set = 0;
    for (; *list; list++) set |= reg_bit(*list);
    return set;
}

// The bytes of a register that a value of a legal type takes up; a power of two. A vxNT has vscale times as many.
static inline unsigned register_bytes(const Target *target, Type type) {
    unsigned least = class_at(target, class_for(target, type))->min_spill_bytes;
    if (is_mask(type)) return least;
    if (scaled_lanes(type)) least = GRANULE_BITS / 8;
    int64_t bits = is_vector(type) ? held_lane_bits(&target->machine, type) * least_lanes(type) : lane_bits(type);
    return (unsigned)max_of((int64_t)ceil_power_of_two((uint64_t)bits / 8), least);
}

// How many registers it takes.
static inline unsigned group_size(const Target *target, Type type) {
    if (!class_at(target, class_for(target, type))->forms_groups) return 1;
    return (unsigned)max_of(register_bytes(target, type) * 8 / target->machine.grouped_bits, 1);
}

// The targets of this build, ended by NULL.
extern const Target *const all_targets[];

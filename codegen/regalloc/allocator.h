// The register allocator's shared state.
//
// One walk visits the blocks in MFunction.order. It picks what each block finds in registers (entry.c), then gives
// each instruction its registers, evicting the value whose next use is farthest (instruction.c, registers.c).
// Afterwards moves on the edges reconcile the blocks (edges.c, moves.c).
//
// Evicting emits nothing. The first reload marks a value as spilled, and its one store is added at the end, at its
// definition or past the loop that holds it (spills.c). So the liveness of liveness.c only guides choices: a value that
// is dropped too early is merely reloaded.
//
// What stays true: between two instructions, a register is occupied exactly if a value is bound to it, and a value is
// bound to at most one. Between blocks none is bound; BlockState keeps what each begins and ends with.
#pragma once

#include "codegen/frame.h"
#include "codegen/target.h"

// A value of a class that forms groups is bound to its first register, and occupies and holds them all (groups.c).

// Positions number the function in order: the start of a block, each instruction, then the end, where edges read.
typedef uint32_t Position;
enum { NEVER = INT32_MAX };

typedef struct {
    VReg vreg;
    Position position;
    uint32_t next; // the index of the value's next use; use 0 is at NEVER
    uint8_t depth; // in loops
    bool can_fold; // the instruction could read the value from memory
} Use;

typedef struct {
    Position def, end; // `end` is the last use, or the end of the outermost loop that comes back to a use; 0 if unused
    uint32_t next_use; // an index in Allocation.uses that only moves forward
    uint32_t last_use; // likewise an index
    Position kept_until; // the end of the latest loop that expects it in a register
    Position refilled;   // of a loop's parameter: where the value for the next trip is defined
    VReg flows_to;       // the parameter that it becomes, and so would like to share a register with
    BlockId block, spill_block;
    BlockId last_block; // of its last use
    uint32_t slot;      // from 1
    uint32_t tally;     // zero between the steps that count with it
    Reg reg, hint;
    Reg arrives_in;  // where the edge under study has it; otherwise 0
    Reg expected_in; // likewise, of a parameter: where the edge's target wants it
    uint8_t class;
    uint8_t span;            // a bit for each register that it takes
    uint8_t subset;          // of its class, that some operand limits it to
    bool is_constant : 1;    // rebuilt or undefined, so never spilled
    bool is_early : 1;       // needs its register before the uses of its instruction give up theirs
    bool is_carried : 1;     // goes round a loop as `flows_to`
    bool needs_register : 1; // scratch for a loop header: some use cannot fold
    bool is_counter : 1;     // a branch steps it in the register `hint`
    bool is_spilled : 1;
    bool starts_in_memory : 1; // a parameter that the edges store
    bool is_stored_late : 1;   // at the start of `spill_block`, not at its definition
} Value;

typedef struct {
    VReg vreg;
    Reg reg;
} Binding;

typedef struct {
    Binding *items;
    uint32_t count;
} Bindings;

typedef struct Arrival {
    BlockId from;
    const MEdge *edge;
    const struct Arrival *next;
} Arrival;

typedef struct {
    Position end;
    uint32_t first_use, end_use;
    uint32_t height;              // 0 for an innermost loop
    int32_t through[REG_CLASSES]; // values that are live all through it
    int32_t peak[REG_CLASSES];    // the most that are live at once, including those
    RegSet fixed[REG_CLASSES];    // registers that its instructions insist on
    RegSet claimed[REG_CLASSES];  // those in use at its header
    BlockId last_block;
    bool always_calls;
} Loop;

typedef struct {
    Position start, end;
    Position resume; // the earliest start among the later blocks that it goes to, or NEVER
    Position back;   // the latest start among the others, or 0
    uint32_t edges_in;
    bool has_call, has_stores;
    Loop *loop;              // the innermost one, or NULL
    const Arrival *arrivals; // from the blocks visited so far
    Bindings entry, exit;
} BlockState;

// A register that an instruction reads: an operand, or part of an address.
typedef struct {
    VReg vreg;
    bool is_tied;
    Reg *reg;
    Operand *operand;
} Read;

// Without a register, a side is the value's spill slot; a constant source is then rebuilt.
typedef struct {
    VReg to_value, from_value;
    Reg to, from;
    bool is_done;
} Move;

typedef ARRAY(Move) Moves;

// What a parallel move knows about a register or a spill slot. All zeros between them.
typedef struct {
    uint32_t readers;
    uint32_t writer; // 1 + the index of a move
} Traffic;

// Instructions in a row, as far as masks go, that want one value in a register that is only for masks.
typedef struct {
    VReg vreg;
    Position first, last;
} MaskUses;

enum { FIRST_SLOT_PLACE = REG_CLASSES * REGS_PER_CLASS, MAX_TEMPORARIES = 6, MAX_HINT_STEPS = 5 };

typedef struct {
    MFunction *function;
    const Target *target;
    const Cfg *cfg;
    Arena *arena, *scratch; // for the code, and for all the rest
    RegSet allocatable[REG_CLASSES], preserved[REG_CLASSES];
    const RegSet *rising_runs[REG_CLASSES]; // the allocatable list, cut wherever the numbers fall

    Value *values;
    BlockState *blocks;
    ARRAY(Use) uses;
    ARRAY(Position) calls; // ends with NEVER
    VRegs defined;         // in order
    uint32_t most_operands;
    bool is_irreducible;
    uint8_t group_class, largest_group; // the class that forms groups, or 0
    ARRAY(MaskUses) mask_uses;
    uint32_t next_mask_use;
    RegSet dear[REG_CLASSES]; // the frame must save them whole

    BlockId block_id;
    const BlockState *block;
    Position now;
    const Position *next_call;
    uint32_t line;
    Insts code; // of the block or edge at hand
    VReg holder[FIRST_SLOT_PLACE];
    Position due[FIRST_SLOT_PLACE]; // when a loop wants a register that it claimed back
    RegSet occupied[REG_CLASSES], ever_occupied[REG_CLASSES];
    Read *reads;
    Value **read_values;
    ARRAY(uint64_t) ranking;

    Moves moves;
    Traffic *traffic;
    bool has_spills;
    VReg temporaries[REG_CLASSES][MAX_TEMPORARIES];
} Allocation;

// runs.c
void hint_run(Allocation *a, const Inst *inst);
void place_run(Allocation *a, Inst *inst);

// groups.c
void measure_groups(Allocation *a);
// Whether the operand is fixed to a register that is only for masks.
bool note_mask_use(Allocation *a, const Operand *operand);
// Those of `set` at which a value of the type can start, and lie within it.
RegSet group_starts(const Allocation *a, Type type, RegSet set);
Reg choose_free_group(Allocation *a, VReg vreg, RegSet candidates);
Reg cheapest_group(Allocation *a, VReg vreg, RegSet candidates);

// group_moves.c: takes the moves of that class out of `a->moves`, and appends them to `a->code`.
void emit_group_moves(Allocation *a, RegSet kept);

// liveness.c
void analyze_liveness(Allocation *a);

// registers.c
// Evicts if it must. The result is not yet bound.
Reg choose_register(Allocation *a, VReg vreg, RegSet excluded);
// 0 if all of `candidates` are taken.
Reg choose_free_register(Allocation *a, VReg vreg, RegSet candidates);
// The register among `candidates` that is cheapest to vacate for the value, or 0.
Reg cheapest_to_vacate(Allocation *a, VReg vreg, RegSet candidates);
void vacate(Allocation *a, unsigned class, RegSet set);
RegSet call_survivors(const Allocation *a, VReg vreg);
// How long the value can do without a register.
uint32_t idle_time(Allocation *a, Value *value);
Bindings current_bindings(Allocation *a);

// entry.c
void enter_block(Allocation *a);

// instruction.c
void allocate_instructions(Allocation *a, Inst *inst, uint32_t count);

// moves.c
// Adds to the parallel move in `a->moves`.
void add_move(Allocation *a, VReg to_value, Reg to, VReg from_value, Reg from);
// Appends that parallel move to `a->code` and empties it. `kept` are the other registers that must survive.
void emit_moves(Allocation *a, const RegSet kept[REG_CLASSES]);
void emit_store(Allocation *a, VReg vreg, Reg reg);
// A register, or else a value's spill slot.
typedef struct {
    Reg reg;
    VReg vreg;
    Type type;
} Place;
// At least one side is a register.
void emit_copy(Allocation *a, Place to, Place from);
// Of its own, for as long as the function lasts.
Place new_spill_place(Allocation *a, Type type);

// edges.c
void connect_blocks(Allocation *a);

// spills.c
// Notes that the current block reads the value's spill slot.
void note_reload(Allocation *a, VReg vreg);

// Returns how many there are.
uint32_t assign_spill_slots(Allocation *a);
void insert_spill_stores(Allocation *a);

// The builtin is a call on the baseline of x86-64.
static inline unsigned count_of(RegSet set) {
    set -= set >> 1 & UINT64_C(0x5555555555555555);
    set = (set & UINT64_C(0x3333333333333333)) + (set >> 2 & UINT64_C(0x3333333333333333));
    return (unsigned)(((set + (set >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >> 56);
}
static inline const VRegInfo *info_of(const Allocation *a, VReg vreg) { return &a->function->vregs.items[vreg]; }
static inline RegSet subset_of(const Allocation *a, const Value *value, unsigned subset) {
    return subset ? class_at(a->target, value->class)->subsets[subset] : ~(RegSet)0;
}
static inline RegSet free_registers(const Allocation *a, unsigned class) {
    return a->allocatable[class] & ~a->occupied[class];
}

static inline RegSet prefer(RegSet set, RegSet better) { return set & better ? set & better : set; }

// Lists of registers mostly rise, so a few sets stand for the whole order of preference.
static inline Reg best_of(const Allocation *a, unsigned class, RegSet set) {
    const RegSet *run = a->rising_runs[class];
    while (!(*run & set)) run++;
    return make_reg(class, trailing_zeros(*run & set));
}

static inline Reg wanted_register(const Allocation *a, const Value *value) {
    for (unsigned step = 0; !value->hint && value->flows_to && step < MAX_HINT_STEPS; step++)
        value = &a->values[value->flows_to];
    return value->hint;
}

// Whether the block simply carries on from its one predecessor.
static inline bool inherits_registers(const Allocation *a, BlockId id) {
    return a->blocks[id].edges_in == 1 && !a->function->blocks.items[id].params.count;
}

static inline RegSet group_at(const Value *value, Reg reg) { return (RegSet)value->span << reg_number(reg); }
static inline int size_of(const Value *value) { return (int)floor_log2(value->span) + 1; }
static inline bool is_grouped(const Allocation *a, const Value *value) { return value->class == a->group_class; }

static inline void bind(Allocation *a, VReg vreg, Reg reg) {
    Value *value = &a->values[vreg];
    value->reg = reg;
    a->holder[reg] = vreg;
    for (unsigned rest = value->span >> 1, next = reg + 1U; rest; rest >>= 1) a->holder[next++] = vreg;
    a->occupied[value->class] |= group_at(value, reg);
    a->ever_occupied[value->class] |= group_at(value, reg);
}

static inline void release(Allocation *a, Value *value) {
    if (value->reg) a->occupied[value->class] &= ~group_at(value, value->reg);
    value->reg = 0;
}

// The first use after the current position.
static inline const Use *next_use(const Allocation *a, Value *value) {
    const Use *uses = a->uses.items;
    while (uses[value->next_use].position <= a->now) value->next_use = uses[value->next_use].next;
    return &uses[value->next_use];
}

// Whether the value may be needed after the current position.
static inline bool lives_on(const Allocation *a, Value *value) {
    const BlockState *block = a->block;
    if (value->end <= a->now) return false;
    if (value->end <= block->end || value->end >= block->resume || value->def < block->back) return true;
    return next_use(a, value)->position <= block->end;
}

// The selector's state, shared by its files.
#pragma once

#include "codegen/select.h"
#include "ir/module.h"

// An access, or an addition of a constant to a pointer, that might merge with an access.
typedef struct {
    uint32_t inst;     // in Selector.reversed
    uint32_t position; // of its node in the block
    bool is_step;
} Candidate;

// Operands lie side by side, so that one flat loop can visit them all.
typedef struct OperandRun {
    struct OperandRun *earlier;
    uint32_t count, capacity;
    Operand items[];
} OperandRun;

struct Selector {
    Builder builder; // first, for selector_builder
    const Target *target;
    MFunction *code;
    uint32_t *uses;
    uint32_t node_count, vreg_of_count; // add_constant can make the second greater
    VReg *vreg_of;                      // by node; 0 while no instruction has asked for the value
    uint32_t *writes_above;             // by node: how many writes come before it in its block
    bool *is_stepped;                   // by node: a later instruction also computes it
    OperandRun *operands;
    bool has_aliases;
    Insts reversed;       // the instructions of the current block, last first
    Ref root;             // the node being selected, or 0 for the block's exit
    uint32_t root_writes; // its `writes_above`
    InstKind root_kind;
    Ref stepped;              // a sum that the instruction being selected also computes, or 0
    Ref scratch_slot;         // or 0
    uint32_t saved_arguments; // 1 + the slot where va_start finds the unnamed registers, or 0
    CallSignature *signature; // the function's own
    Ref result_address;       // the sret parameter, or 0
    VReg result_memory;       // where the results go if they find too few registers, or 0
    Operand run[MAX_TUPLE];   // of the instruction being selected
    unsigned run_length;
    ARRAY(Candidate) candidates; // of the current block
};

static inline Function *source_of(const Selector *selector) { return selector->builder.function; }
static inline const Node *selected_node(const Selector *selector, Ref ref) { return node_at(source_of(selector), ref); }
static inline Type pointer_type(const Selector *selector) { return pointer_integer(&selector->target->machine); }

// select.c
VReg new_vreg(Selector *selector, Type type);
// Whatever reads or writes `alias` gets `original` instead.
void make_alias(Selector *selector, VReg alias, VReg original);
VReg vreg_for(Selector *selector, Ref value);
Ref add_constant(Selector *selector, Type type, uint64_t bits);
Operand *add_inst(Selector *selector, InstKind kind, unsigned operand_count);
void append_operands(Selector *selector, Inst *inst, const Operand *operands, unsigned count);
_Noreturn void fail_to_select(const Selector *selector, const Node *node);
void select_node(Selector *selector, Ref ref);
static inline Operand register_operand(const Selector *selector, VReg vreg, OperandRole role) {
    return (Operand){
        .kind = OPERAND_REGISTER, .role = (uint8_t)role, .type = selector->code->vregs.items[vreg].type, .vreg = vreg};
}

static inline Operand address_at(const Selector *selector, AddressBase base, uint32_t offset) {
    return (Operand){.kind = OPERAND_ADDRESS, .base = base, .type = pointer_type(selector), .number = offset};
}
static inline Operand slot_at(const Selector *selector, uint32_t slot, uint32_t offset) {
    Operand address = address_at(selector, BASE_SLOT, offset);
    address.id = slot;
    return address;
}
// INST_LOAD, INST_STORE or INST_ADDRESS.
static inline void add_copy_inst(Selector *selector, InstKind kind, VReg value, Operand address) {
    Operand *operands = add_inst(selector, kind, 2);
    operands[0] = register_operand(selector, value, kind == INST_STORE ? ROLE_USE : ROLE_DEF);
    operands[1] = address;
}

// runs.c
void select_field(Selector *selector, Ref ref);
void finish_run(Selector *selector, Ref ref);
// Whether only `field` reads the node, whose registers are then those of its fields.
static inline bool gives_records(const Selector *selector, Ref ref) {
    const Node *node = selected_node(selector, ref);
    if (node->op < OP_FIRST_TARGET) return node->op == OP_LOAD_FIELDS;
    return selector->vreg_of[ref] && selector->code->vregs.items[selector->vreg_of[ref]].type != node->type;
}

// merge_accesses.c
// For the node that has just got the latest instruction.
void note_candidate(Selector *selector, const Node *node, uint32_t position);
void merge_accesses(Selector *selector, const Ref *nodes, uint32_t count);

// calls.c
void classify_function(Selector *selector);
void select_entry(Selector *selector);
void select_return(Selector *selector, const Refs *values);
// `results` are the call's result nodes, in order.
void select_call(Selector *selector, Ref call, const Ref *results, uint32_t result_count);

// platform.c
// For an operation that needs_platform.
void select_platform_operation(Selector *selector, Ref ref);
// The bytes that a register of the class has among the saved arguments, and where the first one lies.
unsigned saved_argument_bytes(const Target *target, unsigned class);
uint32_t saved_arguments_start(const Target *target, unsigned class);

// inline_assembly.c
void select_assembly(Selector *selector, Ref call, const Refs *arguments, const Ref *results, uint32_t result_count);

// schedule.c: reorders the nodes of each block to keep few values live. A call's results follow it directly.
void schedule_blocks(const Target *target, const Function *function, const Cfg *cfg, const uint32_t *uses,
                     BlockNodes *nodes, Arena *arena);

// state_operands.c: replaces the operands that are fixed to the register by instructions that set and save it.
void place_state(MFunction *function, const StateRegister *description);

// counted_loops.c
void finish_step(Selector *selector);

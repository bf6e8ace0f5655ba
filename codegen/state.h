// Machine state: a register, such as a predicate or a length, that instructions use without naming it.
//
// One dataflow problem serves them all. It follows what the register holds through the function, and sets it only where
// an instruction wants another value. state_operands.c and length_register.c say what their values are.
#pragma once

#include "codegen/mir.h"

// Names a value of the register. Equal names are equal values.
typedef uint32_t Held;
enum { NOTHING_KNOWN = 0 };

// What one instruction does with the register.
typedef struct {
    Held wanted, result;
    bool is_clobbered; // afterwards, unless there is a result
} StateEffect;

typedef struct State State;

struct State {
    MFunction *function;
    const void *description; // for the two functions
    // `held` is what the register has before any set that the instruction needs. One that can do with it wants just
    // that.
    StateEffect (*effect_of)(const State *state, const Inst *inst, Held held);
    void (*add_set)(const State *state, Insts *code, Held value, Held before, uint32_t line);
    const Held *before_loop; // by header: what the edges into its loop set, if anything; may be NULL
};

// What the register holds after these instructions, once they have their sets.
Held follow_state(const State *state, const Insts *insts, Held held);
// Adds the sets to the blocks and their edges.
void set_state(const State *state);

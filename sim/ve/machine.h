// One VE core. Whatever nobody has confirmed about the hardware is junk here, or else a fault.
#pragma once

#include "sim/ve/instruction.h"

// An address below all regions, which stands for the caller.
enum { RETURN_ADDRESS = 0x100, MASK_WORDS = ELEMENTS / 64 };

typedef struct {
    Run *run;
    Memory memory;
    Program program;
    uint64_t scalars[REGISTER_COUNT];
    uint64_t vectors[REGISTER_COUNT][ELEMENTS];
    uint64_t masks[MASK_COUNT][MASK_WORDS]; // element 64k + j is bit 63 - j of word k
    unsigned length;                        // 0 until it is set
    uint64_t pc;
    Place place; // of the instruction being executed, or else the last one
} Machine;

static inline uint64_t junk(Machine *machine) {
    uint64_t bits = 0;
    run_fill_with_junk(machine->run, &bits, sizeof bits);
    return bits;
}

// execute.c
// Runs from the program's entry to RETURN_ADDRESS.
void ve_execute(Machine *machine);
// Of a scalar register, an immediate or an address.
uint64_t ve_value(const Machine *machine, const Operand *operand);
uint64_t ve_load(Machine *machine, const Instruction *instruction, uint64_t address);
void ve_store(Machine *machine, const Instruction *instruction, uint64_t address, uint64_t value);

// vector.c
void ve_execute_vector(Machine *machine, const Instruction *instruction);

// arithmetic.c
// What the instruction makes of three whole registers or elements.
uint64_t ve_compute(Machine *machine, const Instruction *instruction, const uint64_t sources[3]);
// One of IF_GREATER, IF_LESS, IF_EQUAL and IF_NAN.
unsigned ve_compare(const Machine *machine, ValueType type, bool is_unsigned, uint64_t a, uint64_t b);

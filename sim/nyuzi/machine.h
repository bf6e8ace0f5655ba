// One Nyuzi thread.
#pragma once

#include "sim/nyuzi/instruction.h"

// An address below all regions, which stands for the caller.
enum { RETURN_ADDRESS = 0x100 };

typedef struct {
    uint32_t scalars[REGISTER_COUNT];
    uint32_t vectors[REGISTER_COUNT][LANES];
} Registers;

typedef struct {
    Run *run;
    Memory memory;
    Program program;
    Registers registers;
    uint32_t pc;
    Place place;          // of the instruction being executed, or else the last one
    uint32_t ram_size;    // even a lane that is off must have an address below this
    uint32_t synced_line; // the 64-byte line of the last load_sync; 0 once a store has touched it
} Machine;

// Runs from the program's entry to RETURN_ADDRESS.
void nyuzi_execute(Machine *machine);

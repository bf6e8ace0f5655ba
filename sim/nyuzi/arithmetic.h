// Nyuzi's lane-wise operations, as its emulator computes them.
#ifndef LANEWISE_SIM_NYUZI_ARITHMETIC_H
#define LANEWISE_SIM_NYUZI_ARITHMETIC_H

#include "sim/nyuzi/instruction.h"

// A unary operation reads only `b`. A compare gives 0 or 1.
uint32_t nyuzi_compute(Opcode opcode, uint32_t a, uint32_t b);

#endif

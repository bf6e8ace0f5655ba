// Nyuzi's lane-wise operations, as its emulator computes them.
#pragma once

#include "sim/nyuzi/instruction.h"

// A unary operation reads only `b`. A compare gives 0 or 1.
uint32_t nyuzi_compute(Opcode opcode, uint32_t a, uint32_t b);

// The GNU assembler's directives for sections, symbols and data.
#pragma once

#include "sim/assembler.h"

// Reads the operands of the directive `name`, and carries it out.
void read_directive(Assembler *assembler, Word name);

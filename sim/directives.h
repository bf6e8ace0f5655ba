// The GNU assembler's directives for sections, symbols and data.
#ifndef LANEWISE_SIM_DIRECTIVES_H
#define LANEWISE_SIM_DIRECTIVES_H

#include "sim/assembler.h"

// Reads the operands of the directive `name`, and carries it out.
void read_directive(Assembler *assembler, Word name);

#endif

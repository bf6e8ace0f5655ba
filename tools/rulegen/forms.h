// Templates as C. Equal ones share a definition.
#pragma once

#include "support/interner.h"
#include "tools/rulegen/emit.h"

typedef struct {
    const Program *program;
    const TargetDescription *target;
    Text out;
    Interner definitions; // numbered as their names are
} Forms;

// The C initializer of the instruction's Form, and the name of a Form that has it.
const char *form_initializer(Forms *forms, const Instruction *instruction);
const char *define_form(Forms *forms, const Instruction *instruction);

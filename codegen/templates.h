// A Syntax from a few lines of assembly text, for a machine with a link register and a stack that grows down. A target
// that gives these needs no C. docs/porting.md has an example.
#pragma once

#include "codegen/syntax.h"

// As in a select rule, `;` separates instructions. `{d}` and `{a}` are registers, `{n}` is a number or a label, and
// `{address}` is an address, which fits the target's first address mode.
struct Templates {
    struct {
        const char *move;         // {d} = {a}
        const char *load, *store; // {d}, from or to {address}. A scalar has {bits} bits; a vector fills its register
    } classes[REG_CLASSES - 1];
    const char *address;      // {n} bytes past register {a}
    const char *load_address; // {d} = {address}
    const char *constant;     // {d} = {n}, of any size
    const char *add, *and;    // {d} = {d} op {a}
    const char *ret;
    Reg stack_pointer, return_address;
    Reg scratch; // not allocatable: it reaches labels and far offsets, and is free between selected instructions
};

// Sets the hooks that the target has left out.
void add_template_hooks(Syntax *syntax);

// Reads the text form of LLVM 15 to 22. docs/llvm.md says what is read and what is refused.
#pragma once

#include "ir/machine.h"
#include "ir/module.h"
#include "support/refusals.h"

// Adds the text's symbols to `module`. `text[size]` must be a zero byte. `machine`, and `triple` which names it, may be
// NULL. `scratch` is reset after each function.
void read_llvm(Module *module, const char *text, size_t size, const Machine *machine, const char *triple,
               Arena *scratch);

// For a text on which read_llvm has failed with `first`: each distinct refusal in it. Empty unless
// `first` is a refusal too. `module` is a new one, which is of no use afterwards, and the list is in its arena.
// In `rest`, a copy of the text, the functions that have one lose their bodies.
Refusals list_llvm_refusals(Module *module, const char *text, size_t size, const Machine *machine, const char *triple,
                            Arena *scratch, const Failure *first, char *rest);

// Fails if the triple names a system whose ABI no target follows.
void require_followed_triple(const char *triple, Failure *failure);

// Reads the text form of LLVM 15 to 22. docs/llvm.md says what is read and what is refused.
#pragma once

#include "ir/machine.h"
#include "ir/module.h"

// Adds the text's symbols to `module`. `text[size]` must be a zero byte. `machine`, and `triple` which names it, may be
// NULL. `scratch` is reset after each function.
void read_llvm(Module *module, const char *text, size_t size, const Machine *machine, const char *triple,
               Arena *scratch);
// Fails if the triple names a system whose ABI no target follows.
void require_followed_triple(const char *triple, Failure *failure);

// Checks types, operands, edges and dominance. A fault goes to the Failure of `scratch`, at the node's source line.
#pragma once

#include "ir/module.h"

void verify_function(const Function *function, Arena *scratch);
void verify_module(const Module *module, Arena *scratch);
// Only linkages, aliases and the like, which is quick.
void verify_symbols(const Module *module, Failure *failure);
// A part of verify_symbols. Returns whether any symbol is thread-local.
bool verify_thread_locals(const Module *module, Failure *failure);

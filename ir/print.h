// Writes the .vir text format: only live nodes and reachable blocks, numbered afresh.
#pragma once

#include "ir/module.h"
#include "support/text.h"

void print_module(Text *text, const Module *module, Arena *scratch);
void print_function(Text *text, const Function *function, Arena *scratch);
// The same, with `line N` on each instruction.
void print_module_with_lines(Text *text, const Module *module, Arena *scratch);
void print_function_with_lines(Text *text, const Function *function, Arena *scratch);

// The shortest literal that reads back as the same bits.
void print_lane(Text *text, Type type, uint64_t bits);

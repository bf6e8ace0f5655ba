// Inlining, for libraries of small functions such as intrinsics.
#pragma once

#include "ir/module.h"
#include "ir/pass.h"

// Decides for a whole module. An inline function that needs code of its own becomes an ordinary internal one: if its
// address is taken, if it has several blocks, if it is recursive or grows too large, or if `inlines` is false and it is
// called. The others need no code, since inline_calls leaves no call to them.
void settle_inlining(Module *module, bool inlines, Arena *scratch);

// Must be the first pass.
void inline_calls(PassContext *context, Function *function);

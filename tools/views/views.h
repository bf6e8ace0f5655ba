// What --show writes in place of a tool's usual output. Every view is made from the library's trace of the passes.
#pragma once

#include "tools/common/invocation.h"

// The row of a table of Flags.
#define SHOW_FLAG(name)                                                                                                \
    { "--show", "VIEW", "write a view of the passes instead: diff, dot or html", .text = &(name) }

// Takes the invocation's module through its pipeline, and on to assembly if `compiles`.
void show_view(const char *name, Invocation *invocation, bool compiles, lw_output output);

// A function as Graphviz: a box for each instruction, grouped by block.
#pragma once

#include "tools/views/listing.h"

// One graph, with a cluster for each function as its last pass left it.
void write_graph(Text *out, const Histories *histories);

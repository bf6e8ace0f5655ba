// The printer numbers values and blocks afresh each time, so one new instruction would change every later line.
#pragma once

#include "tools/views/listing.h"

// Renumbers each listing so that what lives through a pass keeps its name. That is a guess from the text and the source
// lines, but any guess gives a listing of the same function.
void keep_names(Arena *arena, History *history);

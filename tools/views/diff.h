// What each pass changed.
#pragma once

#include "tools/views/listing.h"

// Sets `differs` in each listing, and `is_new` and `old_index` in its lines.
void find_changes(Arena *arena, History *history);
// A unified diff for each pass that changed something.
void write_diffs(Text *out, const History *history);

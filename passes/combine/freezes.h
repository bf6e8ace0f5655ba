// Most freezes are needless, and would only hide their operands from patterns.
#pragma once

#include "ir/rewrite.h"

// Marks those of the old function for removal, and takes from their operands the flags that could leave bits open.
void drop_needless_freezes(Rewrite *rewrite);

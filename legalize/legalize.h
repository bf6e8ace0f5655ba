// One engine makes a function legal for a target. A named pass is that engine limited to one kind of action.
#pragma once

#include "ir/pass.h"

enum {
    LEGALIZE_LENGTH = 1 << 0,
    LEGALIZE_MASKS = 1 << 1,
    LEGALIZE_TYPES = 1 << 2,
    LEGALIZE_OPS = 1 << 3,
    LEGALIZE_SHUFFLES = 1 << 4,
    LEGALIZE_SETCC = 1 << 5,
    LEGALIZE_ALL = (1 << 6) - 1,
};

// One walk for `actions`, and for those that have run before: what one action makes may need another. Needs a target.
void legalize(PassContext *context, Function *function, unsigned actions);

// Builds the math operations from others. `legalize` does so only before its first action, so a pass that makes
// some after that calls this itself. Needs a target.
void expand_math(PassContext *context, Function *function);

// Makes constant masks packed bits, where the target keeps masks as bits or there is no target. Without `immediates`,
// all of them go to the pool.
void pack_constants(PassContext *context, Function *function, bool immediates);

// Does what the pipeline left out, unless `strict`, and turns switches into branches and jump tables.
void finish_legalizing(PassContext *context, Function *function, bool strict);

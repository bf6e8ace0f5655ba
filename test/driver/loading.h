// What the tests of the loader share.
#pragma once

#include "lanewise/load.h"
#include "test/driver/fixture.h"

// A callback for loaded code, and a function that takes one.
typedef int Callback(int);
typedef int Caller(Callback *, int);

// Skips the test if this build has no target for this machine.
const lw_target *host_target(lw_context *context);
// The resolver knows @host_twice and @host_value. NULL if any step fails.
lw_code *load_text(lw_context *context, const lw_target *target, const char *text);
// Its @f calls the callback with its number, and adds `addend` to the result.
lw_code *load_caller(lw_context *context, const lw_target *target, int addend);

extern int host_value;
// Returns its argument if the unwinder gets from it to the start of the thread, through loaded code; else -1.
int unwind_fully(int number);

typedef struct {
    unsigned count, writable_code;
} Mappings;

Mappings survey_mappings(void);

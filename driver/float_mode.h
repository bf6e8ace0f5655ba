// Constants are read, folded and printed with this processor's floats. The host may have them round another way,
// flush denormals or trap.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t bytes[2];
} FloatMode;

// Returns the mode that it replaces.
FloatMode set_usual_float_mode(void);
void restore_float_mode(const FloatMode *mode);

// Until the function returns. A thread that it starts has the same mode.
#define WITH_USUAL_FLOAT_MODE                                                                                          \
    __attribute__((cleanup(restore_float_mode), unused)) const FloatMode hosts_float_mode = set_usual_float_mode()

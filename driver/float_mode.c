#define __STDC_WANT_IEC_60559_BFP_EXT__ // NOLINT(bugprone-reserved-identifier)

#include "driver/float_mode.h"

#include <fenv.h>

typedef union {
    FloatMode ours;
    femode_t systems;
} Modes;

_Static_assert(sizeof(femode_t) <= sizeof(FloatMode), "a FloatMode holds the system's");

FloatMode set_usual_float_mode(void) {
    Modes saved = {0};
    fegetmode(&saved.systems);
    fesetmode(FE_DFL_MODE); // NOLINT(performance-no-int-to-ptr)
    return saved.ours;
}

void restore_float_mode(const FloatMode *mode) { fesetmode(&(Modes){*mode}.systems); }

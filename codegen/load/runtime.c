// These are linked by address, so that a static program finds them too.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for exp10
#include "codegen/load/load.h"

#include <math.h>

typedef void Routine(void);

// NOLINTBEGIN(bugprone-reserved-identifier)
extern Routine __stack_chk_fail, _Unwind_Resume, __divti3, __udivti3, __modti3, __umodti3;
extern char __stack_chk_guard[] __attribute__((weak)); // some machines keep it with the thread instead
// NOLINTEND(bugprone-reserved-identifier)

// clang-format off
#define ROUTINE(name) {#name, (void *)(name)}
#define MATH(name) ROUTINE(name), ROUTINE(name##f)

static const struct {
    const char *name;
    void *address;
} routines[] = {
    ROUTINE(memcpy), ROUTINE(memmove), ROUTINE(memset),
    ROUTINE(__stack_chk_fail), ROUTINE(__stack_chk_guard), ROUTINE(_Unwind_Resume),
    ROUTINE(__divti3), ROUTINE(__udivti3), ROUTINE(__modti3), ROUTINE(__umodti3),
    MATH(sin), MATH(cos), MATH(tan), MATH(asin), MATH(acos), MATH(atan), MATH(atan2), MATH(sinh), MATH(cosh), MATH(tanh),
    MATH(exp), MATH(exp2), MATH(exp10), MATH(log), MATH(log2), MATH(log10), MATH(pow), MATH(sqrt),
    MATH(fmod), MATH(ldexp), MATH(frexp), MATH(fmax), MATH(fmin),
    MATH(rint), MATH(nearbyint), MATH(ceil), MATH(floor), MATH(round), MATH(roundeven), MATH(trunc),
};
// clang-format on

void *runtime_address(const char *name) {
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        if (!strcmp(routines[i].name, name)) return routines[i].address;
    return NULL;
}

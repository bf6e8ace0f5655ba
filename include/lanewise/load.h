// Compiles a module straight into this process's memory, with no file and no other process.
#ifndef LANEWISE_LOAD_H
#define LANEWISE_LOAD_H

#include "lanewise.h"

#ifdef __cplusplus
extern "C" {
#endif

// It belongs to no context: it outlives its module and that module's context, and any thread may use or destroy it.
typedef struct lw_code lw_code;
// The address of a name that the module uses and does not define, or NULL. It may lie at any distance.
typedef void *lw_resolver(void *user, const char *name);

// The module's target must be this machine's. `pipeline` may be NULL for the target's default. Where `resolve` is NULL
// or gives NULL, only what the compiler itself calls (memcpy, libm) is found. Runs the functions of `.init_array`.
// After a failure, `*code` is NULL.
LW_API lw_status lw_module_load(lw_module *module, const lw_pipeline *pipeline, lw_resolver *resolve, void *user,
                                lw_code **code);
// A function, data or an alias that the module defines and that is not internal; NULL if there is none.
LW_API void *lw_code_symbol(const lw_code *code, const char *name);
// Runs the functions of `.fini_array`. No thread may be in the code any more.
LW_API void lw_code_destroy(lw_code *code);

// Like lw_interpret, for a function whose signature C does not know: loads the module, makes one call and destroys the
// code. Nothing checks what that code does, and no instructions are counted.
LW_API lw_status lw_call_natively(lw_module *module, const char *function, const lw_argument *arguments,
                                  size_t argument_count, lw_resolver *resolve, void *user, lw_outcome *outcome);

#ifdef __cplusplus
}
#endif

#endif

#include "test/driver/building.h"

Transcript diagnostics, printed;
lw_context *context;
lw_module *module;

int set_up(void **state) {
    (void)state;
    diagnostics = printed = (Transcript){0};
    context = context_with(NULL, &diagnostics);
    return lw_module_create(context, NULL, "test", &module);
}

int tear_down(void **state) {
    (void)state;
    lw_module_destroy(module);
    lw_context_destroy(context);
    return 0;
}

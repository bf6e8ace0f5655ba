#include "test/driver/loading.h"

#include <stdio.h>
#include <string.h>
#include <unwind.h>

int host_value = 40;

static int host_twice(int x) { return 2 * x; }

static void *resolve(void *unused, const char *name) {
    (void)unused;
    return !strcmp(name, "host_twice") ? (void *)host_twice : !strcmp(name, "host_value") ? &host_value : NULL;
}

const lw_target *host_target(lw_context *context) {
    const lw_target *target;
    if (!lw_target_find(context, NULL, &target)) return target;
    lw_context_destroy(context);
    skip();
    return NULL;
}

lw_code *load_text(lw_context *context, const lw_target *target, const char *text) {
    lw_module *module;
    lw_code *code = NULL;
    if (!lw_module_create(context, target, "test", &module) &&
        !lw_module_read(module, LW_FORMAT_VIR, text, strlen(text)))
        lw_module_load(module, NULL, resolve, NULL, &code);
    lw_module_destroy(module);
    return code;
}

// The size of its frame varies, so that another module's description does not fit it.
lw_code *load_caller(lw_context *context, const lw_target *target, int addend) {
    char text[256];
    snprintf(text, sizeof text,
             "func @f(%%g: ptr, %%x: i32) -> i32 {\n %%s = slot %d, align 16\n %%y = call i32 %%g(%%x, %%s)\n"
             " %%z = add i32 %%y, %d\n ret %%z\n}",
             16 + addend % 7 * 32, addend);
    return load_text(context, target, text);
}

// The outermost frame has no return address, and so an address of 0.
static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *last) {
    *(uintptr_t *)last = _Unwind_GetIP(frame);
    return _URC_NO_REASON;
}

int unwind_fully(int number) {
    uintptr_t last = 1;
    return _Unwind_Backtrace(note_frame, &last) == _URC_END_OF_STACK && !last ? number : -1;
}

Mappings survey_mappings(void) {
    Mappings mappings = {0};
    FILE *file = fopen("/proc/self/maps", "r");
    assert_non_null(file);
    for (char access[8]; fscanf(file, "%*s %7s%*[^\n]", access) == 1; mappings.count++)
        mappings.writable_code += access[1] == 'w' && access[2] == 'x';
    fclose(file);
    return mappings;
}

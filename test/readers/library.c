#include "test/readers/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_BLOCK = 64 << 20, LONGEST_PRINT = 1 << 20 };

static char last_message[1024];

static void remember(void *unused, const lw_diagnostic *diagnostic) {
    (void)unused;
    snprintf(last_message, sizeof last_message, "line %u: %s", diagnostic->line, diagnostic->message);
}

static void *allocate(void *unused, size_t size) {
    (void)unused;
    return size > LARGEST_BLOCK ? NULL : malloc(size);
}

static void release(void *unused, void *block) {
    (void)unused;
    free(block);
}

lw_context *new_context(void) {
    lw_context *context = lw_context_create(&(lw_allocator){allocate, release, NULL});
    lw_context_set_handler(context, remember, NULL);
    return context;
}

const lw_target *pick_target(size_t size) {
    size_t count = 1;
    while (lw_target_at(count)) count++;
    return lw_target_at(size % count);
}

static _Noreturn void report(const char *what) {
    fprintf(stderr, "%s: %s\n", what, last_message);
    abort();
}

static bool succeeds(lw_status status) {
    if (status == LW_INTERNAL_ERROR) report("internal error");
    return status == LW_OK;
}

typedef struct {
    char bytes[LONGEST_PRINT];
    size_t size;
} Printed;

static bool append(void *user, const char *bytes, size_t size) {
    Printed *printed = user;
    if (size > LONGEST_PRINT - printed->size) return false;
    memcpy(printed->bytes + printed->size, bytes, size);
    printed->size += size;
    return true;
}

static void read_back(lw_context *context, const lw_target *target, lw_module *module) {
    static Printed printed;
    printed.size = 0;
    lw_module *again;
    if (!succeeds(lw_module_print(module, (lw_output){append, &printed}))) return;
    if (!succeeds(lw_module_create(context, target, "printed", &again))) return;
    lw_status status = lw_module_read(again, LW_FORMAT_VIR, printed.bytes, printed.size);
    if (status != LW_OK && status != LW_OUT_OF_MEMORY) report("the printed text does not read back");
    lw_module_destroy(again);
}

void compile_text(lw_context *context, const lw_target *target, const lw_pipeline *pipeline, lw_format format,
                  const char *text, size_t size) {
    lw_module *module;
    if (!succeeds(lw_module_create(context, target, "input", &module))) return;
    if (succeeds(lw_module_read(module, format, text, size))) {
        if (lw_module_verify(module) == LW_BAD_INPUT) report("the reader let through what the verifier refuses");
        read_back(context, target, module);
        succeeds(lw_module_compile(module, pipeline, (lw_output){0}));
    }
    lw_module_destroy(module);
}

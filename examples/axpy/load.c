// Reads the text of axpy.vir from standard input, loads it and calls it.
#include <lanewise/load.h>
#include <stdio.h>
#include <string.h>

typedef void Axpy(float *y, const float *x, float a, int n);

static void report(void *file, const lw_diagnostic *diagnostic) { fprintf(file, "%s\n", diagnostic->message); }

int main(void) {
    enum { COUNT = 11 };
    float x[COUNT] = {1, -2, 3, -4, 5, -6, 7, -8, 9, -10, 11}, y[COUNT] = {0};
    static char text[1 << 16];
    if (!fread(text, 1, sizeof text - 1, stdin)) return 1;

    lw_context *context = lw_context_create(NULL);
    lw_context_set_handler(context, report, stderr);
    const lw_target *host;
    lw_module *module;
    lw_code *code;
    if (lw_target_find(context, NULL, &host) || lw_module_create(context, host, "axpy.vir", &module) ||
        lw_module_read(module, LW_FORMAT_DETECT, text, strlen(text)) || lw_module_load(module, NULL, NULL, NULL, &code))
        return 1;
    Axpy *axpy = (Axpy *)lw_code_symbol(code, "axpy");
    axpy(y, x, 10, COUNT);

    for (int i = 0; i < COUNT; i++) printf("%g%c", y[i], i + 1 < COUNT ? ' ' : '\n');
    lw_code_destroy(code);
    lw_module_destroy(module);
    lw_context_destroy(context);
    return 0;
}

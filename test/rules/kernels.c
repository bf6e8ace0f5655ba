#include "test/rules/kernels.h"

#include "lanewise/lanewise.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const RuleCase *const *rules;
    size_t count;
    bool *fires;
} Search;

// Each write is one line of the trace, as in "; rule 7: name (file:line) at line 3".
static bool read_trace(void *user, const char *bytes, size_t size) {
    const Search *search = user;
    char line[512], name[128], file[384];
    unsigned number;
    snprintf(line, sizeof line, "%.*s", (int)size, bytes);
    // NOLINTNEXTLINE(cert-err34-c)
    if (sscanf(line, "; rule %*u: %127s (%383[^:]:%u)", name, file, &number) != 3) return true;
    for (size_t i = 0; i < search->count; i++) {
        const RuleCase *rule = search->rules[i];
        search->fires[i] |= rule->line == number && !strcmp(rule->name, name) && !strcmp(rule->file, file);
    }
    return true;
}

static bool discard(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return true;
}

// A target may refuse the kernel, and what fired on the way to that is not tested.
static void compile_kernel(lw_context *context, const lw_target *target, const char *text, Search *search) {
    for (bool is_traced = false;; is_traced = true) {
        lw_module *module;
        if (lw_module_create(context, target, "kernel", &module)) abort();
        lw_context_set_trace(context, (lw_output){is_traced ? read_trace : discard, search});
        bool compiles = !lw_module_read(module, LW_FORMAT_DETECT, text, strlen(text)) &&
                        !lw_module_compile(module, NULL, (lw_output){discard, NULL});
        lw_module_destroy(module);
        if (is_traced || !compiles) return;
    }
}

void find_rules_in_kernels(const RuleCase *const *rules, size_t count, bool *fires) {
    static const char *const folders[] = {TEST_FOLDERS};
    static const char *const patterns[] = {"*.vir", "*/*.vir", "*/*/*.vir", "*.ll", "*/*.ll", "*/*/*.ll"};
    glob_t found;
    for (size_t i = 0; i < COUNT_OF(folders) * COUNT_OF(patterns); i++) {
        char pattern[4096];
        snprintf(pattern, sizeof pattern, "%s/%s", folders[i / COUNT_OF(patterns)], patterns[i % COUNT_OF(patterns)]);
        glob(pattern, i ? GLOB_APPEND : 0, NULL, &found);
    }
    Search search = {rules, count, fires};
    lw_context *context = lw_context_create(NULL);
    lw_context_set_option(context, LW_TRACE_RULES, true);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "rb");
        char *text = NULL;
        if (!file || getdelim(&text, &(size_t){0}, '\0', file) < 0) abort();
        fclose(file);
        for (size_t target = 0; strstr(text, "; buffers:") && lw_target_at(target); target++)
            compile_kernel(context, lw_target_at(target), text, &search);
        free(text);
    }
    lw_context_destroy(context);
    globfree(&found);
}

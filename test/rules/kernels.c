#include "test/rules/kernels.h"

#include "lanewise/lanewise.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const RuleCase *const *rules;
    size_t count;
    unsigned *results; // by rule
} Search;

// Each write is one line of the trace, as in "; rule 7: name (file:line) at line 3", or
// "; no result: name (file:line)", which takes that back.
static bool read_trace(void *user, const char *bytes, size_t size) {
    const Search *search = user;
    char line[512], name[128], file[384];
    unsigned number;
    snprintf(line, sizeof line, "%.*s", (int)size, bytes);
    // NOLINTBEGIN(cert-err34-c)
    bool fires = sscanf(line, "; rule %*u: %127s (%383[^:]:%u)", name, file, &number) == 3;
    if (!fires && sscanf(line, "; no result: %127s (%383[^:]:%u)", name, file, &number) != 3) return true;
    // NOLINTEND(cert-err34-c)
    for (size_t i = 0; i < search->count; i++) {
        const RuleCase *rule = search->rules[i];
        if (rule->line == number && !strcmp(rule->name, name) && !strcmp(rule->file, file))
            search->results[i] += fires ? 1 : -1;
    }
    return true;
}

static bool discard(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return true;
}

// Without a target, only the combines run.
static bool compiles(lw_context *context, const lw_target *target, const char *text, lw_output trace) {
    static const char combines[] = "passes: [dag-combine]";
    lw_module *module;
    lw_pipeline *pipeline = NULL;
    if (lw_module_create(context, target, "kernel", &module)) abort();
    if (!target && lw_pipeline_create(context, NULL, "combines", combines, strlen(combines), &pipeline)) abort();
    lw_context_set_trace(context, trace);
    lw_status status = lw_module_read(module, LW_FORMAT_DETECT, text, strlen(text));
    if (!status)
        status = target ? lw_module_compile(module, NULL, (lw_output){discard, NULL})
                        : lw_module_transform(module, pipeline);
    lw_pipeline_destroy(pipeline);
    lw_module_destroy(module);
    return !status;
}

// What fires on the way to a refusal is not tested.
static void search_kernel(lw_context *context, const char *text, Search *search) {
    for (size_t i = 0;; i++) {
        const lw_target *target = lw_target_at(i);
        if (compiles(context, target, text, (lw_output){discard, NULL}))
            compiles(context, target, text, (lw_output){read_trace, search});
        if (!target) return;
    }
}

void find_rules_in_kernels(const RuleCase *const *rules, size_t count, unsigned *results) {
    static const char *const folders[] = {TEST_FOLDERS};
    static const char *const patterns[] = {"*.vir", "*/*.vir", "*/*/*.vir", "*.ll", "*/*.ll", "*/*/*.ll"};
    glob_t found;
    for (size_t i = 0; i < COUNT_OF(folders) * COUNT_OF(patterns); i++) {
        char pattern[4096];
        snprintf(pattern, sizeof pattern, "%s/%s", folders[i / COUNT_OF(patterns)], patterns[i % COUNT_OF(patterns)]);
        glob(pattern, i ? GLOB_APPEND : 0, NULL, &found);
    }
    Search search = {rules, count, results};
    lw_context *context = lw_context_create(NULL);
    lw_context_set_option(context, LW_TRACE_RULES, true);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "rb");
        char *text = NULL;
        if (!file || getdelim(&text, &(size_t){0}, '\0', file) < 0) abort();
        fclose(file);
        if (strstr(text, "; buffers:")) search_kernel(context, text, &search);
        free(text);
    }
    lw_context_destroy(context);
    globfree(&found);
}

#include "tools/common/invocation.h"

#include "tools/common/files.h"
#include "tools/common/report.h"

#include <stdio.h>
#include <string.h>

static bool write_trace(void *unused, const char *bytes, size_t size) {
    (void)unused;
    return fwrite(bytes, 1, size, stderr) == size;
}

void begin_invocation(Invocation *invocation) {
    lw_context *context = invocation->context = require_memory(lw_context_create(NULL));
    lw_context_set_handler(context, print_diagnostic, NULL);
    lw_context_set_trace(context, (lw_output){write_trace, NULL});
    lw_context_set_option(context, LW_PRINT_AFTER_ALL, invocation->print_after_all);
    lw_context_set_option(context, LW_VERIFY_EACH, invocation->verify_each);
    lw_context_set_option(context, LW_TRACE_RULES, invocation->trace_rules);
    lw_context_set_option(context, LW_RULE_LIMIT, invocation->rule_limit);
    lw_context_set_option(context, LW_REMARKS, invocation->remarks);
    lw_context_set_option(context, LW_SOURCE_LINES, invocation->source_lines);
    lw_context_set_option(context, LW_TIME_STEPS, invocation->time_passes);
    lw_context_set_option(context, LW_LANES, invocation->lanes);
    require_usage(lw_context_set_option(context, LW_VECTOR_BITS, invocation->vector_bits));
    if (invocation->target_name || invocation->features)
        require_usage(lw_target_find(context, invocation->target_name, &invocation->target));
    if (invocation->features)
        require_usage(lw_target_with_features(context, invocation->target, invocation->features, &invocation->target));
}

void load_pipeline(Invocation *invocation) {
    if (!invocation->pipeline_path) return;
    Input yaml = read_source(invocation->pipeline_path);
    require(lw_pipeline_create(invocation->context, invocation->target, yaml.name, yaml.bytes, yaml.size,
                               &invocation->pipeline));
}

static lw_format format_by_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    if (dot && !strcmp(dot, ".ll")) return LW_FORMAT_LLVM;
    return dot && !strcmp(dot, ".vir") ? LW_FORMAT_VIR : LW_FORMAT_DETECT;
}

// It is read alone first, so that a fault in it is reported under its own name.
static void load_library(Invocation *invocation) {
    Input library = read_source(invocation->library_path);
    lw_module *alone;
    require(lw_module_create(invocation->context, invocation->target, library.name, &alone));
    require(lw_module_read(alone, LW_FORMAT_VIR, library.bytes, library.size + 1));
    lw_module_destroy(alone);
    require(lw_module_read(invocation->module, LW_FORMAT_VIR, library.bytes, library.size + 1));
}

void load_module(Invocation *invocation, const char *path) {
    Input source = invocation->source = read_source(path);
    require(lw_module_create(invocation->context, invocation->target, source.name, &invocation->module));
    if (invocation->library_path) load_library(invocation);
    require(lw_module_read(invocation->module, format_by_extension(path), source.bytes, source.size + 1));
    set_source_aside(&source);
}

static void print_timings(const lw_context *context) {
    uint64_t total = 0, spent;
    for (size_t i = 0; lw_context_timing(context, i, &spent); i++) total += spent;
    const char *step;
    for (size_t i = 0; (step = lw_context_timing(context, i, &spent)); i++)
        fprintf(stderr, "%10.3f ms %5.1f%%  %s\n", (double)spent / 1e6, 100.0 * (double)spent / (double)total, step);
    fprintf(stderr, "%10.3f ms 100.0%%  total\n", (double)total / 1e6);
}

void end_invocation(Invocation *invocation) {
    if (invocation->time_passes) print_timings(invocation->context);
    lw_module_destroy(invocation->module);
    lw_pipeline_destroy(invocation->pipeline);
    lw_context_destroy(invocation->context);
}

const char *input_operand(int count, char **operands) {
    if (count > 1) die_of_usage("expected one input file, but '%s' is a second", operands[1]);
    return count ? operands[0] : "-";
}

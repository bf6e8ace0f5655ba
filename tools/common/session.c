#include "tools/common/session.h"

#include "tools/common/files.h"
#include "tools/common/report.h"

#include <stdio.h>
#include <string.h>

static bool write_trace(void *unused, const char *bytes, size_t size) {
    (void)unused;
    return fwrite(bytes, 1, size, stderr) == size;
}

void begin_session(Session *session) {
    lw_context *context = session->context = require_memory(lw_context_create(NULL));
    lw_context_set_handler(context, print_diagnostic, NULL);
    lw_context_set_trace(context, (lw_output){write_trace, NULL});
    lw_context_set_option(context, LW_PRINT_AFTER_ALL, session->print_after_all);
    lw_context_set_option(context, LW_VERIFY_EACH, session->verify_each);
    lw_context_set_option(context, LW_TRACE_RULES, session->trace_rules);
    lw_context_set_option(context, LW_RULE_LIMIT, session->rule_limit);
    lw_context_set_option(context, LW_REMARKS, session->remarks);
    lw_context_set_option(context, LW_SOURCE_LINES, session->source_lines);
    lw_context_set_option(context, LW_TIME_STEPS, session->time_passes);
    lw_context_set_option(context, LW_LANES, session->lanes);
    if (session->target_name) require_usage(lw_target_find(context, session->target_name, &session->target));
}

void load_pipeline(Session *session) {
    if (!session->pipeline_path) return;
    Input yaml = read_source(session->pipeline_path);
    require(
        lw_pipeline_create(session->context, session->target, yaml.name, yaml.bytes, yaml.size, &session->pipeline));
}

static lw_format format_by_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    if (dot && !strcmp(dot, ".ll")) return LW_FORMAT_LLVM;
    return dot && !strcmp(dot, ".vir") ? LW_FORMAT_VIR : LW_FORMAT_DETECT;
}

// It is read alone first, so that a fault in it is reported under its own name.
static void load_library(Session *session) {
    Input library = read_source(session->library_path);
    lw_module *alone;
    require(lw_module_create(session->context, session->target, library.name, &alone));
    require(lw_module_read(alone, LW_FORMAT_VIR, library.bytes, library.size + 1));
    lw_module_destroy(alone);
    require(lw_module_read(session->module, LW_FORMAT_VIR, library.bytes, library.size + 1));
}

void load_module(Session *session, const char *path) {
    Input source = session->source = read_source(path);
    require(lw_module_create(session->context, session->target, source.name, &session->module));
    if (session->library_path) load_library(session);
    require(lw_module_read(session->module, format_by_extension(path), source.bytes, source.size + 1));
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

void end_session(Session *session) {
    if (session->time_passes) print_timings(session->context);
    lw_module_destroy(session->module);
    lw_pipeline_destroy(session->pipeline);
    lw_context_destroy(session->context);
}

const char *input_operand(int count, char **operands) {
    if (count > 1) die_of_usage("expected one input file, but '%s' is a second", operands[1]);
    return count ? operands[0] : "-";
}

// What the tools share above the library: the context, its options, and loading modules and pipelines.
#pragma once

#include "tools/common/files.h"

typedef struct {
    const char *target_name, *pipeline_path, *output_path, *library_path;
    bool print_after_all, verify_each, trace_rules, remarks, source_lines, time_passes;
    uint64_t rule_limit, lanes;

    lw_context *context;
    const lw_target *target;
    lw_pipeline *pipeline;
    lw_module *module;
    Input source; // of the module
} Session;

// clang-format off
#define NEW_SESSION {.output_path = "-", .rule_limit = UINT64_MAX}

// The rows of a table of Flags for a tool that runs passes.
#define PIPELINE_FLAGS(session) \
    {"-o", "FILE", "write to FILE, not to standard output", .text = &(session).output_path}, \
    {"--lanes", "N", "the size of the machine, for a target that has several", .number = &(session).lanes}, \
    {"--pipeline", "FILE", "run the passes of a YAML file", .text = &(session).pipeline_path}, \
    {"--library", "FILE", "let the input call the functions of a .vir file", .text = &(session).library_path}, \
    {"--print-after-all", NULL, "print each function after each pass", .on = &(session).print_after_all}, \
    {"--verify-each", NULL, "run the verifier after each pass", .on = &(session).verify_each}, \
    {"--trace-rules", NULL, "print each rule that fires", .on = &(session).trace_rules}, \
    {"--rule-limit", "N", "let no combine fire after N rules, to find a wrong one", .number = &(session).rule_limit}, \
    {"--remarks", NULL, "point out what became slow code", .on = &(session).remarks}, \
    {"--source-lines", NULL, "note in the output which input line each part came from", .on = &(session).source_lines}, \
    {"--time-passes", NULL, "print the time that each step took", .on = &(session).time_passes}
// clang-format on

// Makes the context, and finds the target if one is named.
void begin_session(Session *session);
// Reads the pipeline's file if one is named.
void load_pipeline(Session *session);
void load_module(Session *session, const char *path);
// Prints the times, if asked, and frees everything.
void end_session(Session *session);

// The only operand, or "-" if there is none.
const char *input_operand(int count, char **operands);

// What the tools share above the library: the context, its options, and loading modules and pipelines.
#pragma once

#include "tools/common/files.h"

typedef struct {
    const char *target_name, *features, *pipeline_path, *output_path, *library_path;
    bool print_after_all, verify_each, trace_rules, remarks, source_lines, time_passes;
    uint64_t rule_limit, lanes, vector_bits;

    lw_context *context;
    const lw_target *target;
    lw_pipeline *pipeline;
    lw_module *module;
    Input source; // of the module
} Invocation;

// clang-format off
#define NEW_INVOCATION {.output_path = "-", .rule_limit = UINT64_MAX}

// The rows of a table of Flags for a tool that runs passes.
#define PIPELINE_FLAGS(invocation) \
    {"-o", "FILE", "write to FILE, not to standard output", .text = &(invocation).output_path}, \
    {"--features", "A,B", "optional extensions to use; `input` for those of each LLVM function", .text = &(invocation).features}, \
    {"--lanes", "N", "the size of the machine, for a target that has several", .number = &(invocation).lanes}, \
    {"--vector-bits", "N", "the size of the registers, for a target that leaves it open", .number = &(invocation).vector_bits}, \
    {"--pipeline", "FILE", "run the passes of a YAML file", .text = &(invocation).pipeline_path}, \
    {"--library", "FILE", "let the input call the functions of a .vir file", .text = &(invocation).library_path}, \
    {"--print-after-all", NULL, "print each function after each pass", .on = &(invocation).print_after_all}, \
    {"--verify-each", NULL, "run the verifier after each pass", .on = &(invocation).verify_each}, \
    {"--trace-rules", NULL, "print each rule that fires", .on = &(invocation).trace_rules}, \
    {"--rule-limit", "N", "let no combine fire after N rules, to find a wrong one", .number = &(invocation).rule_limit}, \
    {"--remarks", NULL, "point out what became slow code", .on = &(invocation).remarks}, \
    {"--source-lines", NULL, "note in the output which input line each part came from", .on = &(invocation).source_lines}, \
    {"--time-passes", NULL, "print the time that each step took", .on = &(invocation).time_passes}
// clang-format on

// Makes the context, and finds the target if one is named.
void begin_invocation(Invocation *invocation);
// Reads the pipeline's file if one is named.
void load_pipeline(Invocation *invocation);
void load_module(Invocation *invocation, const char *path);
// Prints the times, if asked, and frees everything.
void end_invocation(Invocation *invocation);

// The only operand, or "-" if there is none.
const char *input_operand(int count, char **operands);

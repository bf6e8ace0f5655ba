// vopt: runs passes over IR.
#include "tools/common/arguments.h"
#include "tools/common/files.h"
#include "tools/common/invocation.h"
#include "tools/common/report.h"
#include "tools/views/views.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Invocation invocation = NEW_INVOCATION;
static const char *passes, *view;
static bool lists_passes, prints_pipeline;

static const Flag flags[] = {
    {"--target", "TARGET", "the target, by name or triple, for passes that need one", .text = &invocation.target_name},
    {"--passes", "A,B,...", "run these passes; 'default' is the target's pipeline", .text = &passes},
    PIPELINE_FLAGS(invocation),
    SHOW_FLAG(view),
    {"--list-passes", NULL, "print every pass and its options, and stop", .on = &lists_passes},
    {"--print-pipeline", NULL, "print the pipeline as YAML, and stop", .on = &prints_pipeline},
    {0},
};

static const Command command = {
    "vopt", "[FILE]",
    "Runs passes over vector IR. It reads .vir or LLVM text from FILE or standard input, verifies it, and prints .vir.",
    flags};

// The list is the inside of a YAML list, so that "a, b: {option: true}" needs no syntax of its own.
static void load_passes(void) {
    static char *yaml;
    size_t size = strlen(passes) + 2;
    if (strcmp(passes, "default") != 0) {
        yaml = require_memory(malloc(size + 1));
        snprintf(yaml, size + 1, "[%s]", passes);
        remember_source("--passes", yaml, size);
    }
    require_usage(
        lw_pipeline_create(invocation.context, invocation.target, "--passes", yaml, size, &invocation.pipeline));
}

static void print_pipeline(lw_output output) {
    if (!invocation.pipeline && !invocation.target)
        die_of_usage("--print-pipeline needs --target, --passes or --pipeline");
    if (!invocation.pipeline)
        require(lw_pipeline_create(invocation.context, invocation.target, NULL, NULL, 0, &invocation.pipeline));
    require(lw_pipeline_print(invocation.pipeline, output));
}

static void transform(const char *path, lw_output output) {
    load_module(&invocation, path);
    require(lw_module_verify(invocation.module));
    if (view) {
        show_view(view, &invocation, false, output);
        return;
    }
    if (invocation.pipeline) require(lw_module_transform(invocation.module, invocation.pipeline));
    require(lw_module_print(invocation.module, output));
}

int main(int argc, char **argv) {
    const char *path = input_operand(read_arguments(&command, argc, argv), argv);
    if (passes && invocation.pipeline_path) die_of_usage("expected --passes or --pipeline, not both");
    begin_invocation(&invocation);
    load_pipeline(&invocation);
    if (passes) load_passes();

    Output *output = open_output(invocation.output_path);
    if (lists_passes)
        require(lw_context_print_passes(invocation.context, writer_for(output)));
    else if (prints_pipeline)
        print_pipeline(writer_for(output));
    else
        transform(path, writer_for(output));
    finish_output(output);
    end_invocation(&invocation);
    return EXIT_SUCCESS;
}

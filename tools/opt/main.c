// vopt: runs passes over IR.
#include "tools/common/arguments.h"
#include "tools/common/files.h"
#include "tools/common/report.h"
#include "tools/common/session.h"
#include "tools/views/views.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Session session = NEW_SESSION;
static const char *passes, *view;
static bool lists_passes, prints_pipeline;

static const Flag flags[] = {
    {"--target", "TARGET", "the target, by name or triple, for passes that need one", .text = &session.target_name},
    {"--passes", "A,B,...", "run these passes; 'default' is the target's pipeline", .text = &passes},
    PIPELINE_FLAGS(session),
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
    require_usage(lw_pipeline_create(session.context, session.target, "--passes", yaml, size, &session.pipeline));
}

static void print_pipeline(lw_output output) {
    if (session.pipeline) {
        require(lw_pipeline_print(session.pipeline, output));
        return;
    }
    if (!session.target) die_of_usage("--print-pipeline needs --target, --passes or --pipeline");
    const char *yaml = lw_target_pipeline(session.target);
    output.write(output.user, yaml, strlen(yaml));
}

static void transform(const char *path, lw_output output) {
    load_module(&session, path);
    require(lw_module_verify(session.module));
    if (view) {
        show_view(view, &session, false, output);
        return;
    }
    if (session.pipeline) require(lw_module_transform(session.module, session.pipeline));
    require(lw_module_print(session.module, output));
}

int main(int argc, char **argv) {
    const char *path = input_operand(read_arguments(&command, argc, argv), argv);
    if (passes && session.pipeline_path) die_of_usage("expected --passes or --pipeline, not both");
    begin_session(&session);
    load_pipeline(&session);
    if (passes) load_passes();

    Output *output = open_output(session.output_path);
    if (lists_passes)
        require(lw_context_print_passes(session.context, writer_for(output)));
    else if (prints_pipeline)
        print_pipeline(writer_for(output));
    else
        transform(path, writer_for(output));
    finish_output(output);
    end_session(&session);
    return EXIT_SUCCESS;
}

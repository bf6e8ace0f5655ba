// vllc: compiles IR to assembly.
#include "tools/common/arguments.h"
#include "tools/common/files.h"
#include "tools/common/report.h"
#include "tools/common/session.h"
#include "tools/views/views.h"

#include <stdlib.h>
#include <string.h>

static Session session = NEW_SESSION;
static const char *view;
static uint64_t jobs = 1;
static bool checks_allocation, lists_targets, lists_operations;

static const Flag flags[] = {
    {"--target", "TARGET", "the target, by name or triple; this machine by default", .text = &session.target_name},
    {"--jobs", "N", "compile functions on N threads; the output is the same", .number = &jobs},
    PIPELINE_FLAGS(session),
    SHOW_FLAG(view),
    {"--check-allocation", NULL, "check the register allocator's work", .on = &checks_allocation},
    {"--list-targets", NULL, "print the name of each target, and stop", .on = &lists_targets},
    {"--list-operations", NULL, "print what the target makes of each operation, and stop", .on = &lists_operations},
    {0},
};

static const Command command = {"vllc", "[FILE]", "Compiles .vir or LLVM text from FILE or standard input to assembly.",
                                flags};

static void list_targets(lw_output output) {
    for (size_t i = 0; lw_target_at(i); i++) {
        const char *name = lw_target_name(lw_target_at(i));
        output.write(output.user, name, strlen(name));
        output.write(output.user, "\n", 1);
    }
}

static const lw_target *chosen_target(void) {
    if (!session.target) require_usage(lw_target_find(session.context, NULL, &session.target));
    return session.target;
}

static void compile(const char *path, lw_output output) {
    session.target = chosen_target();
    load_pipeline(&session);
    load_module(&session, path);
    if (view)
        show_view(view, &session, true, output);
    else
        require(lw_module_compile(session.module, session.pipeline, output));
}

int main(int argc, char **argv) {
    const char *path = input_operand(read_arguments(&command, argc, argv), argv);
    begin_session(&session);
    require_usage(lw_context_set_option(session.context, LW_JOBS, jobs));
    lw_context_set_option(session.context, LW_CHECK_ALLOCATION, checks_allocation);

    Output *output = open_output(session.output_path);
    if (lists_targets)
        list_targets(writer_for(output));
    else if (lists_operations)
        require(lw_target_print_operations(session.context, chosen_target(), writer_for(output)));
    else
        compile(path, writer_for(output));
    finish_output(output);
    end_session(&session);
    return EXIT_SUCCESS;
}

// vllc: compiles IR to assembly or an object file.
#include "tools/common/arguments.h"
#include "tools/common/files.h"
#include "tools/common/invocation.h"
#include "tools/common/report.h"
#include "tools/views/views.h"

#include <stdlib.h>
#include <string.h>

static Invocation invocation = NEW_INVOCATION;
static const char *view, *form = "asm";
static uint64_t jobs = 1;
static bool checks_allocation, lists_targets, lists_operations;

static const Flag flags[] = {
    {"--target", "TARGET", "by name or triple, or `native`; this machine's baseline by default",
     .text = &invocation.target_name},
    {"--emit", "asm|obj", "write assembly, the default, or a relocatable ELF file", .text = &form},
    {"--jobs", "N", "compile functions on N threads; the output is the same", .number = &jobs},
    PIPELINE_FLAGS(invocation),
    SHOW_FLAG(view),
    {"--check-allocation", NULL, "check the register allocator's work", .on = &checks_allocation},
    {"--list-targets", NULL, "print the name of each target, and stop", .on = &lists_targets},
    {"--list-operations", NULL, "print what the target makes of each operation, and stop", .on = &lists_operations},
    {0},
};

static const Command command = {
    "vllc", "[FILE]", "Compiles .vir or LLVM text from FILE or standard input to assembly or an object.", flags};

static void list_targets(lw_output output) {
    for (size_t i = 0; lw_target_at(i); i++) {
        const char *name = lw_target_name(lw_target_at(i));
        output.write(output.user, name, strlen(name));
        output.write(output.user, "\n", 1);
    }
}

static const lw_target *chosen_target(void) {
    if (!invocation.target) require_usage(lw_target_find(invocation.context, NULL, &invocation.target));
    return invocation.target;
}

static bool wants_object(void) { return !strcmp(form, "obj"); }

static void compile(const char *path, Output *file) {
    lw_output output = writer_for(file);
    if (wants_object() && is_terminal(file))
        die_of_usage("will not write an object to a terminal; name a file with -o");
    invocation.target = chosen_target();
    load_pipeline(&invocation);
    load_module(&invocation, path);
    if (view)
        show_view(view, &invocation, true, output);
    else
        require((wants_object() ? lw_module_compile_object : lw_module_compile)(invocation.module, invocation.pipeline,
                                                                                output));
}

int main(int argc, char **argv) {
    const char *path = input_operand(read_arguments(&command, argc, argv), argv);
    if (!wants_object() && strcmp(form, "asm") != 0) die_of_usage("--emit takes asm or obj, not '%s'", form);
    if (wants_object() && view) die_of_usage("--show and --emit obj cannot both take the output");
    begin_invocation(&invocation);
    require_usage(lw_context_set_option(invocation.context, LW_JOBS, jobs));
    lw_context_set_option(invocation.context, LW_CHECK_ALLOCATION, checks_allocation);

    Output *output = open_output(invocation.output_path);
    if (lists_targets)
        list_targets(writer_for(output));
    else if (lists_operations)
        require(lw_target_print_operations(invocation.context, chosen_target(), writer_for(output)));
    else
        compile(path, output);
    finish_output(output);
    end_invocation(&invocation);
    return EXIT_SUCCESS;
}

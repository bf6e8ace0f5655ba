// vrun: interprets or runs IR, or simulates assembly.
#include "sim/sim.h"
#include "tools/common/arguments.h"
#include "tools/common/files.h"
#include "tools/common/invocation.h"
#include "tools/common/report.h"
#include "tools/run/native.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Invocation invocation = NEW_INVOCATION;
static const char *machine;
static bool prints_stats, is_native;
static uint64_t max_steps = SIM_DEFAULT_STEP_LIMIT;

static const Flag flags[] = {
    {"--target", "TARGET",
     "FILE is assembly, to run on this target's simulator; with --native, the target to compile for", .text = &machine},
    {"--native", NULL, "compile FILE into memory, and run it on this processor", .on = &is_native},
    {"--library", "FILE", "let the input call the functions of a .vir file", .text = &invocation.library_path},
    {"--vector-bits", "N", "interpret scalable types as on registers of N bits; 4096 by default",
     .number = &invocation.vector_bits},
    {"--stats", NULL, "print the number of instructions executed", .on = &prints_stats},
    {"--max-steps", "N", "stop with an error after N instructions; 1000000000 by default", .number = &max_steps},
    {0},
};

static const Command command = {
    "vrun", "FILE FUNCTION [ARG...]",
    "Interprets or runs a function of a .vir or LLVM file, or simulates one in assembly, and prints its result.\n"
    "An ARG is a literal, in:PATH for a pointer to a copy of that file, or inout:PATH for one that is\n"
    "written back after a clean run.",
    flags};

typedef struct {
    const char *path, *function;
    char **words;
    lw_argument *arguments; // one for each word
    size_t count;
} Call;

static const char *after_prefix(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) ? NULL : word + strlen(prefix);
}

static lw_argument load_argument(const char *word) {
    const char *path = after_prefix(word, "in:");
    if (!path) path = after_prefix(word, "inout:");
    if (!path) return (lw_argument){.literal = word};
    Input file = read_file(path);
    return (lw_argument){.buffer = file.bytes, .size = file.size};
}

static void write_back(const char *word, const lw_argument *argument) {
    const char *path = after_prefix(word, "inout:");
    if (path) replace_file(path, argument->buffer, argument->size);
}

static uint64_t run_module(const Call *call) {

    if (is_native) require_usage(lw_target_find(invocation.context, machine, &invocation.target));
    load_module(&invocation, call->path);
    require(lw_module_verify(invocation.module));
    lw_context_set_option(invocation.context, LW_STEP_LIMIT, max_steps);
    lw_outcome outcome;
    if (is_native)
        outcome = call_natively(invocation.module, call->function, call->arguments, call->count);
    else
        require(lw_interpret(invocation.module, call->function, call->arguments, call->count, &outcome));
    for (size_t i = 0; i < outcome.result_count; i++) puts(outcome.results[i].text);
    return outcome.instructions;
}

// A simulator works even if the library was built without its target; only triples need the library.
static const Simulator *find_simulator(void) {
    const Simulator *simulator = sim_find(machine);
    if (simulator) return simulator;
    const lw_target *target;
    require_usage(lw_target_find(invocation.context, machine, &target));
    simulator = sim_find(lw_target_name(target));
    if (!simulator) die_of_usage("there is no simulator for '%s'; assemble and link its code instead", machine);
    return simulator;
}

static uint64_t simulate(const Call *call) {
    const Simulator *simulator = find_simulator();
    Input source = read_source(call->path);
    require_plain_text(&source);
    SimArgument *arguments = require_memory(calloc(call->count + 1, sizeof *arguments));
    for (size_t i = 0; i < call->count; i++)
        arguments[i] = (SimArgument){call->arguments[i].literal, call->arguments[i].buffer, call->arguments[i].size};
    SimJob job = {source.bytes, source.size, call->function, arguments, call->count, max_steps, false};
    SimOutcome outcome;
    bool is_clean = sim_run(simulator, &job, &outcome);
    free(arguments);
    if (!is_clean) {
        print_diagnostic(NULL, &(lw_diagnostic){LW_ERROR, source.name, outcome.line, outcome.column, outcome.error});
        exit(EXIT_BAD_INPUT);
    }
    puts(outcome.result);
    return outcome.instructions;
}

int main(int argc, char **argv) {
    static Call call;
    int count = read_arguments(&command, argc, argv);
    if (count < 2) die_of_usage("expected a file and the name of a function");
    if (!max_steps) die_of_usage("--max-steps must be at least 1");
    if (is_native && (prints_stats || max_steps != SIM_DEFAULT_STEP_LIMIT))
        die_of_usage("--native does not go with --stats or --max-steps");
    if (invocation.vector_bits && (machine || is_native)) die_of_usage("--vector-bits is only for the interpreter");
    call = (Call){.path = argv[0], .function = argv[1], .words = argv + 2, .count = (size_t)count - 2};
    call.arguments = require_memory(calloc(call.count + 1, sizeof *call.arguments));
    for (size_t i = 0; i < call.count; i++) call.arguments[i] = load_argument(call.words[i]);

    begin_invocation(&invocation);
    uint64_t instructions = machine && !is_native ? simulate(&call) : run_module(&call);
    flush_standard_output();
    for (size_t i = 0; i < call.count; i++) write_back(call.words[i], &call.arguments[i]);
    if (prints_stats) fprintf(stderr, "instructions: %" PRIu64 "\n", instructions);
    end_invocation(&invocation);
    return EXIT_SUCCESS;
}

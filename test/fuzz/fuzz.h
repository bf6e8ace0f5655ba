// The differential fuzzer; README.md describes it.
#pragma once

#include "driver/pipeline.h"
#include "sim/sim.h"
#include "test/fuzz/generate.h"

// One step of the interpreter can be a loop over hundreds of lanes on a machine.
enum { STEP_LIMIT = 2000000, MACHINE_STEP_LIMIT = 50 * STEP_LIMIT };

// How a target's code is run: by its simulator if it has one, else by linking it with runner.c.
typedef struct {
    const char *target;
    const char *compiler; // a C compiler for the target, with its flags
    const char *launcher; // goes before the program on its command line
    // These three are NULL if the code is assembly.
    const char *source_name, *link_flags, *local_prefix;
    size_t most_at_once;        // programs in one run, if there is a limit
    const char *miscomputed[6]; // instructions that its emulator gets wrong; ends at NULL
} Platform;

typedef struct {
    lw_context *context;
    char message[512];       // of the latest diagnostic
    const lw_target *target; // NULL for the generic passes alone
    const Platform *platform;
    const Simulator *simulator;
    Dialect dialect;
    bool checks_passes;
    const lw_pipeline *pipeline; // if not NULL, for every seed
    char folder[256];            // for files; empty until one is needed
} Fuzzer;

typedef enum { CASE_WAITING, CASE_COMPILED, CASE_PASSED, CASE_DISCARDED, CASE_FAILED } CaseState;

typedef struct {
    uint8_t bytes[BUFFER_SIZE], unspecified[BUFFER_SIZE];
} Output;

// Cases are in memory that child processes share, so that a crash leaves word of where it happened.
typedef struct {
    uint64_t seed; // fixes the input and the pipeline
    const char *text;
    CaseState state;
    char stage[64], message[600];
    Output expected;
} Case;

// start.c: these end the process if they fail. `target` may be NULL.
void start_fuzzer(Fuzzer *fuzzer, const char *target);
const char *read_whole_file(const char *path, Arena *arena);

// check.c
Case *new_cases(size_t count);
// Leaves each case passed, discarded or failed. Their seeds must differ.
void check_cases(Fuzzer *fuzzer, Case *cases, size_t count);
void fail_case(Case *one, const char *format, ...) PRINTF_LIKE(2, 3);
// Fails the case unless `bytes` has every specified bit of its expected output.
bool compare_output(Case *one, const uint8_t *bytes);
// The default one, or a random one.
lw_pipeline pipeline_for(const Fuzzer *fuzzer, uint64_t seed, Arena *arena);
// NULL if the text is refused.
lw_module *read_program(const Fuzzer *fuzzer, const char *text);
lw_output output_to(Text *text);

// For the tool's own memory: running out of it ends the process.
Arena new_arena(void);

// native.c
const Platform *find_platform(const char *target);
// Runs those that are CASE_COMPILED.
void run_natively(Fuzzer *fuzzer, Case *cases, size_t count);
// Only assembles them, as one file, and fails those whose code is not that of our encoder.
void check_encoding(Fuzzer *fuzzer, Case *const *cases, size_t count);
void remove_files(Fuzzer *fuzzer);

// loaded.c
bool can_load(const Fuzzer *fuzzer);
void run_loaded(const Fuzzer *fuzzer, Case *const *cases, size_t count);

// same_code.c: fails the case unless each function of our ELF file is in the assembler's too, with the same bytes.
void compare_code(Case *one, const void *our_object, const void *assembled);

// reduce.c: shrinks a failed case for as long as it fails in the same way. Its new text is in `arena`.
void reduce_case(Fuzzer *fuzzer, Case *failed, Arena *arena);
// Whether the two failed at one stage with messages that start alike, but for their numbers.
bool fail_alike(const Case *a, const Case *b);

// Simulators that assemble a target's assembly text and run one function of it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Simulator Simulator;

// A literal or a buffer.
//
// Assembly has no signatures, so a literal's spelling decides how it is passed: `-7`, `0xff`, `true` and `false` are
// integers; `1.5`, `2e3`, `inf` and `nan` are floats; `<1, 2, 3>` is a vector whose remaining lanes are zero.
//
// A buffer is passed as a pointer to a 64-byte-aligned copy. After a clean run, and only then, the copy is written
// back to `bytes`.
typedef struct {
    const char *literal; // NULL for a buffer
    uint8_t *bytes;
    size_t size;
} SimArgument;

typedef struct {
    const char *text; // need not end in a NUL
    size_t text_size;
    const char *function;
    const SimArgument *arguments;
    size_t argument_count;
    uint64_t step_limit;  // the most instructions to execute; 0 means SIM_DEFAULT_STEP_LIMIT
    bool keeps_denormals; // even if the machine flushes them, so that results can be compared with exact ones
} SimJob;

enum { SIM_DEFAULT_STEP_LIMIT = 1000000000 };

typedef struct {
    char result[256];      // the integer result register in signed decimal, without a newline
    uint64_t instructions; // how many were executed, also after an error
    char error[256];       // empty after a clean run
    unsigned line, column; // of the error, from 1; both 0 if it has no place in the text
} SimOutcome;

// Returns NULL if the target has no simulator.
const Simulator *sim_find(const char *target);

// The name of each target that has a simulator, then NULL.
const char *sim_target_name(size_t index);

// Returns whether the run was clean.
bool sim_run(const Simulator *simulator, const SimJob *job, SimOutcome *outcome);

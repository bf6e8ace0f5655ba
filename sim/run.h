// One job in progress. It owns all memory, so that an error anywhere can unwind to sim_run.
#pragma once

#include "sim/sim.h"

#include <setjmp.h>

typedef struct {
    unsigned line, column; // both 0 for no place in the text
} Place;

typedef struct Allocation Allocation;

typedef struct {
    const SimJob *job;
    SimOutcome *outcome;
    uint64_t step_limit;
    Allocation *allocations;
    uint64_t junk_state;
    jmp_buf on_error;
} Run;

struct Simulator {
    const char *target;
    void (*simulate)(Run *run);
};

__attribute__((format(printf, 3, 4))) _Noreturn void run_fail(Run *run, Place place, const char *format, ...);

// The memory is zeroed.
void *run_allocate(Run *run, size_t count, size_t size);
// Returns an array with room for one more item than `count`. It must have grown from empty through this function.
void *run_grow(Run *run, void *items, size_t count, size_t size);
void run_free_all(Run *run);

// Fills what a program may not rely on with bytes that look random, but are the same in every run.
void run_fill_with_junk(Run *run, void *bytes, size_t size);

static inline void run_count_steps(Run *run, Place place, unsigned steps) {
    if (run->step_limit - run->outcome->instructions < steps)
        run_fail(run, place, "the limit of %llu instructions is reached", (unsigned long long)run->step_limit);
    run->outcome->instructions += steps;
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment) { return (value + alignment - 1) & -alignment; }

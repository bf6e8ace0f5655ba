// The programs that are measured, and what it costs to run their code. test/README.md describes their header.
#pragma once

#include "bench/platform.h"
#include "test/harness/buffers.h"

enum { MOST_KERNELS = 128, MOST_COUNTS = 8 };

typedef struct {
    const char *name, *path;
    const char *input; // its IR, in the working folder
    Fill fills[BUFFER_COUNT];
    int counts[MOST_COUNTS];
    unsigned count_count;
    double compile_seconds[COMPILER_COUNT], cost[COMPILER_COUNT]; // 0 where not measured
} Kernel;

typedef struct {
    Kernel items[MOST_KERNELS];
    unsigned count;
} Kernels;

// Adds the project's files that match a glob, and whose names match the regular expression `only`.
void find_kernels(Kernels *kernels, const char *glob_pattern, const char *only);
// Sets `input`, running clang on C.
void make_input(const Platform *platform, Kernel *kernel);

// Compiles and links, in a folder that belongs to the compiler. False if llc fails, or vllc refuses what it may.
bool build_program(const Platform *platform, const Kernel *kernel, Compiler compiler);
// Runs the last programs of the first `compilers` compilers by turns. False if llc's fails or gives other results.
bool run_programs(const Platform *platform, const Kernel *kernel, int n, unsigned compilers, unsigned rounds,
                  double cost[COMPILER_COUNT]);

// The measurements. Each adds its rows to the summary, and writes its own table to the details.
#pragma once

#include "bench/kernels.h"
#include "bench/table.h"

typedef struct {
    const char *only; // a regular expression on the names of kernels
    bool is_quick;    // as little work as shows that the benchmark runs
    Table summary;
    FILE *details;

    Platform platform; // the target at hand
    Kernels kernels;   // its C kernels, with their inputs made
} Bench;

void measure_compile_time(Bench *bench);
void measure_libraries(Bench *bench);
void measure_latency(Bench *bench);
void measure_speed(Bench *bench);
void measure_growth(Bench *bench);
void measure_length_loops(Bench *bench);
void measure_math(Bench *bench);
void measure_routines(Bench *bench);

// Of the kernels that have both a compile time and a cost for every compiler.
void write_chart(FILE *stream, const Kernels *kernels);

static inline unsigned repeats(const Bench *bench, unsigned usually) { return bench->is_quick ? 1 : usually; }

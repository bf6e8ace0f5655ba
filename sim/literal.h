// Reads the literals among a job's arguments.
#pragma once

#include "sim/run.h"

typedef struct {
    bool is_vector;
    size_t lane_count;
    uint64_t *lanes; // bit patterns
} Literal;

// Reads the job's nth argument as a scalar or a vector, with integers and floats of `lane_bits`, which is 32 or 64.
Literal literal_read(Run *run, size_t argument_index, unsigned lane_bits);

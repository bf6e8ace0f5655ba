// Made-up machines, so that every guard about the target is sometimes true and sometimes false.
#pragma once

#include "ir/machine.h"
#include "test/rules/samples.h"

typedef struct {
    Machine machine;
    uint64_t seed;       // decides which nodes are native
    unsigned generosity; // in quarters, how many are
} MockMachine;

MockMachine random_machine(Random *random, bool has_pairs);

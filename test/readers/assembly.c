// Fuzzes assembly text: each simulator assembles it, and runs its `kernel` for a while.
#include "sim/sim.h"
#include "test/readers/fuzzer.h"

enum { BUFFERS = 4, BUFFER_SIZE = 1024, STEPS = 2000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (size_t i = 0; sim_target_name(i); i++) {
        uint8_t buffers[BUFFERS][BUFFER_SIZE] = {{0}};
        SimArgument arguments[BUFFERS + 1] = {[BUFFERS] = {.literal = "3"}};
        for (unsigned k = 0; k < BUFFERS; k++) arguments[k] = (SimArgument){.bytes = buffers[k], .size = BUFFER_SIZE};
        SimJob job = {.text = (const char *)data,
                      .text_size = size,
                      .function = "kernel",
                      .arguments = arguments,
                      .argument_count = BUFFERS + 1,
                      .step_limit = STEPS};
        SimOutcome outcome;
        sim_run(sim_find(sim_target_name(i)), &job, &outcome);
    }
    return 0;
}

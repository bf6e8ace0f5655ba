#include "sim/sim.h"

#include "sim/run.h"

#include <string.h>

// The build lists each folder of sim/ as SIMULATOR(folder).
#define SIMULATOR(name) extern const Simulator name##_simulator;
#include "sim/simulators.inc"
#undef SIMULATOR

static const Simulator *const simulators[] = {
#define SIMULATOR(name) &name##_simulator,
#include "sim/simulators.inc"
#undef SIMULATOR
};

enum { SIMULATOR_COUNT = sizeof simulators / sizeof *simulators };

const Simulator *sim_find(const char *target) {
    for (size_t i = 0; i < SIMULATOR_COUNT; i++)
        if (strcmp(simulators[i]->target, target) == 0) return simulators[i];
    return NULL;
}

const char *sim_target_name(size_t index) { return index < SIMULATOR_COUNT ? simulators[index]->target : NULL; }

// Apart from sim_run, because longjmp may lose changes to the locals of the function that called setjmp.
static bool try_to_simulate(const Simulator *simulator, Run *run) {
    if (setjmp(run->on_error)) return false;
    simulator->simulate(run);
    return true;
}

bool sim_run(const Simulator *simulator, const SimJob *job, SimOutcome *outcome) {
    *outcome = (SimOutcome){0};
    Run run = {
        .job = job, .outcome = outcome, .step_limit = job->step_limit ? job->step_limit : SIM_DEFAULT_STEP_LIMIT};
    bool is_clean = try_to_simulate(simulator, &run);
    run_free_all(&run);
    return is_clean;
}

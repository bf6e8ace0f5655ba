// What each kernel's code costs to run, beside the peer's.
#include "bench/measurements.h"
#include "bench/process.h"
#include "tools/common/files.h"

#include <stdlib.h>

enum { ROUNDS = 9 };

static double recorded_cost(const char *records, const Kernel *kernel) {
    const char *figure = line_after(records, formatted("%s\t", kernel->name));
    return figure ? strtod(figure, NULL) : 0;
}

// Leaves the peer's cost at 0 if it has no code that gives our result.
static void run_kernel(const Bench *bench, Kernel *kernel) {
    const Platform *platform = &bench->platform;
    unsigned wanted = platform->recorded ? 1 : platform->is_timed ? COMPILER_COUNT : LLC_O2 + 1, built = 0;
    while (built < wanted && build_program(platform, kernel, built)) built++;
    int n = kernel->counts[kernel->count_count - 1];
    if (!run_programs(platform, kernel, n, built, repeats(bench, ROUNDS), kernel->cost)) kernel->cost[LLC_O2] = 0;
}

static void add_kernel(Table *table, Ratios *ratios, const Kernel *kernel) {
    const double *cost = kernel->cost;
    add_row(table, "%s|%s", kernel->name, cost[VLLC] > 0 ? formatted("%.0f", cost[VLLC]) : "refused");
    if (cost[VLLC] <= 0 || cost[LLC_O2] <= 0) return;
    extend_row(table, "%.0f|%.2f", cost[LLC_O2], add_ratio(ratios, cost[VLLC] / cost[LLC_O2], kernel->name));
    if (cost[LLC_O0] > 0) extend_row(table, "%.0f", cost[LLC_O0]);
}

// A recorded peer compiles few of the kernels, so the cases that it has figures for count too.
static void add_recorded_cases(const Bench *bench, const char *records, Table *table, Ratios *ratios) {
    Kernels cases = {0};
    find_kernels(&cases, "test/cases/*.ll", bench->only);
    for (Kernel *kernel = cases.items; kernel < cases.items + cases.count; kernel++) {
        kernel->cost[LLC_O2] = recorded_cost(records, kernel);
        if (kernel->cost[LLC_O2] <= 0) continue;
        make_input(&bench->platform, kernel);
        run_kernel(bench, kernel);
        add_kernel(table, ratios, kernel);
    }
}

void measure_speed(Bench *bench) {
    const Platform *platform = &bench->platform;
    const char *records = platform->recorded ? read_file(formatted("%s/bench/%s", ROOT, platform->recorded)).bytes : "";
    const char *peer = platform->recorded ? "its LLVM port" : "llc -O2";
    Table table = {0};
    Ratios ratios = {0};
    add_row(&table, "%s|vllc|%s|ratio", platform->is_timed ? "Nanoseconds a call" : "Instructions executed", peer);
    if (platform->is_timed) extend_row(&table, "llc -O0");
    for (Kernel *kernel = bench->kernels.items; kernel < bench->kernels.items + bench->kernels.count; kernel++) {
        kernel->cost[LLC_O2] = recorded_cost(records, kernel);
        run_kernel(bench, kernel);
        add_kernel(&table, &ratios, kernel);
    }
    if (platform->recorded) add_recorded_cases(bench, records, &table, &ratios);
    if (table.rows > 1) print_table(bench->details, &table);
    if (!ratios.count) return;
    add_row(&bench->summary, "%s: %s over %s's, geomean of %u|%.2f|worst %.2f, %s", platform->name,
            platform->is_timed ? "run time" : "instructions", peer, ratios.count, geomean(&ratios), ratios.worst,
            ratios.worst_name);
}

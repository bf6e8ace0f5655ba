// Loops written in .vir with `len` and no scalar tail, beside what clang makes of the same loop in C.
#include "bench/measurements.h"
#include "bench/process.h"
#include "tools/common/report.h"

#include <string.h>

enum { ROUNDS = 7, LONGEST_SHORT_TRIP = 100 };

static void build_loop(const Platform *platform, Kernel *loop) {
    Kernel in_c = *loop;
    in_c.path = formatted("%s/bench/loops/%s.c", ROOT, loop->name);
    make_input(platform, loop);
    make_input(platform, &in_c);
    if (!build_program(platform, loop, VLLC) || !build_program(platform, &in_c, LLC_O2))
        die_of_command("cannot build a loop");
}

void measure_length_loops(Bench *bench) {
    const Platform *platform = &bench->platform;
    Kernels loops = {0};
    find_kernels(&loops, "bench/loops/*.vir", bench->only);
    if (!loops.count) return;
    const Kernel *first = loops.items;
    Table table = {0};
    Ratios short_trips = {0}, long_trips = {0};
    add_row(&table, "%s: `len` / clang", platform->is_timed ? "Nanoseconds" : "Instructions");
    for (unsigned i = 0; i < first->count_count; i++) extend_row(&table, "n = %d", first->counts[i]);
    for (Kernel *loop = loops.items; loop < loops.items + loops.count; loop++) {
        if (memcmp(loop->counts, first->counts, sizeof loop->counts) != 0) die("%s has other trip counts", loop->path);
        build_loop(platform, loop);
        add_row(&table, "%s", loop->name);
        for (const int *n = loop->counts; n < loop->counts + loop->count_count; n++) {
            double *cost = loop->cost;
            if (!run_programs(platform, loop, *n, LLC_O2 + 1, repeats(bench, ROUNDS), cost))
                die("with n = %d, %s and its C differ", *n, loop->path);
            Ratios *ratios = *n <= LONGEST_SHORT_TRIP ? &short_trips : &long_trips;
            extend_row(&table, "%.*f / %.*f = %.2f", platform->is_timed, cost[VLLC], platform->is_timed, cost[LLC_O2],
                       add_ratio(ratios, cost[VLLC] / cost[LLC_O2], loop->name));
        }
    }
    print_table(bench->details, &table);
    add_row(&bench->summary, "%s: loops with `len` over clang's, n up to %d|%.2f|%.2f for longer ones", platform->name,
            LONGEST_SHORT_TRIP, geomean(&short_trips), geomean(&long_trips));
}

// The time from text in memory to a function that can be called, beside LLVM's ORC.
#include "bench/measurements.h"
#include "bench/process.h"

#include <stdlib.h>

enum { ROUNDS = 7 };

void measure_latency(Bench *bench) {
    const char *target = bench->platform.name, *files = "";
    if (!bench->kernels.count) return;
    if (!try_shell("test -e \"$($LLVM_CONFIG --includedir)/llvm-c/LLJIT.h\"")) {
        add_row(&bench->summary, "%s: text to function pointer||needs the headers of LLVM", target);
        return;
    }
    shell("cc -O2 %s -I'%s/include' \"$BENCH/inputs/loaders.c\" -L'%s' -Wl,-rpath,'%s' -llanewise -lm "
          "$($LLVM_CONFIG --cflags --ldflags --libs) -o loaders",
          C_FLAGS, ROOT, LIBRARIES, LIBRARIES);
    for (unsigned i = 0; i < bench->kernels.count; i++)
        files = formatted("%s %s", files, bench->kernels.items[i].input);
    char *figures = shell_output("./loaders %s %u%s", bench->platform.orc, repeats(bench, ROUNDS), files);
    if (!figures) die_of_command("loading the kernels");
    double ours = strtod(figures, &figures), optimizing = strtod(figures, &figures), plain = strtod(figures, NULL);

    Table table = {0};
    add_row(&table, "From text to function pointer, mean of %u|Lanewise|ORC -O2|ORC -O0", bench->kernels.count);
    add_row(&table, "microseconds|%.0f|%.0f|%.0f", ours, optimizing, plain);
    print_table(bench->details, &table);
    add_row(&bench->summary, "%s: text to function pointer, speed over ORC -O2's|%.1fx|%.0f us; %.1fx that of ORC -O0",
            target, optimizing / ours, ours, plain / ours);
}

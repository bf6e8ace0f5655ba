// The length of the routines for what a target has to emulate, beside published ones.
#include "bench/measurements.h"
#include "bench/process.h"

#include <stdlib.h>
#include <string.h>

// The target's `cost` prints a line for each routine: its name, then the published count and ours, with `|` between.
void measure_routines(Bench *bench) {
    char *lines = shell_output("%s", bench->platform.cost);
    if (!lines) die_of_command("counting the routines");
    Table table = {0};
    Ratios ratios = {0};
    add_row(&table, "Routine|Published|Instructions");
    for (char *rest, *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        int name_length = (int)strcspn(line, "|");
        char *end;
        double published = strtod(line + name_length + 1, &end);
        add_row(&table, "%s", line);
        add_ratio(&ratios, strtod(end + 1, NULL) / published, formatted("%.*s", name_length, line));
    }
    print_table(bench->details, &table);
    add_row(&bench->summary, "%s: emulation routines, over published ones|%.2f|worst %.2f (%s)", bench->platform.name,
            geomean(&ratios), ratios.worst, ratios.worst_name);
}

// Measures Lanewise beside LLVM, and prints Markdown tables. docs/performance.md gives the method.
#include "bench/measurements.h"
#include "bench/process.h"
#include "tools/common/arguments.h"
#include "tools/common/files.h"
#include "tools/common/report.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PAGE ROOT "/docs/performance.md"
#define CHART ROOT "/docs/performance.svg"

static Bench bench = {.only = ""};
static const char *targets, *measures, *chart_path;
static bool updates_docs;

static const Flag flags[] = {
    {"--target", "A,B,...", "only these targets", .text = &targets},
    {"--measure", "A,B,...", "only some of compile, libraries, latency, speed, loops, growth, routines and math",
     .text = &measures},
    {"--only", "REGEX", "only the kernels and loops whose names match", .text = &bench.only},
    {"--quick", NULL, "run everything once; the times then mean little", .on = &bench.is_quick},
    {"--chart", "FILE", "draw compile time against run time, as SVG", .text = &chart_path},
    {"--update-docs", NULL, "put the summary and the chart in docs/performance.md", .on = &updates_docs},
    {0},
};

static const Command command = {"lanewise-bench", "", "Measures Lanewise beside the installed LLVM.", flags};

static const struct {
    const char *name;
    void (*run)(Bench *bench);
    bool uses_kernels;
} measurements[] = {
    {"compile", measure_compile_time, true}, {"libraries", measure_libraries, false},
    {"latency", measure_latency, true},      {"speed", measure_speed, true},
    {"loops", measure_length_loops, false},  {"growth", measure_growth, false},
    {"routines", measure_routines, false},   {"math", measure_math, false},
};

static bool is_wanted(size_t index) {
    const char *name = measurements[index].name;
    return has_word(bench.platform.measures, name) && (!measures || has_word(measures, name));
}

static void prepare_kernels(void) {
    Kernels *kernels = &bench.kernels;
    find_kernels(kernels, "test/kernels/*.c", bench.only);
    for (unsigned i = 0; i < kernels->count; i++) make_input(&bench.platform, &kernels->items[i]);
}

static void save_chart(void) {
    FILE *file = fopen(chart_path, "w");
    if (file) write_chart(file, &bench.kernels);
    if (!file || fclose(file)) die("cannot write '%s'", chart_path);
}

static void measure_target(const char *name) {
    if (targets && !has_word(targets, name)) return;
    if (access(formatted("%s/bench/targets/%s.conf", ROOT, name), F_OK)) return;
    const Platform *platform = &bench.platform;
    bench.platform = load_platform(name);
    if (platform->available && !try_shell("%s", platform->available)) {
        add_row(&bench.summary, "%s||this machine cannot run its code", name);
        return;
    }
    if (mkdir(name, S_IRWXU) || chdir(name)) die("cannot make a scratch folder");
    if (platform->prepare) shell("%s", platform->prepare);
    fprintf(bench.details, "### %s\n\n", name);
    bench.kernels.count = 0;
    for (size_t i = 0; i < COUNT_OF(measurements); i++) {
        if (!is_wanted(i)) continue;
        fprintf(stderr, "%s: %s\n", name, measurements[i].name);
        if (measurements[i].uses_kernels && !bench.kernels.count) prepare_kernels();
        measurements[i].run(&bench);
    }
    if (chart_path && platform->is_timed) save_chart();
    if (chdir("..")) die("cannot leave a scratch folder");
}

static char *summary_text(const char *llvm_version) {
    char *text;
    size_t size;
    FILE *stream = require_memory(open_memstream(&text, &size));
    print_table(stream, &bench.summary);
    fprintf(stream, "Lanewise %s and LLVM %s, on %s.\n\n", lw_version(), llvm_version,
            shell_output("sed -n '/^model name/{s/.*: //p; q}' /proc/cpuinfo"));
    fclose(stream);
    return text;
}

// Replaces what the page has between <!-- summary --> and <!-- end -->.
static void update_page(const char *text) {
    char *page = read_file(PAGE).bytes;
    const char *mark = "<!-- summary -->\n", *start = strstr(page, mark);
    const char *end = start ? strstr(start, "<!-- end -->") : NULL;
    if (!end) die("%s has no place marked for the summary", PAGE);
    Output *output = open_output(PAGE);
    lw_output writer = writer_for(output);
    writer.write(writer.user, page, (size_t)(start - page) + strlen(mark));
    writer.write(writer.user, text, strlen(text));
    writer.write(writer.user, end, strlen(end));
    finish_output(output);
    free(page);
}

static const char *absolute(const char *path) {
    char folder[PATH_MAX];
    return *path == '/' || !getcwd(folder, sizeof folder) ? path : formatted("%s/%s", folder, path);
}

int main(int argc, char **argv) {
    if (read_arguments(&command, argc, argv)) die_of_usage("expected no operand, but found '%s'", argv[0]);
    if (updates_docs && (targets || measures || *bench.only || bench.is_quick || chart_path))
        die_of_usage("--update-docs takes no other option");
    chart_path = updates_docs ? CHART : chart_path ? absolute(chart_path) : NULL;
    enter_scratch();
    const char *llvm_version = find_llvm();
    if (!llvm_version) die("found no clang-N, llc-N and llvm-link-N of one version from 15 to 22");

    char *details;
    size_t size;
    bench.details = require_memory(open_memstream(&details, &size));
    add_row(&bench.summary, "Measured in one run|Figure|Also");
    for (size_t i = 0; lw_target_at(i); i++) measure_target(lw_target_name(lw_target_at(i)));
    fclose(bench.details);
    const char *summary = summary_text(llvm_version);
    leave_scratch();
    if (bench.summary.rows == 1) die_of_usage("the options leave nothing to measure");

    printf("%s### Summary\n\n%s", details, summary);
    flush_standard_output();
    if (updates_docs) update_page(summary);
    return EXIT_SUCCESS;
}

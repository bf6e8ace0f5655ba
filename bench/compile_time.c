// The time and memory that each compiler takes, from text to text.
#include "bench/measurements.h"
#include "bench/process.h"

#include <math.h>

#define STB "/usr/include/stb"

// A single kernel compiles in less time than a process takes to start.
enum { COPIES = 10 };

static Usage compile(const Bench *bench, Compiler compiler, const char *input, unsigned runs) {
    const char *command = formatted("%s %s -o timed.s", compile_command(&bench->platform, compiler), input);
    return measure(command, repeats(bench, runs));
}

static void make_copies(const Kernel *kernel) {
    const char *name = kernel->name;
    shell("for i in $(seq %d); do sed \"s/@kernel(/@%s_$i(/\" %s >copy$i.%s.ll; done", COPIES, name, kernel->input,
          name);
    shell("$LLVM_LINK -S copy*.%s.ll -o %s.copies.ll", name, name);
}

static void time_each_kernel(Bench *bench) {
    static const unsigned runs[COMPILER_COUNT] = {7, 1, 1};
    shell("echo '; nothing' >empty.ll");
    double start_up[COMPILER_COUNT];
    for (Compiler compiler = 0; compiler < COMPILER_COUNT; compiler++)
        start_up[compiler] = compile(bench, compiler, "empty.ll", 7).seconds;

    Table table = {0};
    add_row(&table, "Microseconds to compile|vllc|llc -O2|llc -O0|-O2 / vllc|-O0 / vllc");
    for (Kernel *kernel = bench->kernels.items; kernel < bench->kernels.items + bench->kernels.count; kernel++) {
        double *seconds = kernel->compile_seconds;
        add_row(&table, "%s", kernel->name);
        for (Compiler compiler = 0; compiler < COMPILER_COUNT; compiler++) {
            double whole = compile(bench, compiler, formatted("%s.copies.ll", kernel->name), runs[compiler]).seconds;
            seconds[compiler] = fmax(whole - start_up[compiler], 1e-5) / COPIES;
            extend_row(&table, "%.0f", seconds[compiler] * 1e6);
        }
        extend_row(&table, "%.1f|%.1f", seconds[LLC_O2] / seconds[VLLC], seconds[LLC_O0] / seconds[VLLC]);
    }
    add_row(&table, "starting up, not counted above|%.0f|%.0f|%.0f", start_up[VLLC] * 1e6, start_up[LLC_O2] * 1e6,
            start_up[LLC_O0] * 1e6);
    print_table(bench->details, &table);
}

// Prints a table of what each compiler takes for the file.
static void time_file(Bench *bench, const char *file, Usage usage[COMPILER_COUNT]) {
    static const unsigned runs[COMPILER_COUNT] = {5, 1, 1};
    Table table = {0};
    add_row(&table, "%s functions, %s instructions|milliseconds|peak MiB", shell_output("grep -c ^define %s", file),
            shell_output("grep -c '^  [%%a-z]' %s", file));
    for (Compiler compiler = 0; compiler < COMPILER_COUNT; compiler++) {
        usage[compiler] = compile(bench, compiler, file, runs[compiler]);
        add_row(&table, "%s|%.0f|%.1f", compiler_names[compiler], usage[compiler].seconds * 1e3,
                usage[compiler].mebibytes);
    }
    print_table(bench->details, &table);
}

static void report_speed(Bench *bench, const char *input, const Usage usage[COMPILER_COUNT]) {
    add_row(&bench->summary, "%s: compile speed over llc -O2's, %s|%.1fx|%.1fx that of llc -O0", bench->platform.name,
            input, usage[LLC_O2].seconds / usage[VLLC].seconds, usage[LLC_O0].seconds / usage[VLLC].seconds);
}

void measure_compile_time(Bench *bench) {
    if (!bench->kernels.count) return;
    for (unsigned i = 0; i < bench->kernels.count; i++) make_copies(&bench->kernels.items[i]);
    // Shuffled, the same way each time: straight after its twin, a function finds all its branches predicted.
    shell("$LLVM_LINK -S $(cksum copy*.ll | sort -n | cut -d' ' -f3) -o module.ll");
    Usage usage[COMPILER_COUNT];
    time_file(bench, "module.ll", usage);
    report_speed(bench, "kernels", usage);
    add_row(&bench->summary, "%s: peak memory over llc -O2's|%.2f|%.1f MiB", bench->platform.name,
            usage[VLLC].mebibytes / usage[LLC_O2].mebibytes, usage[VLLC].mebibytes);
    if (bench->platform.is_timed) time_each_kernel(bench);
}

void measure_libraries(Bench *bench) {
    if (!try_shell("test -d " STB)) {
        add_row(&bench->summary, "%s: compile speed on libraries||needs the headers of stb", bench->platform.name);
        return;
    }
    shell("for name in %s; do $CLANG -O2 -S -emit-llvm %s -DSTBI_NO_THREAD_LOCALS -DSTB_IMAGE_IMPLEMENTATION "
          "-DSTB_TRUETYPE_IMPLEMENTATION -DSTB_DXT_IMPLEMENTATION -include string.h "
          "-x c " STB "/stb_$name.h -o library.$name.ll || exit; done",
          bench->is_quick ? "dxt" : "image truetype vorbis dxt", bench->platform.clang);
    shell("$LLVM_LINK -S library.*.ll -o libraries.ll");
    Usage usage[COMPILER_COUNT];
    time_file(bench, "libraries.ll", usage);
    report_speed(bench, "libraries", usage);
}

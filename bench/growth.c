// How time and memory grow with the length of one function.
#include "bench/measurements.h"
#include "bench/process.h"
#include "tools/common/report.h"

enum { STEPS = 5000, QUICK_STEPS = 100, FACTOR = 10, LIVE_VALUES = 12, LANES = 16 };

// Writes a random function over vectors named %v0, %v1, ..., of which the last few are live at any point.
typedef struct {
    FILE *file;
    uint64_t random;
    unsigned values;
} Writer;

static unsigned below(Writer *writer, unsigned limit) {
    writer->random = writer->random * 6364136223846793005 + 1442695040888963407;
    return (unsigned)(writer->random >> 33) % limit;
}

static void write_shuffle(Writer *writer, unsigned v, unsigned a, unsigned b) {
    fprintf(writer->file, "%%v%u = shuffle v16i32 %%v%u, %%v%u, [", v, a, b);
    for (unsigned lane = 1; lane <= LANES; lane++)
        fprintf(writer->file, "%u%s", below(writer, 2 * LANES), lane < LANES ? ", " : "]\n");
}

// In these, $ stands for the number of the new value, A and B for live values, and K for a random number.
static const char *const steps[] = {
    "%v$ = add v16i32 A, B\n",
    "%v$ = xor v16i32 A, B\n",
    "%v$ = mul v16i32 A, B\n",
    "%k$ = add v16i32 A, K\n%v$ = smin v16i32 %k$, B\n",
    "%s$ = lshr v16i32 A, 3\n%v$ = sub v16i32 %s$, B\n",
    "%m$ = icmp ult v16i32 A, B\n%v$ = sub v16i32 A, B, mask %m$, else B\n",
    "%n$ = trunc v16i16 A\n%o$ = trunc v16i16 B\n%s$ = sadd_sat v16i16 %n$, %o$\n%v$ = sext v16i32 %s$\n",
    "%p$ = ptradd ptr %in, K\n%l$ = load v16i32 %p$, align 64\n%v$ = add v16i32 %l$, A\n",
    "%p$ = ptradd ptr %out, K\n%v$ = sub v16i32 A, B\nstore v16i32 %v$, %p$, align 64\n",
    ("%x$ = extract i32 A, 0\n%c$ = icmp slt i32 %x$, %n\nbranch %c$, then$, join$(A)\n"
     "then$:\nstore v16i32 B, %out, align 64\njump join$(B)\njoin$(%v$: v16i32):\n"),
    ("jump loop$(A, 0)\nloop$(%x$: v16i32, %i$: i32):\n%y$ = mul v16i32 %x$, B\n%v$ = add v16i32 %y$, A\n"
     "%j$ = add i32 %i$, 1\n%c$ = icmp slt i32 %j$, %n\nbranch %c$, loop$(%v$, %j$), done$\ndone$:\n"),
};

static void write_step(Writer *writer) {
    // Every value is used, as the first operand of a later step, so that none is dead.
    unsigned v = writer->values++, a = v - LIVE_VALUES, b = v - 1 - below(writer, LIVE_VALUES - 1);
    unsigned kind = below(writer, COUNT_OF(steps) + 1);
    if (kind == COUNT_OF(steps)) {
        write_shuffle(writer, v, a, b);
        return;
    }
    for (const char *c = steps[kind]; *c; c++) {
        switch (*c) {
        case '$': fprintf(writer->file, "%u", v); break;
        case 'A': fprintf(writer->file, "%%v%u", a); break;
        case 'B': fprintf(writer->file, "%%v%u", b); break;
        case 'K': fprintf(writer->file, "%u", 64 * below(writer, 1 << 16)); break;
        default: fputc(*c, writer->file);
        }
    }
}

static void write_function(const char *path, unsigned step_count) {
    Writer writer = {.file = fopen(path, "w"), .values = LIVE_VALUES};
    if (!writer.file) die("cannot write %s", path);
    fputs("func @long(%out: ptr, %in: ptr, %n: i32) {\n", writer.file);
    for (unsigned v = 0; v < LIVE_VALUES; v++) fprintf(writer.file, "%%v%u = load volatile v16i32 %%in, align 64\n", v);
    while (step_count--) write_step(&writer);
    for (unsigned v = writer.values - LIVE_VALUES; v < writer.values; v++)
        fprintf(writer.file, "store volatile v16i32 %%v%u, %%out, align 64\n", v);
    fputs("ret\n}\n", writer.file);
    if (fclose(writer.file)) die("cannot write %s", path);
}

static Usage compile_function(const Bench *bench, Table *table, unsigned step_count, unsigned runs) {
    write_function("long.vir", step_count);
    const char *command = formatted("%s long.vir -o timed.s", compile_command(&bench->platform, VLLC));
    Usage usage = measure(command, repeats(bench, runs));
    add_row(table, "%u steps|%.0f|%.1f", step_count, usage.seconds * 1e3, usage.mebibytes);
    return usage;
}

void measure_growth(Bench *bench) {
    unsigned step_count = bench->is_quick ? QUICK_STEPS : STEPS;
    Table table = {0};
    add_row(&table, "One function|milliseconds|peak MiB");
    Usage small = compile_function(bench, &table, step_count, 2);
    Usage large = compile_function(bench, &table, FACTOR * step_count, 2);
    print_table(bench->details, &table);
    add_row(&bench->summary, "%s: time for a function ten times as long|%.1fx|%.1fx the memory", bench->platform.name,
            large.seconds / small.seconds, large.mebibytes / small.mebibytes);
}

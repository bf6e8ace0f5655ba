// The math operations beside SLEEF and glibc's libmvec, and kernels that use them beside clang's.
#include "bench/measurements.h"
#include "bench/process.h"
#include "ir/op.h"
#include "tools/common/report.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 60 };

// One register a trip, like the peers' loops.
static void write_loop(FILE *file, const char *op, bool is_binary, bool is_fast, unsigned bits) {
    const char *type = formatted("v%uf%u", 256 / bits, bits);
    fprintf(file,
            "func @%s%s_f%u(%%out: ptr, %%pa: ptr, %%pb: ptr, %%n: i64) {\n"
            " %%size = mul i64 %%n, %u\n jump next(0)\n"
            "next(%%at: i64):\n"
            " %%qa = ptradd ptr %%pa, %%at\n %%qb = ptradd ptr %%pb, %%at\n %%to = ptradd ptr %%out, %%at\n"
            " %%a = load %s %%qa\n %%b = load %s %%qb\n %%y = %s%s %s %%a%s\n store %s %%y, %%to\n"
            " %%later = add i64 %%at, 32\n %%more = icmp ult i64 %%later, %%size\n branch %%more, next(%%later), done\n"
            "done:\n ret\n}\n",
            op, is_fast ? "_afn" : "", bits, bits / 8, type, type, op, is_fast ? " afn" : "", type,
            is_binary ? ", %b" : "", type);
}

static void write_loops(const char *path) {
    static const struct {
        const char *name;
        unsigned operands;
    } ops[] = {
#define OP(constant, name, operands, ...) {name, operands},
#include "ir/ops.def"
    };
    FILE *file = fopen(path, "w");
    for (Op op = OP_EXP; file && is_math(op); op++)
        for (unsigned i = 0; i < 4; i++) write_loop(file, ops[op].name, ops[op].operands == 2, i & 1, i & 2 ? 64 : 32);
    if (!file || fclose(file)) die("cannot write '%s'", path);
}

static void compare_with(Bench *bench, const char *lines, const char *peer, const char *subject) {
    Table table = {0};
    Ratios ratios = {0};
    add_row(&table, "Nanoseconds an element|vllc|%s|ratio", peer);
    for (const char *line = lines; (line = strstr(line, formatted("%s|", peer))); line++) {
        const char *start = line + strlen(peer) + 1, *name = formatted("%.*s", (int)strcspn(start, "|"), start);
        char *end;
        double ours = strtod(start + strlen(name) + 1, &end), theirs = strtod(end + 1, NULL);
        add_row(&table, "%s|%.3f|%.3f|%.2f", name, ours, theirs, add_ratio(&ratios, ours / theirs, name));
    }
    print_table(bench->details, &table);
    add_row(&bench->summary, "%s: %s over %s's, geomean of %u|%.2f|worst %.2f, %s", bench->platform.name, subject, peer,
            ratios.count, geomean(&ratios), ratios.worst, ratios.worst_name);
}

void measure_math(Bench *bench) {
    if (!try_shell("echo 'int main(void) {}' | cc -x c - -lsleef -lmvec -o math")) {
        add_row(&bench->summary, "%s: math||needs SLEEF and libmvec", bench->platform.name);
        return;
    }
    const char *vllc = compile_command(&bench->platform, VLLC);
    write_loops("functions.vir");
    shell("%s functions.vir -o functions.s && %s \"$BENCH/inputs/math/kernels.vir\" -o ours.s", vllc, vllc);
    shell("$CLANG -O2 -march=x86-64-v3 -ffast-math -fveclib=libmvec -c \"$BENCH/inputs/math/kernels.c\" -o theirs.o");
    shell(
        "$CLANG -O2 -march=x86-64-v3 \"$BENCH/inputs/math/timer.c\" functions.s ours.s theirs.o -lsleef -lmvec -lm -o "
        "math");
    char *lines = shell_output("./math %u", repeats(bench, ROUNDS));
    if (!lines) die_of_command("timing the math");
    compare_with(bench, lines, "SLEEF", "time of math");
    compare_with(bench, lines, "libmvec", "time of `afn` math");
    compare_with(bench, lines, "clang", "time of math kernels");
    free(lines);
}

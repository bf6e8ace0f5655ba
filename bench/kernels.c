#include "bench/kernels.h"

#include "bench/process.h"
#include "tools/common/files.h"
#include "tools/common/report.h"

#include <glob.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLANG_FLAGS "-O2 -ffp-contract=off -fno-math-errno -ffreestanding -fno-pic -fno-stack-protector -S -emit-llvm"

static const char *const buffer_names[BUFFER_COUNT] = {"out", "a", "b", "c"};
static const char *const folders[COMPILER_COUNT] = {"ours", "O2", "O0"};

static bool matches(const char *pattern, const char *text) {
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB)) die("cannot read the regular expression '%s'", pattern);
    bool found = !regexec(&regex, text, 0, NULL, 0);
    regfree(&regex);
    return found;
}

static void read_header(Kernel *kernel) {
    char *text = read_file(kernel->path).bytes;
    char *fills = line_after(text, "buffers:"), *counts = line_after(text, "n: ");
    if (!fills || !counts) die("%s lacks a 'buffers:' or an 'n:' line", kernel->path);
    for (unsigned i = 0; i < BUFFER_COUNT; i++) {
        const char *key = formatted(" %s=", buffer_names[i]), *entry = strstr(fills, key);
        if (!parse_fill(entry ? entry + strlen(key) : "i8", &kernel->fills[i])) die("cannot read the fill '%s'", entry);
    }
    for (const char *n = strtok(counts, " "); n && kernel->count_count < MOST_COUNTS; n = strtok(NULL, " "))
        kernel->counts[kernel->count_count++] = atoi(n);
    free(text);
}

void find_kernels(Kernels *kernels, const char *glob_pattern, const char *only) {
    glob_t found;
    if (glob(formatted("%s/%s", ROOT, glob_pattern), 0, NULL, &found)) die("no file matches %s", glob_pattern);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *file = strrchr(found.gl_pathv[i], '/') + 1,
                   *name = formatted("%.*s", (int)strcspn(file, "."), file);
        if (!matches(only, name)) continue;
        if (kernels->count == MOST_KERNELS) die("there are more than %d kernels", MOST_KERNELS);
        Kernel *kernel = &kernels->items[kernels->count++];
        *kernel = (Kernel){.name = name, .path = formatted("%s", found.gl_pathv[i])};
        read_header(kernel);
    }
    globfree(&found);
}

void make_input(const Platform *platform, Kernel *kernel) {
    const char *extension = strrchr(kernel->path, '.');
    bool is_c = !strcmp(extension, ".c");
    kernel->input = formatted("%s%s", kernel->name, is_c ? ".ll" : extension);
    setenv("SOURCE", kernel->path, true);
    if (is_c)
        shell("$CLANG " CLANG_FLAGS " %s \"$SOURCE\" -o clang.ll && %s <clang.ll >%s", platform->clang,
              platform->filter ? platform->filter : "cat", kernel->input);
    else
        shell("cp \"$SOURCE\" %s", kernel->input);
}

static bool may_refuse(const Platform *platform, const Kernel *kernel) {
    char *text = read_file(kernel->input).bytes;
    bool is_excused = platform->may_refuse && matches(platform->may_refuse, text);
    free(text);
    return is_excused;
}

bool build_program(const Platform *platform, const Kernel *kernel, Compiler compiler) {
    const char *code = compiler != VLLC && platform->peer_file ? platform->peer_file : "kernel.s";
    const char *kind = !strcmp(code, "kernel.o") ? "-filetype=obj" : "";
    // llc never finishes some kernels.
    bool is_built = try_shell("ulimit -t 3 && mkdir -p %s && cd %s && CODE=%s && %s %s ../%s -o $CODE && %s",
                              folders[compiler], folders[compiler], code, compile_command(platform, compiler), kind,
                              kernel->input, platform->link ? platform->link : "true");
    if (!is_built && compiler == VLLC && !may_refuse(platform, kernel))
        die_of_command(formatted("cannot build %s", kernel->name));
    return is_built;
}

static FILE *open_buffer(Compiler compiler, unsigned index, const char *mode) {
    char path[16];
    snprintf(path, sizeof path, "%s/%s", folders[compiler], buffer_names[index]);
    FILE *file = fopen(path, mode);
    if (!file) die("cannot open %s", path);
    return file;
}

static void write_buffer(Compiler compiler, unsigned index, const uint8_t *bytes) {
    FILE *file = open_buffer(compiler, index, "wb");
    if (!fwrite(bytes, BUFFER_SIZE, 1, file) || fclose(file)) die("cannot write a buffer");
}

static void read_buffer(Compiler compiler, unsigned index, uint8_t *bytes) {
    FILE *file = open_buffer(compiler, index, "rb");
    if (!fread(bytes, BUFFER_SIZE, 1, file) || fclose(file)) die("cannot read a buffer");
}

static bool has_our_result(const Kernel *kernel, Compiler compiler) {
    uint8_t ours[BUFFER_SIZE], theirs[BUFFER_SIZE];
    read_buffer(VLLC, 0, ours);
    read_buffer(compiler, 0, theirs);
    const Fill *fill = &kernel->fills[0];
    for (size_t i = 0; i < BUFFER_SIZE / fill->bytes; i++) {
        uint64_t a = element_at(ours, fill, i), b = element_at(theirs, fill, i);
        if (a != b && !(is_nan_element(a, fill) && is_nan_element(b, fill))) return false;
    }
    return true;
}

// 0 if the program fails.
static double run_program(const Platform *platform, Compiler compiler, int n) {
    char *said = shell_output("cd %s && set -- inout:out inout:a inout:b inout:c %d && %s", folders[compiler], n,
                              platform->cost);
    double cost = said ? strtod(said, NULL) : 0;
    free(said);
    return cost;
}

bool run_programs(const Platform *platform, const Kernel *kernel, int n, unsigned compilers, unsigned rounds,
                  double cost[COMPILER_COUNT]) {
    uint8_t buffers[BUFFER_COUNT][BUFFER_SIZE];
    for (unsigned i = 0; i < BUFFER_COUNT; i++) fill_buffer(buffers[i], &kernel->fills[i], i);
    for (unsigned round = 0; round < (platform->is_timed ? rounds : 1); round++) {
        for (Compiler compiler = 0; compiler < compilers; compiler++) {
            for (unsigned i = 0; i < BUFFER_COUNT; i++) write_buffer(compiler, i, buffers[i]);
            double spent = run_program(platform, compiler, n);
            if (spent <= 0 && compiler == VLLC) die_of_command(formatted("cannot run %s", kernel->name));
            if (spent <= 0 || !has_our_result(kernel, compiler)) return false;
            cost[compiler] = round ? fmin(cost[compiler], spent) : spent;
        }
    }
    return true;
}

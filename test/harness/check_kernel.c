// Compiles a kernel for a target, runs it on seeded buffers, and compares what it leaves with the interpreter.
// test/README.md describes the kernel's header and the target's .conf file.
#include "lanewise/load.h"
#include "test/harness/buffers.h"
#include "tools/common/files.h"
#include "tools/common/invocation.h"
#include "tools/common/report.h"

#include <inttypes.h>
#include <limits.h>
#include <regex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77, COMMAND_SIZE = 2 * PATH_MAX };

#define CLANG_FLAGS "-O2 -ffp-contract=off -fno-math-errno -ffreestanding -fno-pic -fno-stack-protector -S -emit-llvm"

static const char *const buffer_names[BUFFER_COUNT] = {"out", "a", "b", "c"};

static Invocation invocation = NEW_INVOCATION;
static Input configuration, kernel;
static char scratch[] = "/tmp/kernel-XXXXXX";
static Fill fills[BUFFER_COUNT];
static uint8_t expected[BUFFER_COUNT][BUFFER_SIZE], unspecified[BUFFER_COUNT][BUFFER_SIZE];
static lw_code *code; // NULL if the kernel is linked

typedef enum { ROUTE_MEMORY, ROUTE_ASSEMBLY, ROUTE_OBJECT } Route;

typedef struct {
    char text[1024];
} Line;

// The rest of the first line that starts with `key` after any comment marks; empty if there is none.
static Line line_after(const Input *file, const char *key) {
    Line rest = {""};
    for (const char *line = file->bytes; *line; line += strcspn(line, "\n")) {
        line += strspn(line, "\n;/ ");
        if (strncmp(line, key, strlen(key)) != 0) continue;
        line += strlen(key);
        snprintf(rest.text, sizeof rest.text, "%.*s", (int)strcspn(line, "\r\n"), line);
        break;
    }
    return rest;
}

static bool shell(const char *format, ...) __attribute__((format(printf, 1, 2)));
static bool shell(const char *format, ...) {
    char command[COMMAND_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    printf("%s\n", command);
    fflush(stdout);
    return !system(command);
}

static _Noreturn void leave(int status, const char *why) {
    shell("rm -r %s", scratch);
    puts(why);
    lw_code_destroy(code);
    end_invocation(&invocation);
    exit(status);
}

static void read_fills(void) {
    Line header = line_after(&kernel, "buffers:");
    if (!*header.text) die("%s has no 'buffers:' line", kernel.name);
    for (unsigned i = 0; i < BUFFER_COUNT; i++) {
        char key[8];
        snprintf(key, sizeof key, " %s=", buffer_names[i]);
        const char *entry = strstr(header.text, key);
        if (!parse_fill(entry ? entry + strlen(key) : "i8", &fills[i])) die("cannot read the fill at '%s'", entry);
    }
}

static bool may_refuse(const char *path) {
    Line pattern = line_after(&configuration, "may_refuse = ");
    regex_t regex;
    if (!*pattern.text) return false;
    if (regcomp(&regex, pattern.text, REG_EXTENDED | REG_NOSUB)) die("cannot read the may_refuse pattern");
    Input source = read_file(path);
    bool matches = !regexec(&regex, source.bytes, 0, NULL, 0);
    free(source.bytes);
    regfree(&regex);
    return matches;
}

// By the file's name, so that a test always goes one way. Flags are for a tool, and so rule out loading.
static Route choose_route(const char *path, const char *flags) {
    unsigned sum = 0;
    for (const char *c = strrchr(path, '/'); *c; c++) sum += (unsigned char)*c;
    if (sum % 4 == 1) return ROUTE_OBJECT;
    const lw_target *host;
    bool is_host = !lw_target_find(invocation.context, NULL, &host) && host == invocation.target;
    return sum % 4 && is_host && !*flags ? ROUTE_MEMORY : ROUTE_ASSEMBLY;
}

// Returns the path of the kernel as IR.
static const char *make_input(const char *path) {
    setenv("SOURCE", path, true);
    if (!strcmp(strrchr(path, '.'), ".c")) {
        if (!*CLANG) leave(EXIT_SKIPPED, "skipped: no clang of version 15 or later");
        path = "kernel.ll";
        if (!shell("%s %s %s \"$SOURCE\" -o %s", CLANG, CLANG_FLAGS, line_after(&configuration, "clang = ").text, path))
            die("clang failed");
        setenv("SOURCE", path, true);
    }
    return path;
}

static void load_kernel(void) {
    puts("loading the kernel into memory");
    fflush(stdout);
    lw_context_set_option(invocation.context, LW_VERIFY_EACH, true);
    lw_context_set_option(invocation.context, LW_CHECK_ALLOCATION, true);
    require(lw_module_load(invocation.module, NULL, NULL, NULL, &code));
}

static void link_kernel(const char *path, const char *flags, Route route) {
    setenv("FORM", route == ROUTE_OBJECT ? "obj" : "asm", true);
    setenv("CODE", route == ROUTE_OBJECT ? "kernel.o" : "kernel.s", true);
    if (!shell("set -- %s \"$SOURCE\"; %s 2>errors", flags, line_after(&configuration, "compile = ").text)) {
        bool is_refusal = shell("cat errors; grep -q ': error: ' errors && ! grep -q 'internal error' errors");
        if (is_refusal && may_refuse(path)) leave(EXIT_SKIPPED, "skipped: the target may refuse this kernel");
        die("compiling failed; see %s", scratch);
    }
    Line link = line_after(&configuration, "link = ");
    if (*link.text && !shell("%s", link.text)) die("linking failed; see %s", scratch);
}

static void prepare_buffers(void) {
    memset(unspecified, 0, sizeof unspecified);
    for (unsigned i = 0; i < BUFFER_COUNT; i++) {
        fill_buffer(expected[i], &fills[i], i);
        Output *output = open_output(buffer_names[i]);
        lw_output writer = writer_for(output);
        writer.write(writer.user, (const char *)expected[i], BUFFER_SIZE);
        finish_output(output);
    }
}

static void interpret_kernel(const char *n) {
    lw_argument arguments[BUFFER_COUNT + 1] = {[BUFFER_COUNT] = {.literal = n}};
    for (unsigned i = 0; i < BUFFER_COUNT; i++)
        arguments[i] = (lw_argument){.buffer = expected[i], .size = BUFFER_SIZE, .unspecified = unspecified[i]};
    lw_outcome outcome;
    require(lw_interpret(invocation.module, "kernel", arguments, BUFFER_COUNT + 1, &outcome));
    if (outcome.followed_unspecified) die("with n = %s, unspecified bits choose a branch or an address", n);
}

// As kernel_main.c does.
static void call_kernel(const char *n) {
    static _Alignas(BUFFER_SIZE) uint8_t memory[2 * BUFFER_COUNT + 1][BUFFER_SIZE];
    for (size_t i = 0; i < BUFFER_COUNT; i++) fill_buffer(memory[2 * i + 1], &fills[i], (unsigned)i);
    void (*function)(void *, void *, void *, void *, int) = lw_code_symbol(code, "kernel");
    for (size_t i = 0; i <= BUFFER_COUNT; i++) mprotect(memory[2 * i], BUFFER_SIZE, PROT_NONE);
    function(memory[1], memory[3], memory[5], memory[7], atoi(n));
    mprotect(memory, sizeof memory, PROT_READ | PROT_WRITE);
    for (size_t i = 0; i < BUFFER_COUNT; i++) replace_file(buffer_names[i], memory[2 * i + 1], BUFFER_SIZE);
}

static void compare_buffer(unsigned index, const char *n) {
    const Fill *fill = &fills[index];
    Input actual = read_file(buffer_names[index]);
    if (actual.size != BUFFER_SIZE) die("buffer %s has changed its size", actual.name);
    for (size_t i = 0; i < BUFFER_SIZE / fill->bytes; i++) {
        uint64_t want = element_at(expected[index], fill, i), got = element_at((uint8_t *)actual.bytes, fill, i);
        bool agree = !((want ^ got) & ~element_at(unspecified[index], fill, i));
        if (agree || (is_nan_element(want, fill) && is_nan_element(got, fill))) continue;
        Line excuse = line_after(&configuration, "miscomputed = ");
        if (*excuse.text && shell("%s", excuse.text))
            leave(EXIT_SKIPPED, "skipped: the result differs, and the emulator gets one of its instructions wrong");
        die("with n = %s, %s[%zu] is 0x%" PRIx64 ", but should be 0x%" PRIx64 "; see %s", n, actual.name, i, got, want,
            scratch);
    }
    free(actual.bytes);
}

static void check_counts(void) {
    Line counts = line_after(&kernel, "n: ");
    const char *n = strtok(counts.text, " ");
    if (!n) die("%s has no 'n:' line", kernel.name);
    for (; n; n = strtok(NULL, " ")) {
        prepare_buffers();
        interpret_kernel(n);
        if (code)
            call_kernel(n);
        else if (!shell("set -- inout:out inout:a inout:b inout:c %s; %s", n,
                        line_after(&configuration, "run = ").text))
            die("with n = %s, the kernel failed; see %s", n, scratch);
        for (unsigned i = 0; i < BUFFER_COUNT; i++) compare_buffer(i, n);
    }
}

static void enter_scratch(void) {
    char search_path[COMMAND_SIZE];
    snprintf(search_path, sizeof search_path, "%s:%s", TOOLS, getenv("PATH"));
    setenv("PATH", search_path, true);
    setenv("HARNESS", HARNESS, true);
    setenv("KERNEL_MAIN", KERNEL_MAIN, true);
    if (!mkdtemp(scratch) || chdir(scratch)) die("cannot make a scratch folder");
}

static void choose_target(const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.conf", CONFIGURATIONS, name);
    configuration = read_file(path);
    begin_invocation(&invocation);
    lw_context_set_option(invocation.context, LW_FREEZE_SEED, 0);
    if (strcmp(name, "ir") != 0 && lw_target_find(invocation.context, name, &invocation.target))
        leave(EXIT_SKIPPED, "skipped: the target is not built");
    Line test = line_after(&configuration, "available = ");
    if (*test.text && !shell("%s", test.text))
        leave(EXIT_SKIPPED, "skipped: this machine cannot run the target's code");
}

int main(int argc, char **argv) {
    static char path[PATH_MAX];
    set_tool_name("check-kernel");
    if (argc < 3 || argc > 4 || !strchr(argv[2], '.')) {
        fputs("usage: check-kernel TARGET FILE ['FLAGS FOR THE COMPILER']\n", stderr);
        return EXIT_BAD_USAGE;
    }
    kernel = read_file(argv[2]);
    if (!realpath(argv[2], path)) die("cannot find '%s'", argv[2]);
    read_fills();
    enter_scratch();
    choose_target(argv[1]);
    const char *flags = argc == 4 ? argv[3] : "", *input = make_input(path);
    Route route = choose_route(path, flags);
    if (route != ROUTE_MEMORY) link_kernel(input, flags, route);
    load_module(&invocation, input);
    if (route == ROUTE_MEMORY) load_kernel();
    check_counts();
    leave(EXIT_SUCCESS, "the kernel agrees with the interpreter");
}

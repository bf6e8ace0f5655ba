// The targets and the command line of check-signatures.
#include "support/text.h"
#include "test/signatures/signatures.h"
#include "tools/common/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BATCH_SIZE = 200, EXIT_SKIPPED = 77 };

static const Target targets[] = {
    {"x86-avx2", "--target=x86_64-linux-gnu -march=x86-64-v3", "gcc -march=x86-64-v3", "", "./program",
     "grep -w avx2 /proc/cpuinfo", .omitted_from_variadic = SHAPE_VECTOR_UNION | SHAPE_PADDING},
    {"x86-avx512", "--target=x86_64-linux-gnu -march=x86-64-v4", "gcc -march=x86-64-v4", "-static -s",
     "'" RUN_AVX512 "' ./program", "grep -w avx2 /proc/cpuinfo && command -v bochs",
     .omitted_from_variadic = SHAPE_VECTOR_UNION | SHAPE_PADDING},
    {"aarch64", "--target=aarch64-linux-gnu", "aarch64-linux-gnu-gcc", "-static", "qemu-aarch64 program",
     "command -v aarch64-linux-gnu-gcc && command -v qemu-aarch64", .omitted = 0},
    {"aarch64-sve", "--target=aarch64-linux-gnu -march=armv8.2-a+sve2", "aarch64-linux-gnu-gcc", "-static",
     "qemu-aarch64 -cpu max program", "command -v aarch64-linux-gnu-gcc && command -v qemu-aarch64", .omitted = 0},
    {"riscv-v", "--target=riscv64-linux-gnu -march=rv64gcv", "riscv64-linux-gnu-gcc", "-static",
     "'" BOARD "/../riscv/run' program", "command -v riscv64-linux-gnu-gcc && command -v qemu-riscv64",
     .omitted = SHAPE_LONG_BIT_FIELD},
    {"arm-mve", "--target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55 -fshort-enums", "'" BOARD "/cc'",
     "-Wl,-z,noexecstack", "'" BOARD "/run' program", "command -v arm-none-eabi-gcc && command -v qemu-system-arm",
     .omitted = SHAPE_INT128 | SHAPE_MIXED_VECTORS | SHAPE_RECORD_OF_THREE_HALVES,
     .omitted_from_llc_variadic = SHAPE_VECTOR},
};

static const char usage[] =
    "usage: check-signatures TARGET [--seed FIRST] [--count N] [--arguments MOST] [--llc] [--keep]\n";

Arena arena;

const char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = arena_format(&arena, pattern, arguments);
    va_end(arguments);
    return text;
}

typedef struct {
    Options options;
    unsigned seed, count;
    bool keeps_files;
} Request;

static _Noreturn void show_usage(void) {
    fputs(usage, stderr);
    exit(EXIT_BAD_USAGE);
}

static unsigned read_number(const char *word) {
    if (!word || !*word || word[strspn(word, "0123456789")] || strlen(word) > 9) show_usage();
    return (unsigned)strtoul(word, NULL, 10);
}

static const Target *find_target(const char *name) {
    for (unsigned i = 0; i < COUNT_OF(targets); i++)
        if (!strcmp(name, targets[i].name)) return &targets[i];
    show_usage();
}

static Request read_request(char **words) {
    Request request = {.options.max_arguments = MAX_ARGUMENTS, .seed = 1, .count = 100};
    for (; *words; words++) {
        if (!strcmp(*words, "--seed"))
            request.seed = read_number(*++words);
        else if (!strcmp(*words, "--count"))
            request.count = read_number(*++words);
        else if (!strcmp(*words, "--arguments"))
            request.options.max_arguments = read_number(*++words);
        else if (!strcmp(*words, "--llc"))
            request.options.uses_llc = true;
        else if (!strcmp(*words, "--keep"))
            request.keeps_files = true;
        else
            request.options.target = find_target(*words);
    }
    if (!request.options.target) show_usage();
    return request;
}

static bool can_run(const Target *target) {
    return *CLANG && !system(format("{ %s && '" VLLC "' --list-targets | grep -x %s; } >/dev/null", target->available,
                                    target->name));
}

static unsigned check_all(const Request *request) {
    static Signature batch[BATCH_SIZE];
    unsigned failed = 0;
    build_runner(request->options.target);
    for (unsigned done = 0; done < request->count; arena_reset(&arena)) {
        unsigned count = 0;
        while (count < BATCH_SIZE && done < request->count)
            batch[count++] = generate_signature(&request->options, request->seed + done++);
        failed += check_signatures(&request->options, batch, count);
    }
    return failed;
}

int main(int argc, char **argv) {
    static Failure failure;
    static char folder[] = "/tmp/signatures-XXXXXX";
    set_tool_name("check-signatures");
    if (argc < 2) show_usage();
    if (setjmp(failure.landing)) die("%s", failure.message);
    arena_init(&arena, (Allocator){0}, &failure);
    Request request = read_request(argv + 1);
    if (!can_run(request.options.target)) {
        puts("skipped: this needs clang 22, the target and a way to run its code");
        return EXIT_SKIPPED;
    }
    if (!mkdtemp(folder) || chdir(folder) || setenv("PWD", folder, true)) die("cannot make a scratch folder");
    unsigned failed = check_all(&request);
    printf("%s: %u signatures, %u failed\n", request.options.target->name, request.count, failed);
    if (request.keeps_files)
        printf("the files of the last batch are in %s\n", folder);
    else if (system(format("rm -r %s", folder)))
        die("cannot remove %s", folder);
    arena_release(&arena);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

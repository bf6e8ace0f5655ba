// Fuzzes rulegen. The input is a file of rules, for the porting guide's target if its length is odd.
#include "test/readers/command.h"
#include "test/readers/fuzzer.h"
#include "tools/rulegen/source.h"

#include <stdio.h>

int rulegen_main(int count, char **arguments);
FILE *open_for_rulegen(const char *path, const char *mode);

static const uint8_t *input;
static size_t input_size;

// Stands in for fopen, so that nothing is written and only the project's own files are read.
FILE *open_for_rulegen(const char *path, const char *mode) {
    if (equal(path, "output.c")) return fopen("/dev/null", mode);
    if (equal(path, "input.rules")) return fmemopen((void *)input, input_size, mode);
    bool is_in_tree = !strncmp(path, ROOT "/", strlen(ROOT "/")) && !strstr(path, "..");
    return is_in_tree ? fopen(path, mode) : NULL;
}

static void generate(void) {
    static char target[] = ROOT "/examples/port-wren/target.yaml";
    char *arguments[] = {"rulegen", "--root",   ROOT,          "--name",   "wren",
                         "-o",      "output.c", "input.rules", "--target", target};
    rulegen_main((int)COUNT_OF(arguments) - (input_size % 2 ? 0 : 2), arguments);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input = data;
    input_size = size;
    if (size) run_command(generate);
    arena_release(&arena);
    return 0;
}

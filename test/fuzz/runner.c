// Is linked with a batch of compiled programs. usage: runner FIRST INPUTS OUTPUTS
// It runs them from number FIRST on, and writes each one's output as soon as it has it.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "program.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_SIZE = 65536, SECONDS_A_PROGRAM = 5 };

extern void (*const fuzzed_programs[])(const char *in, char *out); // ends with NULL

static char *guarded_buffer(void) {
    char *pages = mmap(NULL, 3 * (size_t)GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + GUARD_SIZE, GUARD_SIZE, PROT_READ | PROT_WRITE)) exit(2);
    return pages + 2 * (size_t)GUARD_SIZE - BUFFER_SIZE;
}

int main(int count, char **arguments) {
    if (count != 4) return 2;
    char *in = guarded_buffer(), *out = guarded_buffer();
    int inputs = open(arguments[2], O_RDONLY), outputs = open(arguments[3], O_WRONLY | O_CREAT | O_TRUNC, 0600);
    for (long i = strtol(arguments[1], NULL, 10); fuzzed_programs[i]; i++) {
        if (pread(inputs, in, BUFFER_SIZE, i * BUFFER_SIZE) != BUFFER_SIZE) return 2;
        memset(out, OUTPUT_FILL, BUFFER_SIZE);
        alarm(SECONDS_A_PROGRAM);
        fuzzed_programs[i](in, out);
        if (write(outputs, out, BUFFER_SIZE) != BUFFER_SIZE) return 2;
    }
    return 0;
}

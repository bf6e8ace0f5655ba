// Stands between the tests' kernel_main.c and a kernel, by the linker's --wrap=kernel, and prints the nanoseconds that
// a call takes. It leaves the buffers as one call would.
#include "../test/harness/buffers.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { BATCHES = 20, SHORTEST_BATCH_NANOSECONDS = 50000 };

typedef void Kernel(void *out, void *a, void *b, void *c, int n);
Kernel __real_kernel, __wrap_kernel; // NOLINT(bugprone-reserved-identifier): the linker's names

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double time_calls(unsigned calls, void *out, void *a, void *b, void *c, int n) {
    double start = now();
    while (calls--) __real_kernel(out, a, b, c, n);
    return now() - start;
}

void __wrap_kernel(void *out, void *a, void *b, void *c, int n) { // NOLINT(bugprone-reserved-identifier)
    static uint8_t result[BUFFER_SIZE];
    __real_kernel(out, a, b, c, n);
    memcpy(result, out, BUFFER_SIZE);

    unsigned calls = 1;
    double least;
    while ((least = time_calls(calls, out, a, b, c, n)) < SHORTEST_BATCH_NANOSECONDS) calls *= 2;
    for (unsigned batch = 0; batch < BATCHES; batch++) {
        double took = time_calls(calls, out, a, b, c, n);
        if (took < least) least = took;
    }
    printf("%f\n", least / calls);
    memcpy(out, result, BUFFER_SIZE);
}

// Calls a compiled kernel, taking the arguments that vrun would: four times inout:PATH, then n.
// Each buffer lies between two pages that fault.
#include "buffers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void kernel(void *out, void *a, void *b, void *c, int n);

static _Alignas(BUFFER_SIZE) uint8_t memory[2 * BUFFER_COUNT + 1][BUFFER_SIZE];

static void transfer(char **arguments, bool is_reading) {
    for (int i = 0; i < BUFFER_COUNT; i++) {
        const char *path = strchr(arguments[i], ':') + 1;
        uint8_t *bytes = memory[2 * i + 1];
        FILE *file = fopen(path, is_reading ? "rb" : "wb");
        if (!file || !(is_reading ? fread(bytes, BUFFER_SIZE, 1, file) : fwrite(bytes, BUFFER_SIZE, 1, file)) ||
            fclose(file)) {
            perror(path);
            exit(EXIT_FAILURE);
        }
    }
}

int main(int argc, char **argv) {
    if (argc != BUFFER_COUNT + 2) return EXIT_FAILURE;
    for (int i = 0; i <= BUFFER_COUNT; i++) mprotect(memory[2 * i], BUFFER_SIZE, PROT_NONE);
    transfer(argv + 1, true);
    kernel(memory[1], memory[3], memory[5], memory[7], atoi(argv[BUFFER_COUNT + 1]));
    transfer(argv + 1, false);
    return EXIT_SUCCESS;
}

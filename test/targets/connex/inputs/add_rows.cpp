// Calls add_rows on as many rows of 128 words as its argument says.
#include <stdio.h>
#include <stdlib.h>

extern "C" void add_rows(short *out, const short *a, const short *b, int rows);

static short out[128000], a[128000], b[128000];

int main(int, char **argv) {
    int rows = atoi(argv[1]), wrong = 0;
    for (int i = 0; i < rows * 128; i++) a[i] = (short)(i * 7), b[i] = (short)(i / 3);
    add_rows(out, a, b, rows);
    for (int i = 0; i < rows * 128; i++) wrong += out[i] != (short)(a[i] + b[i]);
    fprintf(stderr, "%d wrong\n", wrong);
}

// Times each kernel in both builds, after checking that they write the same bytes.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

// clang-format off
#define KERNELS(X) \
    X(rgb_to_grey, 0) X(alpha_blend, 0) X(block_difference, 0) X(fir_q15, 0) X(audio_gain, 0) X(dot_product_s8, 0) \
    X(matrix_4x4, 1) X(complex_multiply, 1) X(quantise, 1) X(hex_digits, 0) X(hamming_distance, 0) X(hash_stripes, 0)
// clang-format on

typedef void Kernel(void *out, const void *a, const void *b, long bytes);

#define DECLARE(name, takes_floats) Kernel lanewise_##name, simde_##name;
KERNELS(DECLARE)

#define ROW(name, takes_floats) {#name, {lanewise_##name, simde_##name}, takes_floats},
static const struct {
    const char *name;
    Kernel *builds[2];
    int takes_floats;
} kernels[] = {KERNELS(ROW)};

enum { BYTES = 8192, WORDS = BYTES / 4 + 80, CALLS = 20, TRIALS = 300, COUNT = sizeof kernels / sizeof *kernels };

static _Alignas(64) unsigned inputs[2][WORDS], outputs[2][WORDS];

static void fill_inputs(int with_floats) {
    unsigned long long state = 1;
    for (int i = 0; i < 2 * WORDS; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        unsigned *word = &inputs[i % 2][i / 2];
        float real = (float)(state >> 54) / 128 - 4;
        *word = (unsigned)(state >> 32);
        if (with_floats) memcpy(word, &real, sizeof real);
    }
}

static double nanoseconds_a_call(Kernel *kernel) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < CALLS; i++) kernel(outputs[0], inputs[0], inputs[1], BYTES);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) / CALLS;
}

int main(void) {
    double logarithms = 0;
    puts("| Kernel | Lanewise, ns | SIMDe, ns | Ratio |\n|---|--:|--:|--:|");
    for (int k = 0; k < COUNT; k++) {
        fill_inputs(kernels[k].takes_floats);
        memset(outputs, 0, sizeof outputs);
        for (int build = 0; build < 2; build++) kernels[k].builds[build](outputs[build], inputs[0], inputs[1], BYTES);
        if (memcmp(outputs[0], outputs[1], BYTES) != 0) {
            fprintf(stderr, "%s: the two builds disagree\n", kernels[k].name);
            return 1;
        }
        double best[2] = {INFINITY, INFINITY};
        for (int trial = 0; trial < 2 * TRIALS; trial++)
            best[trial % 2] = fmin(best[trial % 2], nanoseconds_a_call(kernels[k].builds[trial % 2]));
        printf("| %s | %.0f | %.0f | %.2f |\n", kernels[k].name, best[0], best[1], best[0] / best[1]);
        logarithms += log(best[0] / best[1]);
    }
    printf("| **geomean** | | | **%.2f** |\n", exp(logarithms / COUNT));
    return 0;
}

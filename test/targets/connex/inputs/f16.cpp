// `f16 make FUNCTION ROWS SEED` writes the operands of a function of f16.vir, and room for its results.
// `f16 check FUNCTION ROWS` runs the compiled function, and compares with what the interpreter has left there.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void Function(uint16_t *out, uint16_t *a, uint16_t *b, uint16_t *c, int rows);
extern "C" Function unary, binary;

enum { lanes = 128, sign = 0x8000, infinity = 0x7c00 };

// For each row of operands, there are rows of floats, then of floats whose zero has either sign, then of integers.
struct Layout {
    Function *function;
    size_t floats, either_zero, all;
};

static uint64_t state;
static unsigned below(unsigned limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % limit;
}

static const uint16_t edges[] = {0,      1,      2,      3,      0x1ff,  0x200,  0x3ff,  0x400,  0x401,  0x7ff,  0x800,
                                 0x1000, 0x1400, 0x37ff, 0x3800, 0x3bff, 0x3c00, 0x3c01, 0x3e00, 0x3fff, 0x4000, 0x4c00,
                                 0x5bff, 0x5c00, 0x7800, 0x7bfe, 0x7bff, 0x7c00, 0x7c01, 0x7e00, 0x7fff, 0x6400};
enum { edge_count = 2 * sizeof edges / sizeof *edges };
static uint16_t edge(size_t index) { return edges[index % edge_count / 2] | (index % 2 ? sign : 0); }

// Often close to `other`, so that sums cancel.
static uint16_t operand(uint16_t other) {
    unsigned kind = below(16), bits = below(0x10000);
    return kind == 0   ? edge(bits)
           : kind == 1 ? bits & 0x87ff
           : kind == 2 ? bits & 0xffc0
           : kind < 5  ? other ^ (bits & 0x8c0f)
                       : bits;
}

static void transfer(const char *name, uint16_t *words, size_t count, bool writes) {
    FILE *file = fopen(name, writes ? "wb" : "rb");
    if (!file || (writes ? fwrite(words, 2, count, file) : fread(words, 2, count, file)) != count || fclose(file))
        exit(2);
}

static bool is_nan(uint16_t bits) { return (bits & ~sign) > infinity; }

int main(int, char **argv) {
    bool makes = !strcmp(argv[1], "make"), is_unary = !strcmp(argv[2], "unary");
    Layout layout = is_unary ? Layout{unary, 14, 14, 26} : Layout{binary, 10, 12, 13};
    size_t count = (size_t)atoi(argv[3]) * lanes, results = count * layout.all, wrong = 0;
    uint16_t *a = new uint16_t[count], *b = new uint16_t[count], *c = new uint16_t[count];
    uint16_t *expected = new uint16_t[results](), *got = new uint16_t[results];
    state = makes ? (uint64_t)atoi(argv[4]) : 0;
    for (size_t i = 0; makes && i < count; i++) {
        bool is_edge = i < edge_count * edge_count;
        a[i] = is_unary ? (uint16_t)i : is_edge ? edge(i) : operand(0x3c00);
        b[i] = is_edge ? edge(i / edge_count) : operand(a[i]);
        c[i] = operand((uint16_t)(a[i] + b[i] - 0x3c00));
    }
    transfer("a", a, count, makes), transfer("b", b, count, makes), transfer("c", c, count, makes);
    transfer("out", expected, results, makes);
    if (makes) return 0;

    layout.function(got, a, b, c, (int)(count / lanes));
    for (size_t i = 0; i < results; i++) {
        size_t kind = i / lanes % layout.all, input = i / lanes / layout.all * lanes + i % lanes;
        if (got[i] == expected[i] || (kind < layout.either_zero && is_nan(got[i]) && is_nan(expected[i]))) continue;
        if (kind >= layout.floats && kind < layout.either_zero && !((got[i] | expected[i]) & ~sign)) continue;
        if (wrong++ < 20)
            printf("row %zu of %04x %04x %04x is %04x, not %04x\n", kind, a[input], b[input], c[input], got[i],
                   expected[i]);
    }
    printf("%s: %zu inputs, %zu wrong\n", argv[2], count, wrong);
    return wrong != 0;
}

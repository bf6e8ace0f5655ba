// A long double can be stored and moved. An fp128 can also be passed.
// RUN: both-halves x86-avx2 %s -O0
// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s
#ifdef __x86_64__
typedef __float128 Quad;
#else
typedef long double Quad;
#endif
typedef struct {
    char tag;
    long double value;
    Quad quad;
} Cell;
extern Cell table[2];
void choose(Cell *to, const long double *from, int takes_constant);
Quad second(Quad a, Quad b);
#ifdef UNDER_TEST
Cell table[2] = {{1, 1.1L, 2.2L}, {2, -3e400L, 0}};
void choose(Cell *to, const long double *from, int takes_constant) {
    to->value = takes_constant ? -0.1L : *from;
    to->quad = 5.5L;
}
Quad second(Quad a, Quad b) { return b; }
#else
int main(void) {
    Cell a, b;
    choose(&a, &table[1].value, 0), choose(&b, &table[1].value, 1);
    return table[0].value != 1.1L || table[0].quad != 2.2L || a.value != -3e400L || b.value != -0.1L || a.quad != 5.5L ||
           second(1, 0.3L) != 0.3L;
}
#endif

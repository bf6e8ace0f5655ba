// `musttail` does not grow the stack: direct or not, with arguments on the stack that trade places, or a struct.
// RUN: for target in x86-avx2 aarch64 arm-mve; do both-halves $target %s; done
// RUN: both-halves x86-avx2 %s -fno-omit-frame-pointer -fcf-protection
// RUN: both-halves aarch64 %s -mbranch-protection=standard
// RUN: both-halves riscv-v %s
typedef struct {
    long words[5];
} Five;
#define MANY long n, long a, long b, long c, long d, long e, long f, long g, long h, long i, double x
long even(long n), odd(long n), rotate(MANY);
Five spread(long n);
extern long (*volatile next)(MANY);
extern char *volatile deepest;
void note(void *buffer);

#ifdef UNDER_TEST
#define TAIL __attribute__((musttail)) return
__attribute__((noinline)) long even(long n) {
    if (!n) return 1;
    TAIL odd(n - 1);
}
static __attribute__((noinline)) long step(long n) { TAIL even(n - 1); }
__attribute__((noinline)) long odd(long n) {
    if (!n) return note(0), 0;
    TAIL step(n);
}

long rotate(MANY) {
    _Alignas(64) char buffer[64];
    note(buffer);
    if (!n) return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + (long)x;
    TAIL next(n - 1, b, c, d, e, f, g, h, i, a, x + 1);
}

static Five (*volatile again)(long) = spread;
Five spread(long n) {
    if (!n) return note(0), (Five){{1, 2, 3, 4, 5}};
    TAIL again(n - 1);
}
#else
long (*volatile next)(MANY) = rotate;
char *volatile deepest;
void note(void *buffer) {
    char *here = __builtin_frame_address(0);
    if (!deepest || here < deepest) deepest = here;
}

int main(void) {
    if (even(100000) != 1 || even(100001) != 0) return 1;
    // 9002 steps turn the nine by two places.
    if (rotate(9002, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0) != 3 + 8 + 15 + 24 + 35 + 48 + 63 + 8 + 18 + 9002) return 2;
    if (spread(10000).words[4] != 5) return 3;
    return (char *)__builtin_frame_address(0) - deepest > 2000;
}
#endif

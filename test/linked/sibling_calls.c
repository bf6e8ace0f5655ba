// A call that LLVM marks `tail` takes over the frame where it can. Without that, these would run out of stack.
// RUN: both-halves x86-avx2 %s -fstack-protector-strong
// RUN: both-halves aarch64 %s
// RUN: both-halves arm-mve %s
typedef struct {
    long words[5];
} Big;

int is_even(unsigned n), is_odd(unsigned n);
void count_down(unsigned n, unsigned *steps), count_on(unsigned n, unsigned *steps);
long pass_copy(long n), take_copy(Big big), pass_many(long n), take_many(long, long, long, long, long, long, long, long, long);
Big make(long n), make_next(long n);

#ifdef UNDER_TEST
int is_even(unsigned n) { return n ? is_odd(n - 1) : 1; }
void count_down(unsigned n, unsigned *steps) {
    if (n) count_on(n - 1, steps);
}
long pass_copy(long n) { return take_copy((Big){{n, 2, 3, 4, n + 1}}); }
long pass_many(long n) { return take_many(1, 2, 3, 4, 5, 6, 7, 8, n); }
Big make_next(long n) { return make(n + 1); }
#else
int is_odd(unsigned n) {
    if (!n) return 0;
    __attribute__((musttail)) return is_even(n - 1);
}
void count_on(unsigned n, unsigned *steps) {
    ++*steps;
    __attribute__((musttail)) return count_down(n, steps);
}
long take_copy(Big big) { return big.words[0] + big.words[4]; }
long take_many(long a, long b, long c, long d, long e, long f, long g, long h, long i) { return a + h + i; }
Big make(long n) { return (Big){{0, 0, 0, 0, n}}; }

int main(void) {
    unsigned steps = 0;
    count_down(3000000, &steps);
    return !is_even(6000000) || steps != 3000000 || pass_copy(5) != 11 || pass_many(3) != 12 || make_next(6).words[4] != 7;
}
#endif

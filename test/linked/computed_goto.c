// Labels as values: in a table, and as distances from one of them.
// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s -O0
// RUN: both-halves arm-mve %s
// RUN: both-halves riscv-v %s -O0
int by_table(const char *program), by_distance(const char *program);
#ifdef UNDER_TEST
#define STEPS(next)                                                                                                    \
    int value = 1;                                                                                                     \
    goto *next;                                                                                                        \
    add: value += 3; goto *next;                                                                                       \
    twice: value *= 2; goto *next;                                                                                     \
    negate: value = -value; goto *next;                                                                                \
    square: value *= value; goto *next;                                                                                \
    end: return value;
int by_table(const char *program) {
    static void *const steps[] = {&&end, &&add, &&twice, &&negate, &&square};
    STEPS(steps[*program++ - '0'])
}
int by_distance(const char *program) {
    static const int steps[] = {&&end - &&twice, &&add - &&twice, 0, &&negate - &&twice, &&square - &&twice};
    STEPS((&&twice + steps[*program++ - '0']))
}
#else
int main(void) { return by_table("1231420") != 50 || by_distance("21340") != 25; }
#endif

// A local that does not change after setjmp keeps its value after longjmp, though the first path has no use for it.
// RUN: for target in x86-avx2 aarch64 arm-mve; do both-halves $target %s; done
// RUN: both-halves riscv-v %s
#include <setjmp.h>
extern jmp_buf landing;
double get(double x), first(void), second(int trips);
void put(double x), jump(void);

#ifdef UNDER_TEST
#define EACH(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10)
#define GET_OLD(n) double old##n = get(n);
#define GET_NEW(n) double new##n = get(100 * n);
#define ADD_OLD(n) +old##n
#define PUT_NEW(n) put(new##n);
#define COPY(n) double new##n = old##n;
#define CHANGE(n) new##n = get(new##n + 1);

double first(void) {
    EACH(GET_OLD)
    if (setjmp(landing)) return EACH(ADD_OLD);
    EACH(GET_NEW)
    jump();
    EACH(PUT_NEW)
    return 0;
}

// The copies are a loop's parameters, which would share the slots of their first values.
double second(int trips) {
    EACH(GET_OLD)
    if (setjmp(landing)) return EACH(ADD_OLD);
    EACH(COPY)
    while (trips--) {
        EACH(CHANGE)
    }
    jump();
    EACH(PUT_NEW)
    return 0;
}
#else
jmp_buf landing;
double get(double x) { return x; }
void put(double x) {}
void jump(void) { longjmp(landing, 1); }
int main(void) { return first() != 55 || second(3) != 55; }
#endif

// A variadic function finds its arguments in the registers that the named ones leave, and then on the stack.
// RUN: both-halves x86-avx2 %s
// RUN: both-halves x86-avx2 %s -O0
// RUN: both-halves aarch64 %s
// RUN: both-halves riscv-v %s
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
double sum_twice(double first, int count, ...);
int format(char *to, long a, long b, long c, long d, long e, long f, long g, long h, const char *pattern, ...);
#ifdef UNDER_TEST
static double sum(int count, va_list list) {
    double total = 0;
    while (count--) {
        total = total * 2 + va_arg(list, int);
        total += va_arg(list, double);
    }
    return total;
}
double sum_twice(double first, int count, ...) {
    va_list list, copy;
    va_start(list, count);
    va_copy(copy, list);
    first += sum(count, list) + sum(count, copy);
    va_end(list), va_end(copy);
    return first;
}
int format(char *to, long a, long b, long c, long d, long e, long f, long g, long h, const char *pattern, ...) {
    va_list list;
    va_start(list, pattern);
    return vsprintf(to, pattern, list) + (int)(a + h);
}
#else
int main(void) {
    char text[64];
    double total = 0;
    for (int i = 1; i <= 10; i++) total = total * 2 + i + i / 2.0;
    return sum_twice(7, 10, 1, .5, 2, 1., 3, 1.5, 4, 2., 5, 2.5, 6, 3., 7, 3.5, 8, 4., 9, 4.5, 10, 5.) != 7 + 2 * total ||
           format(text, 1, 2, 3, 4, 5, 6, 7, 8, "%s %d %g", "one", 2, 3.5) != 18 || strcmp(text, "one 2 3.5");
}
#endif

// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s
// RUN: both-halves arm-mve %s
#include <stdio.h>
void default_handler(void), timer_handler(void);
extern const int table[4], table_start[4];
#ifdef UNDER_TEST
void default_handler(void) {}
void timer_handler(void) __attribute__((weak, alias("default_handler")));
const int table[4] = {1, 2, 3, 4};
extern const int table_start[4] __attribute__((alias("table")));
#else
int main(void) {
    void (*volatile a)(void) = default_handler, (*volatile b)(void) = timer_handler;
    const int *volatile p = table, *volatile q = table_start;
    printf("functions equal %d, constants equal %d (both should be 1)\n", a == b, p == q);
    return a != b || p != q;
}
#endif

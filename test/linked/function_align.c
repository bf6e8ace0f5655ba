// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s
// RUN: both-halves arm-mve %s
// clang folds the low bits of an aligned function's address to 0.
#include <stdint.h>
#include <stdio.h>
int first(int), second(int);
#ifdef UNDER_TEST
__attribute__((aligned(256))) int first(int x) { return x + 1; }
__attribute__((aligned(256))) int second(int x) { return x + 2; }
#else
int main(void) {
    int (*volatile a)(int) = first, (*volatile b)(int) = second;
    int low = ((uintptr_t)a | (uintptr_t)b) & 254;
    printf("low bits %#x (should be 0)\n", low);
    return low != 0;
}
#endif

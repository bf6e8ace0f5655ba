// RUN: OTHER_FLAGS=-fcommon both-halves x86-avx2 %s -fcommon
// RUN: OTHER_FLAGS=-fcommon both-halves aarch64 %s -fcommon
// -fcommon: the linker gives a common symbol the largest of its sizes.
#include <stdio.h>
void fill(void);
#ifdef UNDER_TEST
int table[64];
void fill(void) {
    for (int i = 0; i < 64; i++) table[i] = -1;
}
#else
int table[4], a[16], b[16], c[16], d[16], e[16];
int main(void) {
    fill();
    int bad = 0;
    for (int i = 0; i < 16; i++) bad += !!a[i] + !!b[i] + !!c[i] + !!d[i] + !!e[i];
    printf("%d words of other arrays overwritten\n", bad);
    return bad != 0;
}
#endif

// RUN: ulimit -s 2048; both-halves x86-avx2 %s
// Buffers whose lifetimes do not meet share stack: 256 KiB here, not 10 MiB.
int use(char *p, int n), all(void);
#ifdef UNDER_TEST
#define STEP                                                                                                           \
    {                                                                                                                  \
        char tile[256 << 10];                                                                                          \
        sum += use(tile, sizeof tile);                                                                                 \
    }
#define TEN STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP
int all(void) {
    int sum = 0;
    TEN TEN TEN TEN return sum;
}
#else
#include <string.h>
int use(char *p, int n) {
    memset(p, 1, n);
    return p[n / 2];
}
int main(void) { return all() != 40; }
#endif

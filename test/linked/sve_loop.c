// RUN: both-halves aarch64 %s -march=armv9-a
// RUN: both-halves aarch64 %s -march=armv9-a -msve-vector-bits=256
// RUN: both-halves aarch64-sve %s
// RUN: both-halves aarch64-sve %s -msve-vector-bits=256
// clang for an SVE processor vectorizes this with <vscale x 16 x i8>. LangRef: vscale is a positive integer.
void inc(unsigned char *p, long n);
#ifdef UNDER_TEST
void inc(unsigned char *p, long n) {
    for (long i = 0; i < n; i++) p[i] += 1;
}
#else
int printf(const char *, ...);
int main(void) {
    static unsigned char a[1024];
    inc(a, 1000);
    int bad = 0;
    for (int i = 0; i < 1024; i++) bad += a[i] != (i < 1000);
    printf("%d wrong bytes\n", bad);
    return bad != 0;
}
#endif

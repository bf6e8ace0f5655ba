// An empty asm passes tied values on, and keeps the stores that it could read.
// RUN: both-halves x86-avx2 %s
// RUN: vopt --target x86-avx2 ours.ll | vcheck %s
// RUN: both-halves aarch64 %s
long swapped(long a, long b), through_memory(long x), hidden_constant(void);
void wipe(void);
#ifdef UNDER_TEST
long swapped(long a, long b) {
    long x, y, unset;
    __asm__("" : "=m"(unset), "=r"(x), "=r"(y) : "2"(a), "1"(b));
    return x * 10 + y;
}

long through_memory(long x) {
    x += 1;
    __asm__ volatile("" : "+rm"(x));
    return x;
}

// CHECK-LABEL: func @hidden_constant(
// CHECK: opaque i64 7
// CHECK: mul
long hidden_constant(void) {
    long x = 7;
    __asm__("" : "+r"(x));
    return x * x;
}

// CHECK-LABEL: func @wipe(
// CHECK: store i64 0
// CHECK: barrier
void wipe(void) {
    long secret = 0;
    __asm__ volatile("" : : "r"(&secret) : "memory");
}
#else
int main(void) {
    wipe();
    return swapped(1, 2) != 21 || through_memory(4) != 5 || hidden_constant() != 49;
}
#endif

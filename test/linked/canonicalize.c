// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s
// llvm.canonicalize must make a signalling NaN quiet.
#include <stdio.h>
unsigned f(unsigned);
#ifdef UNDER_TEST
unsigned f(unsigned u) { return __builtin_bit_cast(unsigned, __builtin_canonicalizef(__builtin_bit_cast(float, u))); }
#else
int main(void) {
    unsigned r = f(0x7fa00000);
    printf("%#x (bit 22 should be set)\n", r);
    return !(r & 1 << 22);
}
#endif

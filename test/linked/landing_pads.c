// Every place that an indirect branch reaches has a landing pad, and the object says so. QEMU enforces BTI's.
// RUN: both-halves x86-avx2 %s -fcf-protection
// RUN: test $(grep -c endbr64 ours.s) -ge 9
// RUN: cc -c ours.s && readelf -n ours.o | grep 'IBT, SHSTK'
// RUN: both-halves aarch64 %s -mbranch-protection=standard
// RUN: aarch64-linux-gnu-gcc -c ours.s && readelf -n ours.o | grep 'BTI, PAC'
// RUN: both-halves x86-avx2 %s
// RUN: not grep -E 'endbr64|gnu.property' ours.s
#include <setjmp.h>
int choose(int k), leave(int k), twice(int k), outside(int k);
extern int (*volatile chooser)(int);
extern jmp_buf landing;

#ifdef UNDER_TEST
#define GUARDED __attribute__((section("guarded"), aligned(4096)))
GUARDED int choose(int k) {
    switch (k) {
    case 0: return outside(3) + 1;
    case 1: return outside(5) * 3;
    case 2: return outside(7) - 9;
    case 3: return outside(11) ^ 1;
    case 4: return outside(13) << 2;
    case 5: return -outside(17);
    default: return 0;
    }
}
GUARDED int leave(int k) { __attribute__((musttail)) return chooser(k); }
GUARDED int twice(int k) { return setjmp(landing) ? k : outside(-1); }
#else
#include <sys/mman.h>
extern char __start_guarded[], __stop_guarded[];
int (*volatile chooser)(int) = choose;
jmp_buf landing;

__attribute__((aligned(4096))) int outside(int k) {
    if (k < 0) longjmp(landing, 1);
    return k;
}

int main(void) {
#ifdef __aarch64__
    // This fills the last page, which would else be shared with code that has no pads.
    __asm__(".section guarded,\"ax\"\n.p2align 12\n.previous");
    mprotect(__start_guarded, __stop_guarded - __start_guarded, PROT_READ | PROT_EXEC | PROT_BTI);
#endif
    int (*volatile leaver)(int) = leave, (*volatile returner)(int) = twice, sum = 0;
    for (int k = 0; k < 7; k++) sum += chooser(k) + leaver(k);
    return sum != 2 * (4 + 15 - 2 + 10 + 52 - 17) || returner(5) != 5;
}
#endif

// RUN: both-halves x86-avx2 %s
// llvm.debugtrap is a breakpoint, and execution goes on after it.
#include <signal.h>
int f(int);
#ifdef UNDER_TEST
int f(int x) {
    __builtin_debugtrap();
    return x + 1;
}
#else
static void on_trap(int s) {}
int main(void) {
    signal(SIGTRAP, on_trap);
    return f(41) != 42;
}
#endif

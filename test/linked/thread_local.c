// Each thread has its own copy, in a program and in a library, whichever half defines the data.
// RUN: both-halves x86-avx2 %s
// RUN: grep -q TLSGD ours.s && cc -shared ours.o -o libours.so && cc other.o ./libours.so -pthread -o shared && ./shared
// RUN: both-halves x86-avx2 %s -fPIE && grep -q GOTTPOFF ours.s
// RUN: both-halves aarch64 %s && grep -q tlsdesc ours.s
// RUN: both-halves aarch64 %s -fPIE && grep -q gottprel ours.s
// RUN: both-halves riscv-v %s
#include <pthread.h>
#include <stdint.h>
extern _Thread_local int ours, theirs;
long count(int step);
#ifdef UNDER_TEST
_Thread_local int ours = 5;
static _Thread_local _Alignas(64) long zeros[9];
long count(int step) {
    ours += step, theirs += 2 * step;
    long *volatile hidden = zeros;
    return (zeros[step] += step) + (long)((uintptr_t)hidden % 64);
}
#else
_Thread_local int theirs = 7;
static void *run(void *wrong) {
    count(3);
    *(int *)wrong = count(3) != 6 || ours != 11 || theirs != 19;
    return 0;
}
int main(void) {
    int wrong[2] = {1, 1};
    pthread_t thread;
    run(&wrong[0]);
    pthread_create(&thread, 0, run, &wrong[1]);
    pthread_join(thread, 0);
    return wrong[0] || wrong[1] || ours != 11;
}
#endif

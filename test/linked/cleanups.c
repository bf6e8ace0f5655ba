// C's cleanups run when a thread is cancelled, which unwinds by force.
// RUN: both-halves x86-avx2 %s -fexceptions
// RUN: both-halves aarch64 %s -fexceptions
// RUN: both-halves riscv-v %s -fexceptions
#include <pthread.h>
extern int cleaned;
void *guarded(void *unused);
#ifdef UNDER_TEST
static void clean(int *weight) { cleaned = cleaned * 10 + *weight; }
void *guarded(void *unused) {
    __attribute__((cleanup(clean))) int outer = 1;
    for (;;) {
        __attribute__((cleanup(clean))) int inner = 2;
        pthread_cancel(pthread_self());
        pthread_testcancel();
    }
}
#else
int cleaned;
int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, guarded, 0);
    pthread_join(thread, 0);
    return cleaned != 21;
}
#endif

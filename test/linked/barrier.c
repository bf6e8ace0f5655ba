// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s
// The "memory" clobber makes each trip read the flag again.
#include <signal.h>
#include <unistd.h>
extern int flag;
long wait_for_flag(void);
#ifdef UNDER_TEST
int flag;
long wait_for_flag(void) {
    long n = 0;
    while (!flag) {
        __asm__ volatile("" ::: "memory");
        n++;
    }
    return n;
}
#else
static void on_alarm(int s) { flag = 1; }
int main(void) {
    signal(SIGALRM, on_alarm);
    ualarm(100000, 0);
    wait_for_flag();
    return 0;
}
#endif

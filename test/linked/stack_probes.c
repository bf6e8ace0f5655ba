// However little of the stack is left, no frame reaches past a guard of one page.
// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s -fomit-frame-pointer
// RUN: both-halves aarch64 %s -fstack-clash-protection
// RUN: both-halves riscv-v %s
#include "inputs/frames.h"

#ifndef UNDER_TEST
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, BEYOND = 32 * PAGE, STACK = 24 * PAGE };

static sigjmp_buf stopped;
static void stop(int signal) { siglongjmp(stopped, 1); }

long visit(void *buffer) {
    if (buffer) *(volatile char *)buffer = 1;
    return 0;
}

// Whether it stopped at the guard.
static int run(long (*shape)(long), char *stack, int room) {
    static ucontext_t here, there;
    if (sigsetjmp(stopped, 1)) return 1;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = room};
    there.uc_link = &here;
    makecontext(&there, (void (*)(void))shape, 1, 0L);
    swapcontext(&here, &there);
    return 0;
}

int main(void) {
    static char other_stack[1 << 16], zeros[BEYOND];
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = stop, .sa_flags = SA_ONSTACK}, 0);
    char *beyond = mmap(0, BEYOND + PAGE + STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(beyond + BEYOND, PAGE, PROT_NONE);
    long (*shapes[])(long) = {pages, many_pages, aligned_pages, leaf};
    for (int i = 0; i < 4; i++) {
        int stops = 0, runs = 0;
        for (int room = 64; room <= STACK; room += 208, runs++) stops += run(shapes[i], beyond + BEYOND + PAGE, room);
        if (!stops || stops == runs || memcmp(beyond, zeros, BEYOND)) return 1 + i;
    }
    return 0;
}
#endif

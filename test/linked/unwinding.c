// The unwinder finds the caller and its registers from a call; and on x86, which can step, from every instruction.
// RUN: both-halves x86-avx2 %s
// RUN: both-halves x86-avx2 %s -fno-omit-frame-pointer -fstack-protector-all -fcf-protection
// RUN: both-halves aarch64 %s -fomit-frame-pointer
// RUN: both-halves aarch64 %s -fno-omit-frame-pointer -fstack-protector-all -mbranch-protection=standard
// RUN: both-halves aarch64 %s -mbranch-protection=pac-ret+leaf+b-key
// RUN: OTHER_FLAGS=-funwind-tables both-halves arm-mve %s -funwind-tables
// RUN: OTHER_FLAGS=-funwind-tables both-halves arm-mve %s -funwind-tables -fno-omit-frame-pointer
#include "inputs/frames.h"

#ifndef UNDER_TEST
#include <stdint.h>
#include <stdio.h>
#include <unwind.h>

#if defined __x86_64__
#include <signal.h>
#define KEPT "r13"
enum { KEPT_NUMBER = 13 };
#elif defined __aarch64__
#define KEPT "x21"
enum { KEPT_NUMBER = 21 };
#else
#define KEPT "r6"
enum { KEPT_NUMBER = 6 };
#endif
enum { MARK = 0x1234567 };

static long call(long (*shape)(long));
static volatile int looks, finds;

static _Unwind_Reason_Code look_at(struct _Unwind_Context *context, void *user) {
    if ((_Unwind_GetRegionStart(context) | 1) != ((uintptr_t)call | 1)) return _URC_NO_REASON;
    finds += _Unwind_GetGR(context, KEPT_NUMBER) == MARK;
    return _URC_END_OF_STACK;
}

static void look(void) {
    looks++;
    _Unwind_Backtrace(look_at, 0);
}

__attribute__((noinline)) static long call(long (*shape)(long)) {
    register long kept __asm__(KEPT) = MARK;
    __asm__ volatile("" : "+r"(kept));
    long result = shape(1);
    __asm__ volatile("" : "+r"(kept));
    return result;
}

#ifdef __x86_64__
static long (*stepped)(long);

long visit(void *buffer) { return 0; }

// Steps from SIGUSR1 on, and looks at each instruction until `stepped` has returned.
static void step(int signal, siginfo_t *info, void *context) {
    enum { RSP = 15, RIP = 16, FLAGS = 17, TRAP_FLAG = 0x100 };
    static long long top;
    long long *registers = (long long *)&((ucontext_t *)context)->uc_mcontext;
    if (signal == SIGUSR1) registers[FLAGS] |= TRAP_FLAG;
    if (registers[RIP] == (long long)stepped) top = registers[RSP];
    if (top && registers[RSP] > top) top = 0, registers[FLAGS] &= ~TRAP_FLAG;
    if (top) look();
}

static void start_stepping(long (*shape)(long)) {
    struct sigaction action = {.sa_sigaction = step, .sa_flags = SA_SIGINFO};
    sigaction(SIGUSR1, &action, 0);
    sigaction(SIGTRAP, &action, 0);
    stepped = shape;
    raise(SIGUSR1);
}
#else
long visit(void *buffer) { return look(), 0; }
static void start_stepping(long (*shape)(long)) {}
#endif

static int fails(long (*shape)(long), const char *name) {
    looks = finds = 0;
    start_stepping(shape);
    call(shape);
    if (looks == finds && (looks || shape == leaf)) return 0;
    printf("%s: found the caller %d times of %d\n", name, finds, looks);
    return 1;
}

int main(void) {
#define TRY(name) +fails(name, #name)
    return SHAPES(TRY);
}
#endif

// QEMU 7.2 aborts on the vector conversions that round toward zero by themselves. Linked into a static program, this
// makes each an illegal instruction at start-up, and runs its twin that follows `frm` in its place.
#ifdef __riscv
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { OPCODE = 0x7f, VECTOR_OPCODE = 0x57, CUSTOM_OPCODE = 0x0b, TOWARD_ZERO = 6 << 15, PAGE = 4096, T6 = 31 };

extern uint16_t __executable_start[], etext[];
static uint32_t *stub;

static void convert(int signal_number, siginfo_t *info, void *context) {
    unsigned long *registers = ((ucontext_t *)context)->uc_mcontext.__gregs;
    uint32_t word;
    memcpy(&word, (void *)registers[REG_PC], sizeof word);
    if ((word & OPCODE) != CUSTOM_OPCODE) {
        signal(signal_number, SIG_DFL);
        return;
    }
    (void)info;
    stub[0] = 0x0020d073; // fsrmi 1
    stub[1] = (word & ~(OPCODE | TOWARD_ZERO)) | VECTOR_OPCODE;
    stub[2] = 0x00205073; // fsrmi 0
    stub[3] = 0x000f8067; // jr t6, in which Lanewise keeps nothing
    registers[T6] = registers[REG_PC] + sizeof word;
    registers[REG_PC] = (uintptr_t)stub;
}

__attribute__((constructor)) static void replace_conversions(void) {
    for (uint16_t *at = __executable_start; at + 1 < etext; at += (*at & 3) == 3 ? 2 : 1) {
        if ((*at & 0x707f) != 0x1057 || (at[1] & 0xfc03) != 0x4803) continue;
        mprotect((void *)((uintptr_t)at & -PAGE), 2 * PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);
        *at ^= VECTOR_OPCODE ^ CUSTOM_OPCODE;
        if (stub) continue;
        stub = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        sigaction(SIGILL, &(struct sigaction){.sa_sigaction = convert, .sa_flags = SA_SIGINFO}, NULL);
    }
}
#endif

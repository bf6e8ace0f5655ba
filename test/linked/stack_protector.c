// An overrun of a buffer reaches __stack_chk_fail before the function returns or makes a tail call.
// RUN: for target in x86-avx2 aarch64 arm-mve; do both-halves $target %s -fstack-protector-strong; done
// RUN: vllc --target arm-mve ours.ll > /dev/null
// RUN: not vllc --target nyuzi ours.ll 2>&1 | grep -E "stack_protector|unknown target"
// RUN: both-halves riscv-v %s -fstack-protector-strong
int small(int size), large(int size), aligned(int size), leaving(int size), last(int size);
void fill(char *buffer, int size);

#ifdef UNDER_TEST
#define OVERRUN(name, bytes, alignment, exit)                                                                          \
    int name(int size) {                                                                                               \
        _Alignas(alignment) char buffer[bytes];                                                                        \
        fill(buffer, bytes + size);                                                                                    \
        exit;                                                                                                          \
    }
OVERRUN(small, 16, 1, return buffer[0])
OVERRUN(large, 40000, 1, return buffer[0])
OVERRUN(aligned, 64, 64, return buffer[0])
OVERRUN(leaving, 16, 1, __attribute__((musttail)) return last(size))
#else
#include <setjmp.h>
#include <string.h>

#ifdef __arm__
unsigned long __stack_chk_guard = 0x12345678;
#endif
static jmp_buf caught;
void __stack_chk_fail(void) { longjmp(caught, 1); }
void fill(char *buffer, int size) { memset(buffer, 1, size); }
int last(int size) { return 1; }

static int is_caught(int (*function)(int), int excess) { return setjmp(caught) ? 1 : function(excess) != 1; }

int main(void) {
    int (*functions[])(int) = {small, large, aligned, leaving};
    for (int i = 0; i < 4; i++)
        if (is_caught(functions[i], 0) || !is_caught(functions[i], 2)) return 1 + i;
    return 0;
}
#endif

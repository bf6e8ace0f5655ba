// Arrays of a variable size lie clear of the slots and of stack arguments, are aligned, and are freed with their scope.
// RUN: both-halves x86-avx2 %s -fstack-protector-strong
// RUN: both-halves x86-avx2 %s -O0
// RUN: both-halves aarch64 %s -fstack-protector-strong
// RUN: both-halves riscv-v %s -fstack-protector-strong
#include <stdint.h>
#include <string.h>
long many(char *bytes, long count, long c, long d, long e, long f, long g, long h, long i, long j, long k);
long use_arrays(long size, long trips, long c, long d, long e, long f, long g, long h, long on_stack);
void *returns_to(int depth), *frame(void);
#ifdef UNDER_TEST
long use_arrays(long size, long trips, long c, long d, long e, long f, long g, long h, long on_stack) {
    _Alignas(64) char fixed[40];
    char *kept = __builtin_alloca_with_align(size, 8 * 256);
    long sum = (long)((uintptr_t)kept % 256);
    memset(fixed, 1, sizeof fixed), memset(kept, 2, size);
    for (long trip = 0; trip < trips; trip++) {
        char scoped[size + trip % 3];
        memset(scoped, 3, sizeof scoped);
        sum += many(scoped, size, c, d, e, f, g, h, 0, 0, on_stack);
    }
    return sum + many(kept, size, 0, 0, 0, 0, 0, 0, 0, 0, 0) + many(fixed, 40, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}
__attribute__((noinline)) static void *callers(void) { return __builtin_return_address(1); }
void *returns_to(int depth) {
    void *volatile own = __builtin_return_address(0), *volatile found = callers();
    return depth ? found : own;
}
#ifdef __riscv
void *frame(void) { return ((void **)__builtin_frame_address(0))[-1]; }
#else
void *frame(void) { return ((void **)__builtin_frame_address(0))[1]; }
#endif
#else
long many(char *bytes, long count, long c, long d, long e, long f, long g, long h, long i, long j, long k) {
    while (count--) k += bytes[count];
    return c + d + e + f + g + h + i + j + k;
}
int main(void);
static int is_in_main(void *address) { return (uintptr_t)address - (uintptr_t)main < 1000; }
int main(void) {
    return use_arrays(13, 2, 1, 1, 1, 1, 1, 1, 4) != 2 * 49 + 26 + 40 ||
           use_arrays(50000, 400, 0, 0, 0, 0, 0, 0, 0) != 400 * 150000 + 100000 + 40 || !is_in_main(returns_to(0)) ||
           !is_in_main(returns_to(1)) || !is_in_main(frame());
}
#endif

// RUN: both-halves x86-avx2 %s -ffreestanding
// RUN: not grep -E 'call.*memcpy' ours.s
// llvm.memcpy.inline promises to call no outside function; it is for writing memcpy itself.
#include <stddef.h>
void *memcpy(void *, const void *, size_t);
#ifdef UNDER_TEST
void *memcpy(void *to, const void *from, size_t n) {
    char *d = to;
    const char *s = from;
    for (; n >= 512; n -= 512, d += 512, s += 512) __builtin_memcpy_inline(d, s, 512);
    while (n--) *(volatile char *)d++ = *s++;
    return to;
}
#else
char a[1024] = {1}, b[1024];
int main(void) {
    void *(*volatile p)(void *, const void *, size_t) = memcpy;
    p(b, a, 1024);
    return b[0] != 1;
}
#endif

// All that the runner needs of a C library, for big-endian AArch64, which has none in Debian.
int main(void);

static void system_call(long number, long a, const void *b, long c) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x2 __asm__("x2") = c;
    register const void *x1 __asm__("x1") = b;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
}

int puts(const char *line) {
    long length = 0;
    while (line[length]) length++;
    system_call(64, 1, line, length);
    system_call(64, 1, "\n", 1);
    return 0;
}

void *memcpy(void *to, const void *from, unsigned long size) {
    for (unsigned long i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

void _start(void) { system_call(93, main(), 0, 0); }

// Starts the runner on QEMU's mps3-an547, and prints through semihosting.
int main(void);

static void host_call(int number, const void *argument) {
    register int r0 __asm__("r0") = number;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

int puts(const char *line) {
    host_call(4, line);
    host_call(4, "\n");
    return 0;
}

static void stop(void) { host_call(0x18, (void *)0x20026); }

void _start(void) {
    *(volatile unsigned *)0xe000ed88 |= 0xf << 20; // turns on the vector unit
    __asm__ volatile("dsb; isb");
    main();
    stop();
}

__attribute__((section(".vectors"), used)) static void *const vectors[] = {(void *)0x60200000, _start, stop, stop};

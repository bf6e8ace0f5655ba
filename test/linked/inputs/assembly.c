// Exits with the number of the first statement that goes wrong.
typedef int Ints __attribute__((vector_size(16)));
volatile long seven = 7;

__attribute__((noinline)) static int run(long x, int *cell, Ints lanes, float real) {
    long early, tied = x, kept = x * 3;
    unsigned bits;
#ifdef __x86_64__
    unsigned a, b, c, d;
    unsigned char byte = (unsigned char)x;
    asm("movq %1, %0; addq %1, %0; addq %2, %0" : "=&r"(early) : "r"(x), "i"(-4));
    asm volatile("1: jmp .Lover%=\n.Lover%=: {addl %k1, %k0|junk}" : "+r"(tied) : "ri"(x));
    asm("addl %1, %0" : "+m"(*cell) : "ir"(5));
    asm("incl %0" : "+rm"(*cell));
    asm("vpaddd %1, %0, %0" : "+x"(lanes) : "x"(lanes));
    asm("movl %1, %0" : "=r"(bits) : "r"(real));
    asm("vaddss %0, %0, %0" : "+x"(bits));
    asm volatile("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "0"(0), "c"(0));
    asm volatile("xorl %%ebx, %%ebx; xorl %%r12d, %%r12d; xorl %%edi, %%edi" ::: "rbx", "r12", "rdi", "cc");
    asm("shlb $1, %0" : "+q"(byte));
    long below;
    asm("cmpq %2, %1" : "=@ccb"(below) : "r"(x), "r"(kept));
    if (below != 1 || !a || !b || byte != 14) return 6;
#else
    asm("add %0, %1, %1\n\tsub %0, %0, %2" : "=&r"(early) : "r"(x), "I"(4));
    asm volatile("b .Lover%=\n.Lover%=: add %w0, %w0, %w1" : "+r"(tied) : "r"(x));
    asm("ldr w9, %0; add w9, w9, #6; str w9, %0" : "+Q"(*cell)::"x9");
    asm("add %0.4s, %0.4s, %1.4s" : "+w"(lanes) : "w"(lanes));
    asm("mov %w0, %w1" : "=r"(bits) : "r"(real));
    asm("fadd %s0, %s0, %s0" : "+w"(bits));
    asm volatile("mov x19, #0; mov x0, #0; mov x30, #0; movi v8.2d, #0" ::: "x19", "x0", "x30", "v8", "cc");
    register long fixed asm("x3") = x;
    asm("add x3, x3, x3" : "+r"(fixed));
    int below;
    asm("cmp %1, %2" : "=@cclo"(below) : "r"(x), "r"(kept));
    if (below != 1 || fixed != 14) return 6;
#endif
    return early != 10 ? 1 : tied != 14 ? 2 : *cell != 7 ? 3 : lanes[3] != 8 ? 4 : bits != 0x40400000 ? 5 : kept != 21 ? 7 : 0;
}

int main(void) {
    int cell = 1;
    long x = seven, before = seven * 5;
    int wrong = run(x, &cell, (Ints){1, 2, 3, (int)x - 3}, (float)x - 5.5F);
    return wrong ? wrong : before != 5 * seven ? 8 : 0;
}

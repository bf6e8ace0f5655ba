// Frames that no immediate spans: protected, aligned, and taken down by a tail call with arguments on the stack.
// RUN: both-halves x86-avx2 %s -fstack-protector-all
// RUN: both-halves aarch64 %s -fstack-protector-all
// RUN: both-halves aarch64 %s -O0
// RUN: both-halves riscv-v %s -fstack-protector-all
#define MANY long n, long a, long b, long c, long d, long e, long f, long g, long h, long i
long plain(MANY), aligned(MANY);
extern long (*volatile next)(MANY);
void fill(char *buffer, long size, long alignment);

#ifdef UNDER_TEST
#define WITH_BUFFER(name, size, alignment)                                                                             \
    long name(MANY) {                                                                                                  \
        _Alignas(alignment) char buffer[size];                                                                         \
        fill(buffer, size, alignment);                                                                                 \
        if (!n) return a + 10 * h + 100 * i + buffer[size - 1];                                                        \
        __attribute__((musttail)) return next(n - 1, b, c, d, e, f, g, h, i, a);                                       \
    }
WITH_BUFFER(plain, 17000001, 1)
WITH_BUFFER(aligned, 17000001, 65536)
#else
#include <pthread.h>
#include <stdlib.h>

long (*volatile next)(MANY);

void fill(char *buffer, long size, long alignment) {
    if ((long)buffer % alignment) abort();
    buffer[0] = buffer[size - 1] = 0;
}

static void *run(void *shape) {
    next = shape;
    return (void *)next(10, 9, 1, 2, 3, 4, 5, 6, 7, 8);
}

int main(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 20 << 20);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        void *result;
        if (pthread_create(&thread, &attributes, run, i ? aligned : plain) || pthread_join(thread, &result)) return 1;
        if ((long)result != 981) return 2 + i;
    }
    return 0;
}
#endif

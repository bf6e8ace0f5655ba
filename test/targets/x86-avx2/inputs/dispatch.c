void plain(unsigned *words);
void wide(unsigned *words);

#ifdef UNDER_TEST
typedef unsigned Words __attribute__((vector_size(64), aligned(4)));

void plain(unsigned *words) { *(Words *)words = __builtin_elementwise_popcount(*(Words *)words); }

__attribute__((target("avx512bw,avx512vpopcntdq"))) void wide(unsigned *words) {
    *(Words *)words = __builtin_elementwise_popcount(*(Words *)words);
}
#else
#include <stdio.h>

int main(void) {
    unsigned first[16], second[16], wrong = 0;
    for (unsigned i = 0; i < 16; i++) first[i] = second[i] = ~(~0U << 2 * i);
    plain(first);
    (__builtin_cpu_supports("avx512vpopcntdq") ? wide : plain)(second);
    for (unsigned i = 0; i < 16; i++) wrong += first[i] != 2 * i || second[i] != 2 * i;
    printf("%u wrong\n", wrong);
}
#endif

// Every atomic operation at every width gives C's result, and loses no update among threads.
// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s
// RUN: vopt --target aarch64 ours.ll > printed.vir && vopt --target aarch64 printed.vir | diff printed.vir -
// RUN: both-halves arm-mve %s
// RUN: both-halves riscv-v %s
#include <stdint.h>
typedef struct {
    uint8_t byte;
    uint16_t half;
    uint32_t word, lock, guarded;
    uint64_t whole, most;
    double real;
} Shared;
enum { THREADS = 3, TRIPS = 20000 };
int check_each(void);
void *contend(void *shared);
#ifdef UNDER_TEST
#define CHECK(type, order, load_order, store_order)                                                                    \
    {                                                                                                                  \
        static type cells[3] = {9, 0, 9};                                                                              \
        type *volatile hidden = &cells[1], *p = hidden, expected = 1;                                                  \
        __atomic_store_n(p, 12, store_order);                                                                          \
        wrong += __atomic_exchange_n(p, -6, order) != 12 || __atomic_fetch_add(p, 16, order) != -6;                    \
        wrong += __atomic_fetch_sub(p, 3, order) != 10 || __atomic_fetch_and(p, 13, order) != 7;                       \
        wrong += __atomic_fetch_or(p, 3, order) != 5 || __atomic_fetch_xor(p, 9, order) != 7;                          \
        wrong += __atomic_fetch_nand(p, 6, order) != 14 || __atomic_fetch_max(p, -9, order) != -7;                     \
        wrong += __atomic_fetch_min(p, -8, order) != -7;                                                               \
        wrong += __atomic_compare_exchange_n(p, &expected, 2, 0, order, load_order) || expected != -8;                 \
        wrong += !__atomic_compare_exchange_n(p, &expected, 3, 0, order, load_order);                                  \
        wrong += __atomic_load_n(p, load_order) != 3 || cells[0] != 9 || cells[2] != 9;                                \
        *p = 20;                                                                                                       \
        wrong += __atomic_fetch_add(p, 1, order) != 20 || *p != 21;                                                    \
    }
#define CHECK_ORDERS(type)                                                                                             \
    CHECK(type, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __ATOMIC_RELAXED)                                                  \
    CHECK(type, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE, __ATOMIC_RELEASE)                                                  \
    CHECK(type, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
int check_each(void) {
    int wrong = 0;
    CHECK_ORDERS(int8_t)
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    CHECK_ORDERS(int16_t)
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    CHECK_ORDERS(int32_t)
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
#ifndef __arm__
    CHECK_ORDERS(int64_t)
#endif
    return wrong;
}
#ifndef __arm__
void *contend(void *shared) {
    Shared *s = shared;
    for (uint64_t i = 0; i < TRIPS; i++) {
        __builtin_prefetch(s + i, 0, 3), __builtin_prefetch(s + i, 1, 2);
        __builtin_prefetch(s + i, 0, 1), __builtin_prefetch(s + i, 1, 0);
        __atomic_fetch_add(&s->byte, 1, __ATOMIC_RELAXED);
        __atomic_fetch_sub(&s->half, 1, __ATOMIC_RELAXED);
        __atomic_fetch_xor(&s->word, (uint32_t)i * 77 + 1, __ATOMIC_RELAXED);
        __atomic_fetch_add(&s->whole, 3, __ATOMIC_SEQ_CST);
        __atomic_fetch_max(&s->most, i, __ATOMIC_RELAXED);
        __atomic_fetch_add(&s->real, 0.5, __ATOMIC_RELAXED);
        while (__atomic_load_n(&s->lock, __ATOMIC_RELAXED) || __atomic_exchange_n(&s->lock, 1, __ATOMIC_ACQUIRE)) continue;
        s->guarded++;
        __atomic_store_n(&s->lock, 0, __ATOMIC_RELEASE);
    }
    return 0;
}
#endif
#elif defined __arm__
int main(void) { return check_each(); }
#else
#include <pthread.h>
int main(void) {
    Shared s = {0};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], 0, contend, &s);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], 0);
    uint32_t word = 0, all = THREADS * TRIPS;
    for (uint32_t i = 0; i < TRIPS; i++) word ^= i * 77 + 1;
    return check_each() || s.byte != (uint8_t)all || s.half != (uint16_t)-all || s.word != word || s.whole != 3 * all ||
           s.most != TRIPS - 1 || s.real != all / 2 || s.guarded != all;
}
#endif

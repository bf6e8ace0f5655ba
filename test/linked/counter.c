// The cycle counter is read each time that it is asked for, and lies between its neighbours.
// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s
typedef unsigned long long Count;
Count wait_for_tick(void);
#ifdef UNDER_TEST
Count wait_for_tick(void) {
    Count start = __builtin_readcyclecounter(), now;
    do now = __builtin_readcyclecounter();
    while (now == start);
    return now;
}
#else
int main(void) {
    Count before = __builtin_readcyclecounter(), tick = wait_for_tick();
    return tick <= before || tick > __builtin_readcyclecounter();
}
#endif

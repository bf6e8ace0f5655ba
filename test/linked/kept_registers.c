// A callee that keeps more registers than C asks can be called as C, and so can one that only this module calls.
// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s
__attribute__((preserve_most)) void theirs(long *count);
long ours(long a);
#ifdef UNDER_TEST
__attribute__((preserve_most, noinline)) static void twice(long *count) {
    theirs(count);
    theirs(count);
}
long ours(long a) {
    long count = 0;
    twice(&count);
    return a * 10 + count;
}
#else
__attribute__((preserve_most)) void theirs(long *count) { ++*count; }
int main(void) { return ours(4) != 42; }
#endif

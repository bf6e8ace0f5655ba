// Both halves have the inline function, with its jump table and its static variable. The linker keeps one of each.
// RUN: both-halves x86-avx2 %s -fvisibility=hidden
// RUN: readelf -sW program | grep 'FUNC.*_Z4picki' | grep -E 'LOCAL|HIDDEN'
// RUN: c++ other.o ours.s -o swapped; ./swapped
void (*volatile note)(int) __attribute__((weak));
__attribute__((noinline)) inline int pick(int x) {
    static int calls;
    switch (x) {
    case 0: note(1); break;
    case 1: note(calls); break;
    case 2: calls += 2; break;
    case 3: calls *= 3; break;
    case 4: note(calls * 7); break;
    case 5: calls -= 5; break;
    }
    return calls;
}
int ours(int);
#ifdef UNDER_TEST
int ours(int x) { return pick(x); }
#else
int main() { return pick(2) != 2 || ours(3) != 6 || pick(5) != 1; }
#endif

// Exceptions are caught by type, run destructors on their way, and keep the values that were live across the call.
// RUN: LINK_FLAGS=-lstdc++ both-halves x86-avx2 %s -std=c++14 -fcf-protection
// RUN: LINK_FLAGS=-lstdc++ both-halves x86-avx2 %s -std=c++14 -O0
// RUN: vopt ours.ll > printed.vir && vopt printed.vir | diff printed.vir -
// RUN: LINK_FLAGS=-lstdc++ both-halves aarch64 %s -std=c++14 -mbranch-protection=pac-ret+b-key+bti
// RUN: LINK_FLAGS=-lstdc++ both-halves riscv-v %s -std=c++14
struct Base {
    int code;
};
struct Derived : Base {
    explicit Derived(int given) : Base{given} {}
};
extern int destroyed;
double raise(int what);
int classify(int what, long kept, double real), with_array(int what, int size);
#ifdef UNDER_TEST
struct Guard {
    int weight;
    ~Guard() { destroyed += weight; }
};
__attribute__((noinline)) inline double guarded(int what) {
    Guard outer{1};
    try {
        Guard inner{10};
        return raise(what);
    } catch (char) {
        throw 77;
    }
}
__attribute__((noinline)) static double filtered(int what) throw(int, Base, float) { return guarded(what); }
int classify(int what, long kept, double real) {
    try {
        return (int)(filtered(what) + real);
    } catch (int number) {
        return number + (int)kept;
    } catch (const Base &base) {
        return base.code + (int)real;
    } catch (...) {
        return -1;
    }
}
int with_array(int what, int size) {
    volatile int array[size];
    array[size - 1] = 5;
    try {
        raise(what);
    } catch (int number) {
        return number + array[size - 1];
    }
    return (int)raise(1);
}
#else
int destroyed;
double raise(int what) {
    if (what == 1) throw 40;
    if (what == 2) throw Derived(50);
    if (what == 3) throw 'c';
    if (what == 4) throw 1.0F;
    return 0.5;
}
int main() {
    const int expected[] = {2, 43, 51, 80, -1};
    for (int what = 0; what < 5; what++)
        if (classify(what, 3, 1.5) != expected[what] || destroyed != 11 * (what + 1)) return 1 + what;
    try {
        return with_array(1, 3000) != 45 ? 6 : with_array(0, 3) + 7;
    } catch (int) {
        return 0;
    }
}
#endif

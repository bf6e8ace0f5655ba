// RUN: both-halves x86-avx2 %s
// RUN: both-halves aarch64 %s
// A linker set, and a function in .preinit_array or .ctors.
#include <stdio.h>
extern int started;
#ifdef UNDER_TEST
int started;
static void start(void) { started = 1; }
__attribute__((used, section(".preinit_array"))) static void (*hook)(void) = start;
__attribute__((used, section("plugins"))) static const int nothing[0];
__attribute__((used, section("plugins"))) static const int mine = 2;
#else
__attribute__((used, section("plugins"))) static const int first = 1;
extern const int __start_plugins[], __stop_plugins[];
int main(void) {
    long n = __stop_plugins - __start_plugins;
    printf("%ld entries (should be 2), started %d (should be 1)\n", n, started);
    return n != 2 || !started;
}
#endif

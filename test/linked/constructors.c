// Constructors run by rising priority, among those of other objects, and destructors the other way round.
// RUN: both-halves x86-avx2 %s
// RUN: not vrun ours.ll first 2>&1 | grep 'constructor or destructor .* cannot be interpreted'
// RUN: both-halves aarch64 %s
// RUN: both-halves arm-mve %s
#include <string.h>
#include <unistd.h>
void note(char letter);
#ifdef UNDER_TEST
__attribute__((constructor)) static void last(void) { note('d'); }
__attribute__((constructor(1000))) static void third(void) { note('c'); }
__attribute__((constructor(200))) static void first(void) { note('a'); }
__attribute__((destructor(200))) static void later(void) { note('f'); }
__attribute__((destructor)) static void sooner(void) { note('e'); }
#else
static char order[8];
void note(char letter) { order[strlen(order)] = letter; }
__attribute__((constructor(300))) static void second(void) { note('b'); }
__attribute__((destructor(101))) static void check(void) { _exit(strcmp(order, "abcdef") != 0); }
int main(void) { return 1; }
#endif

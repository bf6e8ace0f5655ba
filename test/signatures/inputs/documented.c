// The status is the line of the first check that fails. Bytes stand for bools, so that all eight bits are seen.
#include <stdarg.h>

typedef short Shorts4 __attribute__((vector_size(8)));
typedef int Ints2 __attribute__((vector_size(8)));
typedef int Ints4 __attribute__((vector_size(16)));

unsigned char is_odd(int x), is_not_less(int x, int y);
int pass_booleans(int x), pass_vectors(void);
Shorts4 subtract_shorts(Shorts4 a, Shorts4 b);

int first_and_last(unsigned char first, int b, int c, int d, int e, int f, int g, int h, unsigned char last) {
    return first * 10 + last;
}

int named_and_unnamed(Ints4 named, ...) {
    va_list rest;
    va_start(rest, named);
    Ints2 unnamed = va_arg(rest, Ints2);
    va_end(rest);
    return named[0] * 1000 + named[3] * 100 + unnamed[0] * 10 + unnamed[1];
}

#define CHECK(condition)                                                                                               \
    if (!(condition)) return __LINE__

int main(void) {
    CHECK(is_odd(6) == 0 && is_odd(7) == 1);
    CHECK(is_not_less(1, 2) == 0 && is_not_less(2, 1) == 1);
    CHECK(pass_booleans(6) == 0 && pass_booleans(7) == 11);
    Shorts4 shorts = subtract_shorts((Shorts4){10, 20, 30, 40}, (Shorts4){1, 2, 3, 4});
    CHECK(shorts[0] == 9 && shorts[1] == 18 && shorts[2] == 27 && shorts[3] == 36);
    CHECK(pass_vectors() == 1456);
    return 0;
}

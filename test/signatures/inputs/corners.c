// Signatures at the corners of the calling conventions. This is compiled twice: with OURS for vllc, and without it for
// the other compiler. The program's status is the line of the first check that fails.
#include <stdarg.h>

typedef int Ints8 __attribute__((vector_size(32)));
typedef unsigned char Bytes4 __attribute__((vector_size(4)));
typedef short Shorts2 __attribute__((vector_size(4)));
typedef struct {
    float x, y;
} __attribute__((aligned(8))) AlignedPair;

int ends(int count, ...);
int pass_unnamed_vector(void);
float fills_gap(float a, AlignedPair b, double c, float d);
Bytes4 add_bytes(Bytes4 a, Bytes4 b);
Shorts2 add_shorts(Shorts2 a, Shorts2 b);
#ifdef __SIZEOF_INT128__
long after_five(long a, long b, long c, long d, long e, __int128 x, long f);
long after_seven(long a, long b, long c, long d, long e, long f, long g, __int128 x, long h);
#endif

#ifdef OURS
int pass_unnamed_vector(void) { return ends(1, (Ints8){1, 2, 3, 4, 5, 6, 7, 8}); }
float fills_gap(float a, AlignedPair b, double c, float d) {
    return a * 10000 + b.x * 1000 + b.y * 100 + (float)c * 10 + d;
}
Bytes4 add_bytes(Bytes4 a, Bytes4 b) { return a + b; }
Shorts2 add_shorts(Shorts2 a, Shorts2 b) { return a + b; }
#ifdef __SIZEOF_INT128__
long after_five(long a, long b, long c, long d, long e, __int128 x, long f) {
    return (long)(x >> 64) * 100 + (long)x * 10 + f;
}
long after_seven(long a, long b, long c, long d, long e, long f, long g, __int128 x, long h) {
    return (long)(x >> 64) * 100 + (long)x * 10 + h;
}
#endif
#else
#define CHECK(condition)                                                                                               \
    if (!(condition)) return __LINE__

int ends(int count, ...) {
    va_list rest;
    va_start(rest, count);
    Ints8 lanes = va_arg(rest, Ints8);
    va_end(rest);
    return lanes[0] * 10 + lanes[7];
}

int main(void) {
    CHECK(pass_unnamed_vector() == 18);
    CHECK(fills_gap(1, (AlignedPair){2, 3}, 4, 5) == 12345);
    Bytes4 bytes = add_bytes((Bytes4){1, 2, 3, 4}, (Bytes4){10, 20, 30, 40});
    CHECK(bytes[0] == 11 && bytes[1] == 22 && bytes[2] == 33 && bytes[3] == 44);
    Shorts2 shorts = add_shorts((Shorts2){1, -2}, (Shorts2){1000, -2000});
    CHECK(shorts[0] == 1001 && shorts[1] == -2002);
#ifdef __SIZEOF_INT128__
    __int128 wide = (__int128)7 << 64 | 9;
    CHECK(after_five(1, 2, 3, 4, 5, wide, 6) == 796);
    CHECK(after_seven(1, 2, 3, 4, 5, 6, 7, wide, 8) == 798);
#endif
    return 0;
}
#endif

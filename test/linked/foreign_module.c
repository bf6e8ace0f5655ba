// What AArch64 and x86 pass alike may cross the border of a module made for the other; the rest may stay inside it.
// RUN: both-halves x86-avx2 %s --target=aarch64-linux-gnu -march=armv8-a
// RUN: OTHER_FLAGS=-DFROM_X86 both-halves aarch64 %s --target=x86_64-linux-gnu -DFROM_X86
// RUN: both-halves x86-avx2 %s -march=x86-64
typedef float Floats __attribute__((vector_size(16)));
typedef struct {
    float x, y, z, w;
} Quad;
typedef struct {
    double re, im;
} Complex;
typedef struct {
    long a, b, c, d, e;
} Big;
float last(Quad *quad, Floats scale, unsigned char lane);
#ifdef FROM_X86 // its text does not tell two doubles from two unions of floats
#define swapped(...) ((Complex){2, 1})
#else
Complex swapped(Complex z);
#endif
Big counted(long from);
#ifdef UNDER_TEST
__attribute__((noinline)) static float inside(Quad quad) { return quad.x + quad.w; }
float last(Quad *quad, Floats scale, unsigned char lane) { return inside(*quad) * scale[lane]; }
#ifndef FROM_X86
Complex swapped(Complex z) { return (Complex){z.im, z.re}; }
#endif
Big counted(long from) { return (Big){from, from + 1, from + 2, from + 3, from + 4}; }
#else
int main(void) {
    return last(&(Quad){1, 2, 3, 4}, (Floats){1, 2, 3, 4}, 2) != 15 || swapped((Complex){1, 2}).re != 2 ||
           counted(3).e != 7;
}
#endif

// Compares the functions of scalable.vir and scalable.ll with plain loops.
#include <initializer_list>
#include <stdio.h>

extern "C" int lanes();
extern "C" void scale(int *out, const short *a, int k, int n, unsigned *totals);
extern "C" void sevenths(short *out, const short *a, int n);

enum { most = 9001, factor = -12345, untouched = 77 };
static short a[most], quotients[most + 1];
static int out[most + 1];

int main() {
    int wrong = 0;
    for (int i = 0; i < most; i++) a[i] = (short)(i * 7919);
    for (int n : {1, 31, 128, 4097, (int)most}) {
        unsigned totals[3], sum = 0, maximum = 0, mixed = 0;
        out[n] = quotients[n] = untouched;
        scale(out, a, factor, n, totals);
        sevenths(quotients, a, n);
        for (int i = 0; i < n; i++) {
            unsigned y = a[i] * factor + i < 0 ? 0 : a[i] * factor + i;
            sum += y, mixed ^= y, maximum = y > maximum ? y : maximum;
            wrong += out[i] != (int)y || quotients[i] != a[i] / 7;
        }
        wrong += totals[0] != sum || totals[1] != maximum || totals[2] != mixed;
        wrong += out[n] != untouched || quotients[n] != untouched;
    }
    printf("width %d: %d wrong\n", lanes(), wrong);
}

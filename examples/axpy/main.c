#include <stdio.h>

void axpy(float *y, const float *x, float a, int n);

int main(void) {
    enum { COUNT = 11 };
    float x[COUNT] = {1, -2, 3, -4, 5, -6, 7, -8, 9, -10, 11}, y[COUNT] = {0};
    axpy(y, x, 10, COUNT);
    for (int i = 0; i < COUNT; i++) printf("%g%c", y[i], i + 1 < COUNT ? ' ' : '\n');
    return 0;
}

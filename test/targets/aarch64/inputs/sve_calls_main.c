#include <stdio.h>

int start(const unsigned *numbers);

int main(void) {
    unsigned numbers[128], state = 1;
    for (int i = 0; i < 128; i++) numbers[i] = state = state * 1664525 + 1013904223;
    printf("%d\n", start(numbers));
}

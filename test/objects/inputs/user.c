extern const void *const pointers[2];
extern const int second;
extern int calls;
int pick(int), shared[2] = {9};

int main(void) {
    const int expected[] = {10, 8642, 7, 0, 9, 55, -1};
    for (int i = 0; i < 7; i++)
        if (pick(i) != expected[i]) return 10 + i;
    return !(calls == 1 && second == 20 && *(const int *)pointers[0] == 20 && pointers[1] == (void *)pick);
}

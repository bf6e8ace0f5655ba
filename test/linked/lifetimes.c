// Buffers share stack only if no path has both alive.
// RUN: both-halves x86-avx2 %s
// RUN: both-halves arm-mve %s
void fill(char *buffer, int value);
int holds(char *buffer, int value), overlapping(int trips), apart(void);
enum { SIZE = 96 };
#ifdef UNDER_TEST
int overlapping(int trips) {
    int right = 1;
    char outer[SIZE];
    fill(outer, 1);
    for (int i = 0; i < trips; i++) {
        char each[SIZE];
        fill(each, 2);
        if (i & 1) {
            _Alignas(64) char odd[SIZE];
            fill(odd, 3);
            right &= holds(each, 2) & holds(odd, 3);
            continue;
        }
        char even[2 * SIZE];
        fill(even, 4);
        right &= holds(each, 2) & holds(even, 4);
    }
    char last[SIZE];
    fill(last, 5);
    return right & holds(outer, 1) & holds(last, 5);
}

int apart(void) {
    int right;
    {
        char first[2 * SIZE];
        fill(first, 6);
        right = holds(first, 6);
    }
    _Alignas(64) char second[SIZE];
    fill(second, 3);
    return right & holds(second, 3);
}
#else
static char *latest[8];

void fill(char *buffer, int value) {
    latest[value] = buffer;
    for (int i = 0; i < SIZE; i++) buffer[i] = (char)value;
}

int holds(char *buffer, int value) {
    for (int i = 0; i < SIZE; i++)
        if (buffer[i] != value) return 0;
    return value != 3 || (unsigned long)buffer % 64 == 0;
}

int main(void) { return !overlapping(4) || latest[3] != latest[4] || !apart() || latest[6] != latest[3]; }
#endif

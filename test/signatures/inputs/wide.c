typedef int Ints __attribute__((vector_size(64)));
typedef struct {
    Ints only;
} Wrapped;

Ints ours(Ints a, double b, Wrapped c, Ints d, Ints e, Ints f, Ints g, Ints h, int i, Ints j, float k, Ints l);
Ints theirs(Ints a, double b, Wrapped c, Ints d, Ints e, Ints f, Ints g, Ints h, int i, Ints j, float k, Ints l);

#ifdef OURS
Ints ours(Ints a, double b, Wrapped c, Ints d, Ints e, Ints f, Ints g, Ints h, int i, Ints j, float k, Ints l) {
    return theirs(l, k, c, j, h, g, f, e, i, d, (float)b, a) - a;
}
#else
Ints theirs(Ints a, double b, Wrapped c, Ints d, Ints e, Ints f, Ints g, Ints h, int i, Ints j, float k, Ints l) {
    return a + 2 * (int)b + 3 * c.only + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i + 23 * j + 29 * (int)k + 31 * l;
}

int main(void) {
    const Ints x = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    Ints got = ours(x, 2, (Wrapped){x * 3}, x * 4, x * 5, x * 6, x * 7, x * 8, 9, x * 10, 11, x * 12);
    Ints expected = theirs(x * 12, 11, (Wrapped){x * 3}, x * 10, x * 8, x * 7, x * 6, x * 5, 9, x * 4, 2, x) - x;
    return __builtin_memcmp(&got, &expected, sizeof got) != 0;
}
#endif

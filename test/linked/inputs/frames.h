// Functions with every shape of frame. Each calls `visit` once, unless it is a leaf.
typedef float Wide __attribute__((vector_size(32)));
#define SHAPES(X) X(plain) X(saving) X(two_exits) X(pages) X(many_pages) X(aligned) X(aligned_pages) X(wide_spills) X(leaf)
#define DECLARE(name) long name(long n);
SHAPES(DECLARE)
long visit(void *buffer);
extern volatile long cells[16];
extern volatile Wide wides[4];

#ifdef UNDER_TEST
#define WITH_BUFFER(name, size, alignment)                                                                             \
    long name(long n) {                                                                                                \
        _Alignas(alignment) char buffer[size];                                                                         \
        return visit(buffer) + n;                                                                                      \
    }
WITH_BUFFER(pages, 9000, 8)
WITH_BUFFER(many_pages, 70000, 8)
WITH_BUFFER(aligned, 100, 64)
WITH_BUFFER(aligned_pages, 70000, 8192)

long plain(long n) { return visit(0) + 1; }

#define READ_CELLS long a = cells[0], b = cells[1], c = cells[2], d = cells[3], e = cells[4], f = cells[5], g = cells[6]
#define WRITE_CELLS cells[0] = g, cells[1] = f, cells[2] = e, cells[3] = d, cells[4] = c, cells[5] = b, cells[6] = a

long saving(long n) {
    READ_CELLS;
    visit(0);
    WRITE_CELLS;
    return n;
}

long two_exits(long n) {
    READ_CELLS;
    if (cells[7]) return a;
    if (__builtin_expect(n < 0, 1)) return b;
    visit(0);
    WRITE_CELLS;
    return n;
}

long wide_spills(long n) {
    READ_CELLS;
    Wide x = wides[0], y = wides[1];
    visit(0);
    wides[2] = x + y;
    WRITE_CELLS;
    return n;
}

long leaf(long n) {
    volatile char buffer[5000];
    READ_CELLS;
    long h = cells[7], i = cells[8], j = cells[9], k = cells[10];
    buffer[n] = 1;
    WRITE_CELLS;
    return cells[7] = k, cells[8] = j, cells[9] = i, cells[10] = h, buffer[n];
}
#else
volatile long cells[16];
volatile Wide wides[4];
#endif

// Structs, bit fields, tables and calls, as a C compiler lowers them.
typedef struct {
    char tag;
    double weight;
    short counts[3];
} Record;

typedef struct __attribute__((packed)) {
    unsigned low : 3;
    int middle : 30;
    unsigned long long high : 40;
} Fields;

typedef union {
    float __attribute__((vector_size(16))) vector;
    float lanes[4];
} Quad;

#define CALLED __attribute__((noinline))

CALLED static Record make_record(int i) { return (Record){(char)i, i * 1.5, {1, (short)i, 3}}; }
CALLED static int weigh(Record record) { return ++record.tag + (int)record.weight + record.counts[1]; }
CALLED static int narrow(signed char c, unsigned short u, _Bool b) { return c + u + b; }
CALLED static __int128 scale(__int128 a, long long b) { return a * b / 7 + (a >> (b & 63)) % 1000003; }

CALLED static const char *name_of(int i) {
    switch (i) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    default: return "many";
    }
}

static int next(int x) { return x + 1; }
static int twice(int x) { return x * 2; }
int (*steps[])(int) = {next, twice};
Fields fields[] = {{1, -3, 4}, {7, 5, 1ULL << 39}};

int checksum(int count) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++) {
        sum =
            sum * 31 + weigh(make_record(i)) + narrow((signed char)-i, 65000, i & 1) + name_of(i)[1] + steps[i & 1](i);
        fields[i & 1].middle -= i;
        fields[0].high += sum;
        sum += fields[i & 1].middle + (unsigned)(fields[0].high >> 9);
        __int128 scaled = scale((__int128)sum << 70, -i - 5);
        Quad quad = {.vector = {(float)i, 1, 2, 3}};
        quad.lanes[2] += (float)i;
        quad.vector *= quad.vector;
        int product;
        sum += __builtin_mul_overflow((int)sum, i, &product) + (unsigned)(scaled ^ scaled >> 64) + (int)quad.lanes[2];
        sum += product;
    }
    return (int)(sum >> 1);
}

// Runs the tests that `vintrin --emit tests` writes, and prints a hash of each one's results. Inputs are made and
// results read lane by lane, so two headers that agree print the same on any machine and in either byte order.
#include <stdint.h>

typedef unsigned char Slot[64] __attribute__((aligned(64)));

typedef struct {
    char kind;
    unsigned char bits, lanes, is_pointer;
    char role;
} TestType;

typedef struct {
    const char *name;
    void (*run)(Slot *arguments, Slot *results);
    unsigned char result_count, predicate_lanes;
    char unspecified;
    TestType result, parameters[7];
} Test;

extern const Test tests[];
int puts(const char *line);

#ifndef ROUNDS
#define ROUNDS 200
#endif
#ifndef FLUSHES_DENORMALS
#define FLUSHES_DENORMALS 0
#endif

// Indexed accesses reach REACH bytes either way from the middle; the others reach less than NEAR.
enum { REACH = 8192, NEAR = 64, MAX_PARAMETERS = 6, MAX_RESULTS = 5 };

static Slot arguments[MAX_PARAMETERS], results[MAX_RESULTS], addresses;
static unsigned char memory[2 * REACH] __attribute__((aligned(64))), *const middle = memory + REACH;
static uint64_t state, hash;

static uint64_t next_random(void) {
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static unsigned below(unsigned limit) { return (uint32_t)next_random() % limit; }
static uint64_t ones(unsigned bits) { return bits >= 64 ? ~(uint64_t)0 : ((uint64_t)1 << bits) - 1; }

// A 128-bit number is two lanes, the low one first.
static unsigned char *lane_at(unsigned char *bytes, TestType type, unsigned lane) {
    if (type.bits < 128) return bytes + lane * (type.bits / 8);
    return bytes + 8 * (lane ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__));
}

static unsigned lane_count(TestType type) { return type.bits == 128 ? 2 : type.lanes; }

static void put(unsigned char *bytes, TestType type, unsigned lane, uint64_t value) {
    void *at = lane_at(bytes, type, lane);
    if (type.bits == 8) *(uint8_t *)at = (uint8_t)value;
    if (type.bits == 16) *(uint16_t *)at = (uint16_t)value;
    if (type.bits == 32) *(uint32_t *)at = (uint32_t)value;
    if (type.bits >= 64) *(uint64_t *)at = value;
}

static uint64_t get(unsigned char *bytes, TestType type, unsigned lane) {
    void *at = lane_at(bytes, type, lane);
    return type.bits == 8    ? *(uint8_t *)at
           : type.bits == 16 ? *(uint16_t *)at
           : type.bits == 32 ? *(uint32_t *)at
                             : *(uint64_t *)at;
}

static int is_float(TestType type) { return type.kind == 'f' || type.kind == 'b'; }
static unsigned fraction_bits(TestType type) {
    return type.kind == 'b' ? 7 : type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52;
}

static uint64_t random_integer(unsigned bits) {
    switch (below(8)) {
    case 0: return below(5) - (uint64_t)2;
    case 1: return ((uint64_t)1 << (bits - 1)) + below(3) - 1;
    case 2: return ((uint64_t)1 << below(bits)) + below(3) - 1;
    case 3: return below(2 * bits + 5) - (uint64_t)(bits + 2);
    case 4: return below(72);
    case 5: {
        int64_t wide = (int64_t)next_random();
        return (uint64_t)(wide >> (63 - below(bits)));
    }
    default: return next_random();
    }
}

static uint64_t random_float(TestType type) {
    unsigned width = fraction_bits(type), top = (unsigned)ones(type.bits - 1 - width), bias = top / 2, exponent;
    uint64_t fraction = next_random() & ones(width), sign = (uint64_t)below(2) << (type.bits - 1);
    unsigned shape = below(4);
    if (shape == 0) fraction = 0;
    if (shape == 1) fraction &= ~ones(width - 3);
    switch (below(8)) {
    case 0: exponent = below(3) / 2; break;
    case 1: exponent = top - below(4) / 2 * (1 + below(2)) % 3; break;
    case 2: exponent = below(top + 1); break;
    case 3: exponent = (bias + below(66)) % top; break;
    default: exponent = bias - 3 + below(8);
    }
    // Then no sum or product is a denormal either.
    if (FLUSHES_DENORMALS && exponent < bias / 2 + width / 2 + 2) return sign;
    return sign | (uint64_t)exponent << width | fraction;
}

static uint64_t random_lane(TestType type) {
    return is_float(type) ? random_float(type) : random_integer(type.bits < 64 ? type.bits : 64);
}

static uint64_t random_predicate(TestType type, unsigned lanes) {
    unsigned each = lanes > 1 ? type.bits / lanes : 1;
    uint64_t predicate = 0;
    for (unsigned bit = 0; bit < type.bits; bit += each) predicate |= below(3) ? ones(each) << bit : 0;
    return predicate;
}

static void fill(unsigned char *bytes, TestType type, const Test *test) {
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        uint64_t value = type.role == 'o'   ? below(256 / (type.bits / 8)) * (type.bits / 8)
                         : type.role == 'a' ? (uintptr_t)middle + below(64) * (type.bits / 8)
                         : type.role == 'p' ? random_predicate(type, test->predicate_lanes)
                                            : random_lane(type);
        put(bytes, type, lane, value);
    }
}

static void mix(uint64_t value) { hash = ((hash ^ value) * 0x100000001b3) ^ hash >> 29; }

static void mix_lane(unsigned char *bytes, TestType type, unsigned lane) {
    uint64_t value = get(bytes, type, lane);
    unsigned width = fraction_bits(type);
    if (is_float(type) && (value & ones(type.bits - 1)) > ones(type.bits - 1 - width) << width) value = ones(type.bits);
    mix(type.role == 'a' ? value - (uintptr_t)middle : value);
}

typedef struct {
    TestType lane;
    unsigned char *start;
    unsigned lanes;
} Region;

// The memory that the test may touch.
static Region region_of(const Test *test) {
    Region region = {.lane = {'u', 32, 1, 0, '-'}, .start = middle};
    unsigned bytes = 0;
    int is_indexed = 0;
    for (const TestType *type = test->parameters; type->kind; type++) {
        is_indexed |= type->role == 'o' || type->role == 'a';
        if (type->is_pointer && type->role != 'a') region.lane = *type, bytes = 2 * NEAR;
    }
    if (is_indexed) region.start = middle - REACH / 4, bytes = REACH / 2 + NEAR;
    region.lanes = bytes / (region.lane.bits < 64 ? region.lane.bits / 8 : 8);
    return region;
}

static void run_round(const Test *test, Region region) {
    uint64_t predicate = 0;
    unsigned predicate_bits = 0;
    for (unsigned i = 0; test->parameters[i].kind; i++) {
        TestType type = test->parameters[i];
        if (type.is_pointer) *(void **)arguments[i] = type.role == 'a' ? addresses : middle;
        if (!type.is_pointer || type.role == 'a') fill(type.is_pointer ? addresses : arguments[i], type, test);
        if (type.role == 'p') predicate = get(arguments[i], type, 0), predicate_bits = type.bits;
    }
    test->run(arguments, results);
    for (unsigned i = 0; i < test->result_count && test->result.kind != 'v' && test->unspecified != 'a'; i++)
        for (unsigned lane = 0; lane < lane_count(test->result); lane++)
            if (test->unspecified != 'i' || predicate >> lane * predicate_bits / test->result.lanes & 1)
                mix_lane(results[i], test->result, lane);
    for (const TestType *type = test->parameters; type->kind; type++)
        for (unsigned lane = 0; type->is_pointer && type->role == 'a' && lane < type->lanes; lane++)
            mix_lane(addresses, *type, lane);
    for (unsigned lane = 0; test->result.kind == 'v' && lane < region.lanes; lane++)
        mix_lane(region.start, region.lane, lane);
}

static void run_test(const Test *test) {
    char line[128], *end = line;
    state = hash = 0;
    for (const char *c = test->name; *c; c++) mix((unsigned char)(*end++ = *c));
    state = hash;
    Region region = region_of(test);
    for (unsigned round = 0; round < (region.lanes ? 16 : ROUNDS); round++) {
        for (unsigned lane = 0; round % 8 == 0 && lane < region.lanes; lane++)
            put(region.start, region.lane, lane, random_lane(region.lane));
        run_round(test, region);
    }
    *end++ = ' ';
    for (int shift = 60; shift >= 0; shift -= 4) *end++ = "0123456789abcdef"[hash >> shift & 15];
    *end = '\0';
    puts(line);
}

int main(void) {
    for (const Test *test = tests; test->name; test++) run_test(test);
    puts("done");
    return 0;
}

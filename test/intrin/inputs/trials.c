// Runs a test of one of LLVM's intrinsics many times, and hashes what it stores. `against-llvm` puts it before the tests.
// It calls no library, so that it runs in the simulators too.
typedef unsigned char u8;
typedef unsigned u32;
typedef unsigned long long u64;
typedef void Test(u32 *out, const u8 *pools, const u32 *offsets);

// A pool of rows for each lane type: i8, i16, i32, i64, f16, f32 and f64. The lanes of a row are of one style.
enum { POOLS = 7, ROWS = 128, ROW_BYTES = 32, OPERANDS = 8 };

static u32 next(u32 *state) {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    return *state ^= *state << 5;
}

static u64 any(u32 *state) {
    u64 high = next(state);
    return high << 32 | next(state);
}

static u64 integer(u32 *state, u32 bits, u32 style) {
    u32 choice = next(state) >> 4;
    u64 sign = 1ULL << (bits - 1);
    switch (style) {
    case 0: return (choice & 4 ? sign : 0) + (choice & 3) - 2;
    case 1: return (u64)(choice & (2 * bits - 1)) * (choice & 256 ? 1 : -1ULL) + (choice >> 9 & 1);
    case 2: return choice & 15 ? 0 : 1ULL << (choice >> 4 & (bits - 1));
    case 3: return choice & 31 ? 'a' + (choice >> 5 & 1) : 0;
    case 4: return (choice & 64 ? 1 : -1ULL) * (any(state) >> (63 - (choice & (bits - 1))));
    case 5: return choice & 15;
    default: return any(state);
    }
}

static u64 real(u32 *state, u32 bits, u32 style) {
    static const u8 limits[] = {14, 15, 16, 23, 30, 31, 31, 32, 52, 62, 63, 63, 64, 126, 127, 0};
    u32 places = bits == 16 ? 10 : bits == 32 ? 23 : 52, choice = next(state) >> 4;
    u64 top = (1U << (bits - 1 - places)) - 1, exponent = top / 2, fraction = any(state);
    if (style <= 2 || style == 7) {
        u64 edges[] = {0, 0, 0, 1, -1ULL, 1ULL << (places - 1), -1ULL << (places - 31 < 32 ? places - 31 : 1), fraction};
        fraction = edges[choice >> 1 & 7];
    }
    if (style <= 1) exponent = choice & 16 ? top - (choice >> 5 & 1) : choice >> 5 & 1;
    if (style == 2) exponent += limits[choice >> 4 & 15];
    if (style == 3) fraction <<= places - 3;
    if (style == 3 || style == 4 || style == 7) exponent += (choice >> 4 & 7) - 3ULL;
    if (style == 5) exponent += (choice >> 4 & 63) - 30ULL;
    if (style == 6) exponent = choice >> 4;
#ifdef NO_DENORMALS // nor anything whose products are
    if ((exponent & top) + 30 < top / 2 || (bits == 16 && !(exponent & top))) exponent = fraction = 0;
#endif
    return (u64)(choice & 1) << (bits - 1) | (exponent & top) << places | (fraction & ((1ULL << places) - 1));
}

void fill_pools(u8 *pools) {
    u32 state = SEED;
    for (u32 row = 0; row < POOLS * ROWS; row++) {
        u32 pool = row / ROWS, bytes = 1U << (pool < 4 ? pool : pool - 3), style = next(&state) >> 4 & 7;
        for (u32 at = 0; at < ROW_BYTES; at += bytes) {
            u64 lane = pool < 4 ? integer(&state, 8 * bytes, style) : real(&state, 8 * bytes, style);
            for (u32 i = 0; i < bytes; i++, lane >>= 8) *pools++ = (u8)lane;
        }
    }
}

__attribute__((noinline)) u32 run_trials(Test *test, u32 *out, u32 words, const u8 *pools, u32 trials) {
    u32 state = SEED, hash = 0, offsets[OPERANDS];
    while (trials--) {
        for (u32 i = 0; i < OPERANDS; i++) offsets[i] = (next(&state) >> 4) % ROWS * ROW_BYTES;
        if (trials % 8 == 0) offsets[1] = offsets[2] = offsets[0];
        test(out, pools, offsets);
        for (u32 i = 0; i < words; i++) {
            hash = (hash ^ out[i]) * 0x9e3779b1U;
            hash ^= hash >> 15;
        }
    }
    return hash;
}

// Host code for Connex-S, from Lanewise. A statement on R0..R31 adds an instruction to the open kernel, which runs
// when the host needs one of its results or the local store is full.
#ifndef LANEWISE_CONNEX_RUNTIME
#define LANEWISE_CONNEX_RUNTIME
#define CONNEX_WITHOUT_STL
#include "ConnexMachine.h"
#include <initializer_list>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Later versions of Opincaa make the plain forms signed.
#ifndef REDUCE_U
#define REDUCE_U REDUCE
#endif
#ifndef MULT_U
#define MULT_U(a, b) (a) * (b)
#endif
#ifndef CONNEX_ROWS
#define CONNEX_ROWS 1024
#endif

static_assert(CONNEX_ROWS >= 128, "the local store is too small");

// A program may set this and CONNEX_VECTOR_LENGTH before its first call.
__attribute__((weak)) ConnexMachine *connexGlobal;

namespace lw {

// The first rows hold spilled registers. Above them, rows for the array grow up and rows for the host grow down.
enum { spill_rows = CONNEX_ROWS / 4, spare_rows = 8, longest_kernel = 1 << 16, most_trips = 1023 };
// The registers that go to the host for one operation.
enum Part { low, high, mask, offset, offset_high, part_count };

struct Access {
    uint64_t base, step;
    int bytes, count; // the lanes of a mask have no bytes, but a bit each
    bool has_signed_offsets, has_parts;
    const uint16_t *parts[part_count];
    uint64_t start, end; // of the bytes that it may touch
};

struct State {
    Kernel *kernel;
    uint16_t *rows; // the host's copy of the local store
    int next_in, last_out, spilled;
    Access next; // as far as part and limit have described it
    Access stores[CONNEX_ROWS];
    int store_count;
    int tables[CONNEX_ROWS], table_count; // their first rows
};

__attribute__((weak)) State state;
// Arguments and results that find no register.
__attribute__((weak)) uint64_t passed[1 << 21];

[[noreturn]] inline void stop(const char *message, int first = 0, int second = 0) {
    fputs("error: ", stderr);
    fprintf(stderr, message, first, second);
    exit(1);
}

inline int lanes() { return CONNEX_VECTOR_LENGTH; }
inline int at_most(uint64_t count, int most) { return count < (uint64_t)most ? (int)count : most; }
inline uint16_t *row_at(int row) { return state.rows + row * lanes(); }
inline void forget_parts() { state.next = Access(), state.next.count = lanes(); }

inline uint16_t *allocate_rows(int count) {
    void *rows = calloc(count, 2 * lanes());
    if (!rows) stop("out of memory\n");
    return (uint16_t *)rows;
}

inline void connect() {
    if (!connexGlobal) {
        if (const char *size = getenv("CONNEX_LANES")) CONNEX_VECTOR_LENGTH = atoi(size);
        connexGlobal = new ConnexMachine("distributionFIFO", "reductionFIFO", "writeFIFO", "readFIFO");
    }
    state.rows = allocate_rows(CONNEX_ROWS);
    state.next_in = spill_rows;
    state.last_out = CONNEX_ROWS;
    forget_parts();
    BEGIN_KERNEL("lanewise")
    state.kernel = __kernel;
    EXECUTE_IN_ALL();
    for (int i = 0; i < 32; i++) R(i) = 0; // an unspecified value may be any register
    END_KERNEL("lanewise")
}

// 0 for a lane that is off.
inline uint64_t address_of(const Access &access, int lane) {
    if (access.parts[mask] && !access.parts[mask][lane]) return 0;
    if (!access.parts[offset]) return access.base + (access.bytes ? lane * access.step : lane / 8);
    uint32_t bits = access.parts[offset][lane];
    if (access.parts[offset_high]) bits |= (uint32_t)access.parts[offset_high][lane] << 16;
    int64_t with_sign = access.parts[offset_high] ? (int32_t)bits : (int16_t)bits;
    return access.base + (access.has_signed_offsets ? with_sign : bits) * access.step;
}

inline void finish_store(const Access &access) {
    for (int lane = 0; lane < access.count; lane++) {
        uint32_t bits = access.parts[low][lane] | (access.parts[high] ? (uint32_t)access.parts[high][lane] << 16 : 0);
        uint8_t *place = (uint8_t *)address_of(access, lane);
        if (place && access.bytes) memcpy(place, &bits, access.bytes);
        if (place && !access.bytes) *place = (uint8_t)((*place & ~(1 << lane % 8)) | bits << lane % 8);
    }
}

// Runs the open kernel, with one transfer before it and one after. Gives the first of its sums.
inline int run(int sums = 0) {
    Kernel *__kernel = state.kernel;
    if (!__kernel || !__kernel->size()) return 0;
    if (state.next_in > spill_rows)
        connexGlobal->writeDataToConnex(row_at(spill_rows), state.next_in - spill_rows, spill_rows);
    REDUCE(R31); // the only way to wait
    connexGlobal->executeKernel("lanewise");
    int first = connexGlobal->readReduction();
    while (sums--) connexGlobal->readReduction();
    __kernel->getInstructions().clear();
    if (state.last_out < CONNEX_ROWS)
        connexGlobal->readDataFromConnex(row_at(state.last_out), CONNEX_ROWS - state.last_out, state.last_out);
    for (int i = 0; i < state.store_count; i++) finish_store(state.stores[i]);
    state.next_in = spill_rows;
    state.last_out = CONNEX_ROWS;
    state.store_count = state.table_count = 0;
    return first;
}

inline int sum() { return run(1); }
inline void limit_kernel() {
    if (state.kernel->size() > longest_kernel) run();
}
inline void make_room() {
    if (!state.next.has_parts && state.last_out - state.next_in < spare_rows) run();
}

// Before the host touches these bytes.
inline void settle(uint64_t start, uint64_t end) {
    for (int i = 0; i < state.store_count; i++)
        if (start < state.stores[i].end && state.stores[i].start < end) run();
}

inline uint64_t read(uint64_t address, int bytes) {
    uint64_t bits = 0;
    settle(address, address + bytes);
    memcpy(&bits, (void *)address, bytes);
    return bits;
}

inline void write(uint64_t address, int bytes, uint64_t bits) {
    settle(address, address + bytes);
    memcpy((void *)address, &bits, bytes);
}

// The C++ compiler may not drop these, merge them or move them past each other.
inline uint64_t read_volatile(uint64_t address, int bytes) {
    __asm__ volatile("" : "+r"(address) : : "memory");
    uint64_t bits = read(address, bytes);
    __asm__ volatile("" : : "r"(bits) : "memory");
    return bits;
}
inline void write_volatile(uint64_t address, int bytes, uint64_t bits) {
    __asm__ volatile("" : "+r"(address) : : "memory");
    write(address, bytes, bits);
    __asm__ volatile("" : : "r"(address) : "memory");
}

inline void barrier() {
    run();
    __asm__ volatile("" ::: "memory");
}
inline void debugtrap() { barrier(), raise(SIGTRAP); }

// The row to which a register goes, to be this part of the next operation.
inline int part(Part which) {
    make_room();
    state.next.has_parts = true;
    state.next.parts[which] = row_at(--state.last_out);
    return state.last_out;
}

// The active length of the next access.
inline void limit(uint64_t length) { state.next.count = at_most(length, lanes()); }

inline Access describe(uint64_t base, uint64_t step, int bytes, int count, bool has_signed_offsets) {
    Access access = state.next;
    forget_parts();
    access.base = base, access.step = step, access.bytes = bytes, access.has_signed_offsets = has_signed_offsets;
    access.count = at_most(access.count, count);
    uint64_t last = base + (access.count ? access.count - 1 : 0) * step;
    bool is_anywhere = access.parts[offset] || (int64_t)step != (int32_t)step;
    access.start = is_anywhere ? 0 : last < base ? last : base;
    access.end = is_anywhere ? UINT64_MAX : (last < base ? base : last) + (bytes ? bytes : (access.count + 7) / 8);
    return access;
}

// A row of zeros, which the host fills before the kernel runs.
inline int new_row() {
    make_room();
    memset(row_at(state.next_in), 0, 2 * lanes());
    return state.next_in++;
}

inline int load(uint64_t base, uint64_t step, int bytes, int count, bool has_signed_offsets = false) {
    Access access = describe(base, step, bytes, count, has_signed_offsets);
    if (access.has_parts) run();
    settle(access.start, access.end);
    int row = new_row();
    for (int lane = 0; lane < access.count; lane++) {
        const uint8_t *place = (const uint8_t *)address_of(access, lane);
        if (place && bytes) memcpy(row_at(row) + lane, place, bytes);
        if (place && !bytes) row_at(row)[lane] = *place >> lane % 8 & 1;
    }
    return row;
}

inline void store(uint64_t base, uint64_t step, int bytes, int count, bool has_signed_offsets = false) {
    state.stores[state.store_count++] = describe(base, step, bytes, count, has_signed_offsets);
}

inline int from_host(void *words) { return load((uint64_t)words, 2, 2, lanes()); }
inline int to_host(void *words) {
    int row = part(low);
    store((uint64_t)words, 2, 2, lanes());
    return row;
}

inline int constant(std::initializer_list<uint16_t> words) {
    int row = new_row();
    memcpy(row_at(row), words.begin(), 2 * words.size());
    return row;
}

inline bool is_splat(int row, uint16_t word) {
    return *row_at(row) == word && !memcmp(row_at(row), row_at(row) + 1, 2 * (lanes() - 1));
}

// The first of a power of two of rows, each with one entry in all its lanes. A kernel's lookups share them.
inline int table(std::initializer_list<uint16_t> words) {
    int count = (int)words.size(), room = 1;
    while (room < count) room *= 2;
    for (int i = 0; i < state.table_count; i++) {
        int first = state.tables[i], same = 0;
        while (same < count && first + room <= state.next_in && is_splat(first + same, words.begin()[same])) same++;
        if (same == count) return first;
    }
    if (state.last_out - state.next_in < room + spare_rows) run();
    int first = state.tables[state.table_count++] = state.next_in;
    for (int i = 0; i < room * lanes(); i++) row_at(first)[i] = words.begin()[i / lanes() % count];
    state.next_in += room;
    return first;
}

inline int from_bits(uint64_t bits, int count) {
    int row = new_row();
    for (int lane = 0; lane < count; lane++) row_at(row)[lane] = bits >> lane & 1;
    return row;
}

// The parts, once they have reached the host.
inline Access fetch() {
    Access access = state.next;
    forget_parts();
    run();
    return access;
}

inline uint64_t to_bits(int count) {
    const uint16_t *words = fetch().parts[mask];
    uint64_t bits = 0;
    for (int lane = 0; lane < count; lane++) bits |= (uint64_t)words[lane] << lane;
    return bits;
}

// Lanes of `low`, which has `width` of them, then of `high`; -1 is any.
inline int shuffle(int width, std::initializer_list<int16_t> picks) {
    Access from = fetch();
    int row = new_row(), lane = 0;
    for (int pick : picks)
        row_at(row)[lane++] = pick < 0 ? 0 : pick < width ? from.parts[low][pick] : from.parts[high][pick - width];
    return row;
}

inline int permute() {
    Access from = fetch();
    int row = new_row();
    for (int lane = 0; lane < lanes(); lane++) row_at(row)[lane] = from.parts[low][from.parts[offset][lane] % lanes()];
    return row;
}

inline int compress(int count) {
    Access from = fetch();
    int row = new_row();
    for (int lane = 0, picked = 0; lane < count; lane++)
        if (from.parts[mask][lane]) row_at(row)[picked++] = from.parts[low][lane];
    return row;
}

inline int expand(int count) {
    Access from = fetch();
    int row = new_row();
    for (int lane = 0, picked = 0; lane < count; lane++)
        if (from.parts[mask][lane]) row_at(row)[lane] = from.parts[low][picked++];
    return row;
}

// At least this many cycles. A loop takes 3, and 2 for each trip.
inline void wait(int cycles) {
    Kernel *__kernel = state.kernel;
    for (int trips; cycles > 4; cycles -= 3 + 2 * trips) {
        trips = at_most((cycles - 3) / 2, most_trips);
        REPEAT(trips) NOP END_REPEAT
    }
    while (cycles-- > 0) {
        NOP
    }
}

// The words pass round the ring, and each lane keeps the one that reaches it after its number of turns.
template <class Register>
inline Register sweep(Register words, Register turns, Register one, int steps) {
    Kernel *__kernel = state.kernel;
    R31 = words;
    REPEAT(steps);
    turns = turns - one;
    CELL_SHL(words, one);
    EXECUTE_WHERE_CRY(R31 = words;);
    EXECUTE_IN_ALL(words = SHIFT_REG;);
    END_REPEAT;
    return R31;
}

// Lasts for a call of a function that has vectors. Spilled registers that find no row go to the host.
struct Frame {
    int first;
    uint16_t *overflow;

    // `fixed_lanes` is 0 if the function suits every machine.
    Frame(int fixed_lanes, int spills) : first(state.spilled) {
        if (!state.kernel) connect();
        if (fixed_lanes && fixed_lanes != lanes())
            stop("this code was compiled for %d lanes, but the machine has %d\n", fixed_lanes, lanes());
        state.spilled += spills;
        overflow = spills && state.spilled > spill_rows ? allocate_rows(spills) : 0;
    }
    ~Frame() {
        run();
        state.spilled = first;
        free(overflow);
    }
    int spill(int slot) { return first + slot < spill_rows ? first + slot : to_host(overflow + slot * lanes()); }
    int reload(int slot) { return first + slot < spill_rows ? first + slot : from_host(overflow + slot * lanes()); }
};

// Scalars are kept as their bits.
template <class To, class From>
inline To as(From from) {
    To to = To();
    memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}
template <class From>
inline uint64_t bits(From from) {
    // The C++ compiler must not fuse or reorder the operation that gave this with the next one.
    uint64_t value = as<uint64_t>(from);
    __asm__("" : "+r"(value));
    return value;
}
inline float f32(uint64_t bits) { return as<float>(bits); }
inline double f64(uint64_t bits) { return as<double>(bits); }

struct Bit {
    int value;
    explicit Bit(uint64_t bits) : value(bits & 1) {}
    operator int() const { return value; }
};

template <class First, class Second>
struct Two {
    First first;
    Second second;
};
template <class Results>
inline void take(uint64_t &first, uint64_t &second, Results results) {
    first = bits(results.first), second = bits(results.second);
}
template <int size, int alignment>
struct alignas(alignment) Bytes {
    char bytes[size];
};

} // namespace lw
#endif

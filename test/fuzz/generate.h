// Random programs and their inputs. A seed fixes both.
#pragma once

#include "ir/scalable.h"
#include "support/arena.h"
#include "test/fuzz/program.h"

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}
static inline unsigned random_below(Random *random, size_t limit) { return (unsigned)(random_bits(random) % limit); }
static inline bool one_in(Random *random, unsigned odds) { return !random_below(random, odds); }
#define RANDOM_ITEM(random, array) ((array)[random_below(random, COUNT_OF(array))])

// What programs must know of their target.
typedef struct {
    TypeSet refused; // these are left out
    bool refuses_fma;
    Scale scale; // of the interpreter, and so of the machine
} Dialect;

const char *generate_program(uint64_t seed, Dialect dialect, Arena *arena);

// The output starts with bytes that say whether the uses of frozen values agreed. No choice of a freeze changes them.
enum { WITNESS_SIZE = 64 };

// The input starts with a zone for each lane type, which holds its edge values and small numbers.
enum { ZONE_SIZE = 1024 };
static inline unsigned zone_of(Type type) { return (lane_of(type) - LANE_I1) * ZONE_SIZE; }
void generate_input(uint64_t seed, uint8_t input[BUFFER_SIZE]);
uint64_t random_lane(Random *random, Type type);

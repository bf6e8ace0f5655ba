// Parameter passing by the AAPCS32, stage C: its VFP variant, and for a variadic function its base standard, in which
// floats and vectors are words like any others.
#include "codegen/convention.h"
#include "codegen/targets/arm-mve/mve.h"

enum { WORD_BYTES = 4, DOUBLEWORD_BYTES = 8, QUAD_BITS = 128, CORE_REGISTERS = 4, SINGLE_REGISTERS = 16 };

// With MVE, LLVM knows only q registers. It pads a shorter vector of floats, widens the lanes of a shorter one of
// integers, and takes apart what neither makes a register of.
static Type as_llvm_passes(Type type) {
    unsigned count = lane_count(type), padded_count = (unsigned)ceil_power_of_two(count);
    if (type == vector_of(LANE_BF16, 1)) return vector_of(LANE_F32, 1);
    if (count == 1 || lane_of(type) == LANE_BF16) return lane_of(type);
    if (padded_count * lane_bits(type) == QUAD_BITS) return vector_of(type, padded_count);
    if (count != padded_count) return lane_of(type);
    if (type_bits(type) > QUAD_BITS) return type;
    return is_float(type) ? vector_of(type, QUAD_BITS / lane_bits(type)) : with_integer_lanes(type, QUAD_BITS / count);
}

// The standard wants a vector's bytes as in memory, which only words are sure to be in our registers.
Type aapcs32_passed_vector(Type type, bool follows_llvm) {
    if (follows_llvm && as_llvm_passes(type) != type) return as_llvm_passes(type);
    if (type == vector_of(LANE_F64, 1)) return type;
    bool is_spread = type_bits(type) == 64 && lane_bits(type) < 32;
    return lane_bits(type) == 64 || is_spread ? vector_of(LANE_I32, type_bits(type) / 32) : type;
}

bool aapcs32_returns_in_memory(const Type *members, unsigned count) {
    unsigned words = 0, singles = 0;
    for (unsigned i = 0; i < count; i++) {
        Type part = as_llvm_passes(members[i]);
        unsigned size = (type_bytes(part) + WORD_BYTES - 1) / WORD_BYTES;
        if (!is_vector(part)) size *= lane_count(members[i]);
        *(is_vector(part) || is_float(part) ? &singles : &words) += size;
    }
    return words > CORE_REGISTERS || singles > SINGLE_REGISTERS;
}

typedef struct {
    Places places;
    uint32_t taken_singles; // a bit for each of s0 to s15
} Classifier;

static uint32_t stack_alignment_for(uint32_t alignment) { return (uint32_t)min_of(alignment, DOUBLEWORD_BYTES); }

// Rules C.3 to C.8. What is aligned to a doubleword starts in an even register. It runs on from the registers into the
// stack only while that is empty.
static Place place_words(Places *places, uint32_t size, uint32_t alignment) {
    unsigned class = class_of(places, LANE_I32), *taken = &places->taken[class];
    uint32_t wanted = (size + WORD_BYTES - 1) / WORD_BYTES;
    if (alignment > WORD_BYTES) *taken += *taken % 2;
    if (wanted > count_free_registers(places, class) && places->stack_bytes)
        *taken += count_free_registers(places, class);
    uint32_t count = (uint32_t)min_of(wanted, count_free_registers(places, class));
    Place place = {PLACE_WORDS, .words = free_registers(places, class), .word_count = (uint8_t)count};
    *taken += count;
    if (count < wanted)
        place.offset = place_on_stack(places, (wanted - count) * WORD_BYTES, stack_alignment_for(alignment)).offset;
    return place;
}

// Gives each member its share of the words of the whole.
static void place_as_words(Places *places, Passed *members, uint32_t count, uint32_t size, uint32_t alignment) {
    Place rest = place_words(places, size, alignment);
    for (Passed *member = members; member != members + count; member++) {
        unsigned words = passed_bytes(places, member->type) / WORD_BYTES;
        unsigned in_registers = (unsigned)min_of(words, rest.word_count);
        member->place = rest;
        member->place.word_count = (uint8_t)in_registers;
        if (!in_registers)
            member->place.kind = PLACE_STACK;
        else if (class_of(places, member->type) == class_of(places, LANE_I32))
            member->place = (Place){PLACE_REGISTER, .reg = *rest.words};
        rest.words += in_registers;
        rest.word_count -= in_registers;
        rest.offset += (words - in_registers) * WORD_BYTES;
    }
}

// Rules C.1.vfp and C.2.vfp. The members take the lowest run of free registers of their size, however the whole is
// aligned, and so fill earlier gaps. Once a value has gone to the stack, no later one gets a register.
static void place_as_floats(Classifier *classifier, Passed *members, uint32_t count, uint32_t alignment) {
    Places *places = &classifier->places;
    const Reg *quads = free_registers(places, class_of(places, members->type));
    uint32_t size = passed_bytes(places, members->type), step = size / PIECE_BYTES, singles = count * step, first = 0;
    while (first + singles <= SINGLE_REGISTERS && classifier->taken_singles >> first & low_bits(singles)) first += step;
    if (first + singles > SINGLE_REGISTERS) {
        classifier->taken_singles = UINT32_MAX;
        for (uint32_t i = 0; i < count; i++)
            members[i].place = place_on_stack(places, size, i ? WORD_BYTES : stack_alignment_for(alignment));
        return;
    }
    classifier->taken_singles |= (uint32_t)low_bits(singles) << first;
    for (uint32_t i = 0; i < count; i++, first += step)
        members[i].place =
            (Place){step < PIECES_PER_REGISTER ? PLACE_PIECE : PLACE_REGISTER,
                    .reg = quads[first / PIECES_PER_REGISTER], .piece = (uint8_t)(first % PIECES_PER_REGISTER / step)};
}

// How many of a record's members are of the first one's class and size. Any others are placed one by one.
static uint32_t count_alike(const Places *places, const Passed *members) {
    uint32_t count = 1;
    while (members->flags & FLAG_RECORD && count < members->size &&
           class_of(places, members[count].type) == class_of(places, members->type) &&
           passed_bytes(places, members[count].type) == passed_bytes(places, members->type))
        count++;
    return count;
}

static void place_values(Classifier *classifier, Passed *values, uint32_t total) {
    Places *places = &classifier->places;
    for (uint32_t i = 0, count; i < total; i += count) {
        Passed *value = &values[i];
        count = count_alike(places, value);
        uint32_t size = passed_bytes(places, value->type);
        uint32_t alignment = value->flags & FLAG_RECORD ? value->alignment : size;
        // LLVM aligns the first lane of a wide vector that it has taken apart only among words.
        bool is_lane = places->signature->follows_llvm && count == 1 && alignment > DOUBLEWORD_BYTES;
        if (value->flags & FLAG_BYVAL)
            value->place = place_words(places, value->size, value->alignment);
        else if (places->signature->is_variadic || class_of(places, value->type) == class_of(places, LANE_I32))
            place_as_words(places, value, count, count * size, alignment);
        else
            place_as_floats(classifier, value, count, is_lane ? size : alignment);
    }
}

void classify_aapcs32(CallSignature *signature) {
    Classifier results = {.places = {signature, .is_for_results = true}}, arguments = {.places.signature = signature};
    place_values(&results, signature->results, signature->result_count);
    if (results.places.stack_bytes)
        place_results_in_memory(signature, place_in_order(&arguments.places, LANE_I32).reg, DOUBLEWORD_BYTES);
    place_values(&arguments, signature->arguments, signature->argument_count);
}

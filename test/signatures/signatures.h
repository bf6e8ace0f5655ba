// Random C signatures, and the check that Lanewise passes them as clang does. README.md has the method.
#pragma once

#include "support/text.h"
#include "test/signatures/inputs/calls.h"

#include <stdbool.h>

// What a type is or contains, as far as some compiler cannot be trusted with it.
typedef enum {
    SHAPE_INT128 = 1 << 0,
    SHAPE_BFLOAT = 1 << 1,
    SHAPE_SCALAR = 1 << 2,
    SHAPE_VECTOR = 1 << 3,
    SHAPE_VECTOR_UNION = 1 << 4, // a union of more than 16 bytes, with a vector in it
    SHAPE_DATA = 1 << 5,         // some named scalar or vector
    SHAPE_PADDING = 1 << 6,      // a record that takes room, with no data in it
    // LLVM for MVE has another kind of register for each of these four, and cannot place a record that mixes them.
    SHAPE_LONE_LONG = 1 << 7,   // a vector of one long long
    SHAPE_LONE_DOUBLE = 1 << 8, // of one double
    SHAPE_BFLOAT_VECTOR = 1 << 9,
    SHAPE_SHORT_VECTOR = 1 << 10, // any other of 8 or 16 bytes
    SHAPE_MIXED_VECTORS = 1 << 11,
    SHAPE_THREE_HALVES = 1 << 12, // a vector of them, on which it crashes if that is in a record of vectors
    SHAPE_RECORD_OF_THREE_HALVES = 1 << 13,
    SHAPE_LONG_BIT_FIELD = 1 << 14,
} Shape;

typedef enum { KIND_INTEGER, KIND_SCALAR, KIND_VECTOR, KIND_RECORD } Kind; // an integer has at most 32 bits

typedef struct Type Type;

typedef struct {
    const Type *type;
    bool is_array, is_bit_field, is_unnamed;
    unsigned count; // of elements or bits
} Member;

enum { MAX_MEMBERS = 6 };

struct Type {
    const char *name;
    Kind kind;
    unsigned size, alignment; // no target has more
    unsigned shapes;
    unsigned lane_bytes; // of all of a vector's lanes, without its padding
    const char *definition;
    Member members[MAX_MEMBERS];
    unsigned member_count;
};

typedef struct {
    const char *name;
    const char *clang_flags;
    const char *gcc; // compiles the runner, assembles and links
    const char *link_flags;
    const char *run, *available;
    unsigned omitted, omitted_from_variadic, omitted_from_llc_variadic; // shapes
} Target;

typedef struct {
    const Target *target;
    bool uses_llc;
    unsigned max_arguments;
} Options;

typedef struct {
    unsigned seed;
    const Type *result; // NULL for void
    const Type *arguments[MAX_ARGUMENTS];
    unsigned count, named_count;
    bool is_variadic;
    uint32_t read_in_place; // a bit for each argument whose address the callee takes
    const char *source;     // the types and the prototype
} Signature;

// main.c
extern Arena arena;
const char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);

// generate.c
Signature generate_signature(const Options *options, unsigned seed);

// write.c: the C that both sides are compiled from.
const char *write_program(const Signature *signatures, unsigned count);

// check.c. These work in the current folder.
void build_runner(const Target *target);
// Reports each signature that fails, and returns their number.
unsigned check_signatures(const Options *options, const Signature *signatures, unsigned count);

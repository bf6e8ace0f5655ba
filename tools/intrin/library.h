// A file of definitions: its entries as written, and the intrinsics that they stand for.
#pragma once

#include "support/interner.h"
#include "tools/intrin/operations.h"
#include "tools/intrin/syntax.h"

enum { MAX_OPERANDS = 6 };

// A family, after its `for` is expanded.
typedef struct {
    Field define, types, source_types, sizes, where, body, node, overload, guard, unless, unspecified, summary;
    Prototype prototype;
    const Expr *parsed_body;
} Entry;

// A named expression, which is expanded where it is used.
typedef struct {
    const Expr *head, *body; // the head is a name, or a call whose operands are names
} Helper;

typedef enum {
    STEP_PARAMETER, // `number` says which
    STEP_CONSTANT,  // `number` or `real` in every lane
    STEP_LANES,     // the constant vector `indices`
    STEP_OPERATE,
    STEP_CONVERT, // by value
    STEP_BITCAST,
    STEP_SPLAT,
    STEP_SELECT,  // mask, if set, if clear
    STEP_EXTRACT, // vector, lane
    STEP_INSERT,  // vector, scalar, lane
    STEP_SHUFFLE, // `indices` into two vectors of one type
    STEP_WINDOW,  // vector, first lane; the lanes wrap around
    STEP_PERMUTE, // vector, lanes
    STEP_TO_BITS, // mask
    STEP_FROM_BITS,
    STEP_TUPLE,
    STEP_MEMBER,  // `number` says which
    STEP_ADVANCE, // a pointer, by `number` bytes
    STEP_LOAD,    // pointer, perhaps a mask
    STEP_STORE,   // value, pointer, perhaps a mask
    STEP_GATHER,  // pointer, offsets, perhaps a mask; `number` is the scale
    STEP_SCATTER, // value, and then the same
    STEP_CALL,
} StepKind;

typedef struct Intrinsic Intrinsic;
typedef ARRAY(int64_t) Indices;

// One operation of a typed body. Operands are the numbers of earlier steps.
typedef struct {
    StepKind kind;
    Type type;
    unsigned count, operands[MAX_OPERANDS];
    bool is_immediate; // depends only on literals and immediates
    int64_t number;
    double real;
    Indices indices;
    const Operation *operation;
    Intrinsic *callee;
} Step;

typedef struct {
    const char *name;
    Type type;
    int64_t low, high, step; // of an immediate
    bool doubles;            // it takes only powers of two
} Parameter;

struct Intrinsic {
    const Entry *entry;
    const char *name;
    const char *overload; // the C name that it shares with others, or NULL
    const char *node;     // "target.node", or NULL
    const char *guard;    // a condition for the preprocessor; "" if there is none
    Type type, source_type, result;
    unsigned count;
    Parameter parameters[MAX_OPERANDS];
    ARRAY(Step) steps; // the parameters come first
    unsigned returned;
    enum { UNCHECKED, BEING_CHECKED, CHECKED } state;
    bool is_chosen, is_needed; // by the filter; by it or by something that it chose
};

typedef ARRAY(Intrinsic *) Intrinsics;

typedef struct {
    const char *name;
    Field members;
} TypeSet;

typedef struct {
    Field header, summary, preamble, sizes, prefix, prefix_guard, predicate_name, node_guard;
    ARRAY(TypeSet) sets;
    ARRAY(Helper) helpers;
    ARRAY(Entry *) entries;

    Interner stems;              // names without their placeholders, by which bodies call intrinsics
    ARRAY(Intrinsics) overloads; // by stem, from 0
    Intrinsics written, ordered; // as in the file; callees first
} Library;

// Only bodies call it.
static inline bool is_private(const Intrinsic *intrinsic) { return !strncmp(intrinsic->name, "__lw_", 5); }

static inline Type operand_type(const Intrinsic *intrinsic, const Step *step, unsigned index) {
    return intrinsic->steps.items[step->operands[index]].type;
}

// A pointer to a vector is aligned like one, which matters to a masked access.
static inline unsigned masked_alignment(Type pointer) {
    unsigned bytes = register_bits(pointer) / 8;
    return pointer.lanes && bytes <= 64 && !(bytes & (bytes - 1)) ? bytes : pointer.bits / 8;
}

// load.c: reads the file and those that it includes.
void load_definitions(Library *library, const char *path);
// instances.c: makes and checks every intrinsic.
void instantiate(Library *library);
void check_body(Library *library, Intrinsic *intrinsic);

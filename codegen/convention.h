// Where the arguments and results of a call travel. A classifier sees the whole signature, as legal types, and gives
// each value a place. A target names its own in `abi.classify`, built from the steps below, or else gets the plain one.
#pragma once

#include "codegen/target.h"

// Where values share registers, these are counted in pieces.
enum { PIECE_BYTES = 4, PIECES_PER_REGISTER = 4 };

typedef enum {
    PLACE_STACK,    // at `offset` among the stack arguments
    PLACE_REGISTER, // in `reg`
    PLACE_ACROSS,   // a float, in the integer register `reg`
    PLACE_PIECE,    // in `piece` of `reg`, counted in the value's own size; other values may have the rest
    PLACE_WORDS,    // word by word in `word_count` integer registers from `words`, and then from `offset` on the stack
    PLACE_MEMORY,   // a result, at `offset` from CallSignature.result_address
} PlaceKind;

typedef struct {
    uint8_t kind;
    Reg reg;
    uint8_t piece, word_count;
    uint32_t offset;
    const Reg *words;
} Place;

// An argument or a result.
typedef struct {
    Type type;
    uint16_t flags;
    uint32_t size,
        alignment; // with FLAG_BYVAL, of the bytes; with FLAG_RECORD, `size` counts members that are all there
    Place place;
    bool is_indirect; // a scalable argument: the place is that of the address of a copy
} Passed;

struct CallSignature {
    const Target *target;
    Passed *arguments, *results;
    uint32_t argument_count, result_count;
    bool is_variadic;
    bool follows_llvm; // where LLVM departs from the convention's document
    // The classifier fills in the rest.
    uint32_t stack_bytes, stack_alignment;
    unsigned vector_count;                   // for abi.variadic_vector_count
    unsigned taken[REG_CLASSES];             // of the registers for arguments; for abi.va_list
    Reg result_address;                      // if the results are in memory, which the caller provides
    uint32_t result_bytes, result_alignment; // of that memory
};

// What the arguments, or the results, have taken so far.
typedef struct {
    CallSignature *signature;
    bool is_for_results;
    unsigned taken[REG_CLASSES];
    uint32_t stack_bytes;
} Places;

static inline unsigned class_of(const Places *places, Type type) { return class_for(places->signature->target, type); }
static inline unsigned passed_bytes(const Places *places, Type type) {
    return register_bytes(places->signature->target, type);
}
static inline bool is_copied(const Target *target, const Passed *value) {
    return value->flags & FLAG_BYVAL && !target->abi.byval_by_address;
}

// Those of the class that are still free, ended by 0.
const Reg *free_registers(const Places *places, unsigned class);
unsigned count_free_registers(const Places *places, unsigned class);
Place place_on_stack(Places *places, uint32_t size, uint32_t alignment);
// In the next register of its class, or else on the stack.
Place place_in_order(Places *places, Type type);
// Places the results in order, and returns whether each has found a register.
bool place_results_in_order(CallSignature *signature);
// Lays the results out like a struct's members, in memory whose address the caller passes in `address`.
void place_results_in_memory(CallSignature *signature, Reg address, uint32_t max_alignment);

// The plain classifier. Results that find no register go where the stack arguments were.
void classify_in_order(CallSignature *signature);

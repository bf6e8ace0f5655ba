// The interpreter: the definition of the IR. It computes concrete bits, and tracks which of them are unspecified.
#pragma once

#include "ir/scalable.h"

// One entry for each lane, extended with zeros.
typedef struct {
    Type type;
    uint64_t *lanes;
    uint64_t *unspecified; // the bits that could be anything; in an argument, NULL means none
} Value;

// Memory of the caller's, which the program sees at buffer_address.
typedef struct {
    uint8_t *bytes;
    size_t size;
    uint8_t *unspecified; // `size` bytes that are read and updated like `bytes`; may be NULL
} Buffer;

typedef struct {
    const Value *arguments; // one for each parameter; the parameter's own type counts, and not Value.type
    uint32_t argument_count;
    const Buffer *buffers;
    uint32_t buffer_count;
    uint64_t step_limit; // in instructions; 0 means none
    Scale scale;         // neither part may be 0 if the code has such types
    bool may_flush;      // what comes from or goes to a denormal f32 or bf16 is unspecified
    // Seeds the bits that a freeze chooses. With 0 they stay unspecified, so what is specified holds for every choice.
    uint64_t choice;
    bool varies_uses; // each use of a parameter, or of lanes moved from one, chooses its unspecified bits anew

    // Set by `interpret`. A scalable result has its fixed type.
    Value *results;
    uint32_t result_count;
    uint64_t instructions, stored_bytes;
    // Unspecified bits chose a branch, an address, a divisor, the lanes to store or a frozen value, so another run
    // could differ anywhere.
    bool followed_unspecified;
} Execution;

// What to pass for a pointer to buffers[index]: a multiple of 4096 that depends only on the sizes before it.
uint64_t buffer_address(const Buffer *buffers, uint32_t index);

// Runs a verified function; calls go to the functions of its module. Everything is allocated in `arena`. Undefined
// behaviour, a trap and the step limit go to the arena's Failure, with the source line.
void interpret(const Function *function, Execution *execution, Arena *arena);

// Whether a lane may stand for the `expected` one: it has all of its specified bits, or any NaN for a computed NaN.
bool lane_refines(Type type, uint64_t expected, uint64_t expected_unspecified, uint64_t actual,
                  uint64_t actual_unspecified);

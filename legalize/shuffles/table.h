// A target's one-instruction shuffles: the `shuffles:` part of its description. See docs/shuffles.md.
#pragma once

#include "ir/machine.h"

// What an instruction does to each block of its operands a and b. The examples have four lanes in a block.
typedef enum {
    SHUFFLE_NONE,            // ends the table
    SHUFFLE_ZIP_LOW,         // a0 b0 a1 b1
    SHUFFLE_ZIP_HIGH,        // a2 b2 a3 b3
    SHUFFLE_UNZIP_EVEN,      // a0 a2 b0 b2
    SHUFFLE_UNZIP_ODD,       // a1 a3 b1 b3
    SHUFFLE_TRANSPOSE_EVEN,  // a0 b0 a2 b2
    SHUFFLE_TRANSPOSE_ODD,   // a1 b1 a3 b3
    SHUFFLE_ALIGN,           // a1 a2 a3 b0, from any offset
    SHUFFLE_INSERT,          // a0 b3 a2 a3: any one lane of b, anywhere
    SHUFFLE_BLEND,           // a0 b1 b2 a3: each lane from either, by an immediate
    SHUFFLE_BLEND_BY_VECTOR, // the same, by a vector that is all ones where b is taken
    SHUFFLE_PERMUTE_EACH,    // a3 a0 b1 b1: any lanes of a, then any of b, by an immediate
    SHUFFLE_PERMUTE_BOTH,    // b2 a0 a3 b2: any lanes of either, by an immediate
    SHUFFLE_LOOKUP_BOTH,     // the same, by a vector of indices
    // The rest have one operand.
    SHUFFLE_PERMUTE,    // a3 a0 a0 a1: any lanes, by an immediate
    SHUFFLE_LOOKUP,     // the same, by a vector of indices
    SHUFFLE_BROADCAST,  // a0 a0 a0 a0
    SHUFFLE_DUPLICATE,  // a2 a2 a2 a2: any one lane
    SHUFFLE_REVERSE,    // a3 a2 a1 a0
    SHUFFLE_SHIFT_UP,   // 0 a0 a1 a2, by any distance
    SHUFFLE_SHIFT_DOWN, // a1 a2 a3 0, by any distance
    SHUFFLE_HIGH_HALF,  // a2 a3, in a register of half the size
    SHUFFLE_EXTEND,     // block i is lane i of the whole register, then zeros
} ShuffleFamily;

static inline bool has_two_operands(ShuffleFamily family) { return family < SHUFFLE_PERMUTE; }

typedef struct {
    ShuffleFamily family;
    unsigned lane_bits;
    unsigned block_bits;    // 0 for the whole register
    unsigned register_bits; // the widths that it has, as in 128 | 256; 0 for all
    Features needs;
    bool repeats; // one immediate serves every block
    bool zeroes;  // a permute or lookup can also give zero: an index of all ones does
    unsigned cost;
    const char *mnemonic;
    const char *float_mnemonic; // if floats have an instruction of their own
} ShuffleRow;

enum { MAX_SHUFFLE_ROWS = 64 };

struct ShuffleTable {
    unsigned narrowest_bits; // of the registers that the rows work on
    bool has_halves;         // only rows without a block move lanes from one 128 bits to another
    unsigned crossing_cost;  // what those cost on top of their own
    unsigned logic_cost;     // of an `and` or an `or`; nothing is cheaper
    bool reads_memory;       // loading part of an operand again is better than moving it
    ShuffleRow rows[MAX_SHUFFLE_ROWS];
};

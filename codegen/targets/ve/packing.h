// Packed mode: a vector of 257 to 512 lanes of 32 bits takes one register, with lanes 2i and 2i + 1 in element i.
//
// One walk, before vectors are split, builds a packed twin beside each such value whose operands have twins. Stores and
// reductions then read the twins. Whichever of the two forms nothing reads is dead, so lanes move between them only for
// a call. An operation with no packed instruction runs on the even lanes and on the odd ones.
#pragma once

#include "codegen/targets/ve/ve.h"
#include "ir/rewrite.h"

enum { EVEN, ODD };

// All three are built, so unpacking what was just packed costs nothing. Lanes of another width have only halves.
typedef struct {
    Ref packed, halves[2];
} Twin;

typedef struct {
    Rewrite rewrite;
    Twin *twins;      // by old node
    bool *lacks_twin; // likewise
    // Whether packed values go to or come from other functions. These have the even lane in the upper half of an
    // element, the opposite of memory, and so has every twin then.
    bool meets_calls;
    // Of the parameters, or of the latest call's results.
    Ref call;
    unsigned received, received_masks;
} Packer;

static inline const Node *old_node(const Packer *packer, Ref old) { return node_at(&packer->rewrite.old, old); }
static inline bool has_halves(Type type) { return lane_count(type) > ELEMENTS && lane_count(type) <= 2 * ELEMENTS; }
static inline bool has_packed_lanes(Type type) { return lane_bits(type) == 32; }
// With an odd count, the odd half has one lane too many.
static inline Type half_type(Type type) { return vector_of(type, (lane_count(type) + 1) / 2); }

// twins.c
Twin from_packed(Packer *packer, Ref packed, Type lane);
Twin from_halves(Packer *packer, Ref even, Ref odd);
// Of an old value that does not lack one.
const Twin *twin_of(Packer *packer, Ref old);
// Whether the node can work on the twins of its operands.
bool has_packed_form(const Packer *packer, const Node *node);
// Builds that form. Returns whether it takes the node's place, rather than being its twin.
bool build_packed_form(Packer *packer, Ref old);

// What passes may ask about a target. They never learn which one it is.
#pragma once

#include "ir/graph.h"

// A file of rules, compiled by rulegen: returns what replaces the node, or 0 if no rule applies.
typedef Ref RuleSet(Builder *builder, const Node *node);

typedef enum {
    MASKS_IN_LANES = 1, // lanes of all ones or all zeros, as wide as the data they govern
    MASKS_IN_BITS,      // one bit a lane, in a scalar or predicate register; the bits past the last lane are junk
} MaskForm;

typedef struct {
    const char *name;
    Features implies;
} Feature;

// The bits of one register of vx16i8, vx4i32 or vx2f64, for each unit of vscale.
enum { GRANULE_BITS = 128 };

typedef struct ShuffleTable ShuffleTable;
typedef struct PassContext PassContext;
typedef struct LoopHooks LoopHooks;

// A type is legal if one register holds it. It need not fill the register: a short vector sits in the first lanes,
// a narrow integer in the low bits, and the rest is junk.
typedef struct Machine {
    const char *name;
    const Feature *optional;          // its extensions, up to one without a name; may be NULL
    Features features;                // those that it may use
    Features level_features;          // those of them that make it this level of its target
    const struct Machine *next_level; // or NULL
    bool follows_input;               // a function may also use those that its LLVM text names
    unsigned pointer_bits;
    unsigned integer_bits;          // the widest scalar integer; a wider one becomes a pair
    unsigned narrowest_lane_bits;   // narrower lanes are held in lanes of this width
    unsigned spread_bits;           // if not 0, but only as far as they then spread over this many bits
    uint16_t max_lanes[LANE_KINDS]; // a power of two; 0 if no vector register holds the lane type
    TypeSet refused;                // types that the target may refuse to compute with
    uint16_t refused_ops[2];        // and operations
    // Of a machine that comes in several sizes, else 0. Its scalable vectors learn their width at run time.
    uint16_t fewest_lanes, most_lanes;
    // If not 0, vxNT stays scalable, and max_lanes is for a vscale of 1. The code is right for any up to this one.
    uint16_t most_vscale;
    uint16_t grouped_bits; // if not 0, max_lanes counts a group of registers, which each have at least this many bits
    MaskForm masks;
    bool masks_are_numbers;     // a mask's register has 0 or 1 in each lane, so extending it with zeros is free
    bool passes_masks_in_lanes; // in a call, though it holds them in bits
    bool has_remote_lanes;      // scalars are on another processor, which must never compute for the lanes
    bool has_length;            // an active length needs no mask
    bool counts_elements;       // and it goes in a register, for which count-elements makes it legal
    bool groups_arguments;      // its calls keep the parts of a value together
    bool extends_to_64;         // its calls extend a narrow integer to 64 bits, not to 32
    bool has_c_library;         // memcpy and the like can be called
    bool has_exceptions;        // a call can catch them
    bool has_assembly;          // it takes inline assembly
    bool has_float_state;       // its scalar instructions follow the rounding mode, and raise IEEE's exceptions
    unsigned index_scales;      // those of 1, 2, 4 and 8 for which base + index * scale + offset is a free address
    unsigned vector_registers, scalar_registers;
    unsigned stack_alignment; // what a slot can have for free
    unsigned min_jump_table;  // the fewest cases worth a table; 0 for never
    struct {
        unsigned counts; // bit n is set if one instruction loads or stores records of n fields, a register for each
        bool needs_alignment; // of a lane
        unsigned least_bits;  // of such a register
        unsigned most_bits;   // of all those registers together; 0 for no limit
        TypeSet types;
    } fields;
    const ShuffleTable *shuffles;
    // Optional: a walk of its own before wide vectors are split, for what needs more than a rule.
    void (*before_splitting)(PassContext *context, Function *function);
    const LoopHooks *loops; // optional: its own part in optimize-loops
    // Optional, for a machine with no table: `count` lanes, each the listed one of `vector` or else unspecified.
    Ref (*place_lanes)(Builder *builder, Ref vector, const int16_t *lanes, unsigned count);
    // Optional: a vector of floats times 2 to the power of the whole numbers in another, rounded once.
    Ref (*scale)(Builder *builder, Ref x, Ref power);
    // Optional: the type that a vector has in a call. That is its own, one with more lanes or with wider lanes (of
    // integers or bf16), another of the same size, or its lane type if it is passed lane by lane.
    Type (*passed_vector)(Type type, bool follows_llvm);
    // Optional: whether a struct of these vectors, of at most 128 bits each, is too much for LLVM to return in
    // registers.
    bool (*returns_in_memory)(const Type *members, unsigned count);
    OpTable ops;
    RuleSet *combine; // tried before the generic combines
    RuleSet *split;   // for a node that is too wide, tried before splitting it
    RuleSet *expand;  // for a node that is no instruction, tried before the generic expansions
    // By operation: the result types that some selection rule takes; and of integer and float arithmetic, those that
    // one takes whatever the operands are.
    TypeSet selected_types[OP_FIRST_TARGET], native_types[OP_FIRST_TARGET];
    bool (*is_native)(Builder *builder, const Node *node); // whether a selection rule takes the node
} Machine;

// Whether the mask of such a vector is lanes. That of a vxNT never is.
static inline bool has_mask_in_lanes(const Machine *machine, Type type) {
    return machine->masks == MASKS_IN_LANES && !scaled_lanes(type);
}

static inline Type pointer_integer(const Machine *machine) { return integer_lane(machine->pointer_bits); }

// Whether `first` is an instruction, so that the mask of a length costs next to nothing.
static inline bool counts_lanes(const Machine *machine) { return machine->selected_types[OP_FIRST]; }

// The width of the lanes that hold those of a vector in a register.
static inline unsigned held_lane_bits(const Machine *machine, Type type) {
    int64_t least = machine->narrowest_lane_bits;
    if (machine->spread_bits) least = min_of(least, max_of(machine->spread_bits >> bit_width(lane_count(type) - 1), 8));
    return (unsigned)max_of(lane_bits(type), least);
}

// Whether lanes of a vector have junk above them, which makes a bitcast to or from it real work.
static inline bool pads_lanes(const Machine *machine, Type type) {
    return held_lane_bits(machine, type) > lane_bits(type);
}

// The widest integer that a register of scalars or of vectors holds, whichever `type` is.
static inline unsigned widest_integer_like(const Machine *machine, Type type) {
    if (!is_vector(type) || machine->max_lanes[LANE_I64] || !machine->max_lanes[LANE_I16]) return machine->integer_bits;
    return (unsigned)min_of(machine->integer_bits, machine->max_lanes[LANE_I32] ? 32 : 16);
}

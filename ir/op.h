// Operations, their traits, and the conditions of compares.
#pragma once

#include "ir/type.h"

typedef enum {
#define OP(constant, ...) OP_##constant,
#include "ir/ops.def"
#undef OP
    OP_FIRST_TARGET // a target's own nodes follow
} Op;

// A compare or test may also give integer lanes of its operands' width, all ones for true, and a select, predicate or
// tobits may take such lanes: that is the form of masks on targets that keep them in vector registers.
typedef enum {
    SIGNATURE_INTEGER,      // operands and result of one integer type
    SIGNATURE_FLOAT,        // operands and result of one float type
    SIGNATURE_INTEGER_TEST, // operands of one integer type; the result is their mask
    SIGNATURE_COMPARE,      // operands of one type; the result is their mask
    SIGNATURE_CAST,         // one operand, and a result of a stated type
    SIGNATURE_SPECIAL,
} OpSignature;

enum {
    TRAIT_LANEWISE = 1,  // lane i of the result depends only on lane i of the operands
    TRAIT_COMMUTES = 2,  // in its first two operands
    TRAIT_REDUCES = 4,   // can be the operation of a reduction
    TRAIT_TRAPS = 8,     // undefined for some operands, so never run speculatively
    TRAIT_READS = 16,    // memory
    TRAIT_WRITES = 32,   // memory
    TRAIT_FLOATING = 64, // a constant, which belongs to no block
    TRAIT_LOWERED = 128, // made only by legalization; in text it is a debugging aid, like a target node
};

// The rules of ir/math/ define these.
static inline bool is_math(unsigned op) { return op >= OP_EXP && op <= OP_HYPOT; }
// These give their operand back in a register of its own, so every machine has them for every type that it holds.
static inline bool freezes(unsigned op) { return op == OP_FREEZE || op == OP_OPAQUE; }
static inline bool is_dot(unsigned op) { return op >= OP_SDOT && op <= OP_USDOT; }
// On fixed types the builder makes these shuffles.
static inline bool is_lane_move(unsigned op) { return op >= OP_ZIP_LOW && op <= OP_SPLICE; }
static inline bool is_barrier(unsigned op) { return op == OP_BARRIER || op == OP_DEBUGTRAP; }
// Whether it may touch any memory that has escaped, and may never come back.
static inline bool acts_like_call(unsigned op) { return op == OP_CALL || (op >= OP_BARRIER && op < OP_PREFETCH); }
// These have no expansion: a target has the instruction, or refuses it.
static inline bool needs_platform(unsigned op) { return op >= OP_ATOMIC_LOAD && op <= OP_THREAD_ADDRESS; }
static inline bool is_atomic(unsigned op) { return op >= OP_ATOMIC_LOAD && op <= OP_ATOMIC_FENCE; }
static inline bool is_about_frame(unsigned op) { return op >= OP_VA_START && op <= OP_RETURN_ADDRESS; }
// Whether it neither gives nor stores a value.
static inline bool has_no_type(unsigned op) {
    return is_barrier(op) || op == OP_ATOMIC_FENCE || op == OP_VA_START || op == OP_STACK_RESTORE || op == OP_PREFETCH;
}

// The `aux` of an atomic operation, with the meanings of C11.
typedef enum { ORDER_SEQ_CST, ORDER_RELAXED, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL } Ordering;
// That of a prefetch is the nearest cache that is to keep the line, plus PREFETCH_TO_WRITE.
enum { PREFETCH_L1, PREFETCH_L2, PREFETCH_L3, PREFETCH_ONCE, PREFETCH_TO_WRITE };
// The names of those values, which end with NULL; or NULL for any other operation.
const char *const *variant_names(unsigned op);

typedef struct Builder Builder;
typedef struct Node Node;
typedef uint32_t Ref; // a node's index in its function; 0 is none

typedef struct {
    const char *name;
    uint8_t operand_count, signature, traits;
    // Target nodes only: builds the same value from generic operations.
    Ref (*meaning)(Builder *builder, const Node *node);
} OpInfo;

extern const OpInfo generic_ops[OP_FIRST_TARGET];

// The nodes of one target; entry 0 is OP_FIRST_TARGET.
typedef struct {
    const OpInfo *ops;
    uint32_t count;
} OpTable;

// A condition is the set of outcomes for which it holds.
typedef enum {
    IF_EQUAL = 1,
    IF_GREATER = 2,
    IF_LESS = 4,
    IF_UNORDERED = 8,  // floats
    COND_UNSIGNED = 8, // integers
    COND_INTEGER = 16,

    COND_FOEQ = 1,
    COND_FOGT,
    COND_FOGE,
    COND_FOLT,
    COND_FOLE,
    COND_FONE,
    COND_FORD,
    COND_FUNO,
    COND_FUEQ,
    COND_FUGT,
    COND_FUGE,
    COND_FULT,
    COND_FULE,
    COND_FUNE,
    COND_EQ = 17,
    COND_SGT,
    COND_SGE,
    COND_SLT,
    COND_SLE,
    COND_NE,
    COND_UGT = 26,
    COND_UGE,
    COND_ULT,
    COND_ULE,
    COND_LIMIT
} Cond;

static inline Cond inverse_cond(Cond cond) { return (Cond)(cond ^ (cond & COND_INTEGER ? 7 : 15)); }
static inline Cond swapped_cond(Cond cond) { return (Cond)((cond & ~6) | (cond & 2) << 1 | (cond & 4) >> 1); }
// As in the text: "slt", "oeq". NULL if `cond` is no condition.
const char *cond_name(Cond cond);
// The bits that leave any other operand of a reduction's operation unchanged.
uint64_t reduction_identity(Op op, Type type);
// The same for a reduce or accumulate, among the values that its flags allow. It pads the lanes that are off.
uint64_t identity_of(const Node *reduction);

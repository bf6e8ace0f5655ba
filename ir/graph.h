// A function is one array of nodes and one of blocks.
//
// Invariants, which let every pass be a single sweep over the node array:
//  - a node's operands have lower indices than the node, and their blocks dominate its block;
//  - the nodes of a block are those that name it, and they run in index order;
//  - a node that nothing uses and that has no effect is dead: it may stay in the array, and nobody runs or prints it.
#pragma once

#include "ir/op.h"
#include "support/interner.h"

typedef uint32_t BlockId; // 0 is the entry block, which no edge targets
typedef uint32_t ListId;  // in Function.lists
typedef uint32_t SymbolId;
typedef uint32_t Features; // a bit for each entry of Machine.optional
typedef struct Module Module;
typedef struct Cfg Cfg;
typedef struct GivenNames GivenNames;

enum { NO_BLOCK = INT32_MAX };

enum {
    // Integer operations, trunc and ptradd: the result is unspecified where the promise fails.
    FLAG_NSW = 1 << 0, // no signed wrap; a trunc keeps the signed value
    FLAG_NUW = 1 << 1, // no unsigned wrap; a trunc keeps the unsigned value
    // Float operations.
    FLAG_NNAN = 1 << 2,
    FLAG_NINF = 1 << 3,
    FLAG_NSZ = 1 << 4,
    FLAG_ARCP = 1 << 5,
    FLAG_CONTRACT = 1 << 6,
    FLAG_REASSOC = 1 << 7,
    FLAG_AFN = 1 << 8,
    // Memory accesses.
    FLAG_VOLATILE = 1 << 9,
    FLAG_UNORDERED = 1 << 10, // any lane of a scatter may win
    // Parameters of the entry block, and arguments.
    FLAG_NOALIAS = 1 << 11,
    FLAG_BYVAL = 1 << 12,    // the address of `aux` bytes that are passed as a copy on the stack; see byval_aux
    FLAG_SRET = 1 << 13,     // the address where the result goes
    FLAG_VARIADIC = 1 << 14, // an argument past the named ones; also a call of a variadic function
    FLAG_RECORD = 1 << 15,   // the first of the members of a small record that is passed by value; see byval_aux
    // A packed mask that comes from the pool rather than an immediate.
    FLAG_POOLED = 1 << 15,
    // A predicate whose length is what the machine's length register gets; `legal` in the text.
    FLAG_LEGAL_LENGTH = 1 << 15,
};

// The `aux` of a call.
enum {
    CALL_MUST_TAIL = 1 << 0,     // takes over the caller's frame: its block does nothing more but return its results
    CALL_RETURNS_TWICE = 1 << 1, // like setjmp
    CALL_FLAG_COUNT = 2,         // of those that are a word in the text
    // It also comes back if the callee throws. Its last two results are the exception, which is else null, and the
    // number of the clause that took it. Its list holds CatchClauses.
    CALL_CATCHES = 1 << 2,
    // It has no callee. Its list holds a template and its constraints as LLVM writes them, each ended by a zero.
    CALL_ASSEMBLY = 1 << 3,
    CALL_INTEL_SYNTAX = 1 << 4,
    CALL_USES_STACK = 1 << 5, // the assembly may push and call
    CALL_MAY_TAIL = 1 << 6,   // the callee needs nothing of the caller's frame; the text does not keep this
    CALL_LIST_SHIFT = 7,      // the other bits are its list
};

enum { LANDING_RESULTS = 2, MAX_CLAUSE_NUMBER = 1 << 20 };

// A filter takes every exception but those of the `allow` clauses after it, and gives a negative number.
typedef enum { CLAUSE_CLEANUP, CLAUSE_CATCH, CLAUSE_FILTER, CLAUSE_ALLOW, CLAUSE_KINDS } ClauseKind;

typedef struct {
    uint32_t kind;
    uint32_t number; // of a catch or allow: from 1, and in one module always with the same type
    uint32_t type;   // 1 + the symbol of data that holds the address of the language's description; 0 for any type
} CatchClause;

enum { MAX_ALIGNMENT = 1 << 15, MAX_BYVAL_SIZE = (1 << 28) - 1 };

// What a memory access says about its addresses.
typedef struct {
    uint32_t align_log2 : 4;     // of the whole access; of each lane if strided, gathered or scattered
    uint32_t scale_log2 : 2;     // gather, scatter: offsets count 1, 2, 4 or 8 bytes
    uint32_t signed_offsets : 1; // gather, scatter
    uint32_t narrow_lane : 4;    // gather, scatter: the integer Lane in memory if narrower than the value's, else 0
    uint32_t sign_extends : 1;   // gather from a narrow lane
    uint32_t unused : 4;
    uint32_t region : 16; // derived, and not in the text: accesses in two different regions other than 0 never overlap
} Access;

// `aux` by operation:
//   lanes           a list of uint64_t, the bits of each lane
//   packed          a list of uint64_t, 64 lanes in each
//   shuffle         a list of int16_t; ANY_LANE is unspecified. Both operands have one type, of any lane count
//   native_shuffle  the same, and `flags` is the row of the target's table
//   symbol, slot    which one
//   compares        a Cond
//   slice, field    the offset in lanes
//   reduce, accumulate  the Op that joins
//   call            its CALL_ flags, and perhaps a list
//   atomics, prefetch  see variant_names
//   result          which one, from 0
//   param, argument     byval_aux, if FLAG_BYVAL; with FLAG_RECORD, the size counts members
//   target nodes    an immediate
//   accesses        `access`. The second form of gather and scatter has an integer constant as its base, and addresses
//                   as offsets
struct Node {
    uint16_t op, flags;
    Type type;     // LANE_VOID for a store, scatter, call, argument or predicate
    Ref args[3];   // 0 where absent. A const keeps its bits here instead: see const_bits
    Ref predicate; // 0 if all lanes are active
    union {
        uint32_t aux;
        Access access;
    };
    BlockId block; // NO_BLOCK for a constant
    uint32_t line : 29;
    uint32_t is_effect : 1; // has_effect, noted by the builder
    uint32_t marks : 2;     // see Rewrite.skips
};

enum { MARK_COMBINED = 1, MARK_LEGAL = 2 };

enum { ANY_LANE = -1 };
// The operands of a predicate. The length is an integer of any width; a pass-through has the type of the result.
enum { PREDICATE_MASK, PREDICATE_LENGTH, PREDICATE_ELSE };

static inline uint32_t byval_aux(uint32_t size, unsigned align_log2) { return size << 4 | align_log2; }
static inline uint32_t byval_size(const Node *node) { return node->aux >> 4; }
static inline uint32_t byval_alignment(const Node *node) { return 1U << (node->aux & 15); }

typedef ARRAY(Ref) Refs;

typedef struct {
    BlockId target; // NO_BLOCK for a return
    Refs args;
    uint64_t value; // of a switch's case, extended with zeros
} Edge;

typedef enum {
    EXIT_NONE,        // still being built
    EXIT_JUMP,        // one edge
    EXIT_BRANCH,      // edge 0 if `value` is true, else edge 1
    EXIT_SWITCH,      // the case that equals `value`, else edge 0
    EXIT_RETURN,      // one edge, whose arguments are the results
    EXIT_UNREACHABLE, // traps
} ExitKind;

typedef struct {
    Refs params;
    ExitKind exit;
    Ref value;
    ARRAY(Edge) edges;
    uint32_t line;  // of the exit
    bool is_rare;   // derived, and not in the text: it runs about once for all the trips of its loop, or on a throw
    Ref last_write; // the latest node here that may change memory
} Block;

typedef struct {
    uint32_t size, alignment;
    bool is_argument; // holds the copy that one byval argument passes
} Slot;

typedef struct {
    const Module *module;
    const OpInfo *target_ops; // the module's
    Arena *arena;
    SymbolId symbol;
    uint32_t line;
    ARRAY(Node) nodes; // node 0 is a placeholder of OP_NONE
    ARRAY(Block) blocks;
    ARRAY(Slot) slots;
    ARRAY(Type) results;
    Interner lists;
    GivenNames *names;       // NULL if it has none; see names.h
    const Cfg *last_cfg;     // see current_cfg
    uint32_t lane_mask_line; // of an instruction in the text that has lanes for a mask, or 0
    bool has_frozen;         // the input has a freeze, or had one
} Function;

Function *new_function(const Module *module, Arena *arena, SymbolId symbol);
// A tight copy that shares nothing with the original.
Function *copy_function(const Function *function, Arena *arena);
BlockId add_block(Function *function);
uint32_t add_slot(Function *function, uint32_t size, uint32_t alignment);
// The edge stays where it is until the block gets another one.
Edge *add_edge(Function *function, BlockId from, BlockId target);

static inline const OpInfo *op_info(const Function *function, unsigned op) {
    return op < OP_FIRST_TARGET ? &generic_ops[op] : &function->target_ops[op - OP_FIRST_TARGET];
}

static inline Node *node_at(const Function *function, Ref ref) { return &function->nodes.items[ref]; }
static inline Block *block_at(const Function *function, BlockId id) { return &function->blocks.items[id]; }
static inline bool has_trait(const Function *function, const Node *node, unsigned traits) {
    return op_info(function, node->op)->traits & traits;
}
static inline unsigned operand_count(const Function *function, const Node *node) {
    return op_info(function, node->op)->operand_count;
}
// Whether the node must run even if nothing uses it.
static inline bool has_effect(const Function *function, const Node *node) {
    return has_trait(function, node, TRAIT_WRITES | (node->flags & FLAG_VOLATILE ? TRAIT_READS : 0));
}
// One part of a node's predicate, or 0.
static inline Ref predicate_part(const Function *function, const Node *node, unsigned part) {
    return node_at(function, node->predicate)->args[part];
}

static inline bool is_constant(const Node *node) { return node->op == OP_CONST || node->op == OP_LANES; }
// Extended with zeros.
static inline uint64_t const_bits(const Node *node) { return node->args[0] | (uint64_t)node->args[1] << 32; }
static inline int64_t const_signed(const Node *node) { return sign_extend(const_bits(node), lane_bits(node->type)); }
static inline const void *list_items(const Function *function, ListId list) {
    return interned(&function->lists, list)->bytes;
}
static inline const Interned *list_of_call(const Function *function, const Node *call) {
    return interned(&function->lists, call->aux >> CALL_LIST_SHIFT);
}
static inline const int16_t *shuffle_lanes(const Function *function, const Node *node) {
    return list_items(function, node->aux);
}

// One lane of a const, lanes or packed node.
static inline uint64_t constant_lane(const Function *function, const Node *node, unsigned lane) {
    if (node->op == OP_CONST) return const_bits(node);
    const uint64_t *words = list_items(function, node->aux);
    return node->op == OP_PACKED ? words[lane / 64] >> lane % 64 & 1 : words[lane];
}

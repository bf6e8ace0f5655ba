// The one way to make nodes. It folds constants, puts operands in a fixed order, lets the running pass rewrite the
// node, and shares it with an equal one that is already there.
#pragma once

#include "ir/cfg.h"
#include "ir/machine.h"

// Where a rule is written. rulegen makes one for each.
typedef struct {
    const char *name, *file;
    bool is_optional; // a combine
    uint32_t line;
} Rule;

typedef struct RuleLog RuleLog;
typedef struct KnownBits KnownBits;

// What one thread remembers from function to function. It saves time, and never changes a result.
typedef struct {
    Arena *arena;
    struct ShufflePlans *shuffle_plans;
    struct TypeTable *types;
} Memo;

struct Builder {
    Function *function;
    BlockId block;  // where new nodes go
    uint32_t line;  // and the source line that they get
    unsigned marks; // and their marks
    Arena *scratch;
    const Machine *machine; // NULL without a target
    const Cfg *cfg;         // lets nodes be shared between blocks; may be NULL
    RuleSet *rewrite;       // sees each node before it is added; may be NULL
    Memo *memo;             // may be NULL
    RuleLog *log;           // may be NULL
    Refs uses;              // by node, as far as the running pass knows; may be shorter than the function
    KnownBits *known;       // by node; the cache of passes/known_bits.h
    uint32_t known_count;
    Ref *table;
    uint32_t table_mask, table_room; // it grows when half full
};

// `scratch` must last as long as the builder. The function's present nodes are not shared with new ones.
void builder_init(Builder *builder, Function *function, Arena *scratch, uint32_t expected_nodes);

// The outgrown array lasts as long as the scratch memory, so pointers to nodes stay good.
void reserve_nodes(Builder *builder, uint64_t capacity);

// The value of `node`, which needs no block or line. For a store or call, the node itself.
// The first form leaves `node` in its canonical form, and saves a copy.
Ref build_in_place(Builder *builder, Node *node);
static inline Ref build(Builder *builder, const Node *node) {
    Node copy = *node;
    return build_in_place(builder, &copy);
}
// The same without folding or rewriting.
Ref build_verbatim(Builder *builder, const Node *node);
// For a node that is known to be in canonical form.
static inline Ref build_folded(Builder *builder, const Node *node) {
    Ref value = builder->rewrite ? builder->rewrite(builder, node) : 0;
    return value ? value : build_verbatim(builder, node);
}
// Verbatim, and without sharing. Not for constants.
Ref build_unshared(Builder *builder, const Node *node);

static inline const Node *node_of(const Builder *builder, Ref ref) { return node_at(builder->function, ref); }
static inline Type type_of(const Builder *builder, Ref ref) { return node_of(builder, ref)->type; }
static inline bool is_zero_constant(const Builder *builder, Ref value) {
    return node_of(builder, value)->op == OP_CONST && !const_bits(node_of(builder, value));
}
// Whether replacing this value's user would leave it dead.
static inline bool is_used_once(const Builder *builder, Ref ref) {
    return ref >= builder->uses.count || builder->uses.items[ref] <= 1;
}

static inline Ref build_op(Builder *builder, unsigned op, Type type, Ref a, Ref b, Ref c, uint32_t aux) {
    return build_in_place(builder, &(Node){.op = (uint16_t)op, .type = type, .args = {a, b, c}, .aux = aux});
}
static inline Ref build_unary(Builder *builder, Op op, Ref a) {
    return build_op(builder, op, type_of(builder, a), a, 0, 0, 0);
}
static inline Ref build_binary(Builder *builder, Op op, Ref a, Ref b) {
    return build_op(builder, op, type_of(builder, a), a, b, 0, 0);
}
// A cast to the operand's own type is the operand.
static inline Ref build_cast(Builder *builder, Op op, Type type, Ref a) {
    return build_op(builder, op, type, a, 0, 0, 0);
}
static inline Ref build_select(Builder *builder, Ref condition, Ref a, Ref b) {
    return build_op(builder, OP_SELECT, type_of(builder, a), condition, a, b, 0);
}
static inline Ref build_compare(Builder *builder, Cond cond, Ref a, Ref b) {
    return build_op(builder, cond & COND_INTEGER ? OP_ICMP : OP_FCMP, mask_of(type_of(builder, a)), a, b, 0, cond);
}
static inline Ref build_slice(Builder *builder, Ref a, unsigned offset, unsigned count) {
    return build_op(builder, OP_SLICE, vector_of(type_of(builder, a), count), a, 0, 0, offset);
}
static inline Ref build_concat(Builder *builder, Ref a, Ref b) {
    unsigned count = lane_count(type_of(builder, a)) + lane_count(type_of(builder, b));
    return build_op(builder, OP_CONCAT, vector_of(type_of(builder, a), count), a, b, 0, 0);
}

// `bits` is cut to the lane width.
Ref build_const(Builder *builder, Type type, uint64_t bits);
static inline Ref build_with_number(Builder *builder, Op op, Ref a, uint64_t bits) {
    return build_binary(builder, op, a, build_const(builder, type_of(builder, a), bits));
}
// `value` is rounded to the float type.
Ref build_float(Builder *builder, Type type, double value);
// One entry for each lane, already cut to the lane width. Gives a const if all are equal.
Ref build_lanes(Builder *builder, Type type, const uint64_t *lanes);
Ref build_undef(Builder *builder, Type type);
Ref build_not(Builder *builder, Ref a);
// Truncates or extends the lanes of an integer to those of `type`.
Ref build_resize(Builder *builder, Type type, Ref a, bool is_signed);
Ref build_extract(Builder *builder, Ref vector, unsigned lane);
Ref build_insert(Builder *builder, Ref vector, Ref scalar, unsigned lane);
// `b` may be 0 if no lane comes from it.
Ref build_shuffle(Builder *builder, Ref a, Ref b, const int16_t *lanes, unsigned count);
// For Node.predicate. Any part may be 0; the result is 0 if every lane is active.
Ref build_predicate(Builder *builder, Ref mask, Ref length, Ref otherwise);
// Adds a parameter to a block.
Ref build_param(Builder *builder, BlockId block, Type type);

// Takes back the stores and other effects from node `first` on. What else a rule has built in vain dies by itself.
void retract_effects(Builder *builder, Ref first);

// Whether a load built now would read what this one did.
bool can_reload(const Builder *builder, Ref load);

// Generated code calls this when a rule has matched; false means that the rule must not fire.
// Rules are passed in pieces, since thousands of static ones would each need relocating at start-up.
RARE bool log_rule(Builder *builder, const char *name, const char *file, bool is_optional, uint32_t line);
static inline bool rule_fires(Builder *builder, Rule rule) {
    return !builder->log || log_rule(builder, rule.name, rule.file, rule.is_optional, rule.line);
}

// A node passes three stations, and the first that has a value for it ends the trip: fold.c, which also makes it
// canonical; the running pass's hook, whose own nodes come through here again; and a hash table of the nodes so far.
//
// What stays true:
// - A node's operands exist before it does, so the order of the array is an order of execution.
// - An equal node is shared only where it dominates, and a load only if nothing has written to memory since.
// - A node with an effect is never shared, and Block.last_write is the block's latest one.
#include "ir/builder.h"

#include "ir/evaluate.h"
#include "ir/fold.h"

#include <assert.h>

// Two nodes are the same value if they agree up to their block.
enum { KEY_SIZE = offsetof(Node, block) };
enum { WINDOW_BITS = 13, NEAR_PROBES = 4 };

void reserve_nodes(Builder *builder, uint64_t capacity) {
    Function *function = builder->function;
    if (capacity > UINT32_MAX / 4) fail_out_of_memory(function->arena->failure);
    Node *nodes = NEW_ARRAY(function->arena, Node, capacity);
    arena_hand_over(function->arena, builder->scratch, function->nodes.items);
    function->nodes.items = memcpy(nodes, function->nodes.items, function->nodes.count * sizeof(Node));
    function->nodes.capacity = (uint32_t)capacity;
}

void builder_init(Builder *builder, Function *function, Arena *scratch, uint32_t expected_nodes) {
    uint32_t size = (uint32_t)ceil_power_of_two(expected_nodes * UINT64_C(2) + 32);
    *builder = (Builder){.function = function,
                         .scratch = scratch,
                         .table = NEW_ZEROED(scratch, Ref, size),
                         .table_mask = size - 1,
                         .table_room = size / 2};
    uint32_t capacity = function->nodes.count + expected_nodes;
    if (capacity > function->nodes.capacity) reserve_nodes(builder, capacity);
}

// The first operand, which is mostly recent, picks a window of the table, so a long function's stays in the cache.
static inline uint32_t hash_node(const Node *node) {
    uint32_t rest = node->args[1] + (node->args[2] << 11) + node->predicate + (node->aux << 5) + (node->type << 14);
    uint32_t mixed = (node->args[0] + ((uint32_t)node->op << 24) + rest * 0xc2b2ae3dU) * 0x9e3779b9U;
    return node->args[0] * 4 + (mixed >> (32 - WINDOW_BITS));
}

static inline Ref *find_bucket(const Builder *builder, const Node *node, uint32_t hash) {
    // A value with very many users fills its window, so later probes leave it.
    for (uint32_t at = hash, probes = 0;; at += ++probes < NEAR_PROBES ? 1 : hash * 0x9e3779b9U | 1) {
        Ref *bucket = &builder->table[at & builder->table_mask];
        if (!*bucket || !memcmp(node_of(builder, *bucket), node, KEY_SIZE)) return bucket;
    }
}

static void grow_table(Builder *builder) {
    const Ref *old = builder->table;
    uint32_t old_size = builder->table_mask + 1;
    builder->table = NEW_ZEROED(builder->scratch, Ref, old_size * 4);
    builder->table_mask = old_size * 4 - 1;
    builder->table_room = old_size * 3 / 2;
    for (uint32_t i = 0; i < old_size; i++) {
        const Node *node = node_of(builder, old[i]);
        if (old[i]) *find_bucket(builder, node, hash_node(node)) = old[i];
    }
}

bool can_reload(const Builder *builder, Ref load) {
    const Node *node = node_of(builder, load);
    return node->block == builder->block && !(node->flags & FLAG_VOLATILE) &&
           load > block_at(builder->function, builder->block)->last_write;
}

static inline bool can_share(const Builder *builder, Ref ref) {
    const Node *node = node_of(builder, ref);
    BlockId home = node->block;
    // A predicate or argument is part of its user, so it stays in the user's block. A byval argument reads memory.
    if (!node->type) return node->flags & FLAG_BYVAL ? can_reload(builder, ref) : home == builder->block;
    if (has_trait(builder->function, node, TRAIT_READS)) return can_reload(builder, ref);
    if (home == builder->block || home == NO_BLOCK || home == 0) return true;
    const Cfg *cfg = builder->cfg;
    return cfg && home < cfg->block_count && builder->block < cfg->block_count && dominates(cfg, home, builder->block);
}

static inline bool is_floating(const Node *node) { return node->op < OP_PARAM; }
static inline bool has_room(const Function *function) { return function->nodes.count < function->nodes.capacity; }

RARE static void grow_nodes(Builder *builder) {
    reserve_nodes(builder, builder->function->nodes.capacity * UINT64_C(2));
}

static inline Ref append(Builder *builder, const Node *node, BlockId block) {
    Function *function = builder->function;
    Ref ref = function->nodes.count++;
    assert(ref < function->nodes.capacity && node->predicate < ref);
    assert(is_floating(node) || (node->args[0] < ref && node->args[1] < ref && node->args[2] < ref));
    Node *added = memcpy(node_at(function, ref), node, KEY_SIZE);
    added->block = block;
    added->line = builder->line;
    added->is_effect = false;
    added->marks = builder->marks;
    return ref;
}

// Its caller ends with it, so the common path, on which nothing grows, needs no frame.
APART static Ref grow_and_build(Builder *builder, const Node *node) {
    if (has_room(builder->function))
        grow_table(builder);
    else
        grow_nodes(builder);
    return build_verbatim(builder, node);
}

static inline Ref add_to_table(Builder *builder, const Node *node, Ref *bucket) {
    builder->table_room--;
    *bucket = builder->function->nodes.count;
    return append(builder, node, is_floating(node) ? NO_BLOCK : builder->block);
}

APART static Ref build_after_collision(Builder *builder, const Node *node, uint32_t hash) {
    Ref *bucket = find_bucket(builder, node, hash);
    if (!*bucket) return add_to_table(builder, node, bucket);
    if (is_floating(node) || can_share(builder, *bucket)) return *bucket;
    return *bucket = append(builder, node, builder->block);
}

Ref build_verbatim(Builder *builder, const Node *node) {
    if (!has_room(builder->function) || !builder->table_room) return grow_and_build(builder, node);
    if (node->op >= OP_LOAD && has_effect(builder->function, node)) return build_unshared(builder, node);
    uint32_t hash = hash_node(node);
    Ref *bucket = &builder->table[hash & builder->table_mask];
    return *bucket ? build_after_collision(builder, node, hash) : add_to_table(builder, node, bucket);
}

Ref build_unshared(Builder *builder, const Node *node) {
    Function *function = builder->function;
    if (!has_room(function)) grow_nodes(builder);
    Ref ref = append(builder, node, builder->block);
    if (node->op < OP_LOAD || !has_effect(function, node)) return ref;
    node_at(function, ref)->is_effect = true;
    return block_at(function, builder->block)->last_write = ref;
}

static bool is_effect_here(const Builder *builder, Ref ref) {
    return node_of(builder, ref)->block == builder->block && node_of(builder, ref)->is_effect;
}

void retract_effects(Builder *builder, Ref first) {
    Function *function = builder->function;
    Ref *last_write = &block_at(function, builder->block)->last_write;
    if (*last_write < first) return;
    for (; *last_write && (*last_write >= first || !is_effect_here(builder, *last_write)); --*last_write) {
        Node *node = node_at(function, *last_write);
        if (!is_effect_here(builder, *last_write)) continue;
        // A volatile load may have users, though only dead ones.
        *node = node->type ? (Node){.op = OP_UNDEF, .type = node->type} : (Node){0};
        node->block = NO_BLOCK;
    }
}

Ref build_in_place(Builder *builder, Node *node) {
    Ref value = fold_node(builder, node);
    return value ? value : build_folded(builder, node);
}

Ref build_const(Builder *builder, Type type, uint64_t bits) {
    bits &= lane_ones(type);
    return build_verbatim(builder, &(Node){.op = OP_CONST, .type = type, .args = {(Ref)bits, (Ref)(bits >> 32)}});
}

Ref build_float(Builder *builder, Type type, double value) {
    return build_const(builder, type, float_bits(type, value));
}

Ref build_lanes(Builder *builder, Type type, const uint64_t *lanes) {
    unsigned count = lane_count(type), same = 1;
    while (same < count && lanes[same] == lanes[0]) same++;
    if (same == count) return build_const(builder, type, lanes[0]);
    ListId list = intern(&builder->function->lists, builder->function->arena, lanes, count * sizeof *lanes);
    return build_verbatim(builder, &(Node){.op = OP_LANES, .type = type, .aux = list});
}

Ref build_undef(Builder *builder, Type type) { return build_verbatim(builder, &(Node){.op = OP_UNDEF, .type = type}); }

Ref build_not(Builder *builder, Ref a) {
    return build_binary(builder, OP_XOR, a, build_const(builder, type_of(builder, a), ~UINT64_C(0)));
}

Ref build_resize(Builder *builder, Type type, Ref a, bool is_signed) {
    Type from = type_of(builder, a);
    return build_cast(builder,
                      lane_bits(type) < lane_bits(from) ? OP_TRUNC
                      : is_signed                       ? OP_SEXT
                                                        : OP_ZEXT,
                      with_lane(from, type), a);
}

Ref build_extract(Builder *builder, Ref vector, unsigned lane) {
    return build_op(builder, OP_EXTRACT, lane_of(type_of(builder, vector)), vector,
                    build_const(builder, LANE_I32, lane), 0, 0);
}

Ref build_insert(Builder *builder, Ref vector, Ref scalar, unsigned lane) {
    return build_op(builder, OP_INSERT, type_of(builder, vector), vector, scalar, build_const(builder, LANE_I32, lane),
                    0);
}

Ref build_shuffle(Builder *builder, Ref a, Ref b, const int16_t *lanes, unsigned count) {
    Type source = type_of(builder, a);
    ListId list = intern(&builder->function->lists, builder->function->arena, lanes, count * sizeof *lanes);
    return build_op(builder, OP_SHUFFLE, vector_of(source, count), a, b ? b : build_undef(builder, source), 0, list);
}

Ref build_predicate(Builder *builder, Ref mask, Ref length, Ref otherwise) {
    const Node *lanes = node_of(builder, mask);
    if (lanes->op == OP_CONST && const_bits(lanes)) mask = 0;
    if (node_of(builder, otherwise)->op == OP_UNDEF) otherwise = 0;
    if (!mask && !length) return 0;
    return build_verbatim(builder, &(Node){.op = OP_PREDICATE, .args = {mask, length, otherwise}});
}

Ref build_param(Builder *builder, BlockId block, Type type) {
    if (!has_room(builder->function)) grow_nodes(builder);
    Ref param = append(builder, &(Node){.op = OP_PARAM, .type = type}, block);
    PUSH(builder->function->arena, block_at(builder->function, block)->params, param);
    return param;
}

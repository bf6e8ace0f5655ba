// A load or store with only a length, on a machine that could mask it only lane by lane.
#include "ir/alias.h"
#include "legalize/legalizer.h"
#include "legalize/slot_table.h"

enum { MIN_LANES_FOR_PIECES = 5, WORD_BYTES = 4 };

static bool can_mask(Builder *builder, Lane lane, Ref address) {
    Type whole = vector_of(lane, builder->machine->max_lanes[lane]);
    Node masked = {.op = OP_LOAD, .type = whole, .args = {address}};
    masked.predicate = build_predicate(builder, build_undef(builder, as_integer(whole)), 0, 0);
    return builder->machine->is_native(builder, &masked);
}

bool is_access_by_pieces(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node);
    bool is_contiguous = node->op == OP_LOAD || node->op == OP_STORE;
    if (!is_contiguous || !has_mask_in_lanes(builder->machine, type) || node->flags & FLAG_VOLATILE) return false;
    if (predicate_part(builder->function, node, PREDICATE_MASK) || is_mask(type) ||
        lane_count(type) < MIN_LANES_FOR_PIECES)
        return false;
    return !can_mask(builder, lane_of(type), node->args[address_operand(node)]);
}

// There is one piece for each binary digit of the number of bytes. Where a digit is 0, a slot stands in for memory.
typedef struct {
    Builder *builder;
    Table table;
    Ref address, bytes;
    unsigned align_log2;
} Pieces;

static Ref apply(const Pieces *pieces, Op op, Ref value, uint64_t number) {
    return build_binary(pieces->builder, op, value,
                        build_const(pieces->builder, type_of(pieces->builder, value), number));
}

static Ref has_piece(const Pieces *pieces, uint64_t size) {
    Ref digit = apply(pieces, OP_AND, pieces->bytes, size);
    return build_compare(pieces->builder, COND_NE, digit, build_const(pieces->builder, pieces->table.address_type, 0));
}

static Ref offset_of(const Pieces *pieces, uint64_t size) {
    uint64_t room = pieces->table.room << pieces->table.lane_log2;
    return apply(pieces, OP_AND, pieces->bytes, -2 * size & (room - 1));
}

static Ref in_slot(const Pieces *pieces, uint64_t size) {
    return build_binary(pieces->builder, OP_ADD, pieces->table.address, offset_of(pieces, size));
}

static Ref in_memory(const Pieces *pieces, uint64_t size) {
    Ref base = build_select(pieces->builder, has_piece(pieces, size), pieces->address, pieces->table.address);
    return build_binary(pieces->builder, OP_ADD, base, offset_of(pieces, size));
}

// Between memory and the slot: all the pieces of at most `most_lanes`.
static void copy_pieces(const Pieces *pieces, unsigned most_lanes, bool is_store) {
    const Table *table = &pieces->table;
    for (unsigned lanes = most_lanes; lanes; lanes /= 2) {
        unsigned size = lanes << table->lane_log2;
        Ref ends[2] = {in_memory(pieces, size), in_slot(pieces, size)};
        Type type = size <= type_bytes(table->address_type) ? integer_lane(size * 8) : vector_of(table->type, lanes);
        Ref piece = load_from(pieces->builder, type, ends[is_store], pieces->align_log2);
        store_to(pieces->builder, piece, ends[!is_store], pieces->align_log2);
    }
}

// The bytes after the last whole word. They stay out of the slot, since a wide load of narrow stores would stall.
static Ref load_last_word(const Pieces *pieces) {
    Builder *builder = pieces->builder;
    Ref half =
        build_resize(builder, LANE_I32, load_from(builder, LANE_I16, in_memory(pieces, 2), pieces->align_log2), false);
    if (pieces->table.lane_log2) return half;
    Ref byte = build_resize(builder, LANE_I32, load_from(builder, LANE_I8, in_memory(pieces, 1), 0), false);
    return build_select(builder, has_piece(pieces, 2),
                        build_binary(builder, OP_OR, half, apply(pieces, OP_SHL, byte, 16)), byte);
}

// Whole words go under a mask, which leaves at most two pieces.
static Ref access_by_words(const Pieces *pieces, const Node *node, Ref stored) {
    Builder *builder = pieces->builder;
    const Table *table = &pieces->table;
    Type words = vector_of(LANE_I32, (table->room << table->lane_log2) / WORD_BYTES);
    Ref count = build_resize(builder, LANE_I32, apply(pieces, OP_LSHR, pieces->bytes, floor_log2(WORD_BYTES)), false);
    Node access = *node;
    if (stored) {
        copy_pieces(pieces, WORD_BYTES / 2 >> table->lane_log2, true);
        access.args[0] = build_cast(builder, OP_BITCAST, words, stored);
        access.predicate = build_predicate(builder, 0, count, 0);
        return build(builder, &access);
    }
    access.type = words;
    access.predicate = build_predicate(builder, 0, count, build_cast(builder, OP_SPLAT, words, load_last_word(pieces)));
    return build_cast(builder, OP_BITCAST, vector_of(node->type, table->room), build(builder, &access));
}

Ref access_by_pieces(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node);
    Table table = new_table(builder, type);
    Pieces pieces = {builder, table, node->args[address_operand(node)], 0,
                     (unsigned)min_of(node->access.align_log2, table.lane_log2)};
    Ref length = predicate_part(builder->function, node, PREDICATE_LENGTH);
    length = widen_length(builder, length);
    length = build_resize(builder, table.address_type, apply(&pieces, OP_UMIN, length, lane_count(type)), false);
    pieces.bytes = apply(&pieces, OP_SHL, length, table.lane_log2);

    Ref value = node->op == OP_STORE ? build_slice(builder, node->args[0], 0, table.room) : 0;
    if (value) store_to(builder, value, table.address, table.align_log2);
    if (lane_bits(type) < WORD_BYTES * 8 && can_mask(builder, LANE_I32, pieces.address)) {
        value = access_by_words(&pieces, node, value);
    } else {
        copy_pieces(&pieces, 1U << floor_log2(lane_count(type)), value);
        if (!value) value = load_from(builder, vector_of(type, table.room), table.address, table.align_log2);
    }
    if (node->op == OP_STORE) return build_undef(builder, type);
    value = build_slice(builder, value, 0, lane_count(type));
    Ref otherwise = predicate_part(builder->function, node, PREDICATE_ELSE);
    return otherwise ? build_select(builder, build_cast(builder, OP_FIRST, mask_of(type), length), value, otherwise)
                     : value;
}

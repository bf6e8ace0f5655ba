// Moving single lanes about, and the last resorts: lane by lane, and through memory.
#include "ir/alias.h"
#include "legalize/legalizer.h"

enum { MIN_LANES_FOR_PIECES = 5 };

Ref lane_by_lane(Builder *builder, const Node *node) {
    if (lane_count(node->type) > 1) remark_lane_by_lane(builder, node);
    unsigned signature = op_info(builder->function, node->op)->signature;
    bool is_test = signature == SIGNATURE_COMPARE || signature == SIGNATURE_INTEGER_TEST;
    Ref result = build_undef(builder, node->type);
    for (unsigned lane = 0; lane < lane_count(node->type); lane++) {
        Node scalar = *node;
        scalar.type = is_test ? LANE_I1 : lane_of(node->type);
        for (unsigned i = 0; i < 3; i++)
            if (is_vector(type_of(builder, node->args[i])))
                scalar.args[i] = build_extract(builder, node->args[i], lane);
        if (node->op == OP_SELECT) scalar.args[0] = build_resize(builder, LANE_I1, scalar.args[0], false);
        Ref value = build(builder, &scalar);
        result = build_insert(builder, result, is_test ? build_resize(builder, node->type, value, true) : value, lane);
    }
    return result;
}

Ref blend_lane(Builder *builder, Ref a, Ref b, unsigned lane) {
    unsigned count = lane_count(type_of(builder, a));
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++) picks[i] = (int16_t)(i == lane ? count + i : i);
    return build_shuffle(builder, a, b, picks, count);
}

Ref insert_by_select(Builder *builder, const Node *node) {
    unsigned count = lane_count(node->type);
    Ref everywhere = build_cast(builder, OP_SPLAT, node->type, node->args[1]);
    const Node *index = node_of(builder, node->args[2]);
    if (index->op == OP_CONST) return blend_lane(builder, node->args[0], everywhere, (unsigned)const_bits(index));
    int64_t bits = max_of(held_lane_bits(builder->machine, node->type), count > 256 ? 16 : 8);
    Type numbers = with_integer_lanes(node->type, (unsigned)bits);
    Ref wanted = build_cast(builder, OP_SPLAT, numbers, build_resize(builder, numbers, node->args[2], false));
    Ref is_there = build_compare(builder, COND_EQ, build_op(builder, OP_IOTA, numbers, 0, 0, 0, 0), wanted);
    return build_select(builder, is_there, everywhere, node->args[0]);
}

// A stack slot with room for a power of two of lanes, so that masking an index keeps it inside.
typedef struct {
    Ref address;
    Type type, address_type;
    unsigned room, align_log2, lane_log2;
} Table;

static Table new_table(Builder *builder, Type type) {
    Table table = {.type = type, .address_type = integer_lane(builder->machine->pointer_bits)};
    table.room = (unsigned)ceil_power_of_two(lane_count(type));
    table.lane_log2 = floor_log2(lane_bits(type) / 8);
    unsigned size = table.room << table.lane_log2;
    table.align_log2 = floor_log2((uint64_t)min_of(size, builder->machine->stack_alignment));
    table.address = build_verbatim(builder, &(Node){.op = OP_SLOT,
                                                    .type = table.address_type,
                                                    .aux = add_slot(builder->function, size, 1U << table.align_log2)});
    return table;
}

static Ref load_from(Builder *builder, Type type, Ref address, unsigned align_log2) {
    return build(builder,
                 &(Node){.op = OP_LOAD, .type = type, .args = {address}, .access = {.align_log2 = align_log2}});
}

static void store_to(Builder *builder, Ref value, Ref address, unsigned align_log2) {
    build(builder, &(Node){.op = OP_STORE, .args = {value, address}, .access = {.align_log2 = align_log2}});
}

static Ref entry_address(Builder *builder, const Table *table, Ref index) {
    Ref shift = build_const(builder, table->address_type, table->lane_log2);
    return build_binary(builder, OP_ADD, table->address, build_binary(builder, OP_SHL, index, shift));
}

static Ref look_up(Builder *builder, const Table *table, Ref index) {
    index = build_resize(builder, table->address_type, index, false);
    index = build_binary(builder, OP_AND, index, build_const(builder, table->address_type, table->room - 1));
    return load_from(builder, lane_of(table->type), entry_address(builder, table, index), table->lane_log2);
}

// Compress stores each lane where the next picked one belongs, and expand loads each from there.
static Ref move_picked_lanes(Builder *builder, const Node *node, const Table *table) {
    Ref mask = build_cast(builder, OP_TOMASK, mask_of(node->type), node->args[1]);
    Ref picked = build_const(builder, table->address_type, 0), result = build_undef(builder, node->type);
    for (unsigned lane = 0; lane < lane_count(node->type); lane++) {
        Ref address = entry_address(builder, table, picked);
        if (node->op == OP_COMPRESS)
            store_to(builder, build_extract(builder, node->args[0], lane), address, table->lane_log2);
        else
            result =
                build_insert(builder, result, load_from(builder, lane_of(node->type), address, table->lane_log2), lane);
        picked = build_binary(builder, OP_ADD, picked,
                              build_resize(builder, table->address_type, build_extract(builder, mask, lane), false));
    }
    if (node->op == OP_EXPAND) return result;
    return build_slice(builder,
                       load_from(builder, vector_of(node->type, table->room), table->address, table->align_log2), 0,
                       lane_count(node->type));
}

Ref through_memory(Builder *builder, const Node *node) {
    Type source = type_of(builder, node->args[0]);
    if (is_mask(source)) {
        Node wide = *node;
        wide.args[0] = build_resize(
            builder, integer_lane((unsigned)max_of(held_lane_bits(builder->machine, source), 8)), node->args[0], true);
        wide.type = with_lane(node->type, type_of(builder, wide.args[0]));
        return build_resize(builder, LANE_I1, build(builder, &wide), false);
    }
    Table table = new_table(builder, source);
    if (node->op != OP_COMPRESS)
        store_to(builder, build_slice(builder, node->args[0], 0, table.room), table.address, table.align_log2);
    if (node->op == OP_EXTRACT) return look_up(builder, &table, node->args[1]);
    remark_lane_by_lane(builder, node);
    if (node->op != OP_PERMUTE) return move_picked_lanes(builder, node, &table);
    Ref result = build_undef(builder, node->type);
    for (unsigned lane = 0; lane < lane_count(node->type); lane++)
        result =
            build_insert(builder, result, look_up(builder, &table, build_extract(builder, node->args[1], lane)), lane);
    return result;
}

bool is_access_by_pieces(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node);
    bool is_contiguous = node->op == OP_LOAD || node->op == OP_STORE;
    if (!is_contiguous || builder->machine->masks != MASKS_IN_LANES || node->flags & FLAG_VOLATILE) return false;
    if (predicate_part(builder->function, node, PREDICATE_MASK) || is_mask(type) ||
        lane_count(type) < MIN_LANES_FOR_PIECES)
        return false;
    Type whole = vector_of(type, builder->machine->max_lanes[lane_of(type)]);
    Node masked = {.op = OP_LOAD, .type = whole, .args = {node->args[address_operand(node)]}};
    masked.predicate = build_predicate(builder, build_undef(builder, as_integer(whole)), 0, 0);
    return !builder->machine->is_native(builder, &masked);
}

// The active lanes go between memory and a slot, in one piece for each binary digit of the length. Where a digit is 0,
// the slot takes the place of memory.
Ref access_by_pieces(Builder *builder, const Node *node) {
    Type type = governed_type(builder, node);
    bool is_store = node->op == OP_STORE;
    Table table = new_table(builder, type);
    Ref length = predicate_part(builder->function, node, PREDICATE_LENGTH);
    if (lane_bits(type_of(builder, length)) < 32) length = build_resize(builder, LANE_I32, length, false);
    length = build_binary(builder, OP_UMIN, length, build_const(builder, type_of(builder, length), lane_count(type)));
    length = build_resize(builder, table.address_type, length, false);
    Ref bytes = build_binary(builder, OP_SHL, length, build_const(builder, table.address_type, table.lane_log2));
    if (is_store)
        store_to(builder, build_slice(builder, node->args[0], 0, table.room), table.address, table.align_log2);
    unsigned align_log2 = (unsigned)min_of(node->access.align_log2, table.lane_log2);
    for (unsigned lanes = 1U << floor_log2(lane_count(type)); lanes; lanes /= 2) {
        uint64_t size = lanes << table.lane_log2, room = table.room << table.lane_log2;
        Ref digit = build_binary(builder, OP_AND, bytes, build_const(builder, table.address_type, size));
        Ref is_copied = build_compare(builder, COND_NE, digit, build_const(builder, table.address_type, 0));
        Ref offset =
            build_binary(builder, OP_AND, bytes, build_const(builder, table.address_type, -2 * size & (room - 1)));
        Ref outside = build_select(builder, is_copied, node->args[is_store], table.address);
        Ref ends[2] = {build_binary(builder, OP_ADD, outside, offset),
                       build_binary(builder, OP_ADD, table.address, offset)};
        Type piece = size <= type_bytes(table.address_type) ? integer_lane((unsigned)size * 8) : vector_of(type, lanes);
        store_to(builder, load_from(builder, piece, ends[is_store], align_log2), ends[!is_store], align_log2);
    }
    if (is_store) return build_undef(builder, type);
    Ref value = build_slice(builder, load_from(builder, vector_of(type, table.room), table.address, table.align_log2),
                            0, lane_count(type));
    Ref otherwise = predicate_part(builder->function, node, PREDICATE_ELSE);
    return otherwise ? build_select(builder, build_cast(builder, OP_FIRST, mask_of(type), length), value, otherwise)
                     : value;
}

// Moving single lanes about, and the last resorts: lane by lane, and through memory.
#include "ir/alias.h"
#include "legalize/legalizer.h"
#include "legalize/slot_table.h"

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

// Nothing else writes to a table, so one serves all the lookups in a block, unless a rule has taken back its store.
static Table table_of(Builder *builder, Ref vector) {
    Legalizer *legalizer = legalizer_of(builder);
    const Node *store = node_of(builder, legalizer->last_table.store);
    if (legalizer->last_table.vector == vector && store->op == OP_STORE && store->block == builder->block)
        return legalizer->last_table.table;
    Table table = new_table(builder, type_of(builder, vector));
    store_to(builder, build_slice(builder, vector, 0, table.room), table.address, table.align_log2);
    legalizer->last_table.table = table;
    legalizer->last_table.vector = vector;
    legalizer->last_table.store = block_at(builder->function, builder->block)->last_write;
    return table;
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
    Table table = node->op == OP_COMPRESS ? new_table(builder, source) : table_of(builder, node->args[0]);
    if (node->op == OP_EXTRACT) return look_up(builder, &table, node->args[1]);
    remark_lane_by_lane(builder, node);
    if (node->op != OP_PERMUTE) return move_picked_lanes(builder, node, &table);
    Ref result = build_undef(builder, node->type);
    for (unsigned lane = 0; lane < lane_count(node->type); lane++)
        result =
            build_insert(builder, result, look_up(builder, &table, build_extract(builder, node->args[1], lane)), lane);
    return result;
}

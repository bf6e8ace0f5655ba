// Moving lanes. VE can rotate, compress and expand them; any other order goes through memory.
#include "codegen/targets/ve/generated.h"
#include "codegen/targets/ve/ve.h"

// The lanes of the result that one vector supplies.
typedef struct {
    unsigned first, count; // the first of them, and how many there are
    bool is_rotation;      // all travel the same distance
    bool is_compression;   // they are side by side, and in their old order
    bool is_expansion;     // they were side by side, and keep their order
} Pattern;

static Pattern find_pattern(const int16_t *lanes, unsigned count) {
    Pattern pattern = {.is_rotation = true, .is_compression = true, .is_expansion = true};
    for (unsigned i = 0, previous = 0; i < count; i++) {
        if (lanes[i] == ANY_LANE) continue;
        if (!pattern.count++) {
            pattern.first = i;
        } else {
            pattern.is_rotation &= (lanes[i] - lanes[previous] - (i - previous)) % ELEMENTS == 0;
            pattern.is_compression &= i == previous + 1 && lanes[i] > lanes[previous];
            pattern.is_expansion &= lanes[i] == lanes[previous] + 1;
        }
        previous = i;
    }
    return pattern;
}

static Ref rotate(Builder *builder, Ref vector, unsigned distance, unsigned count) {
    if (distance % ELEMENTS == 0) return build_slice(builder, vector, 0, count);
    return build_op(builder, NODE_ROTATE, vector_of(type_of(builder, vector), count), vector, 0, 0,
                    distance % ELEMENTS);
}

Ref rotated_lanes(Builder *builder, Type type, Ref vector, unsigned distance) {
    int16_t lanes[ELEMENTS];
    for (unsigned i = 0; i < lane_count(type); i++) {
        unsigned lane = (i + distance) % ELEMENTS;
        lanes[i] = (int16_t)(lane < lane_count(type_of(builder, vector)) ? (int)lane : ANY_LANE);
    }
    return build_shuffle(builder, vector, 0, lanes, lane_count(type));
}

static Ref move_picked(Builder *builder, Op op, Ref vector, const uint64_t *is_picked) {
    return build_binary(builder, op, vector, build_lanes(builder, mask_of(type_of(builder, vector)), is_picked));
}

Ref ve_place_lanes(Builder *builder, Ref vector, const int16_t *lanes, unsigned count) {
    Pattern pattern = find_pattern(lanes, count);
    unsigned source = (unsigned)lanes[pattern.first];
    if (pattern.is_rotation) return rotate(builder, vector, source - pattern.first, count);
    uint64_t numbers[ELEMENTS] = {0};
    for (unsigned i = 0; i < count; i++) {
        if (lanes[i] == ANY_LANE) continue;
        if (pattern.is_compression || pattern.is_expansion)
            numbers[pattern.is_compression ? (unsigned)lanes[i] : i] = 1;
        else
            numbers[i] = (uint64_t)lanes[i];
    }
    if (pattern.is_compression)
        return rotate(builder, move_picked(builder, OP_COMPRESS, vector, numbers), -pattern.first, count);
    if (pattern.is_expansion) return move_picked(builder, OP_EXPAND, rotate(builder, vector, source, count), numbers);
    return permute_in_memory(builder, vector, build_lanes(builder, vector_of(LANE_I64, count), numbers));
}

// Vector accesses need lanes of 32 bits or more.
static Ref widen(Builder *builder, Ref vector) {
    Type type = type_of(builder, vector);
    if (lane_bits(type) >= 32) return vector;
    return build_resize(builder, LANE_I32, build_cast(builder, OP_BITCAST, as_integer(type), vector), false);
}

static Ref narrow(Builder *builder, Ref vector, Type lane) {
    if (lane_bits(lane) >= 32) return vector;
    return build_cast(builder, OP_BITCAST, with_lane(type_of(builder, vector), lane),
                      build_resize(builder, as_integer(lane), vector, false));
}

static unsigned size_log2(Type type) { return floor_log2(lane_bits(type) / 8); }

static Ref new_slot(Builder *builder, unsigned bytes) {
    return build_verbatim(builder,
                          &(Node){.op = OP_SLOT, .type = LANE_I64, .aux = add_slot(builder->function, bytes, 8)});
}

static void store(Builder *builder, Ref value, Ref address) {
    Access access = {.align_log2 = size_log2(type_of(builder, value))};
    build(builder, &(Node){.op = OP_STORE, .args = {value, address}, .access = access});
}

static Ref load(Builder *builder, Type type, Ref address) {
    return build(builder,
                 &(Node){.op = OP_LOAD, .type = type, .args = {address}, .access = {.align_log2 = size_log2(type)}});
}

Ref permute_in_memory(Builder *builder, Ref vector, Ref indices) {
    Ref wide = widen(builder, vector);
    Type type = type_of(builder, wide);
    unsigned room = (unsigned)ceil_power_of_two(lane_count(type));
    Ref table = new_slot(builder, room << size_log2(type));
    store(builder, wide, table);
    indices = build_resize(builder, LANE_I64, indices, false);
    indices = build_binary(builder, OP_AND, indices, build_const(builder, type_of(builder, indices), room - 1));
    Node gather = {.op = OP_GATHER,
                   .type = with_lane(type_of(builder, indices), type),
                   .args = {table, indices},
                   .access = {.align_log2 = size_log2(type), .scale_log2 = size_log2(type)}};
    return narrow(builder, build(builder, &gather), type_of(builder, vector));
}

Ref bitcast_in_memory(Builder *builder, Type type, Ref vector) {
    Ref slot = new_slot(builder, type_bytes(type));
    store(builder, vector, slot);
    return load(builder, type, slot);
}

// Moves one register's worth at a time. `cursor` is where the packed lanes go on.
Ref move_picked_in_memory(Builder *builder, const Node *node) {
    Ref wide = widen(builder, node->args[0]), parts[MAX_LANES / ELEMENTS];
    Type type = type_of(builder, wide);
    Ref slot = new_slot(builder, type_bytes(type)), cursor = slot;
    if (node->op == OP_EXPAND) store(builder, wide, slot);
    unsigned count = 0;
    for (unsigned first = 0; first < lane_count(type); first += ELEMENTS) {
        unsigned lanes = (unsigned)min_of(ELEMENTS, lane_count(type) - first);
        Ref mask = build_slice(builder, node->args[1], first, lanes);
        if (node->op == OP_EXPAND)
            parts[count++] = build_binary(builder, OP_EXPAND, load(builder, vector_of(type, lanes), cursor), mask);
        else
            store(builder, build_binary(builder, OP_COMPRESS, build_slice(builder, wide, first, lanes), mask), cursor);
        Ref picked = build_op(builder, NODE_COUNT_TRUE, LANE_I64, mask, 0, 0, 0);
        cursor = build_binary(builder, OP_ADD, cursor,
                              build_binary(builder, OP_SHL, picked, build_const(builder, LANE_I64, size_log2(type))));
    }
    for (unsigned step = 1; step < count; step *= 2)
        for (unsigned i = 0; i + step < count; i += 2 * step)
            parts[i] = build_concat(builder, parts[i], parts[i + step]);
    return narrow(builder, count ? parts[0] : load(builder, type, slot), node->type);
}

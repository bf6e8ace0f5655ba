// The forms of a shuffle that always work: `permute` and `select` if the target can permute, else lane moves.
#include "ir/rule_support.h"
#include "legalize/shuffles/origins.h"

static bool is_in_place(const Origin *origins, unsigned count, Ref vector) {
    for (unsigned i = 0; i < count; i++)
        if (origins[i].vector == vector && origins[i].lane != i) return false;
    return true;
}

// The one lane that is wanted of a vector, or -1 if there are several.
static int only_lane(const Origin *origins, unsigned count, Ref vector) {
    int lane = -1;
    for (unsigned i = 0; i < count; i++) {
        if (origins[i].vector != vector) continue;
        if (lane >= 0 && lane != (int)origins[i].lane) return -1;
        lane = (int)origins[i].lane;
    }
    return lane;
}

// A value with the lanes of `vector` where they are wanted, or 0 if the target cannot permute.
static Ref place_lanes(Builder *builder, Type type, const Origin *origins, Ref vector, bool is_alone) {
    unsigned count = lane_count(type);
    if (is_in_place(origins, count, vector)) return build_slice(builder, vector, 0, count);
    int lane = only_lane(origins, count, vector);
    // Beside another vector, a permute needs no instruction to merge it.
    if (lane >= 0 && (is_alone || !has_native_op(builder, OP_PERMUTE, as_integer(type))))
        return build_cast(builder, OP_SPLAT, type, build_extract(builder, vector, (unsigned)lane));

    if (builder->machine->place_lanes) {
        int16_t *lanes = NEW_ARRAY(builder->scratch, int16_t, count);
        for (unsigned i = 0; i < count; i++)
            lanes[i] = (int16_t)(origins[i].vector == vector ? (int)origins[i].lane : ANY_LANE);
        return builder->machine->place_lanes(builder, vector, lanes, count);
    }

    // The indices cover the lanes of both vectors, so that the two share them.
    unsigned width = (unsigned)max_of(count, lane_count(type_of(builder, vector)));
    unsigned bits = (unsigned)max_of(held_lane_bits(builder->machine, type), bit_width(width - 1));
    uint64_t *indices = NEW_ZEROED(builder->scratch, uint64_t, width);
    for (unsigned i = 0; i < count; i++)
        indices[i] = origins[i].vector && origins[i].lane < width ? origins[i].lane : 0;
    Node permute = {.op = OP_PERMUTE, .type = vector_of(type, width)};
    permute.args[0] = build_slice(builder, vector, 0, width);
    permute.args[1] = build_lanes(builder, with_integer_lanes(permute.type, bits), indices);
    return builder->machine->is_native(builder, &permute) ? build_slice(builder, build(builder, &permute), 0, count)
                                                          : 0;
}

static Ref move_lanes(Builder *builder, Type type, const Origin *origins, const Ref vectors[2]) {
    unsigned count = lane_count(type), in_place[2] = {0, 0};
    for (unsigned i = 0; i < count; i++)
        if (origins[i].vector && origins[i].lane == i) in_place[origins[i].vector != vectors[0]]++;
    Ref kept = in_place[0] || in_place[1] ? vectors[in_place[1] > in_place[0]] : 0;
    Ref result = kept ? build_slice(builder, kept, 0, count) : build_undef(builder, type);
    for (unsigned i = 0; i < count; i++)
        if (origins[i].vector && (origins[i].vector != kept || origins[i].lane != i))
            result = build_insert(builder, result, build_extract(builder, origins[i].vector, origins[i].lane), i);
    return result;
}

Ref lower_without_table(Builder *builder, Type type, const Origin *origins) {
    unsigned count = lane_count(type);
    Ref vectors[2] = {0, 0};
    unsigned vector_count = list_vectors(origins, count, vectors);
    Ref placed[2] = {0, 0};
    for (unsigned i = 0; i < vector_count; i++)
        if (!(placed[i] = place_lanes(builder, type, origins, vectors[i], vector_count == 1)))
            return move_lanes(builder, type, origins, vectors);
    if (vector_count == 1) return placed[0];

    // What needed an instruction goes in the first arm, where a masked form of it can do the select's work.
    bool moved = is_in_place(origins, count, vectors[0]) || !is_in_place(origins, count, vectors[1]);
    uint64_t *taken = NEW_ARRAY(builder->scratch, uint64_t, count);
    for (unsigned i = 0; i < count; i++) taken[i] = origins[i].vector == vectors[moved];
    return build_select(builder, build_lanes(builder, mask_of(type), taken), placed[moved], placed[!moved]);
}

// lower-shuffles: reads a shuffle, slice or concat as the origins of its lanes, and builds the cheapest way to them.
#include "ir/rule_support.h"
#include "legalize/shuffles/emit.h"
#include "legalize/shuffles/origins.h"
#include "legalize/shuffles/shuffles.h"

#include <limits.h>

// What an operand is the first lanes of, and how many of its lanes there are; none if it is undefined.
static Origin source_of(const Builder *builder, Ref vector) {
    const Node *source = node_of(builder, vector);
    if (!vector || source->op == OP_UNDEF) return (Origin){0};
    if (source->op == OP_SLICE && !source->aux && type_fits(builder, type_of(builder, source->args[0])))
        vector = source->args[0];
    return (Origin){vector, lane_count(type_of(builder, vector))};
}

static void find_origins(const Builder *builder, const Node *node, Origin *origins, unsigned count) {
    unsigned width = lane_count(type_of(builder, node->args[0]));
    const Origin ends[2] = {source_of(builder, node->args[0]), source_of(builder, node->args[1])};
    const int16_t *picks = node->op == OP_SHUFFLE ? shuffle_lanes(builder->function, node) : NULL;
    for (unsigned i = 0; i < count; i++) {
        unsigned pick = picks ? (unsigned)picks[i] : i + node->aux, second = pick >= width; // as is ANY_LANE
        unsigned lane = pick - second * width;
        origins[i] = lane < ends[second].lane ? (Origin){ends[second].vector, lane} : (Origin){0};
    }
}

// A constant or a splat can have its lanes wherever they are wanted.
static void place_for_free(Builder *builder, Type type, Origin *origins, Ref vector) {
    const Node *source = node_of(builder, vector);
    unsigned count = lane_count(type);
    Ref placed;
    if (source->op == OP_SPLAT) {
        placed = lane_count(source->type) >= count ? vector : build_cast(builder, OP_SPLAT, type, source->args[0]);
    } else if (is_constant(source)) {
        uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, count), filler = 0;
        for (unsigned i = 0; i < count; i++)
            if (origins[i].vector == vector) filler = constant_lane(builder->function, source, origins[i].lane);
        for (unsigned i = 0; i < count; i++)
            lanes[i] = origins[i].vector == vector ? constant_lane(builder->function, source, origins[i].lane) : filler;
        placed = build_lanes(builder, type, lanes);
    } else {
        return;
    }
    for (unsigned i = 0; i < count; i++)
        if (origins[i].vector == vector) origins[i] = (Origin){placed, i};
}

// Lanes that are a small aligned group in memory are loaded alone, which makes them the first ones.
static void load_only_what_is_used(Builder *builder, Origin *origins, unsigned count, Ref vector) {
    unsigned some = 0, every = UINT_MAX;
    for (unsigned i = 0; i < count; i++) {
        if (origins[i].vector != vector) continue;
        some |= origins[i].lane;
        every &= origins[i].lane;
    }
    if (every == UINT_MAX) return; // its lanes have been placed for free
    unsigned group = 1U << bit_width(some ^ every), first = every & -group;
    Type type = type_of(builder, vector);
    Ref part = first ? reload_part(builder, vector, first * lane_bits(type) / 8, vector_of(type, group)) : 0;
    for (unsigned i = 0; part && i < count; i++)
        if (origins[i].vector == vector) origins[i] = (Origin){part, origins[i].lane - first};
}

static bool is_zero_vector(const Node *node) { return node->op == OP_CONST && !const_bits(node); }

// Those of the narrowest register of two blocks or more that holds every lane which is read or written.
static unsigned lanes_to_plan(const Machine *machine, Type type, const Origin *origins) {
    unsigned count = machine->max_lanes[lane_of(type)], reached = lane_count(type) - 1;
    if (!machine->shuffles->has_halves || has_two_halves(machine)) return count;
    for (unsigned i = 0; i < lane_count(type); i++) reached |= origins[i].lane;
    return reached < count / 2 ? count / 2 : count;
}

static Ref lower_by_table(Builder *builder, Type type, const Origin *origins) {
    if (!has_shuffle_table(builder->machine)) return 0;
    Picks picks = any_picks(lane_bits(type) / 8, lanes_to_plan(builder->machine, type, origins));
    bool has_short_sources = true;
    Ref sources[2] = {0, 0}, latest = 0;
    int first_pick = PICK_ANY; // of `latest`
    for (unsigned i = 0, count = lane_count(type); i < count; i++) {
        Ref vector = origins[i].vector;
        if (!vector) continue;
        if (vector != latest && is_zero_vector(node_of(builder, vector))) {
            first_pick = PICK_ZERO;
        } else if (vector != latest) {
            bool second = sources[0] && sources[0] != vector;
            sources[second] = vector;
            first_pick = second * PICK_SECOND;
            has_short_sources &= lane_count(type_of(builder, vector)) * 2 <= picks.count;
        }
        latest = vector;
        picks.lanes[i] = (int8_t)(first_pick == PICK_ZERO ? PICK_ZERO : first_pick + (int)origins[i].lane);
    }
    const Step *plan = plan_shuffle(builder, &picks, has_short_sources);
    return plan ? emit_plan(builder, plan, sources, type) : 0;
}

Ref lower_shuffle(Builder *builder, const Node *node) {
    if (node->op == OP_SLICE && !node->aux) return 0;
    unsigned count = lane_count(node->type);
    Origin *origins = NEW_ARRAY(builder->scratch, Origin, count);
    find_origins(builder, node, origins, count);
    Ref vectors[2];
    unsigned vector_count = list_vectors(origins, count, vectors);
    if (!vector_count) return build_undef(builder, node->type);
    for (unsigned i = 0; i < vector_count; i++) place_for_free(builder, node->type, origins, vectors[i]);
    if (vector_count == 1) load_only_what_is_used(builder, origins, count, vectors[0]);
    Ref value = lower_by_table(builder, node->type, origins);
    return value ? value : lower_without_table(builder, node->type, origins);
}

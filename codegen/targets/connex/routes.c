// Shuffles on the shift network: one rotation for each distance that lanes travel, and selects to join them.
// With many distances, a sweep takes every lane past all that may want it.
#include "codegen/targets/connex/connex.h"
#include "codegen/targets/connex/generated.h"

// A sweep takes 8 cycles for each distance. For longer vectors, going through the host is less work.
enum { MAX_ROTATIONS = 8, MAX_SWEPT_LANES = 128 };

typedef struct {
    Ref vector; // 0 for a lane that is unspecified
    int distance;
} Rotation;

typedef struct {
    Rotation rotations[MAX_ROTATIONS];
    unsigned count;
} Route;

// The shorter way round the ring.
static Rotation rotation_for(const Builder *builder, const Node *node, unsigned lane) {
    int width = (int)lane_count(type_of(builder, node->args[0])), ring = (int)machine_lanes(builder);
    int pick = node->op == OP_SHUFFLE ? shuffle_lanes(builder->function, node)[lane] : (int)(lane + node->aux);
    Ref vector = pick == ANY_LANE ? 0 : node->args[pick >= width];
    Op op = node_of(builder, vector)->op;
    if (!vector || op == OP_UNDEF) return (Rotation){0};
    if (op == OP_CONST || op == OP_SPLAT) return (Rotation){vector, 0};
    int distance = ((pick >= width ? pick - width : pick) - (int)lane) & (ring - 1);
    return (Rotation){vector, distance > ring / 2 ? distance - ring : distance};
}

static bool is_same(Rotation a, Rotation b) { return a.vector == b.vector && a.distance == b.distance; }

static bool find_route(const Builder *builder, const Node *node, Route *route) {
    route->count = 0;
    for (unsigned lane = 0; lane < lane_count(node->type); lane++) {
        Rotation rotation = rotation_for(builder, node, lane);
        unsigned index = 0;
        while (index < route->count && !is_same(route->rotations[index], rotation)) index++;
        if (!rotation.vector || index < route->count) continue;
        if (index == MAX_ROTATIONS) return false;
        route->rotations[route->count++] = rotation;
    }
    return true;
}

bool has_route(const Builder *builder, const Node *node) {
    Route route;
    return lane_count(type_of(builder, node->args[0])) <= machine_lanes(builder) && find_route(builder, node, &route);
}

static uint32_t on_ring(const Builder *builder, int distance) {
    return machine_lanes(builder) << 16 | (uint16_t)distance;
}

static Ref build_rotation(Builder *builder, Type type, Rotation rotation) {
    const Node *source = node_of(builder, rotation.vector);
    if (source->op == OP_SPLAT) return build_cast(builder, OP_SPLAT, type, source->args[0]);
    if (!rotation.distance) return build_slice(builder, rotation.vector, 0, lane_count(type));
    uint32_t immediate = on_ring(builder, rotation.distance);
    if (is_constant(source)) return rotation_as_shuffle(builder, type, rotation.vector, immediate);
    return build_op(builder, NODE_ROTATE, type, rotation.vector, 0, 0, immediate);
}

Ref route_lanes(Builder *builder, const Node *node) {
    Route route;
    if (!find_route(builder, node, &route)) return 0;
    if (!route.count) return build_undef(builder, node->type);
    // From the last to the first, so that the mask of a slide or a concat is a number of first lanes.
    Ref result = build_rotation(builder, node->type, route.rotations[route.count - 1]);
    uint64_t *takes = NEW_ARRAY(builder->scratch, uint64_t, lane_count(node->type));
    for (unsigned index = route.count - 1; index--;) {
        for (unsigned lane = 0; lane < lane_count(node->type); lane++)
            takes[lane] = is_same(rotation_for(builder, node, lane), route.rotations[index]);
        Ref mask = build_lanes(builder, mask_of(node->type), takes);
        result = build_select(builder, mask, build_rotation(builder, node->type, route.rotations[index]), result);
    }
    return result;
}

bool can_sweep(const Builder *builder, const Node *node) {
    int64_t longest = max_of(lane_count(node->type), lane_count(type_of(builder, node->args[0])));
    return !is_scalable(node->type) && !is_scalable(type_of(builder, node->args[0])) &&
           longest <= min_of(machine_lanes(builder), MAX_SWEPT_LANES);
}

// Each lane takes the one at its own distance, which is from `least` to `most`.
static Ref build_sweep(Builder *builder, Ref vector, Ref distances, int least, int most) {
    Type words = type_of(builder, distances), type = with_lane(words, type_of(builder, vector));
    int ring = (int)machine_lanes(builder), steps = (int)min_of(most - least + 1, ring);
    if (steps == 1) return build_rotation(builder, type, (Rotation){vector, least});
    if (least && steps < ring) {
        vector = build_rotation(builder, vector_of(type, (unsigned)ring), (Rotation){vector, least});
        distances = build_binary(builder, OP_SUB, distances, build_const(builder, words, (uint64_t)least));
    }
    Ref turns = build_binary(builder, OP_AND, distances, build_const(builder, words, (uint64_t)ring - 1));
    return build_op(builder, NODE_SWEEP, type, vector, turns, 0, on_ring(builder, steps));
}

// The lanes that a shuffle takes from one operand, and in `takes` which those are; 0 if there are none.
static Ref sweep_operand(Builder *builder, const Node *shuffle, Ref vector, uint64_t *takes) {
    uint64_t distances[MAX_SWEPT_LANES];
    int least = INT16_MAX, most = INT16_MIN;
    for (unsigned lane = 0; lane < lane_count(shuffle->type); lane++) {
        Rotation rotation = rotation_for(builder, shuffle, lane);
        distances[lane] = (uint16_t)rotation.distance;
        takes[lane] = rotation.vector == vector;
        if (!takes[lane]) continue;
        least = (int)min_of(least, rotation.distance);
        most = (int)max_of(most, rotation.distance);
    }
    if (least > most) return 0;
    return build_sweep(builder, vector, build_lanes(builder, with_lane(shuffle->type, LANE_I16), distances), least,
                       most);
}

Ref sweep_lanes(Builder *builder, const Node *node) {
    if (node->op == OP_PERMUTE) {
        Ref own = build_op(builder, OP_IOTA, type_of(builder, node->args[1]), 0, 0, 0, 0);
        return build_sweep(builder, node->args[0], build_binary(builder, OP_SUB, node->args[1], own),
                           1 - (int)lane_count(node->type), (int)lane_count(type_of(builder, node->args[0])) - 1);
    }
    uint64_t takes[MAX_SWEPT_LANES];
    Ref second = sweep_operand(builder, node, node->args[1], takes);
    Ref first = sweep_operand(builder, node, node->args[0], takes);
    if (!first || !second) return first ? first : second;
    return build_select(builder, build_lanes(builder, mask_of(node->type), takes), first, second);
}

Ref rotation_as_shuffle(Builder *builder, Type type, Ref vector, int64_t immediate) {
    int64_t ring = immediate >> 16, width = lane_count(type_of(builder, vector));
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, lane_count(type));
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        int64_t pick = (lane + rotation_distance(immediate)) & (ring - 1);
        picks[lane] = (int16_t)(pick < width ? pick : ANY_LANE);
    }
    return build_shuffle(builder, vector, 0, picks, lane_count(type));
}

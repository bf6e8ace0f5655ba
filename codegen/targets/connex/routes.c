// Shuffles on the shift network: one rotation for each distance that lanes travel, and selects to join them.
#include "codegen/targets/connex/connex.h"
#include "codegen/targets/connex/generated.h"

// With more, going through the host is less work.
enum { MAX_ROTATIONS = 8 };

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

static Ref build_rotation(Builder *builder, Type type, Rotation rotation) {
    const Node *source = node_of(builder, rotation.vector);
    if (source->op == OP_SPLAT) return build_cast(builder, OP_SPLAT, type, source->args[0]);
    if (!rotation.distance) return build_slice(builder, rotation.vector, 0, lane_count(type));
    uint32_t immediate = machine_lanes(builder) << 16 | (uint16_t)rotation.distance;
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

Ref rotation_as_shuffle(Builder *builder, Type type, Ref vector, int64_t immediate) {
    int64_t ring = immediate >> 16, width = lane_count(type_of(builder, vector));
    int16_t *picks = NEW_ARRAY(builder->scratch, int16_t, lane_count(type));
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        int64_t pick = (lane + rotation_distance(immediate)) & (ring - 1);
        picks[lane] = (int16_t)(pick < width ? pick : ANY_LANE);
    }
    return build_shuffle(builder, vector, 0, picks, lane_count(type));
}

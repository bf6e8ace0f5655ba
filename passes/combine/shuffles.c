#include "passes/combine/shuffles.h"

#include "ir/alias.h"
#include "passes/combine/memory.h"

// A chain of inserts has a node for each lane, so following it through every lane is left to short vectors.
enum { MAX_TRACE_STEPS = 32, MAX_CHAIN_LANES = 64 };

// Where a lane comes from. A `value` of 0 is an unspecified lane, and a scalar is its own lane.
typedef struct {
    Ref value;
    int lane;
} Origin;

static int count_of(const Builder *builder, Ref vector) { return (int)lane_count(type_of(builder, vector)); }

static Origin lane_in(const Builder *builder, Ref vector, int lane) {
    bool is_there = lane >= 0 && lane < count_of(builder, vector) && node_of(builder, vector)->op != OP_UNDEF;
    return (Origin){is_there ? vector : 0, lane};
}

static Origin lane_in_either(const Builder *builder, const Node *node, int lane) {
    int width = count_of(builder, node->args[0]);
    return lane < width ? lane_in(builder, node->args[0], lane) : lane_in(builder, node->args[1], lane - width);
}

// One step back through `node`; false if it makes the lane itself.
static bool step_back(const Builder *builder, const Node *node, Origin *origin) {
    int lane = origin->lane;
    switch (node->op) {
    case OP_SHUFFLE: *origin = lane_in_either(builder, node, shuffle_lanes(builder->function, node)[lane]); return true;
    case OP_CONCAT: *origin = lane_in_either(builder, node, lane); return true;
    case OP_SLICE: *origin = lane_in(builder, node->args[0], lane + (int)node->aux); return true;
    case OP_SPLAT: *origin = (Origin){node->args[0], 0}; return true;
    case OP_INSERT: {
        const Node *index = node_of(builder, node->args[2]);
        if (index->op != OP_CONST || is_scalable(node->type)) return false;
        *origin =
            const_bits(index) == (uint64_t)lane ? (Origin){node->args[1], 0} : lane_in(builder, node->args[0], lane);
        return true;
    }
    default: return false;
    }
}

static Origin trace(const Builder *builder, Origin origin) {
    for (unsigned i = 0; i < MAX_TRACE_STEPS && step_back(builder, node_of(builder, origin.value), &origin);) i++;
    return origin;
}

Ref trace_extract(Builder *builder, Ref vector, uint64_t lane) {
    Type type = type_of(builder, vector);
    if (lane >= lane_count(type)) return 0;
    Origin origin = trace(builder, (Origin){vector, (int)lane});
    if (origin.value == vector) return 0;
    if (!origin.value) return build_undef(builder, lane_of(type));
    if (!is_vector(type_of(builder, origin.value))) return origin.value;
    return build_extract(builder, origin.value, (unsigned)origin.lane);
}

static bool is_run(const int16_t *lanes, int from, int to, int offset) {
    for (int i = from; i < to; i++)
        if (lanes[i] != ANY_LANE && lanes[i] != offset + i) return false;
    return true;
}

Ref simple_shuffle(Builder *builder, const Node *shuffle) {
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    Ref a = shuffle->args[0], b = shuffle->args[1];
    int count = (int)lane_count(shuffle->type), width = count_of(builder, a), first = 0, same = 0;
    while (lanes[first] == ANY_LANE) first++; // folding leaves at least one lane, and it comes from `a`
    while (same < count && (lanes[same] == ANY_LANE || lanes[same] == lanes[first])) same++;
    bool is_unary = node_of(builder, b)->op == OP_UNDEF;
    if (same == count || (is_unary && node_of(builder, a)->op == OP_SPLAT)) {
        Origin origin = trace(builder, (Origin){a, lanes[first]});
        if (!origin.value) return build_undef(builder, shuffle->type);
        if (!is_vector(type_of(builder, origin.value)))
            return build_cast(builder, OP_SPLAT, shuffle->type, origin.value);
    }
    int offset = lanes[first] - first;
    if (offset < 0 || offset % count || count == width || !is_run(lanes, 0, count, offset)) return 0;
    if (is_unary) return build_slice(builder, a, (unsigned)offset, (unsigned)count);
    return offset ? 0 : build_concat(builder, a, build_slice(builder, b, 0, (unsigned)(count - width)));
}

// A shuffle with these lanes, if they come from no more than two vectors of one type.
static Ref shuffle_from(Builder *builder, const Origin *origins, Type type) {
    unsigned count = lane_count(type);
    int16_t *lanes = NEW_ARRAY(builder->scratch, int16_t, count);
    Ref sources[2] = {0};
    for (unsigned i = 0; i < count; i++) {
        Ref value = origins[i].value;
        lanes[i] = ANY_LANE;
        if (!value) continue;
        unsigned side = sources[0] && sources[0] != value;
        if (!sources[side]) {
            Type source = type_of(builder, value);
            if (!is_vector(source) || (side && source != type_of(builder, sources[0]))) return 0;
            sources[side] = value;
        }
        if (sources[side] != value) return 0;
        lanes[i] = (int16_t)(origins[i].lane + (side ? count_of(builder, value) : 0));
    }
    return sources[0] ? build_shuffle(builder, sources[0], sources[1], lanes, count) : build_undef(builder, type);
}

static Origin *direct_origins(Builder *builder, const Node *node) {
    Origin *origins = NEW_ARRAY(builder->scratch, Origin, lane_count(node->type));
    for (int i = 0; i < (int)lane_count(node->type); i++) {
        origins[i].lane = i;
        step_back(builder, node, &origins[i]);
    }
    return origins;
}

// Lanes that end up where they started need no shuffle at all, however many others use the moves in between.
static Ref find_unmoved(const Builder *builder, const Origin *origins, Type type) {
    Ref source = 0;
    for (int i = 0; i < (int)lane_count(type); i++) {
        Origin origin = origins[i];
        step_back(builder, node_of(builder, origin.value), &origin);
        if (!origin.value) continue;
        if (origin.lane != i || (source && source != origin.value)) return 0;
        source = origin.value;
    }
    return type_of(builder, source) == type ? source : 0;
}

// A shuffle that has other users stays, and reading past it could turn a cheap pattern into a dear one.
static bool is_worth_bypassing(const Builder *builder, const Node *user, Ref operand) {
    const Node *node = node_of(builder, operand);
    if (node->op == OP_SHUFFLE) return is_used_once(builder, operand) && node->block == builder->block;
    if (user->op != OP_SHUFFLE) return false;
    if (node->op == OP_SLICE) return lane_count(node->type) > (unsigned)count_of(builder, node->args[0]);
    return node->op == OP_INSERT || node->op == OP_CONCAT;
}

static Ref bypass(Builder *builder, const Origin *direct, Type type, Ref a, Ref b) {
    unsigned count = lane_count(type);
    Origin *origins = arena_copy(builder->scratch, direct, count * sizeof *direct);
    bool has_moved = false;
    for (unsigned i = 0; i < count; i++)
        if (origins[i].value == a || origins[i].value == b)
            has_moved |= step_back(builder, node_of(builder, origins[i].value), &origins[i]);
    return has_moved ? shuffle_from(builder, origins, type) : 0;
}

static bool moves_lanes(const Builder *builder, Ref value) {
    unsigned op = node_of(builder, value)->op;
    return op == OP_SHUFFLE || op == OP_SLICE || op == OP_CONCAT || op == OP_INSERT;
}

Ref merge_shuffles(Builder *builder, const Node *node) {
    Ref a = node->args[0], b = node->args[1];
    if (!moves_lanes(builder, a) && !moves_lanes(builder, b)) return 0;
    const Origin *direct = direct_origins(builder, node);
    Ref merged = find_unmoved(builder, direct, node->type);
    bool past_a = is_worth_bypassing(builder, node, a), past_b = is_worth_bypassing(builder, node, b);
    if (!merged && past_a && past_b) merged = bypass(builder, direct, node->type, a, b);
    if (!merged && past_a) merged = bypass(builder, direct, node->type, a, a);
    if (!merged && past_b) merged = bypass(builder, direct, node->type, b, b);
    return merged;
}

Ref load_adjacent(Builder *builder, const Node *node) {
    int count = (int)lane_count(node->type), size = (int)lane_bits(node->type) / 8;
    if (count > MAX_CHAIN_LANES) return 0;
    Origin first = {0};
    BaseAndOffset start = {0};
    for (int i = 0; i < count; i++) {
        Origin origin = {.lane = i};
        if (!step_back(builder, node, &origin)) return 0;
        origin = trace(builder, origin);
        const Node *load = node_of(builder, origin.value);
        if (load->op != OP_LOAD || load->predicate || !can_reload(builder, origin.value)) return 0;
        BaseAndOffset address = split_address(builder->function, load->args[0]);
        address.offset = (int64_t)((uint64_t)address.offset + (uint64_t)((origin.lane - i) * size));
        if (!i) {
            first = origin;
            start = address;
        }
        if (address.base != start.base || address.offset != start.offset) return 0;
        if (load->access.region != node_of(builder, first.value)->access.region) return 0;
    }
    return count && is_cheap_part(builder, first.value, node->type, (unsigned)first.lane)
               ? load_part(builder, first.value, node->type, (unsigned)first.lane)
               : 0;
}

// The shuffle under a bitcast, if both have no other user.
static const Node *recast_shuffle(const Builder *builder, Ref value) {
    const Node *cast = node_of(builder, value);
    if (cast->op != OP_BITCAST || !is_used_once(builder, value) || !is_used_once(builder, cast->args[0])) return NULL;
    const Node *inner = node_of(builder, cast->args[0]);
    bool is_fit = inner->op == OP_SHUFFLE && inner->block == builder->block && lane_bits(inner->type) >= 8;
    return is_fit && type_of(builder, inner->args[0]) == inner->type ? inner : NULL;
}

static Ref without_bitcast(const Builder *builder, Ref value) {
    return node_of(builder, value)->op == OP_BITCAST ? node_of(builder, value)->args[0] : value;
}

// Follows one `unit`-bit piece of a shuffle's result back to the operand that it comes from.
static Origin piece_origin(const Builder *builder, const Node *shuffle, int piece, unsigned unit) {
    int pieces = (int)(lane_bits(shuffle->type) / unit);
    Origin origin = lane_in_either(builder, shuffle, shuffle_lanes(builder->function, shuffle)[piece / pieces]);
    return (Origin){origin.value, origin.lane * pieces + piece % pieces};
}

Ref merge_across_bitcasts(Builder *builder, const Node *shuffle) {
    const Node *inner[2] = {recast_shuffle(builder, shuffle->args[0]), recast_shuffle(builder, shuffle->args[1])};
    if ((!inner[0] && !inner[1]) || lane_bits(shuffle->type) < 8 || is_pointer(shuffle->type)) return 0;
    Type fine = shuffle->type;
    for (unsigned side = 0; side < 2; side++)
        if (inner[side] && lane_bits(inner[side]->type) < lane_bits(fine)) fine = inner[side]->type;
    unsigned unit = lane_bits(fine), count = type_bits(shuffle->type) / unit;
    unsigned width = type_bits(type_of(builder, shuffle->args[0])) / unit;
    if (count > MAX_LANES || width > MAX_LANES) return 0;
    if (builder->machine && pads_lanes(builder->machine, vector_of(fine, (unsigned)min_of(count, width)))) return 0;

    Ref sources[2] = {0};
    int16_t *lanes = NEW_ARRAY(builder->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++) {
        Origin origin = piece_origin(builder, shuffle, (int)i, unit);
        const Node *below = inner[origin.value != shuffle->args[0]];
        if (origin.value && below) origin = piece_origin(builder, below, origin.lane, unit);
        Ref value = without_bitcast(builder, origin.value);
        unsigned side = sources[0] && sources[0] != value;
        if (value && sources[side] && sources[side] != value) return 0;
        if (value) sources[side] = value;
        lanes[i] = (int16_t)(value ? origin.lane + (int)(side * width) : ANY_LANE);
    }
    if (!sources[0]) return build_undef(builder, shuffle->type);
    for (unsigned side = 0; side < 2 && sources[side]; side++)
        sources[side] = build_cast(builder, OP_BITCAST, vector_of(fine, width), sources[side]);
    return build_cast(builder, OP_BITCAST, shuffle->type, build_shuffle(builder, sources[0], sources[1], lanes, count));
}

Ref shuffle_for_insert(Builder *builder, Ref vector, uint64_t to, Ref source, uint64_t from) {
    Type type = type_of(builder, vector);
    int count = (int)lane_count(type);
    if (is_mask(type) || count > MAX_CHAIN_LANES || to >= (uint64_t)count ||
        from >= (uint64_t)count_of(builder, source))
        return 0;
    Origin origins[MAX_CHAIN_LANES];
    for (int i = 0; i < count; i++) origins[i] = lane_in(builder, vector, i);
    origins[to] = (Origin){source, (int)from};
    bool is_chain = node_of(builder, vector)->op == OP_SHUFFLE || node_of(builder, vector)->op == OP_SLICE;
    Ref merged = is_chain && is_used_once(builder, vector) ? bypass(builder, origins, type, vector, vector) : 0;
    return merged ? merged : shuffle_from(builder, origins, type);
}

Ref shuffle_for_select(Builder *builder, Ref mask, Ref a, Ref b) {
    int count = count_of(builder, a);
    int16_t *lanes = NEW_ARRAY(builder->scratch, int16_t, count);
    for (int i = 0; i < count; i++)
        lanes[i] = (int16_t)(constant_lane(builder->function, node_of(builder, mask), (unsigned)i) ? i : i + count);
    return build_shuffle(builder, a, b, lanes, (unsigned)count);
}

Ref broadcast_lane(Builder *builder, Type type, Ref vector, uint64_t lane) {
    if (is_scalable(type) || lane >= (uint64_t)count_of(builder, vector)) return 0;
    int16_t *lanes = NEW_ARRAY(builder->scratch, int16_t, lane_count(type));
    for (unsigned i = 0; i < lane_count(type); i++) lanes[i] = (int16_t)lane;
    return build_shuffle(builder, vector, 0, lanes, lane_count(type));
}

bool completes_splat(const Builder *builder, const Node *insert) {
    unsigned count = lane_count(insert->type);
    if (!count || count > MAX_CHAIN_LANES) return false;
    uint64_t missing = low_bits(count);
    const Node *node = insert;
    for (unsigned i = 0; i < count; i++, node = node_of(builder, node->args[0])) {
        if (node->op != OP_INSERT || node->args[1] != insert->args[1]) return false;
        const Node *index = node_of(builder, node->args[2]);
        if (index->op != OP_CONST || const_bits(index) >= count) return false;
        missing &= ~(UINT64_C(1) << const_bits(index));
    }
    return !missing;
}

int extracted_field(const Builder *builder, Ref shuffle, Type wide) {
    const Node *node = node_of(builder, shuffle);
    if (lane_bits(node->type) < 8 || type_bits(type_of(builder, node->args[0])) != type_bits(wide)) return -1;
    const int16_t *lanes = shuffle_lanes(builder->function, node);
    int fields = (int)(lane_bits(wide) / lane_bits(node->type));
    for (int i = 0; i < (int)lane_count(node->type); i++)
        if (lanes[i] != lanes[0] + i * fields) return -1;
    return lanes[0] < fields ? lanes[0] : -1;
}

// Whether the lanes are those of `ways` runs taken in turn, each within one operand.
static bool is_interleave(const int16_t *lanes, int count, int width, int ways) {
    int length = count / ways;
    if (count % ways || length < 2) return false;
    for (int i = 0; i < count; i++)
        if (lanes[i] == ANY_LANE || lanes[i] != lanes[i % ways] + i / ways) return false;
    for (int way = 0; way < ways; way++)
        if (lanes[way] % length || lanes[way] % width + length > width) return false;
    return true;
}

// Runs `first` to `first + fields` of an interleave, as the fields of wider lanes.
static Ref join_fields(Builder *builder, const Node *shuffle, unsigned first, unsigned fields, unsigned length) {
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle) + first;
    unsigned width = (unsigned)count_of(builder, shuffle->args[0]), bits = lane_bits(shuffle->type);
    Type wide = vector_of(integer_lane(bits * fields), length);
    Ref joined = build_const(builder, wide, 0);
    for (unsigned i = 0; i < fields; i++) {
        Ref run = build_slice(builder, shuffle->args[lanes[i] / width], lanes[i] % width, length);
        Ref field = build_binary(builder, OP_SHL, build_cast(builder, OP_ZEXT, wide, run),
                                 build_const(builder, wide, i * bits));
        joined = build_binary(builder, OP_OR, joined, field);
    }
    return joined;
}

Ref interleave_as_fields(Builder *builder, const Node *shuffle, unsigned wide_bits) {
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    int count = (int)lane_count(shuffle->type), width = count_of(builder, shuffle->args[0]);
    unsigned ways = is_interleave(lanes, count, width, 2) ? 2 : is_interleave(lanes, count, width, 4) ? 4 : 0;
    if (!ways) return 0;
    unsigned fields = (unsigned)min_of(ways, wide_bits / lane_bits(shuffle->type)), length = (unsigned)count / ways;
    Ref joined = join_fields(builder, shuffle, 0, fields, length);
    if (fields < ways) {
        int16_t *zip = NEW_ARRAY(builder->scratch, int16_t, 2 * length);
        for (unsigned i = 0; i < 2 * length; i++) zip[i] = (int16_t)(i / 2 + i % 2 * length);
        joined = build_shuffle(builder, joined, join_fields(builder, shuffle, fields, fields, length), zip, 2 * length);
    }
    return build_cast(builder, OP_BITCAST, shuffle->type, joined);
}

Ref blend_mask(Builder *builder, const Node *shuffle) {
    const int16_t *lanes = shuffle_lanes(builder->function, shuffle);
    int count = (int)lane_count(shuffle->type), width = count_of(builder, shuffle->args[0]);
    uint64_t *is_first = NEW_ZEROED(builder->scratch, uint64_t, width);
    for (int i = 0; i < count; i++)
        if (lanes[i] != ANY_LANE && lanes[i] < width) is_first[lanes[i]] = 1;
    for (int i = 0; i < count; i++)
        if (lanes[i] >= width && is_first[lanes[i] - width]) return 0;
    return build_lanes(builder, vector_of(LANE_I1, (unsigned)width), is_first);
}

Ref shuffle_blend(Builder *builder, const Node *shuffle, Ref blend) {
    unsigned count = lane_count(shuffle->type);
    int16_t *lanes = arena_copy(builder->scratch, shuffle_lanes(builder->function, shuffle), count * sizeof *lanes);
    for (unsigned i = 0; i < count; i++)
        if (lanes[i] != ANY_LANE) lanes[i] = (int16_t)(lanes[i] % count_of(builder, blend));
    return build_shuffle(builder, blend, 0, lanes, count);
}

bool is_iota(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    // The lane numbers must not wrap, even as signed numbers.
    if (node->op == OP_IOTA) return lane_bits(node->type) >= 16;
    if (node->op != OP_LANES || lane_count(node->type) > lane_sign_bit(node->type)) return false;
    for (unsigned i = 0; i < lane_count(node->type); i++)
        if (constant_lane(builder->function, node, i) != i) return false;
    return true;
}

static bool is_made_of_equal_lanes(const Builder *builder, Ref value, unsigned depth) {
    const Node *node = node_of(builder, value);
    if (node->op == OP_CONST || node->op == OP_SPLAT) return true;
    if (node->op == OP_SHUFFLE) {
        const int16_t *lanes = shuffle_lanes(builder->function, node);
        for (int i = 1; i < count_of(builder, value); i++)
            if (lanes[i] != lanes[0] && lanes[i] != ANY_LANE) return false;
        return true;
    }
    bool is_arithmetic = node->op == OP_AND || node->op == OP_XOR || node->op == OP_ADD || node->op == OP_SUB;
    return depth && is_arithmetic && !node->predicate && is_made_of_equal_lanes(builder, node->args[0], depth - 1) &&
           is_made_of_equal_lanes(builder, node->args[1], depth - 1);
}

// Two steps reach through what a rotation makes of its count.
bool has_equal_lanes(const Builder *builder, Ref value) { return is_made_of_equal_lanes(builder, value, 2); }

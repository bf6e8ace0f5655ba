#include "ir/fold.h"

#include "ir/evaluate.h"
#include "ir/lane_moves.h"

static bool is_undef(const Builder *builder, Ref ref) { return node_of(builder, ref)->op == OP_UNDEF; }

static uint64_t lane_at(const Builder *builder, Ref ref, unsigned lane) {
    return is_constant(node_of(builder, ref)) ? constant_lane(builder->function, node_of(builder, ref), lane) : 0;
}

static bool is_constant_or_undef(const Builder *builder, Ref ref) {
    return is_constant(node_of(builder, ref)) || is_undef(builder, ref);
}

APART static Ref fold_constant_lanes(Builder *builder, const Node *node, unsigned operands) {
    bool is_splat = true;
    for (unsigned i = 0; i < operands; i++) {
        if (!is_constant(node_of(builder, node->args[i]))) return 0;
        is_splat &= node_of(builder, node->args[i])->op == OP_CONST;
    }
    Type operand = type_of(builder, node->args[typed_operand(node->op)]);
    if (is_pointer(node->type) || is_pointer(operand)) return 0;
    unsigned count = is_splat ? 1 : lane_count(node->type);
    uint64_t *results = NEW_ARRAY(builder->scratch, uint64_t, count);
    for (unsigned lane = 0; lane < count; lane++) {
        uint64_t lanes[3] = {0};
        for (unsigned i = 0; i < operands; i++) lanes[i] = lane_at(builder, node->args[i], lane);
        if (node->op == OP_SELECT)
            results[lane] = lanes[0] ? lanes[1] : lanes[2];
        else if (evaluate_lane(node, operand, lanes, &results[lane]) == OUTCOME_UNDEFINED)
            return 0;
    }
    return is_splat ? build_const(builder, node->type, results[0]) : build_lanes(builder, node->type, results);
}

// Identities with a constant second operand, which expansions produce all the time.
static inline Ref fold_identity(const Builder *builder, const Node *node) {
    const Node *second = node_of(builder, node->args[1]);
    if (second->op != OP_CONST) return 0;
    bool is_zero = !const_bits(second), is_ones = const_bits(second) == lane_ones(node->type);
    switch (node->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_PTRADD:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return is_zero ? node->args[0] : 0;
    case OP_XOR: {
        const Node *first = node_of(builder, node->args[0]);
        if (first->op == OP_XOR && !first->predicate && first->args[1] == node->args[1]) return first->args[0];
        return is_zero ? node->args[0] : 0;
    }
    case OP_OR: return is_zero ? node->args[0] : is_ones ? node->args[1] : 0;
    case OP_AND: return is_ones ? node->args[0] : is_zero ? node->args[1] : 0;
    case OP_MUL: return const_bits(second) == 1 ? node->args[0] : is_zero ? node->args[1] : 0;
    default: return 0;
    }
}

static unsigned operand_rank(const Node *node) { return is_constant(node) ? 2 : node->op == OP_SPLAT; }

static void order_operands(const Builder *builder, Node *node, const OpInfo *info) {
    bool is_compare = node->op == OP_ICMP || node->op == OP_FCMP;
    if (!(info->traits & TRAIT_COMMUTES) && !is_compare) return;
    Ref a = node->args[0], b = node->args[1];
    if (operand_rank(node_of(builder, a)) <= operand_rank(node_of(builder, b))) return;
    node->args[0] = b;
    node->args[1] = a;
    if (is_compare) node->aux = swapped_cond(node->aux);
}

APART static Ref fold_special_operands(Builder *builder, Node *node, const OpInfo *info) {
    order_operands(builder, node, info);
    if (node->predicate) return 0;
    if (node->op == OP_SELECT) {
        const Node *condition = node_of(builder, node->args[0]);
        if (condition->op == OP_CONST) return node->args[const_bits(condition) ? 1 : 2];
        if (node->args[1] == node->args[2] || is_undef(builder, node->args[2])) return node->args[1];
        if (is_undef(builder, node->args[1])) return node->args[2];
    }
    if (is_constant(node_of(builder, node->args[0]))) {
        Ref folded = fold_constant_lanes(builder, node, info->operand_count);
        if (folded) return folded;
    }
    return fold_identity(builder, node);
}

static inline Ref fold_lanewise(Builder *builder, Node *node, const OpInfo *info) {
    const Node *first = node_of(builder, node->args[0]);
    if (info->signature == SIGNATURE_CAST && first->type == node->type && !node->predicate) return node->args[0];
    if (operand_rank(first) || node->op == OP_SELECT) return fold_special_operands(builder, node, info);
    return node->predicate ? 0 : fold_identity(builder, node);
}

// Lays the constant's bits out as in memory, and reads them back as `type`.
static Ref reinterpret_constant(Builder *builder, const Node *source, Type type) {
    unsigned from = lane_bits(source->type), to = lane_bits(type), count = lane_count(type);
    if (source->op == OP_CONST && from == to && count == lane_count(source->type))
        return build_const(builder, type, const_bits(source));
    if (is_scalable(type) || is_scalable(source->type)) return 0;
    uint64_t *lanes = NEW_ZEROED(builder->scratch, uint64_t, count);
    unsigned step = from < to ? from : to, total = (unsigned)min_of(type_bits(type), type_bits(source->type));
    for (unsigned bit = 0; bit < total; bit += step)
        lanes[bit / to] |= (constant_lane(builder->function, source, bit / from) >> bit % from & low_bits(step))
                           << bit % to;
    return build_lanes(builder, type, lanes);
}

APART static Ref fold_bitcast(Builder *builder, Node *node) {
    const Node *source = node_of(builder, node->args[0]);
    if (source->type == node->type) return node->args[0];
    if (source->op == OP_UNDEF) return build_undef(builder, node->type);
    if (is_constant(source)) return reinterpret_constant(builder, source, node->type);
    if (node->op != OP_BITCAST || source->op != OP_BITCAST) return 0;
    return build_cast(builder, OP_BITCAST, node->type, source->args[0]);
}

APART static Ref fold_slice(Builder *builder, Node *node) {
    const Node *source = node_of(builder, node->args[0]);
    unsigned offset = node->aux, count = lane_count(node->type), available = lane_count(source->type);
    if (!offset && count == available) return node->args[0];
    if (offset >= available || source->op == OP_UNDEF) return build_undef(builder, node->type);
    if (source->op == OP_CONST) return build_const(builder, node->type, const_bits(source));
    if (source->op == OP_SLICE) return build_slice(builder, source->args[0], source->aux + offset, count);
    if (source->op == OP_CONCAT) {
        unsigned middle = lane_count(type_of(builder, source->args[0]));
        if (offset + count <= middle) return build_slice(builder, source->args[0], offset, count);
        if (offset >= middle) return build_slice(builder, source->args[1], offset - middle, count);
    }
    if (source->op != OP_LANES) return 0;
    uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, count);
    for (unsigned i = 0; i < count; i++) lanes[i] = constant_lane(builder->function, source, (offset + i) % available);
    return build_lanes(builder, node->type, lanes);
}

APART static Ref fold_concat(Builder *builder, const Node *node) {
    Ref a = node->args[0], b = node->args[1];
    if (!is_constant_or_undef(builder, a) || !is_constant_or_undef(builder, b)) return 0;
    if (is_undef(builder, a) && is_undef(builder, b)) return build_undef(builder, node->type);
    unsigned middle = lane_count(type_of(builder, a)), count = lane_count(node->type);
    uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = i < middle ? lane_at(builder, a, i) : lane_at(builder, b, i - middle);
    return build_lanes(builder, node->type, lanes);
}

static Ref shuffle_constants(Builder *builder, const Node *node, const int16_t *lanes, unsigned some_lane) {
    int count = (int)lane_count(node->type), width = (int)lane_count(type_of(builder, node->args[0]));
    uint64_t *picked = NEW_ARRAY(builder->scratch, uint64_t, count);
    for (int i = 0; i < count; i++) {
        int lane = lanes[lanes[i] == ANY_LANE ? (int)some_lane : i];
        picked[i] = lane_at(builder, node->args[lane >= width], (unsigned)(lane % width));
    }
    return build_lanes(builder, node->type, picked);
}

// Every walk sees each shuffle again, so this answers quickly for most of those that fold_shuffle has left.
static inline bool is_folded_shuffle(const Builder *builder, const Node *node) {
    int count = (int)lane_count(node->type), width = (int)lane_count(type_of(builder, node->args[0]));
    const int16_t *lanes = shuffle_lanes(builder->function, node);
    if (lanes[0] == ANY_LANE || lanes[0] >= width || node->args[0] == node->args[1]) return false;
    if (is_constant_or_undef(builder, node->args[0])) return false;
    int lane = 1;
    while (lane < count && lanes[lane] < width) lane++;
    if ((lane == count) != is_undef(builder, node->args[1])) return false;
    return lane < count || count != width || lanes[0] || (count > 1 && lanes[1] != 1 && lanes[1] != ANY_LANE);
}

APART static Ref fold_shuffle(Builder *builder, Node *node) {
    if (is_folded_shuffle(builder, node)) return 0;
    Type source = type_of(builder, node->args[0]);
    int count = (int)lane_count(node->type), width = (int)lane_count(source), first = -1;
    const int16_t *given = shuffle_lanes(builder->function, node);
    bool absent[2] = {is_undef(builder, node->args[0]), is_undef(builder, node->args[1])},
         same = node->args[0] == node->args[1];
    for (int i = 0; i < count && first < 0; i++)
        if (given[i] != ANY_LANE && !absent[given[i] >= width]) first = i;
    if (first < 0) return build_undef(builder, node->type);

    bool swap = given[first] >= width, reads_second = false, is_run = true, changed = swap;
    int16_t *lanes = NEW_ARRAY(builder->scratch, int16_t, count);
    int offset = given[first] % width - first;
    for (int i = 0; i < count; i++) {
        bool second = given[i] >= width;
        int lane = given[i] - second * width + (second != swap && !same) * width;
        lanes[i] = (int16_t)(given[i] == ANY_LANE || absent[second] ? ANY_LANE : lane);
        changed |= lanes[i] != given[i];
        reads_second |= lanes[i] >= width;
        is_run &= lanes[i] == ANY_LANE || lanes[i] == offset + i;
    }
    Ref a = node->args[swap], b = reads_second ? node->args[!swap] : build_undef(builder, source);
    if (is_run && !offset && !reads_second && count == width) return a;
    node->args[0] = a;
    node->args[1] = b;
    if (is_constant(node_of(builder, a)) && is_constant_or_undef(builder, b))
        return shuffle_constants(builder, node, lanes, (unsigned)first);
    if (changed)
        node->aux = intern(&builder->function->lists, builder->function->arena, lanes, (size_t)count * sizeof *lanes);
    return 0;
}

APART static Ref fold_extract(Builder *builder, const Node *node) {
    const Node *vector = node_of(builder, node->args[0]), *index = node_of(builder, node->args[1]);
    if (vector->op == OP_SPLAT) return vector->args[0];
    if (vector->op == OP_CONST) return build_const(builder, node->type, const_bits(vector));
    if (vector->op == OP_UNDEF) return build_undef(builder, node->type);
    if (vector->op == OP_INSERT && vector->args[2] == node->args[1]) return vector->args[1];
    if (index->op != OP_CONST || is_scalable(vector->type)) return 0;
    if (const_bits(index) >= lane_count(vector->type)) return build_undef(builder, node->type);
    if (vector->op != OP_LANES) return 0;
    return build_const(builder, node->type, lane_at(builder, node->args[0], (unsigned)const_bits(index)));
}

APART static Ref fold_insert(Builder *builder, const Node *node) {
    const Node *scalar = node_of(builder, node->args[1]), *index = node_of(builder, node->args[2]);
    if (scalar->op == OP_UNDEF) return node->args[0];
    if (index->op != OP_CONST || is_scalable(node->type)) return 0;
    unsigned count = lane_count(node->type);
    if (const_bits(index) >= count) return build_undef(builder, node->type);
    if (scalar->op != OP_CONST || !is_constant_or_undef(builder, node->args[0])) return 0;
    if (is_undef(builder, node->args[0])) return build_const(builder, node->type, const_bits(scalar));
    uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = i == const_bits(index) ? const_bits(scalar) : lane_at(builder, node->args[0], i);
    return build_lanes(builder, node->type, lanes);
}

APART static Ref fold_lane_numbers(Builder *builder, const Node *node) {
    const Node *limit = node_of(builder, node->args[0]);
    if (is_scalable(node->type) || (node->op == OP_FIRST && limit->op != OP_CONST)) return 0;
    uint64_t *lanes = NEW_ARRAY(builder->scratch, uint64_t, lane_count(node->type));
    for (unsigned i = 0; i < lane_count(node->type); i++)
        lanes[i] = node->op == OP_IOTA ? i & lane_ones(node->type) : i < const_bits(limit);
    return build_lanes(builder, node->type, lanes);
}

static Ref fold_splat(Builder *builder, const Node *node) {
    const Node *scalar = node_of(builder, node->args[0]);
    if (scalar->type == node->type) return node->args[0];
    if (scalar->op == OP_UNDEF) return build_undef(builder, node->type);
    return scalar->op == OP_CONST ? build_const(builder, node->type, const_bits(scalar)) : 0;
}

static Ref fold_freeze(Builder *builder, Node *node) {
    if (is_undef(builder, node->args[0])) node->args[0] = build_const(builder, node->type, 0);
    const Node *source = node_of(builder, node->args[0]);
    builder->function->has_frozen |= node->op == OP_FREEZE && !builder->rewrite;
    bool is_settled = source->block == NO_BLOCK || freezes(source->op);
    return node->op == OP_FREEZE && is_settled ? node->args[0] : 0;
}

Ref fold_node(Builder *builder, Node *node) {
    if (node->op >= OP_FIRST_TARGET) return 0;
    const OpInfo *info = &generic_ops[node->op];
    if (info->traits & TRAIT_LANEWISE) return fold_lanewise(builder, node, info);
    switch (node->op) {
    case OP_BITCAST:
    case OP_FROMBITS: return fold_bitcast(builder, node);
    case OP_TOBITS:
        return is_mask(type_of(builder, node->args[0])) && is_constant(node_of(builder, node->args[0]))
                   ? fold_bitcast(builder, node)
                   : 0;
    case OP_UNDEF: return build_undef(builder, node->type);
    case OP_FREEZE:
    case OP_OPAQUE: return fold_freeze(builder, node);
    case OP_SPLAT: return fold_splat(builder, node);
    case OP_IOTA:
    case OP_FIRST: return fold_lane_numbers(builder, node);
    case OP_EXTRACT: return fold_extract(builder, node);
    case OP_INSERT: return fold_insert(builder, node);
    case OP_SHUFFLE: return fold_shuffle(builder, node);
    case OP_SLICE: return fold_slice(builder, node);
    case OP_CONCAT: return fold_concat(builder, node);
    case OP_ZIP_LOW:
    case OP_ZIP_HIGH:
    case OP_UNZIP_EVEN:
    case OP_UNZIP_ODD:
    case OP_REVERSE:
    case OP_SPLICE: return is_scalable(node->type) ? 0 : expand_lane_move(builder, node);
    default: return 0;
    }
}

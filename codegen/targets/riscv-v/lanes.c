// Moving lanes with slides and vrgather.
#include "codegen/targets/riscv-v/generated.h"
#include "codegen/targets/riscv-v/riscv.h"
#include "ir/lane_moves.h"
#include "ir/rule_support.h"
#include "legalize/parts.h"

static Ref word(Builder *builder, int64_t number) { return build_const(builder, LANE_I64, (uint64_t)number); }

static Ref slide_down(Builder *builder, Ref vector, Ref distance) {
    return build_op(builder, NODE_SLIDE_DOWN, type_of(builder, vector), vector, distance, 0, 0);
}

static Ref slide_up(Builder *builder, Ref below, Ref vector, Ref distance) {
    return build_op(builder, NODE_SLIDE_UP, type_of(builder, vector), below, vector, distance, 0);
}

// The first lanes of the vector, in one of the shape.
static Ref regroup(Builder *builder, Ref vector, Type shape) {
    Type from = type_of(builder, vector), to = with_lane(shape, from);
    if (from == to) return vector;
    if (node_of(builder, vector)->op == OP_CONST) return build_const(builder, to, const_bits(node_of(builder, vector)));
    return is_scalable(from | to) ? build_op(builder, NODE_REGROUP, to, vector, 0, 0, 0)
                                  : build_slice(builder, vector, 0, lane_count(to));
}

// Whether each lane that matters is `start + i * step`.
static bool is_progression(const int16_t *lanes, unsigned count, int step, int *start) {
    bool is_first = true;
    for (int i = 0; i < (int)count; i++) {
        if (lanes[i] == ANY_LANE) continue;
        if (!is_first && lanes[i] != *start + i * step) return false;
        *start = lanes[i] - i * step;
        is_first = false;
    }
    return true;
}

// Every other lane is a half of a wider one.
static Ref take_halves(Builder *builder, Ref vector, unsigned count, bool is_odd) {
    Type type = vector_of(type_of(builder, vector), count), wide = with_integer_lanes(type, 2 * lane_bits(type));
    Ref pairs = build_cast(builder, OP_BITCAST, wide, build_slice(builder, vector, 0, 2 * count));
    pairs = build_with_number(builder, OP_LSHR, pairs, is_odd ? lane_bits(type) : 0);
    return build_cast(builder, OP_BITCAST, type, build_cast(builder, OP_TRUNC, as_integer(type), pairs));
}

static Type index_lane(Type table) { return lane_bits(table) == 8 && lane_count(table) - 1 < 256 ? LANE_I8 : LANE_I16; }

Ref riscv_place_lanes(Builder *builder, Ref vector, const int16_t *lanes, unsigned count) {
    Type source = type_of(builder, vector);
    unsigned width = (unsigned)max_of(count, lane_count(source));
    int start = 0;
    if (lane_bits(source) < 64 && 2 * count <= lane_count(source) && is_progression(lanes, count, 2, &start) &&
        (start == 0 || start == 1))
        return take_halves(builder, vector, count, start);
    Ref placed = build_slice(builder, vector, 0, width);
    if (is_progression(lanes, count, 1, &start)) {
        placed = start > 0
                     ? slide_down(builder, placed, word(builder, start))
                     : slide_up(builder, build_undef(builder, type_of(builder, placed)), placed, word(builder, -start));
    } else {
        uint64_t *indices = NEW_ZEROED(builder->scratch, uint64_t, width);
        for (unsigned i = 0; i < count; i++) indices[i] = lanes[i] == ANY_LANE ? 0 : (uint64_t)lanes[i];
        placed = build_binary(builder, OP_PERMUTE, placed,
                              build_lanes(builder, vector_of(index_lane(type_of(builder, placed)), width), indices));
    }
    return build_slice(builder, placed, 0, count);
}

// vrgather wants as many indices as lanes, of their width or of 16 bits.
Ref fit_permute(Builder *builder, const Node *permute) {
    Ref table = permute->args[0], indices = permute->args[1];
    Type source = type_of(builder, table), given = type_of(builder, indices);
    Type lane = lane_bits(given) == lane_bits(source) ? lane_of(given) : index_lane(source);
    unsigned count = (unsigned)max_of(least_lanes(source), least_lanes(given));
    Type shape = is_scalable(source | given) ? scalable_of(source, count) : vector_of(source, count);
    if (lane != lane_of(given))
        return build_op(builder, OP_PERMUTE, permute->type, table, build_resize(builder, lane, indices, false), 0, 0);
    if (!type_fits(builder, with_lane(shape, lane))) return permute_in_halves(builder, permute);
    table = regroup(builder, table, shape);
    return regroup(builder, build_binary(builder, OP_PERMUTE, table, regroup(builder, indices, shape)), permute->type);
}

static Ref splice(Builder *builder, const Node *node) {
    Ref a = node->args[0], count = build_lane_count(builder, LANE_I64, node->type);
    int64_t offset = const_signed(node_of(builder, node->args[2]));
    if (offset >= 0) {
        Ref rest = slide_down(builder, a, word(builder, offset));
        return slide_up(builder, rest, node->args[1], build_with_number(builder, OP_ADD, count, (uint64_t)-offset));
    }
    const Node *last = node_of(builder, node_of(builder, a)->op == OP_SPLAT ? node_of(builder, a)->args[0] : 0);
    if (offset == -1 && last->op == OP_EXTRACT && type_of(builder, last->args[0]) == node->type &&
        lane_bits(type_of(builder, last->args[1])) >= 32)
        a = slide_down(builder, last->args[0], last->args[1]);
    else if (!is_scalar_source(builder, a))
        a = slide_down(builder, a, build_with_number(builder, OP_ADD, count, (uint64_t)offset));
    return slide_up(builder, a, node->args[1], word(builder, -offset));
}

Ref move_by_slides(Builder *builder, const Node *node) {
    Ref a = node->args[0];
    if (node->op == OP_SPLICE) return splice(builder, node);
    if (node->op == OP_SCALED_SLICE) {
        if (node->aux)
            a = slide_down(
                builder, a,
                build_with_number(builder, OP_MUL, build_op(builder, OP_VSCALE, LANE_I64, 0, 0, 0, 0), node->aux));
        return regroup(builder, a, node->type);
    }
    Ref low = regroup(builder, a, node->type), high = regroup(builder, node->args[1], node->type);
    return slide_up(builder, low, high, build_lane_count(builder, LANE_I64, type_of(builder, a)));
}

bool ends_chain(const Builder *builder, const Node *insert) {
    unsigned count = lane_count(insert->type);
    for (unsigned lane = count; lane--; insert = node_of(builder, insert->args[0])) {
        if (insert->op != OP_INSERT) return false;
        const Node *index = node_of(builder, insert->args[2]);
        if (index->op != OP_CONST || const_bits(index) != lane) return false;
    }
    return count > 1;
}

Ref slide_chain(Builder *builder, const Node *insert) {
    Type type = insert->type;
    unsigned count = lane_count(type);
    Ref *scalars = NEW_ARRAY(builder->scratch, Ref, count);
    for (unsigned lane = count; lane--; insert = node_of(builder, insert->args[0])) scalars[lane] = insert->args[1];
    Ref vector = build_cast(builder, OP_SPLAT, type, scalars[0]);
    for (unsigned lane = 1; lane < count; lane++)
        vector = build_op(builder, NODE_SHIFT_IN, type, vector, scalars[lane], 0, 0);
    return vector;
}

bool is_mask_from(const Builder *builder, Ref mask, int64_t first) {
    const Node *node = node_of(builder, mask);
    if (node->op != OP_LANES && node->op != OP_PACKED) return false;
    for (unsigned lane = 0; lane < lane_count(node->type); lane++)
        if (constant_lane(builder->function, node, lane) != (lane >= first)) return false;
    return true;
}

int64_t start_of_ramp(const Builder *builder, const Node *constant) {
    return sign_extend(constant_lane(builder->function, constant, 0), lane_bits(constant->type));
}

int64_t step_of_ramp(const Builder *builder, const Node *constant) {
    const uint64_t *lanes = list_items(builder->function, constant->aux);
    for (unsigned i = 2; i < lane_count(constant->type); i++)
        if (lanes[i] != ((lanes[0] + i * (lanes[1] - lanes[0])) & lane_ones(constant->type))) return 0;
    return sign_extend(lanes[1] - lanes[0], lane_bits(constant->type));
}

Ref accumulate_from_identity(Builder *builder, const Node *reduce) {
    Node sum = *reduce;
    sum.op = OP_ACCUMULATE;
    sum.args[0] = build_const(builder, reduce->type, identity_of(reduce));
    sum.args[1] = reduce->args[0];
    if (is_float(reduce->type)) sum.flags |= FLAG_REASSOC;
    return build(builder, &sum);
}

// The array has no lanes of 64 bits, but front ends widen every index to the width of a pointer.
#include "codegen/targets/connex/connex.h"
#include "ir/alias.h"
#include "legalize/legalizer.h"
#include "passes/combine/memory.h"
#include "passes/known_bits.h"

enum { MAX_DEPTH = 8 };

// The low halves of the lanes, computed without wide ones; else 0.
static Ref low_halves(Builder *builder, Ref value, unsigned depth) {
    const Node node = *node_of(builder, value);
    Type type = with_lane(node.type, LANE_I32);
    if (node.predicate || depth == MAX_DEPTH) return 0;
    switch (node.op) {
    case OP_CONST:
    case OP_LANES: return build_cast(builder, OP_TRUNC, type, value);
    case OP_SPLAT: return build_cast(builder, OP_SPLAT, type, build_cast(builder, OP_TRUNC, LANE_I32, node.args[0]));
    case OP_ZEXT:
    case OP_SEXT: return build_cast(builder, node.op, type, node.args[0]);
    case OP_SHL:
        if (possible_bits(builder, node.args[1]) >= 32) return 0;
        // fall through
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR: {
        Ref a = low_halves(builder, node.args[0], depth + 1), b = a ? low_halves(builder, node.args[1], depth + 1) : 0;
        return b ? build_binary(builder, node.op, a, b) : 0;
    }
    default: return 0;
    }
}

// One lane as a scalar, computed from narrow lanes; else 0.
static Ref wide_lane(Builder *builder, Ref value, unsigned lane, unsigned depth) {
    const Node node = *node_of(builder, value);
    if (node.predicate || depth == MAX_DEPTH) return 0;
    if (is_constant(&node) || node.op == OP_SPLAT) return build_extract(builder, value, lane);
    if (node.op == OP_ZEXT || node.op == OP_SEXT)
        return build_cast(builder, node.op, LANE_I64, build_extract(builder, node.args[0], lane));
    if (node.op != OP_ADD && node.op != OP_SUB && node.op != OP_MUL && node.op != OP_SHL) return 0;
    Ref a = wide_lane(builder, node.args[0], lane, depth + 1),
        b = a ? wide_lane(builder, node.args[1], lane, depth + 1) : 0;
    return b ? build_binary(builder, node.op, a, b) : 0;
}

// How many lanes from `first` on are known to be near it. `near` gets their distances.
static unsigned count_near_lanes(const Builder *builder, Ref offsets, unsigned first, uint64_t *near) {
    const Node *lanes = node_of(builder, offsets);
    unsigned length = 1;
    for (near[0] = 0; is_constant(lanes) && first + length < lane_count(lanes->type); length++) {
        uint64_t distance =
            constant_lane(builder->function, lanes, first + length) - constant_lane(builder->function, lanes, first);
        if (!fits_signed((int64_t)distance, 32)) break;
        near[length] = (uint32_t)distance;
    }
    return length;
}

// Each run of lanes whose offsets are near that of its first gets a base of its own. The runs keep the lanes' order.
static Ref access_in_runs(Builder *builder, const Node *access, Ref offsets) {
    unsigned base = address_operand(access), count = lane_count(type_of(builder, offsets));
    uint64_t *near = NEW_ARRAY(builder->scratch, uint64_t, count);
    Ref result = 0;
    for (unsigned first = 0, length; first < count; first += length) {
        Ref origin = wide_lane(builder, offsets, first, 0);
        if (!origin) return 0;
        length = count_near_lanes(builder, offsets, first, near);
        Node run = node_for_lanes(builder, access, first, length);
        origin = build_with_number(builder, OP_SHL, origin, access->access.scale_log2);
        run.args[base] = build_binary(builder, OP_ADD, run.args[base], origin);
        run.args[base + 1] = build_lanes(builder, vector_of(LANE_I32, length), near);
        run.access.signed_offsets = true;
        Ref part = build(builder, &run);
        result = result && access->type ? build_concat(builder, result, part) : part;
    }
    return result;
}

Ref narrow_offsets(Builder *builder, const Node *access) {
    Node narrow = *access;
    Ref *offsets = &narrow.args[address_operand(access) + 1];
    Ref halves = fits_signed_bits(builder, *offsets, 32) ? low_halves(builder, *offsets, 0) : 0;
    if (halves) {
        *offsets = halves;
        narrow.access.signed_offsets = true;
        return build(builder, &narrow);
    }
    Ref simpler = isolate_base(builder, access);
    return simpler || is_scalable(type_of(builder, *offsets)) ? simpler : access_in_runs(builder, access, *offsets);
}

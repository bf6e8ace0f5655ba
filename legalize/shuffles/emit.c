#include "legalize/shuffles/emit.h"

#include "ir/rule_support.h"
#include "legalize/shuffles/native.h"

typedef struct {
    Builder *builder;
    const Ref *sources;
    Lane lane; // of the shuffle
} Emitter;

// The vector that a value is only another view of.
static Ref viewed_vector(const Builder *builder, Ref value) {
    for (;;) {
        const Node *node = node_of(builder, value);
        if (node->op != OP_BITCAST && (node->op != OP_SLICE || node->aux)) return value;
        Type source = type_of(builder, node->args[0]);
        if (!is_vector(source) || is_mask(source) || !type_fits(builder, source)) return value;
        value = node->args[0];
    }
}

Ref reload_part(Builder *builder, Ref value, unsigned offset, Type type) {
    if (!builder->machine->shuffles || !builder->machine->shuffles->reads_memory) return 0;
    Ref whole = viewed_vector(builder, value);
    Node load = *node_of(builder, whole);
    if (load.op != OP_LOAD || load.predicate || offset + type_bytes(type) > type_bytes(load.type)) return 0;
    if (!can_reload(builder, whole)) return 0;
    load.type = type;
    load.access.align_log2 = (unsigned)min_of(load.access.align_log2, trailing_zeros(offset));
    load.args[0] =
        build_binary(builder, OP_ADD, load.args[0], build_const(builder, type_of(builder, load.args[0]), offset));
    return build(builder, &load);
}

// What an instruction put in one half of `value`, if it only joined two halves; else 0.
static Ref joined_half(const Builder *builder, Ref value, bool high) {
    const Node *node = node_of(builder, viewed_vector(builder, value));
    if (node->op != OP_NATIVE_SHUFFLE) return 0;
    bool joins = row_family(builder, node) == SHUFFLE_ZIP_LOW && row_lane_bits(builder, node) == MAX_PICK_BYTES * 8;
    return joins ? node->args[high] : 0;
}

static Ref view_as(Builder *builder, Ref value, Type type) {
    if (type_of(builder, value) == type) return value;
    Ref low = type_bytes(type) <= MAX_PICK_BYTES ? joined_half(builder, value, false) : 0;
    value = viewed_vector(builder, low ? low : value);
    Type from = type_of(builder, value);
    unsigned bits = (unsigned)round_up(type_bits(type), lane_bits(from));
    value = build_slice(builder, value, 0, bits / lane_bits(from));
    value = build_cast(builder, OP_BITCAST, vector_of(type, bits / lane_bits(type)), value);
    return build_slice(builder, value, 0, lane_count(type));
}

// Floats stay floats, so that the target can keep to their instructions.
static Type type_for(const Emitter *emitter, const Picks *picks) {
    Lane lane = integer_lane(picks->size * 8U);
    if (is_float(emitter->lane) && picks->size >= 4) lane = picks->size == 4 ? LANE_F32 : LANE_F64;
    return vector_of(lane, picks->count);
}

// In the lanes of the instruction; but no type has lanes of more than 64 bits.
static Picks typed_picks(const Step *step) {
    return narrower_picks(&step->picks, (unsigned)min_of(step->row ? step->row->lane_bits / 8 : step->picks.size, 8));
}

static Ref index_vector(Builder *builder, const ShuffleRow *row, const Picks *picks) {
    if (row->family != SHUFFLE_LOOKUP && row->family != SHUFFLE_LOOKUP_BOTH && row->family != SHUFFLE_BLEND_BY_VECTOR)
        return 0;
    Type type = vector_of(integer_lane(row->lane_bits), picks->count);
    int block = row->block_bits ? (int)min_of(row->block_bits / row->lane_bits, picks->count) : picks->count;
    uint64_t indices[MAX_PICKS];
    for (int i = 0; i < picks->count; i++) {
        int pick = picks->lanes[i];
        if (row->family == SHUFFLE_BLEND_BY_VECTOR)
            indices[i] = picks_second(pick) ? lane_ones(type) : 0;
        else
            indices[i] = pick < 0 ? lane_ones(type) : (uint64_t)(pick & (block - 1)) + (picks_second(pick) ? block : 0);
    }
    return build_lanes(builder, type, indices);
}

static Ref emit_step(const Emitter *emitter, const Step *step, Type type);

// 0 for a step that is an instruction or zero.
static Ref source_of(const Emitter *emitter, const Step *step) {
    return step->kind == STEP_FIRST || step->kind == STEP_SECOND ? emitter->sources[step->kind] : 0;
}

// A load gets the very size that the instruction reads, so that it can become part of it.
static Ref emit_operand(const Emitter *emitter, const Step *step, unsigned operand, Type type) {
    Builder *builder = emitter->builder;
    unsigned bits = row_bits_read(step->row, type_bits(type));
    Ref source = source_of(emitter, step->operands[operand]);
    bool is_whole = bits == type_bits(type) && type_bits(type_of(builder, source)) == bits;
    Ref load = is_whole ? 0 : reload_part(builder, source, 0, vector_of(type, bits / lane_bits(type)));
    return load ? build_slice(builder, load, 0, lane_count(type)) : emit_step(emitter, step->operands[operand], type);
}

// One half of a step without moving it across, or 0. A high half may be in memory, or have just been put there.
static Ref half_for_free(const Emitter *emitter, const Step *step, bool high, Type half) {
    Ref source = source_of(emitter, step),
        value = reload_part(emitter->builder, source, high ? type_bytes(half) : 0, half);
    if (value || !high) return value ? value : emit_step(emitter, step, half);
    value = joined_half(emitter->builder, source, true);
    return value ? view_as(emitter->builder, value, half) : 0;
}

// What makes a row that takes a high half unnecessary, or 0.
static Ref avoid_crossing(const Emitter *emitter, const Step *step, Type half) {
    if (step->row->family == SHUFFLE_HIGH_HALF) return half_for_free(emitter, step->operands[0], true, half);
    const int8_t *picks = step->picks.lanes;
    if (step->row->family != SHUFFLE_PERMUTE_BOTH || picks[0] < 0 || picks[1] < 0 || !pick_lane(picks[0] | picks[1]))
        return 0;
    Ref low = half_for_free(emitter, step->operands[picks_second(picks[0])], pick_lane(picks[0]), half);
    Ref high = low ? half_for_free(emitter, step->operands[picks_second(picks[1])], pick_lane(picks[1]), half) : 0;
    return high ? build_concat(emitter->builder, low, high) : 0;
}

static Ref emit_row(const Emitter *emitter, const Step *step) {
    Builder *builder = emitter->builder;
    Picks picks = typed_picks(step);
    Type type = type_for(emitter, &picks);
    Ref shortcut = step->row->lane_bits == MAX_PICK_BYTES * 8
                       ? avoid_crossing(emitter, step, vector_of(type, picks.count / 2U))
                       : 0;
    if (shortcut) return shortcut;
    int16_t lanes[MAX_PICKS];
    bool has_zero = false;
    for (int i = 0; i < picks.count; i++) {
        int pick = picks.lanes[i];
        lanes[i] = (int16_t)(pick < 0 ? picks.count : pick_lane(pick) + (picks_second(pick) ? picks.count : 0));
        has_zero |= pick == PICK_ZERO;
    }
    Node node = {.op = OP_NATIVE_SHUFFLE, .type = type};
    if (step->row->family == SHUFFLE_HIGH_HALF) node.type = vector_of(type, picks.count / 2U);
    node.flags = (uint16_t)(step->row - builder->machine->shuffles->rows);
    node.aux =
        intern(&builder->function->lists, builder->function->arena, lanes, lane_count(node.type) * sizeof *lanes);
    node.args[0] = emit_operand(emitter, step, 0, type);
    if (has_zero)
        node.args[1] = build_const(builder, type, 0);
    else
        node.args[1] =
            has_two_operands(step->row->family) ? emit_operand(emitter, step, 1, type) : build_undef(builder, type);
    node.args[2] = index_vector(builder, step->row, &picks);
    return build(builder, &node);
}

static Ref emit_logic(const Emitter *emitter, const Step *step) {
    Picks picks = typed_picks(step);
    Type type = as_integer(type_for(emitter, &picks));
    Ref a = emit_step(emitter, step->operands[0], type);
    if (step->kind == STEP_OR)
        return build_binary(emitter->builder, OP_OR, a, emit_step(emitter, step->operands[1], type));
    uint64_t kept[MAX_PICKS];
    for (int i = 0; i < picks.count; i++) kept[i] = picks.lanes[i] == PICK_ZERO ? 0 : lane_ones(type);
    return build_binary(emitter->builder, OP_AND, a, build_lanes(emitter->builder, type, kept));
}

static Ref emit_step(const Emitter *emitter, const Step *step, Type type) {
    switch (step->kind) {
    case STEP_FIRST:
    case STEP_SECOND: return view_as(emitter->builder, source_of(emitter, step), type);
    case STEP_ZERO: return build_const(emitter->builder, type, 0);
    case STEP_ROW: return view_as(emitter->builder, emit_row(emitter, step), type);
    default: return view_as(emitter->builder, emit_logic(emitter, step), type);
    }
}

Ref emit_plan(Builder *builder, const Step *plan, const Ref sources[2], Type type) {
    return emit_step(&(Emitter){builder, sources, lane_of(type)}, plan, type);
}

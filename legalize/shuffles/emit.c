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

static Ref view_as(Builder *builder, Ref value, Type type) {
    if (type_of(builder, value) == type) return value;
    value = viewed_vector(builder, value);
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

static bool is_source(const Step *step) { return step->kind == STEP_FIRST || step->kind == STEP_SECOND; }

static Ref reload_source(const Emitter *emitter, const Step *step, unsigned offset, Type type) {
    if (!is_source(step)) return 0;
    return reload_part(emitter->builder, emitter->sources[step->kind == STEP_SECOND], offset, type);
}

// A load gets the very size that the instruction reads, so that it can become part of it.
static Ref emit_operand(const Emitter *emitter, const Step *step, unsigned operand, Type type) {
    unsigned bits = row_bits_read(step->row, type_bits(type));
    const Step *source = step->operands[operand];
    bool is_whole = bits == type_bits(type) && is_source(source) &&
                    type_bits(type_of(emitter->builder, emitter->sources[source->kind == STEP_SECOND])) == bits;
    Ref load = is_whole ? 0 : reload_source(emitter, source, 0, vector_of(type, bits / lane_bits(type)));
    return load ? build_slice(emitter->builder, load, 0, lane_count(type)) : emit_step(emitter, source, type);
}

// Halves that are in memory need not be moved across: they can be loaded where they belong.
static Ref load_halves(const Emitter *emitter, const Step *step, Type half) {
    if (step->row->family == SHUFFLE_HIGH_HALF)
        return reload_source(emitter, step->operands[0], type_bytes(half), half);
    if (step->row->family != SHUFFLE_PERMUTE_BOTH || !pick_lane(step->picks.lanes[0] | step->picks.lanes[1])) return 0;
    Ref halves[2];
    for (unsigned i = 0; i < 2; i++) {
        int pick = step->picks.lanes[i];
        if (pick < 0) return 0;
        const Step *source = step->operands[picks_second(pick)];
        halves[i] = reload_source(emitter, source, (unsigned)pick_lane(pick) * type_bytes(half), half);
        if (!halves[i] && pick_lane(pick)) return 0;
        if (!halves[i]) halves[i] = emit_step(emitter, source, half);
    }
    return build_concat(emitter->builder, halves[0], halves[1]);
}

static Ref emit_row(const Emitter *emitter, const Step *step) {
    Builder *builder = emitter->builder;
    Picks picks = typed_picks(step);
    Type type = type_for(emitter, &picks);
    Ref loaded =
        step->row->lane_bits == MAX_PICK_BYTES * 8 ? load_halves(emitter, step, vector_of(type, picks.count / 2U)) : 0;
    if (loaded) return loaded;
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
    case STEP_SECOND: return view_as(emitter->builder, emitter->sources[step->kind == STEP_SECOND], type);
    case STEP_ZERO: return build_const(emitter->builder, type, 0);
    case STEP_ROW: return view_as(emitter->builder, emit_row(emitter, step), type);
    default: return view_as(emitter->builder, emit_logic(emitter, step), type);
    }
}

Ref emit_plan(Builder *builder, const Step *plan, const Ref sources[2], Type type) {
    return emit_step(&(Emitter){builder, sources, lane_of(type)}, plan, type);
}

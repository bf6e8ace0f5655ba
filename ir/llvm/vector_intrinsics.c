// Intrinsics that move or join the lanes of vectors.
#include "ir/lane_moves.h"
#include "ir/llvm/intrinsics.h"
#include "ir/scalable.h"

// `start` may be 0. Unless they may be reassociated, float sums and products go in order.
static Value reduce_from(Reader *reader, const IntrinsicCall *call, Ref start, Value vector, Ref predicate) {
    Op op = call->op;
    LlvmType type = element_type(vector.type);
    bool is_float_op = generic_ops[op].signature == SIGNATURE_FLOAT, is_signed = op == OP_SMIN || op == OP_SMAX;
    if (is_float_op ? !is_float(type.held) : !is_integer(type.held))
        ll_fail_type(reader, vector.type, is_float_op ? "floats" : "integers");
    if (is_signed) vector.ref = ll_fill_sign(reader, vector.type, vector.ref);
    if (is_signed && start) start = ll_fill_sign(reader, type, start);
    uint16_t flags = is_float_op ? (uint16_t)call->flags : 0;
    bool is_ordered = (op == OP_FADD || op == OP_FMUL) && !(flags & FLAG_REASSOC);
    Node reduction = {.op = is_ordered ? OP_ACCUMULATE : OP_REDUCE, .flags = flags, .type = type.held, .args = {start}};
    reduction.args[is_ordered] = vector.ref;
    reduction.predicate = predicate;
    reduction.aux = op;
    Ref result = build(&reader->builder, &reduction);
    const Node *first = node_for(reader, start);
    bool is_identity = first->op == OP_CONST && const_bits(first) == reduction_identity(op, type.held);
    if (start && !is_ordered && !is_identity)
        result = build(&reader->builder, &(Node){.op = op, .flags = flags, .type = type.held, .args = {start, result}});
    return value_of(type, ll_wrap(reader, type, result));
}

static Value reduce_wide(Reader *reader, Op op, Value vector) {
    if (is_scalable(vector.type.held)) ll_fail_type(reader, vector.type, "a vector of a fixed length");
    Value result = ll_extract_lane(reader, vector, lane_index(reader, 0));
    for (unsigned i = 1; i < lane_count(vector.type.held); i++)
        result = combine(reader, op, result, ll_extract_lane(reader, vector, lane_index(reader, i)));
    return result;
}

static Value reduce(Reader *reader, const IntrinsicCall *call) {
    if (is_wide(call->values[0].type) && call->count == 1) return reduce_wide(reader, call->op, call->values[0]);
    if (call->count == 1) return reduce_from(reader, call, 0, call->values[0], 0);
    require_type(reader, call->type, element_type(call->values[1].type));
    Ref predicate = call->count > 2 ? ll_trailing_predicate(reader, call) : 0;
    return reduce_from(reader, call, call->values[0].ref, call->values[1], predicate);
}

static Ref first_lanes(Reader *reader, Type shape, Value count) {
    return build_cast(&reader->builder, OP_FIRST, mask_of(shape), count.ref);
}

static Ref lane_numbers(Reader *reader, Type type) { return build_op(&reader->builder, OP_IOTA, type, 0, 0, 0, 0); }

static Value lane_total(Reader *reader, Type type) {
    return plain_value(reader, build_lane_count(&reader->builder, LANE_I32, type));
}

static Value active_lane_mask(Reader *reader, const IntrinsicCall *call) {
    Value left = combine(reader, OP_USUB_SAT, call->values[1], call->values[0]);
    return plain_value(reader, first_lanes(reader, call->type.held, left));
}

static Value step_vector(Reader *reader, const IntrinsicCall *call) {
    if (!is_integer(call->type.held)) ll_fail_type(reader, call->type, "integers");
    return value_of(call->type, ll_wrap(reader, call->type, lane_numbers(reader, call->type.held)));
}

static Value scale_factor(Reader *reader) {
    ll_choose_vscale(reader);
    if (reader->vscale) return ll_constant(reader, plain_type(LANE_I32), reader->vscale);
    if (reader->keeps_scalable) return lane_total(reader, scalable_of(LANE_I1, reader->vscale_unit));
    Value width = lane_total(reader, scalable_of(LANE_I1, 0));
    return combine(reader, OP_UDIV, width, ll_constant(reader, width.type, reader->scalable_lanes));
}

static Value vscale(Reader *reader, const IntrinsicCall *call) {
    return ll_resize(reader, scale_factor(reader), call->type, false);
}

static Value vector_length(Reader *reader, const IntrinsicCall *call) {
    Value lanes = ll_resize(reader, call->values[1], plain_type(LANE_I32), false);
    if (known_bits_of(reader, call->values[2])) lanes = combine(reader, OP_MUL, scale_factor(reader), lanes);
    LlvmType type = plain_type(call->values[0].type.bits > 32 ? LANE_I64 : LANE_I32);
    Value left = ll_resize(reader, call->values[0], type, false);
    bool may_balance = reader->keeps_scalable && reader->machine && known_bits_of(reader, call->values[2]);
    Ref length = build_binary(&reader->builder, may_balance ? OP_TRIP_LENGTH : OP_UMIN, left.ref,
                              ll_resize(reader, lanes, type, false).ref);
    return ll_resize(reader, value_of(type, length), call->type, false);
}

static Value select_lanes(Reader *reader, const IntrinsicCall *call) {
    Ref mask = call->values[0].ref;
    if (call->op == OP_FIRST)
        mask = build_binary(&reader->builder, OP_AND, mask, first_lanes(reader, call->type.held, call->values[3]));
    return ll_select(reader, mask, call->values[1], call->values[2], call->flags);
}

static Value splat(Reader *reader, const IntrinsicCall *call) {
    require_type(reader, call->values[0].type, element_type(call->type));
    return ll_splat(reader, call->type, call->values[0]);
}

// vxT has no parts, and is no part of anything.
static void require_divisible(Reader *reader, Type type) {
    if (is_scalable(type) && !scaled_lanes(type)) REFUSE(reader, "this intrinsic is not supported on scalable vectors");
}

static Type multiple_of(Reader *reader, Type unit, uint64_t times) {
    require_divisible(reader, unit);
    uint64_t count = ll_least_lanes(reader, unit) * times;
    if (count > (is_scalable(unit) ? MAX_SCALED_LANES : MAX_LANES))
        REFUSE(reader, "a vector of more than %d lanes is not supported", MAX_LANES);
    return is_scalable(unit) ? scalable_of(unit, (unsigned)count) : vector_of(unit, (unsigned)count);
}

static void require_multiple(Reader *reader, LlvmType whole, LlvmType unit, uint64_t times) {
    require_type(reader, whole, (LlvmType){multiple_of(reader, unit.held, times), unit.bits});
}

static Ref lane_places(Reader *reader, Type type) { return lane_numbers(reader, with_lane(type, LANE_I16)); }

static Ref pick_lanes(Reader *reader, Ref vector, Ref places) {
    Builder *builder = &reader->builder;
    Type type = with_lane(type_of(builder, places), type_of(builder, vector));
    return build_op(builder, OP_PERMUTE, type, vector, places, 0, 0);
}

// The vp. form reverses only the active length.
static Value reverse(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    if (call->count == 1) return value_of(call->type, build_unary(builder, OP_REVERSE, call->values[0].ref));
    Ref places = lane_places(reader, call->type.held),
        length = ll_resize(reader, call->values[2], plain_type(LANE_I16), false).ref;
    Ref last = build_cast(builder, OP_SPLAT, type_of(builder, places), build_with_number(builder, OP_SUB, length, 1));
    Ref reversed = pick_lanes(reader, call->values[0].ref, build_binary(builder, OP_SUB, last, places));
    return value_of(call->type, ll_wrap(reader, call->type, reversed));
}

// The operation is SHL for splice.left, LSHR for splice.right, and none where the sign of the offset tells.
static Value splice(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    int64_t count = is_scalable(call->type.held) ? MAX_LANES : lane_count(call->type.held);
    int64_t offset = sign_extend(known_bits_of(reader, call->values[2]), call->values[2].type.bits);
    if (offset < (call->op ? 0 : -count) || offset > count) REFUSE(reader, "the offset of this splice is out of range");
    if (call->op == OP_LSHR && !offset) return call->values[1];
    Ref start = build_const(builder, LANE_I32, (uint64_t)(call->op == OP_LSHR ? -offset : offset));
    return value_of(call->type,
                    build_op(builder, OP_SPLICE, call->type.held, call->values[0].ref, call->values[1].ref, start, 0));
}

// The first vector ends at its own length.
static Value splice_at_length(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    Type type = call->type.held;
    Ref a = call->values[0].ref, b = call->values[1].ref,
        end = ll_resize(reader, call->values[4], plain_type(LANE_I32), false).ref, spliced;
    int64_t offset = sign_extend(known_bits_of(reader, call->values[2]), call->values[2].type.bits);
    Ref start = build_const(builder, LANE_I32, (uint64_t)offset);
    if (offset == -1) {
        Ref last = build_op(builder, OP_EXTRACT, lane_of(type), a, build_binary(builder, OP_ADD, end, start), 0, 0);
        spliced = build_op(builder, OP_SPLICE, type, build_cast(builder, OP_SPLAT, type, last), b, start, 0);
    } else {
        Type numbers = with_lane(type, LANE_I16);
        if (offset < 0) start = build_binary(builder, OP_ADD, end, start);
        start = build_cast(builder, OP_SPLAT, numbers, build_resize(builder, numbers, start, false));
        end = build_cast(builder, OP_SPLAT, numbers, build_resize(builder, numbers, end, false));
        Ref places = build_binary(builder, OP_ADD, lane_places(reader, type), start),
            early = pick_lanes(reader, a, places);
        Ref late = pick_lanes(reader, b, build_binary(builder, OP_SUB, places, end));
        spliced = build_select(builder, build_compare(builder, COND_ULT, places, end), early, late);
    }
    if (reader->machine && reader->keeps_scalable) {
        // The result usually goes round a loop, where nothing else would tell that its other lanes are not needed.
        Node limited = {
            .op = OP_SELECT, .type = type, .args = {build_const(builder, mask_of(type), 1), spliced, spliced}};
        limited.predicate = build_predicate(builder, 0, call->values[5].ref, 0);
        spliced = build(builder, &limited);
    }
    return value_of(call->type, ll_wrap(reader, call->type, spliced));
}

// Whether the machine can do the access with a register for each field. Its length must be of whole records.
static bool is_access_to_records(const Reader *reader, const Node *access, Type field, unsigned count) {
    const Machine *machine = reader->machine;
    if (!machine || !scaled_lanes(field) || count > COUNT_OF(reader->scope.interleaved.fields) ||
        !(machine->fields.counts >> count & 1))
        return false;
    uint64_t bits = (uint64_t)max_of((int64_t)ceil_power_of_two(scaled_lanes(field) * lane_bits(field)), GRANULE_BITS);
    if (!type_in(field, machine->fields.types) ||
        bits * count > (machine->fields.most_bits ? machine->fields.most_bits : GRANULE_BITS * count))
        return false;
    if (access->flags & FLAG_VOLATILE || 8U << access->access.align_log2 < lane_bits(field)) return false;
    const Ref *parts = node_for(reader, access->predicate)->args;
    const Node *length = node_for(reader, parts[PREDICATE_LENGTH]);
    if (parts[PREDICATE_MASK] || parts[PREDICATE_ELSE]) return false;
    // Without an active length, the instruction fills its registers.
    if (!machine->has_length) return !parts[PREDICATE_LENGTH] && scaled_lanes(field) * lane_bits(field) == GRANULE_BITS;
    if (!parts[PREDICATE_LENGTH]) return true;
    if ((length->op != OP_MUL && length->op != OP_SHL) || !(length->flags & FLAG_NUW) || length->predicate)
        return false;
    const Node *factor = node_for(reader, length->args[1]);
    return factor->op == OP_CONST && const_bits(factor) <= count &&
           (length->op == OP_MUL ? const_bits(factor) : 1U << const_bits(factor)) == count;
}

void ll_store_as_records(Reader *reader, Node *store) {
    Builder *builder = &reader->builder;
    const Ref *fields = reader->scope.interleaved.fields;
    if (store->op != OP_STORE || store->args[0] != reader->scope.interleaved.whole) return;
    Type field = type_of(builder, fields[0]);
    if (!is_access_to_records(reader, store, field, reader->scope.interleaved.count)) return;
    store->op = OP_STORE_FIELDS;
    store->args[0] = fields[0];
    for (unsigned i = 1; i < reader->scope.interleaved.count; i++)
        store->args[0] = build_op(builder, OP_INTERLEAVE, scalable_of(field, scaled_lanes(field) * (i + 1)),
                                  store->args[0], fields[i], 0, 0);
}

static Ref interleave_scalable(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    Ref places = lane_places(reader, call->type.held),
        record = build_with_number(builder, OP_UDIV, places, call->count);
    Ref field = build_with_number(builder, OP_UREM, places, call->count),
        all = pick_lanes(reader, call->values[0].ref, record);
    for (unsigned i = 1; i < call->count; i++) {
        Ref is_its = build_compare(builder, COND_EQ, field, build_const(builder, type_of(builder, field), i));
        all = build_select(builder, is_its, pick_lanes(reader, call->values[i].ref, record), all);
    }

    reader->scope.interleaved.whole = all;
    reader->scope.interleaved.count = call->count;
    for (unsigned i = 0; i < call->count && i < COUNT_OF(reader->scope.interleaved.fields); i++)
        reader->scope.interleaved.fields[i] = call->values[i].ref;
    return all;
}

static Value interleave(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    require_multiple(reader, call->type, call->values[0].type, call->count);
    if (is_scalable(call->type.held)) return value_of(call->type, interleave_scalable(reader, call));
    unsigned each = lane_count(call->values[0].type.held), count = each * call->count;
    int16_t *lanes = NEW_ARRAY(reader->scratch, int16_t, count);
    for (unsigned i = 0; i < count; i++) lanes[i] = (int16_t)(i % call->count * each + i / call->count);
    Ref all = call->values[0].ref;
    if (call->count == 2) return value_of(call->type, build_shuffle(builder, all, call->values[1].ref, lanes, count));
    for (unsigned i = 1; i < call->count; i++) all = build_concat(builder, all, call->values[i].ref);
    return value_of(call->type, build_shuffle(builder, all, 0, lanes, count));
}

// Lanes `first`, `first + step` and so on.
static Ref every_nth(Reader *reader, Ref whole, Type type, unsigned first, unsigned step) {
    Builder *builder = &reader->builder;
    if (is_scalable(type)) {
        Ref starts = build_with_number(builder, OP_MUL, lane_places(reader, type), step);
        return pick_lanes(reader, whole, build_with_number(builder, OP_ADD, starts, first));
    }
    int16_t *lanes = NEW_ARRAY(reader->scratch, int16_t, lane_count(type));
    for (unsigned i = 0; i < lane_count(type); i++) lanes[i] = (int16_t)(first + i * step);
    return build_shuffle(builder, whole, 0, lanes, lane_count(type));
}

static Value deinterleave(Reader *reader, const IntrinsicCall *call) {
    Value whole = call->values[0], result = ll_new_value(reader, call->type);
    LlvmType type = ll_member(reader, call->type, 0).type;
    uint64_t ways = aggregate_of(reader, call->type)->count;
    if (!is_vector(type.held) || is_wide(type)) ll_fail_type(reader, type, "a vector");
    require_multiple(reader, whole.type, type, ways);
    Node load = *node_for(reader, whole.ref);
    Ref records = 0;
    if (load.op == OP_LOAD && is_access_to_records(reader, &load, type.held, (unsigned)ways) &&
        can_reload(&reader->builder, whole.ref)) {
        load.op = OP_LOAD_FIELDS;
        records = build(&reader->builder, &load);
    }
    for (unsigned i = 0; i < ways; i++) {
        require_type(reader, ll_member(reader, call->type, i).type, type);
        result.parts[i] = records ? build_op(&reader->builder, OP_FIELD, type.held, records, 0, 0, i)
                                  : every_nth(reader, whole.ref, type.held, i, (unsigned)ways);
    }
    return result;
}

// A fixed part of a scalable vector can lie outside it on a small machine, and its lanes are then unspecified.
static unsigned part_offset(Reader *reader, LlvmType whole, LlvmType part, Value index, bool was_scalable) {
    require_type(reader, element_type(part), element_type(whole));
    require_divisible(reader, whole.held);
    uint64_t offset = known_bits_of(reader, index);
    if (was_scalable && offset <= MAX_LANES) offset *= reader->vscale ? reader->vscale : reader->vscale_unit;
    unsigned room = is_scalable(whole.held) > is_scalable(part.held) ? MAX_LANES : ll_least_lanes(reader, whole.held);
    if (is_scalable(part.held) > is_scalable(whole.held) || offset > room ||
        offset + ll_least_lanes(reader, part.held) > room)
        REFUSE(reader, "this part lies outside its vector");
    return (unsigned)offset;
}

// In each lane of `shape`: the number of lanes that `count` stands for in a part of that type.
static Ref scaled_count(Reader *reader, Type shape, Type part, unsigned count) {
    Builder *builder = &reader->builder;
    Ref scale = is_scalable(part) ? build_lane_count(builder, LANE_I16, scalable_of(part, 1))
                                  : build_const(builder, LANE_I16, 1);
    return build_cast(builder, OP_SPLAT, with_lane(shape, LANE_I16), build_with_number(builder, OP_MUL, scale, count));
}

static Ref part_at(Reader *reader, Ref whole, Type part, unsigned offset) {
    Builder *builder = &reader->builder;
    if (!is_scalable(type_of(builder, whole))) return build_slice(builder, whole, offset, lane_count(part));
    Ref places = lane_places(reader, part);
    return pick_lanes(reader, whole, build_binary(builder, OP_ADD, places, scaled_count(reader, part, part, offset)));
}

static Value extract_part(Reader *reader, const IntrinsicCall *call) {
    unsigned offset = part_offset(reader, call->values[0].type, call->type, call->values[1], call->is_scalable);
    return value_of(call->type, part_at(reader, call->values[0].ref, call->type.held, offset));
}

static Value insert_part(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    Ref whole = call->values[0].ref, result = call->values[1].ref;
    Type type = call->type.held, part = call->values[1].type.held;
    unsigned offset = part_offset(reader, call->type, call->values[1].type, call->values[2],
                                  call->arguments[1].attributes.is_scalable);
    if (is_scalable(type)) {
        Ref places = lane_places(reader, type);
        places = build_binary(builder, OP_SUB, places, scaled_count(reader, type, part, offset));
        Ref is_inside =
            build_compare(builder, COND_ULT, places, scaled_count(reader, type, part, ll_least_lanes(reader, part)));
        return value_of(call->type, build_select(builder, is_inside, pick_lanes(reader, result, places), whole));
    }
    unsigned end = offset + lane_count(part), count = lane_count(type);
    if (offset) result = build_concat(builder, build_slice(builder, whole, 0, offset), result);
    if (end < count) result = build_concat(builder, result, build_slice(builder, whole, end, count - end));
    return value_of(call->type, result);
}

// What `value` extends, if `ways` such lanes make one of its own; else 0.
static Ref narrow_factor(const Builder *builder, Ref value, unsigned ways) {
    const Node *node = node_of(builder, value);
    if ((node->op != OP_SEXT && node->op != OP_ZEXT) || node->predicate) return 0;
    Type narrow = type_of(builder, node->args[0]);
    return !is_mask(narrow) && lane_bits(narrow) * ways == lane_bits(node->type) ? node->args[0] : 0;
}

// 0 unless the terms are products of narrow lanes, or such lanes themselves.
static Ref partial_sum_by_dot(Builder *builder, Ref sums, Ref terms, unsigned ways) {
    const Node *product = node_of(builder, terms);
    bool multiplies = product->op == OP_MUL && !product->predicate;
    Ref first = multiplies ? product->args[0] : terms, second = multiplies ? product->args[1] : terms;
    Ref a = narrow_factor(builder, first, ways), b = narrow_factor(builder, second, ways);
    if (!a || !b || ways == 1) return 0;
    if (!multiplies) b = build_const(builder, type_of(builder, a), 1);
    bool is_a_signed = node_of(builder, first)->op == OP_SEXT, is_b_signed = node_of(builder, second)->op == OP_SEXT;
    Op op = is_a_signed != is_b_signed ? OP_USDOT : is_a_signed ? OP_SDOT : OP_UDOT;
    bool swaps = is_a_signed && !is_b_signed;
    return build_op(builder, op, type_of(builder, sums), sums, swaps ? b : a, swaps ? a : b, 0);
}

// Adds the lanes of the second operand to those of the first, in any grouping.
static Value partial_sum(Reader *reader, const IntrinsicCall *call) {
    Value sum = call->values[0], terms = call->values[1];
    unsigned each = ll_least_lanes(reader, sum.type.held), ways = ll_least_lanes(reader, terms.type.held) / each;
    require_multiple(reader, terms.type, sum.type, ways);
    Ref dot =
        call->op == OP_ADD && is_plain(sum.type) ? partial_sum_by_dot(&reader->builder, sum.ref, terms.ref, ways) : 0;
    if (dot) return value_of(sum.type, dot);
    for (unsigned i = 0; i < ways; i++)
        sum = combine(reader, call->op, sum, value_of(sum.type, part_at(reader, terms.ref, sum.type.held, i * each)));
    return sum;
}

Ref ll_count_active_lanes(Reader *reader, Ref mask) {
    Builder *builder = &reader->builder;
    Type type = type_of(builder, mask);
    if (is_scalable(type) || lane_count(type) > 64) {
        Ref ones = build_cast(builder, OP_ZEXT, with_lane(type, LANE_I16), mask);
        return build_cast(builder, OP_ZEXT, LANE_I32, build_op(builder, OP_REDUCE, LANE_I16, ones, 0, 0, OP_ADD));
    }
    Ref bits = build_cast(builder, OP_TOBITS, lane_count(type) > 32 ? LANE_I64 : LANE_I32, mask);
    return build_resize(builder, LANE_I32, build_unary(builder, OP_CTPOP, bits), false);
}

static Value compress(Reader *reader, const IntrinsicCall *call) {
    Ref mask = call->values[1].ref, packed = build_binary(&reader->builder, OP_COMPRESS, call->values[0].ref, mask);
    Ref filled = first_lanes(reader, call->type.held, plain_value(reader, ll_count_active_lanes(reader, mask)));
    return ll_select(reader, filled, value_of(call->type, packed), call->values[2], 0);
}

// The least or greatest number of a lane that the mask has on; `otherwise` if there is none.
static Ref extreme_lane(Reader *reader, Op op, Ref mask, Value otherwise) {
    Builder *builder = &reader->builder;
    Type type = with_lane(type_of(builder, mask), LANE_I16);
    Ref others = build_cast(builder, OP_SPLAT, type, ll_resize(reader, otherwise, plain_type(LANE_I16), false).ref);
    Ref numbers = build_select(builder, mask, lane_numbers(reader, type), others);
    return build_op(builder, OP_REDUCE, LANE_I16, numbers, 0, 0, op);
}

static Value count_trailing_zero_lanes(Reader *reader, const IntrinsicCall *call) {
    Value vector = call->values[0], total = lane_total(reader, vector.type.held);
    if (!is_integer(vector.type.held)) ll_fail_type(reader, vector.type, "integers");
    Ref mask = is_mask(vector.type.held) ? vector.ref
                                         : ll_compare(reader, COND_NE, vector, ll_constant(reader, vector.type, 0), 0);
    if (call->count > 2) {
        total = call->values[3];
        mask = build_binary(&reader->builder, OP_AND, mask, call->values[2].ref);
        mask = build_binary(&reader->builder, OP_AND, mask, first_lanes(reader, vector.type.held, total));
    }
    return ll_resize(reader, plain_value(reader, extreme_lane(reader, OP_UMIN, mask, total)), call->type, false);
}

static Value last_active_lane(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    Ref mask = call->values[1].ref,
        index = extreme_lane(reader, OP_UMAX, mask, ll_constant(reader, plain_type(LANE_I16), 0));
    require_type(reader, call->type, element_type(call->values[0].type));
    Ref lane = build_op(builder, OP_EXTRACT, call->type.held, call->values[0].ref, index, 0, 0);
    return ll_select(reader, build_op(builder, OP_REDUCE, LANE_I1, mask, 0, 0, OP_OR), value_of(call->type, lane),
                     call->values[2], 0);
}

const Intrinsic ll_vector_intrinsics[] = {
    {"vector.reduce.add", "i V", reduce, OP_ADD},
    {"vector.reduce.mul", "i V", reduce, OP_MUL},
    {"vector.reduce.and", "i V", reduce, OP_AND},
    {"vector.reduce.or", "i V", reduce, OP_OR},
    {"vector.reduce.xor", "i V", reduce, OP_XOR},
    {"vector.reduce.smin", "i V", reduce, OP_SMIN},
    {"vector.reduce.smax", "i V", reduce, OP_SMAX},
    {"vector.reduce.umin", "i V", reduce, OP_UMIN},
    {"vector.reduce.umax", "i V", reduce, OP_UMAX},
    {"vector.reduce.fadd", "f Rv", reduce, OP_FADD},
    {"vector.reduce.fmul", "f Rv", reduce, OP_FMUL},
    {"vector.reduce.fmin", "f v", reduce, OP_MINNUM},
    {"vector.reduce.fmax", "f v", reduce, OP_MAXNUM},
    {"vector.reduce.fminimum", "f v", reduce, OP_MINIMUM},
    {"vector.reduce.fmaximum", "f v", reduce, OP_MAXIMUM},
    {"vp.reduce.add", "i Rvmn", reduce, OP_ADD},
    {"vp.reduce.mul", "i Rvmn", reduce, OP_MUL},
    {"vp.reduce.and", "i Rvmn", reduce, OP_AND},
    {"vp.reduce.or", "i Rvmn", reduce, OP_OR},
    {"vp.reduce.xor", "i Rvmn", reduce, OP_XOR},
    {"vp.reduce.smin", "i Rvmn", reduce, OP_SMIN},
    {"vp.reduce.smax", "i Rvmn", reduce, OP_SMAX},
    {"vp.reduce.umin", "i Rvmn", reduce, OP_UMIN},
    {"vp.reduce.umax", "i Rvmn", reduce, OP_UMAX},
    {"vp.reduce.fadd", "f Rvmn", reduce, OP_FADD},
    {"vp.reduce.fmul", "f Rvmn", reduce, OP_FMUL},
    {"vp.reduce.fmin", "f Rvmn", reduce, OP_MINNUM},
    {"vp.reduce.fmax", "f Rvmn", reduce, OP_MAXNUM},
    {"vp.reduce.fminimum", "f Rvmn", reduce, OP_MINIMUM},
    {"vp.reduce.fmaximum", "f Rvmn", reduce, OP_MAXIMUM},
    {"vector.partial.reduce.add", "i Rv", partial_sum, OP_ADD},
    {"vector.partial.reduce.fadd", "f Rv", partial_sum, OP_FADD},

    {"get.active.lane.mask", "m nA", active_lane_mask, 0},
    {"get.vector.length", "n nkk", vector_length, 0},
    {"stepvector", "v ", step_vector, 0},
    {"vscale", "n ", vscale, 0},
    {"cttz.elts", "n vk", count_trailing_zero_lanes, 0},
    {"vp.cttz.elts", "n vkmn", count_trailing_zero_lanes, 0},
    {"vp.select", "v mRRn", select_lanes, 0},
    {"vp.merge", "v mRRn", select_lanes, OP_FIRST},
    {"vp.splat", "v *mn", splat, 0},
    {"vp.reverse", "v Rmn", reverse, 0},

    {"vector.reverse", "v R", reverse, 0},
    {"vector.splice", "v RRk", splice, 0},
    {"vp.splice", "v RRkmnn", splice_at_length, 0},
    {"vector.splice.left", "v RRk", splice, OP_SHL},
    {"vector.splice.right", "v RRk", splice, OP_LSHR},
    {"vector.interleave2", "v vA", interleave, 0},
    {"vector.interleave3", "v vAA", interleave, 0},
    {"vector.interleave4", "v vAAA", interleave, 0},
    {"vector.interleave5", "v vAAAA", interleave, 0},
    {"vector.interleave6", "v vAAAAA", interleave, 0},
    {"vector.interleave7", "v vAAAAAA", interleave, 0},
    {"vector.interleave8", "v vAAAAAAA", interleave, 0},
    {"vector.deinterleave2", "* v", deinterleave, 0},
    {"vector.deinterleave3", "* v", deinterleave, 0},
    {"vector.deinterleave4", "* v", deinterleave, 0},
    {"vector.deinterleave5", "* v", deinterleave, 0},
    {"vector.deinterleave6", "* v", deinterleave, 0},
    {"vector.deinterleave7", "* v", deinterleave, 0},
    {"vector.deinterleave8", "* v", deinterleave, 0},
    {"vector.extract", "v vk", extract_part, 0},
    {"vector.insert", "v Rvk", insert_part, 0},
    {"vector.extract.last.active", "* vmR", last_active_lane, 0},
    {"vector.compress", "v RmR", compress, 0},
    {0},
};

// Conversions between values of any types.
#include "ir/llvm/state.h"

#include <math.h>

Value ll_resize(Reader *reader, Value value, LlvmType type, bool is_signed) {
    if (same_type(value.type, type)) return value;
    if (is_wide(value.type) || is_wide(type)) return ll_wide_resize(reader, value, type, is_signed);
    bool grows = type.bits > value.type.bits;
    Ref ref = grows && is_signed ? ll_fill_sign(reader, value.type, value.ref) : value.ref;
    ref = build_resize(&reader->builder, type.held, ref, grows && is_signed);
    return value_of(type, grows && !is_signed ? ref : ll_wrap(reader, type, ref));
}

static unsigned total_bits(LlvmType type) { return type.bits * lane_count(type.held); }
static bool has_byte_lanes(LlvmType type) { return is_plain(type) && type.bits > 1; }

static Ref pad_with_zeros(Reader *reader, Ref vector, unsigned count) {
    Type type = type_of(&reader->builder, vector);
    if (count == lane_count(type)) return vector;
    return build_concat(&reader->builder, vector,
                        build_const(&reader->builder, vector_of(type, count - lane_count(type)), 0));
}

// The bits of any value but an aggregate, as one integer.
static Value to_integer(Reader *reader, Value value) {
    Builder *builder = &reader->builder;
    Type from = value.type.held;
    if (!is_vector(from) && is_integer(from)) return value;
    LlvmType type = ll_with_bits(reader, plain_type(LANE_I64), total_bits(value.type));
    unsigned limbs = limb_count(type), lanes = lane_count(from);
    Value result = ll_constant(reader, type, 0);
    Ref *parts = parts_of(&result);
    if (is_mask(from) && lanes > 1) {
        for (unsigned i = 0; i < limbs; i++)
            parts[i] = build_cast(builder, OP_TOBITS, type.held,
                                  build_slice(builder, value.ref, i * 64, (unsigned)min_of(lanes - i * 64, 64)));
    } else if (has_byte_lanes(value.type)) {
        Ref padded = pad_with_zeros(reader, value.ref, limbs * lane_bits(type.held) / value.type.bits);
        Ref words = build_cast(builder, OP_BITCAST, limbs > 1 ? vector_of(LANE_I64, limbs) : type.held, padded);
        for (unsigned i = 0; i < limbs; i++) parts[i] = limbs > 1 ? build_extract(builder, words, i) : words;
    } else {
        for (unsigned i = 0; i < lanes; i++) {
            Value lane = ll_extract_lane(reader, value, lane_index(reader, i));
            Value place = ll_constant(reader, type, i * value.type.bits);
            result =
                combine(reader, OP_OR, result, combine(reader, OP_SHL, ll_resize(reader, lane, type, false), place));
        }
    }
    return result;
}

static Value from_integer(Reader *reader, Value value, LlvmType type) {
    Builder *builder = &reader->builder;
    if (!is_vector(type.held) && is_integer(type.held)) return value;
    unsigned limbs = limb_count(value.type), lanes = lane_count(type.held);
    const Ref *parts = parts_of(&value);
    Ref result = 0;
    if (is_mask(type.held) && lanes > 1) {
        for (unsigned i = 0; i < limbs; i++) {
            Type piece_type = vector_of(LANE_I1, (unsigned)min_of(lanes - i * 64, 64));
            Ref piece = build_cast(builder, OP_FROMBITS, piece_type, parts[i]);
            result = i ? build_concat(builder, result, piece) : piece;
        }
    } else if (has_byte_lanes(type)) {
        result = limbs > 1 ? build_undef(builder, vector_of(LANE_I64, limbs)) : parts[0];
        for (unsigned i = 0; i < limbs && limbs > 1; i++) result = build_insert(builder, result, parts[i], i);
        unsigned padded = type_bits(type_of(builder, result)) / type.bits;
        result = build_cast(builder, OP_BITCAST, padded == lanes ? type.held : vector_of(type.held, padded), result);
        if (padded != lanes) result = build_slice(builder, result, 0, lanes);
    } else {
        Value vector = ll_constant(reader, type, 0);
        for (unsigned i = 0; i < lanes; i++) {
            Value moved = combine(reader, OP_LSHR, value, ll_constant(reader, value.type, i * type.bits));
            vector = ll_insert_lane(reader, vector, ll_resize(reader, moved, element_type(type), false),
                                    lane_index(reader, i));
        }
        return vector;
    }
    return value_of(type, result);
}

static Value bitcast(Reader *reader, Value value, LlvmType type) {
    if (same_type(value.type, type)) return value;
    if (is_pointer(type.held))
        return is_vector(type.held) ? value_of(type, build_cast(&reader->builder, OP_SPLAT, type.held, value.ref))
                                    : value_of(type, build_extract(&reader->builder, value.ref, 0));
    if (has_byte_lanes(value.type) && has_byte_lanes(type))
        return value_of(type, build_cast(&reader->builder, OP_BITCAST, type.held, value.ref));
    return from_integer(reader, to_integer(reader, value), type);
}

// Every f16 and bf16 is also an f32, in which the steps below are exact.
static Lane working_float(Type type) { return lane_of(type) == LANE_F64 ? LANE_F64 : LANE_F32; }

// Keeps the leading 64 bits, and in the lowest of them whether any others are set, so that there is one rounding.
static Ref wide_to_float(Reader *reader, Value value, Type type, bool is_signed) {
    Builder *builder = &reader->builder;
    if (type == LANE_BF16) REFUSE(reader, "converting an i%u to bfloat is not supported", value.type.bits);
    Lane lane = working_float(type);
    value = ll_resize(reader, value, integer_type(128), is_signed);
    Value size = is_signed ? ll_operate(reader, OP_ABS, &value, 0) : value;
    Ref zero = build_const(builder, LANE_I64, 0);
    Ref dropped =
        build_binary(builder, OP_SUB, build_const(builder, LANE_I64, 64), build_unary(builder, OP_CTLZ, size.parts[1]));
    Value amount = ll_resize(reader, plain_value(reader, dropped), size.type, false);
    Value kept = combine(reader, OP_LSHR, size, amount);
    Ref is_inexact = ll_compare(reader, COND_NE, combine(reader, OP_SHL, kept, amount), size, 0);
    Ref leading = build_binary(builder, OP_OR, kept.parts[0], build_cast(builder, OP_ZEXT, LANE_I64, is_inexact));
    Ref exponent =
        build_binary(builder, OP_ADD, dropped, build_const(builder, LANE_I64, lane == LANE_F64 ? 1023 : 127));
    Ref scale = build_binary(builder, OP_SHL, exponent, build_const(builder, LANE_I64, fraction_bits(lane)));
    scale = build_cast(builder, OP_BITCAST, lane, build_resize(builder, as_integer(lane), scale, false));
    Ref result = build_binary(builder, OP_FMUL, build_cast(builder, OP_UITOFP, lane, leading), scale);
    if (is_signed)
        result = build_select(builder, build_compare(builder, COND_SLT, value.parts[1], zero),
                              build_unary(builder, OP_FNEG, result), result);
    return build_cast(builder, OP_FPTRUNC, type, result);
}

static Value float_to_wide(Reader *reader, Ref number, LlvmType type) {
    Builder *builder = &reader->builder;
    Lane lane = working_float(type_of(builder, number));
    number = build_cast(builder, OP_FPEXT, lane, number);
    Ref size = build_unary(builder, OP_FABS, number);
    Ref high =
        build_unary(builder, OP_FTRUNC, build_binary(builder, OP_FMUL, size, build_float(builder, lane, 0x1p-64)));
    Ref low =
        build_binary(builder, OP_FSUB, size, build_binary(builder, OP_FMUL, high, build_float(builder, lane, 0x1p64)));
    Value result = ll_new_value(reader, integer_type(128));
    result.parts[0] = build_cast(builder, OP_FPTOUI, LANE_I64, low);
    result.parts[1] = build_cast(builder, OP_FPTOUI, LANE_I64, high);
    Value negated = combine(reader, OP_SUB, ll_constant(reader, result.type, 0), result);
    Ref is_negative = build_compare(builder, COND_FOLT, number, build_float(builder, lane, 0));
    return ll_resize(reader, ll_select(reader, is_negative, negated, result, 0), type, false);
}

static Value saturate_to_irregular(Reader *reader, Value value, LlvmType type, bool is_signed) {
    Builder *builder = &reader->builder;
    Type working = with_lane(value.type.held, working_float(value.type.held));
    Ref number = build_cast(builder, OP_FPEXT, working, value.ref);
    Value zero = ll_constant(reader, type, 0), ones = ll_constant(reader, type, -1);
    Value largest = combine(reader, OP_LSHR, ones, ll_constant(reader, type, is_signed));
    Value smallest = combine(reader, OP_XOR, largest, ones);
    double bound = ldexp(1, (int)type.bits - is_signed);
    Ref is_above = build_compare(builder, COND_FOGE, number, build_float(builder, working, bound));
    Ref is_below = build_compare(builder, COND_FOLE, number, build_float(builder, working, is_signed ? -bound : 0));
    Value result = ll_cast(reader, is_signed ? OP_FPTOSI : OP_FPTOUI, value, type, 0);
    result = ll_select(reader, is_above, largest, ll_select(reader, is_below, smallest, result, 0), 0);
    return ll_select(reader, build_compare(builder, COND_FUNO, number, number), zero, result, 0);
}

static bool can_bitcast(LlvmType from, LlvmType to) {
    if (is_pointer(from.held) != is_pointer(to.held)) return false;
    if (scaled_lanes(from.held) && is_plain(from) && is_plain(to))
        return from.bits * scaled_lanes(from.held) == to.bits * scaled_lanes(to.held);
    if (is_scalable(from.held) || is_scalable(to.held)) return same_shape(from, to) && from.bits == to.bits;
    return total_bits(from) == total_bits(to);
}

static bool converts_to_floats(LlvmType type) { return type.bits <= (is_vector(type.held) ? 64 : 128); }

static bool can_cast(Op op, LlvmType from, LlvmType to) {
    if (!from.held || !to.held) return false;
    if (op == OP_BITCAST) return can_bitcast(from, to);
    if (!same_shape(from, to)) return false;
    switch (op) {
    case OP_TRUNC: return is_integer(from.held) && is_integer(to.held) && to.bits < from.bits;
    case OP_ZEXT:
    case OP_SEXT: return is_integer(from.held) && is_integer(to.held) && to.bits > from.bits;
    case OP_FPTRUNC: return is_float(from.held) && is_float(to.held) && to.bits < from.bits;
    case OP_FPEXT: return is_float(from.held) && is_float(to.held) && to.bits > from.bits;
    case OP_SITOFP:
    case OP_UITOFP: return is_integer(from.held) && converts_to_floats(from) && is_float(to.held);
    case OP_PTRTOINT: return is_pointer(from.held) && is_integer(to.held);
    case OP_INTTOPTR: return is_integer(from.held) && is_pointer(to.held);
    default: return is_float(from.held) && is_integer(to.held) && converts_to_floats(to);
    }
}

static Value cast_irregular(Reader *reader, Op op, Value value, LlvmType type) {
    LlvmType from = value.type, word = plain_type(with_lane(type.held, address_lane(reader)));
    switch (op) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT: return ll_resize(reader, value, type, op == OP_SEXT);
    case OP_PTRTOINT: return ll_resize(reader, ll_cast(reader, op, value, word, 0), type, false);
    case OP_INTTOPTR: return ll_cast(reader, op, ll_resize(reader, value, word, false), type, 0);
    case OP_SITOFP:
    case OP_UITOFP:
        if (is_wide(from)) return value_of(type, wide_to_float(reader, value, type.held, op == OP_SITOFP));
        return ll_cast(reader, op, ll_resize(reader, value, plain_type(from.held), op == OP_SITOFP), type, 0);
    case OP_FPTOSI:
    case OP_FPTOUI:
        if (is_wide(type)) return float_to_wide(reader, value.ref, type);
        return ll_resize(reader, ll_cast(reader, op, value, plain_type(type.held), 0), type, false);
    default: return saturate_to_irregular(reader, value, type, op == OP_FPTOSI_SAT);
    }
}

// Of an x86_fp80, only the bits can be had. Void if neither type is a long float.
APART static Value cast_long_float(Reader *reader, Op op, Value value, LlvmType type) {
    bool is_from = is_long_float(reader, value.type);
    LlvmType long_float = is_from ? value.type : type, other = is_from ? type : value.type;
    Value converted = is_quad(reader, long_float) ? ll_convert_quad(reader, op, value, type) : (Value){0};
    if (!is_void(converted.type)) return converted;
    if (op != OP_BITCAST || is_aggregate(other)) ll_refuse_long_float(reader, long_float);
    if (!is_long_float(reader, long_float)) return (Value){0};
    Value result = ll_new_value(reader, long_float);
    if (aggregate_of(reader, long_float)->has_fp128) {
        LlvmType held = plain_type(vector_of(LANE_I64, 2));
        if (is_from) return ll_cast(reader, op, value_of(held, value.parts[0]), type, 0);
        result.parts[0] = ll_cast(reader, op, value, held, 0).ref;
        return result;
    }
    LlvmType bits = ll_with_bits(reader, plain_type(LANE_I64), 80);
    if (!is_from) value = ll_cast(reader, op, value, bits, 0);
    result.parts[0] = value.parts[0];
    result.parts[1] = build_resize(&reader->builder, is_from ? LANE_I64 : LANE_I16, value.parts[1], false);
    return is_from ? ll_cast(reader, op, (Value){.type = bits, .parts = result.parts}, type, 0) : result;
}

Value ll_cast(Reader *reader, Op op, Value value, LlvmType type, unsigned flags) {
    if (is_aggregate(type) || is_aggregate(value.type)) {
        Value bits = cast_long_float(reader, op, value, type);
        if (!is_void(bits.type)) return bits;
    }
    if (!can_cast(op, value.type, type))
        REFUSE(reader, "%s cannot convert %s to %s", generic_ops[op].name, ll_type_name(reader, value.type).text,
               ll_type_name(reader, type).text);
    if (op == OP_BITCAST) return bitcast(reader, value, type);
    if (!is_plain(value.type) || !is_plain(type)) return cast_irregular(reader, op, value, type);
    if (op == OP_PTRTOINT && is_known(reader, value)) // such as the address of a label
        return ll_constant(reader, type, (int64_t)(known_bits_of(reader, value) & lane_ones(address_lane(reader))));
    flags &= op == OP_TRUNC ? FLAG_NSW | FLAG_NUW : op == OP_FPEXT || op == OP_FPTRUNC ? FAST_MATH_FLAGS : 0;
    return value_of(
        type,
        build_lanewise(reader, (Node){.op = op, .flags = (uint16_t)flags, .type = type.held, .args = {value.ref}}));
}

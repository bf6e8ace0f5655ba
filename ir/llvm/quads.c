// Computing with fp128. Signs, classes and compares are integer operations; the rest calls libgcc or libm.
#include "ir/llvm/intrinsics.h"

#include <stdio.h>

enum { QUAD_BITS = 128, FRACTION_BITS = 112, TOP_EXPONENT = 0x7fff, UNORDERED = COND_FUNO };

static LlvmType bits_type(Reader *reader) { return ll_with_bits(reader, plain_type(LANE_I64), QUAD_BITS); }
static Value bits_of(Reader *reader, Value quad) { return ll_cast(reader, OP_BITCAST, quad, bits_type(reader), 0); }

static Value shifted_number(Reader *reader, int64_t number, unsigned places) {
    LlvmType type = bits_type(reader);
    return combine(reader, OP_SHL, ll_constant(reader, type, number), ll_constant(reader, type, places));
}

static Value sign_bit(Reader *reader) { return shifted_number(reader, 1, QUAD_BITS - 1); }
static Value infinity(Reader *reader) { return shifted_number(reader, TOP_EXPONENT, FRACTION_BITS); }
static Value sign_of(Reader *reader, Value quad) {
    return combine(reader, OP_AND, bits_of(reader, quad), sign_bit(reader));
}
static Value size_of(Reader *reader, Value quad) {
    return combine(reader, OP_XOR, bits_of(reader, quad), sign_of(reader, quad));
}

static Ref is_negative(Reader *reader, Value quad) {
    return ll_compare(reader, COND_SLT, bits_of(reader, quad), shifted_number(reader, 0, 0), 0);
}

static Ref is_nan(Reader *reader, Value quad) {
    return ll_compare(reader, COND_UGT, size_of(reader, quad), infinity(reader), 0);
}

// A signed integer that has the same order, and is 0 for either zero.
static Value rank_of(Reader *reader, Value quad) {
    Value size = size_of(reader, quad), negated = combine(reader, OP_SUB, shifted_number(reader, 0, 0), size);
    return ll_select(reader, is_negative(reader, quad), negated, size, 0);
}

Ref ll_compare_quads(Reader *reader, Cond cond, Value a, Value b) {
    Builder *builder = &reader->builder;
    unsigned outcomes = cond & COND_FORD;
    Ref holds = outcomes && outcomes != COND_FORD
                    ? ll_compare(reader, COND_INTEGER | outcomes, rank_of(reader, a), rank_of(reader, b), 0)
                    : build_const(builder, LANE_I1, outcomes != 0);
    Ref has_nan = build_binary(builder, OP_OR, is_nan(reader, a), is_nan(reader, b));
    return build_select(builder, has_nan, build_const(builder, LANE_I1, (cond & UNORDERED) != 0), holds);
}

// The bits of `classes` are signalling and quiet NaNs, and then from -infinity up to +infinity.
static Value test_class(Reader *reader, Value quad, uint64_t classes) {
    Builder *builder = &reader->builder;
    Value one = shifted_number(reader, 1, 0), size = size_of(reader, quad);
    Value starts[] = {one, shifted_number(reader, 1, FRACTION_BITS), infinity(reader),
                      combine(reader, OP_OR, infinity(reader), one),
                      shifted_number(reader, 2 * TOP_EXPONENT + 1, FRACTION_BITS - 1)};
    Ref negative = is_negative(reader, quad), result = 0;
    for (unsigned i = 0; i <= COUNT_OF(starts); i++) {
        Ref fits =
            build_select(builder, negative, build_const(builder, LANE_I1, classes >> (i < 4 ? 5 - i : i - 4) & 1),
                         build_const(builder, LANE_I1, classes >> (i < 4 ? 6 + i : i - 4) & 1));
        result = i ? build_select(builder, ll_compare(reader, COND_UGE, size, starts[i - 1], 0), fits, result) : fits;
    }
    return plain_value(reader, result);
}

static Value call_libm(Reader *reader, const char *stem, LlvmType type, const Value *operands, unsigned count) {
    char name[32];
    snprintf(name, sizeof name, "%s%s", stem, ll_quad_suffix(reader));
    return ll_call_with_values(reader, name, type, operands, count);
}

Value ll_operate_on_quads(Reader *reader, Op op, const Value *operands) {
    LlvmType type = operands->type;
    if (!op) return call_libm(reader, "fmod", type, operands, 2);
    if (op == OP_FNEG)
        return ll_cast(reader, OP_BITCAST, combine(reader, OP_XOR, bits_of(reader, *operands), sign_bit(reader)), type,
                       0);
    const char *name = op == OP_FADD   ? "__addtf3"
                       : op == OP_FSUB ? "__subtf3"
                       : op == OP_FMUL ? "__multf3"
                                       : "__divtf3";
    return ll_call_with_values(reader, name, type, operands, 2);
}

Value ll_convert_quad(Reader *reader, Op op, Value value, LlvmType type) {
    bool is_from = is_quad(reader, value.type), is_signed = op == OP_SITOFP || op == OP_FPTOSI;
    LlvmType other = is_from ? type : value.type;
    bool is_number = is_integer(other.held) && !is_vector(other.held) && other.bits <= QUAD_BITS;
    if (is_number && !is_from && (op == OP_SITOFP || op == OP_UITOFP)) {
        value = ll_resize(reader, value, bits_type(reader), is_signed);
        return ll_call_with_values(reader, is_signed ? "__floattitf" : "__floatuntitf", type, &value, 1);
    }
    if (is_number && is_from && (op == OP_FPTOSI || op == OP_FPTOUI)) {
        value = ll_call_with_values(reader, is_signed ? "__fixtfti" : "__fixunstfti", bits_type(reader), &value, 1);
        return ll_resize(reader, value, type, false);
    }
    const char *narrowing = other.held == LANE_F64   ? "__trunctfdf2"
                            : other.held == LANE_F32 ? "__trunctfsf2"
                            : other.held == LANE_F16 ? "__trunctfhf2"
                                                     : NULL;
    if (!narrowing || op != (is_from ? OP_FPTRUNC : OP_FPEXT)) return (Value){0};
    if (!is_from) value = plain_value(reader, build_cast(&reader->builder, OP_FPEXT, LANE_F64, value.ref));
    return ll_call_with_values(reader, is_from ? narrowing : "__extenddftf2", type, &value, 1);
}

// `letters` has one for the result and for each argument: q for fp128, i and l for 32 and 64 bits, and b for one.
static bool has_signature(const Reader *reader, const IntrinsicCall *call, const char *letters) {
    if (strlen(letters) != call->count + 1) return false;
    for (unsigned i = 0; letters[i]; i++) {
        LlvmType type = i ? call->values[i - 1].type : call->type;
        Type integer = letters[i] == 'i' ? LANE_I32 : letters[i] == 'l' ? LANE_I64 : LANE_I1;
        if (letters[i] == 'q' ? !is_quad(reader, type) : !same_type(type, plain_type(integer))) return false;
    }
    return true;
}

static const char *function_of_libm(const Reader *reader, const IntrinsicCall *call) {
    static const struct {
        const char *letters, *names;
    } groups[] = {{"qq", " sqrt floor ceil trunc round roundeven rint nearbyint exp exp2 exp10 log log2 log10 sin cos "
                         "tan asin acos atan sinh cosh tanh "},
                  {"qqq", " pow atan2 fmin fmax "},
                  {"qqqq", " fma "},
                  {"qqi", " ldexp "},
                  {"lq", " lrint llrint lround llround "}};
    const char *name = call->intrinsic->name;
    name = !strcmp(name, "minnum") ? "fmin" : !strcmp(name, "maxnum") ? "fmax" : name;
    char word[64];
    snprintf(word, sizeof word, " %s ", name);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (strstr(groups[i].names, word) && has_signature(reader, call, groups[i].letters)) return name;
    return NULL;
}

Value ll_build_quad_intrinsic(Reader *reader, const IntrinsicCall *call) {
    const char *name = call->intrinsic->name, *function = function_of_libm(reader, call);
    const Value *values = call->values;
    if (function) return call_libm(reader, function, call->type, values, call->count);
    if (!strcmp(name, "fabs") && has_signature(reader, call, "qq"))
        return ll_cast(reader, OP_BITCAST, size_of(reader, values[0]), call->type, 0);
    if (!strcmp(name, "copysign") && has_signature(reader, call, "qqq"))
        return ll_cast(reader, OP_BITCAST,
                       combine(reader, OP_OR, size_of(reader, values[0]), sign_of(reader, values[1])), call->type, 0);
    if (!strcmp(name, "fmuladd") && has_signature(reader, call, "qqqq"))
        return ll_operate_on_quads(reader, OP_FADD, (Value[]){ll_operate_on_quads(reader, OP_FMUL, values), values[2]});
    if (!strcmp(name, "is.fpclass") && has_signature(reader, call, "bqi") && is_known(reader, values[1]))
        return test_class(reader, values[0], known_bits_of(reader, values[1]));
    return (Value){0};
}

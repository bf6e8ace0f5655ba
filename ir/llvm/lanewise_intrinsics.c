// Intrinsics that work on each lane alone.
#include "ir/llvm/intrinsics.h"
#include "ir/math/math.h"

#include <stdio.h>

static Value operate(Reader *reader, const IntrinsicCall *call) {
    if (call->op == OP_BSWAP && call->type.bits % 16) ll_fail_type(reader, call->type, "an even number of bytes");
    return ll_operate(reader, call->op, call->values, is_float(call->type.held) ? call->flags : 0);
}

static Value convert(Reader *reader, const IntrinsicCall *call) {
    return ll_cast(reader, call->op, call->values[0], call->type, call->flags);
}

// llvm.trunc rounds floats, and llvm.vp.trunc narrows integers.
static Value truncate_either(Reader *reader, const IntrinsicCall *call) {
    if (is_float(call->values[0].type.held)) return ll_operate(reader, OP_FTRUNC, call->values, call->flags);
    return ll_cast(reader, OP_TRUNC, call->values[0], call->type, 0);
}

static Value compare(Reader *reader, const IntrinsicCall *call) {
    Keyword word = call->count > 2 ? call->arguments[2].condition : KEYWORD_NONE;
    return ll_compare_by_word(reader, call->op == OP_FCMP, word, call->values[0], call->values[1], call->flags);
}

// The result of an intrinsic that returns a struct of two.
static Value pair_of(Reader *reader, const IntrinsicCall *call, Value first, Value second) {
    Value values[] = {first, second}, result = ll_new_value(reader, call->type);
    for (unsigned i = 0; i < 2; i++) {
        Member member = ll_member(reader, call->type, i);
        require_type(reader, member.type, values[i].type);
        memcpy(result.parts + member.first_part, parts_of(&values[i]),
               ll_part_count(reader, member.type) * sizeof(Ref));
    }
    if (aggregate_of(reader, call->type)->count != 2) ll_fail_type(reader, call->type, "two members");
    return result;
}

static Value with_overflow(Reader *reader, const IntrinsicCall *call) {
    Value a = call->values[0], b = call->values[1];
    if (call->op == OP_SUB)
        return pair_of(reader, call, combine(reader, OP_SUB, a, b),
                       plain_value(reader, ll_compare(reader, COND_ULT, a, b, 0)));
    bool adds = call->op == OP_SADD_OVERFLOWS || call->op == OP_UADD_OVERFLOWS;
    Value result = combine(reader, adds ? OP_ADD : call->op == OP_SSUB_OVERFLOWS ? OP_SUB : OP_MUL, a, b);
    return pair_of(reader, call, result, combine(reader, call->op, a, b));
}

static Value three_way_compare(Reader *reader, const IntrinsicCall *call) {
    if (!same_shape(call->type, call->values[0].type))
        ll_fail_type(reader, call->type, "as many lanes as the operands have");
    Cond greater = call->op == OP_SMAX ? COND_SGT : COND_UGT;
    Value above = plain_value(reader, ll_compare(reader, greater, call->values[0], call->values[1], 0));
    Value below = plain_value(reader, ll_compare(reader, greater, call->values[1], call->values[0], 0));
    above = ll_resize(reader, above, call->type, false);
    return combine(reader, OP_SUB, above, ll_resize(reader, below, call->type, false));
}

// The operation is the shift that undoes it.
static Value saturating_shift(Reader *reader, const IntrinsicCall *call) {
    LlvmType type = call->type;
    Value a = call->values[0], shifted = combine(reader, OP_SHL, a, call->values[1]),
          limit = ll_constant(reader, type, -1);
    if (call->op == OP_ASHR) {
        Value largest = combine(reader, OP_LSHR, limit, ll_constant(reader, type, 1));
        limit = combine(reader, OP_XOR, combine(reader, OP_ASHR, a, ll_constant(reader, type, type.bits - 1)), largest);
    }
    Ref is_exact = ll_compare(reader, COND_EQ, combine(reader, call->op, shifted, call->values[1]), a, 0);
    return ll_select(reader, is_exact, shifted, limit, 0);
}

static Value mask_pointer(Reader *reader, const IntrinsicCall *call) {
    Value address = ll_cast(reader, OP_PTRTOINT, call->values[0], call->values[1].type, 0);
    return ll_cast(reader, OP_INTTOPTR, combine(reader, OP_AND, address, call->values[1]), call->type, 0);
}

static Value multiply_add(Reader *reader, const IntrinsicCall *call) {
    unsigned flags = call->flags | FLAG_CONTRACT;
    Value terms[] = {ll_operate(reader, OP_FMUL, call->values, flags), call->values[2]};
    return ll_operate(reader, OP_FADD, terms, flags);
}

static Value round_to_integer(Reader *reader, const IntrinsicCall *call) {
    return ll_cast(reader, OP_FPTOSI, ll_operate(reader, call->op, call->values, 0), call->type, 0);
}

static Ref has_bits_in(Reader *reader, Value bits, uint64_t first, uint64_t end) {
    Value offset = combine(reader, OP_SUB, bits, ll_constant(reader, bits.type, (int64_t)first));
    return ll_compare(reader, COND_ULT, offset, ll_constant(reader, bits.type, (int64_t)(end - first)), 0);
}

// Each class is a range of the bits of a float, or of its magnitude if both signs are asked for.
static Value test_class(Reader *reader, const IntrinsicCall *call) {
    enum { SIGNALING_NAN = 0, QUIET_NAN = 1, NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
    Type type = call->values[0].type.held;
    uint64_t wanted = known_bits_of(reader, call->values[1]), sign = lane_sign_bit(type);
    uint64_t normal = UINT64_C(1) << fraction_bits(type), infinity = sign - normal;
    const uint64_t starts[] = {0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign};
    Value bits = ll_cast(reader, OP_BITCAST, call->values[0], plain_type(as_integer(type)), 0);
    Value size = combine(reader, OP_AND, bits, ll_constant(reader, bits.type, (int64_t)(sign - 1)));
    Ref result = build_const(&reader->builder, mask_of(type), 0);
    unsigned signs[COUNT_OF(starts)] = {[4] = 3 * (wanted >> SIGNALING_NAN & 1), [5] = 3 * (wanted >> QUIET_NAN & 1)};
    for (unsigned i = 0; i < 4; i++)
        signs[i] = (wanted >> (POSITIVE_ZERO + i) & 1) | (wanted >> (NEGATIVE_ZERO - i) & 1) << 1;
    for (unsigned first = 0, end = 1; end < COUNT_OF(starts); end++) {
        if (signs[end] == signs[first]) continue;
        uint64_t base = signs[first] == 2 ? sign : 0;
        if (signs[first])
            result = build_binary(
                &reader->builder, OP_OR, result,
                has_bits_in(reader, signs[first] == 3 ? size : bits, base + starts[first], base + starts[end]));
        first = end;
    }
    return plain_value(reader, result);
}

static Ref lane_or_scalar(Builder *builder, Ref ref, unsigned lane) {
    return is_vector(type_of(builder, ref)) ? build_extract(builder, ref, lane) : ref;
}

static Ref with_lane_set(Builder *builder, Ref whole, Ref scalar, unsigned lane) {
    return is_vector(type_of(builder, whole)) ? build_insert(builder, whole, scalar, lane) : scalar;
}

static Ref call_math_once(Reader *reader, const char *name, Lane lane, Ref *arguments, unsigned count) {
    Builder *builder = &reader->builder;
    Lane passed = lane == LANE_F64 ? LANE_F64 : LANE_F32;
    char symbol[32];
    snprintf(symbol, sizeof symbol, "%s%s", name, passed == LANE_F32 ? "f" : "");
    for (unsigned i = 0; i < count; i++)
        if (is_float(type_of(builder, arguments[i])))
            arguments[i] = build_cast(builder, OP_FPEXT, passed, arguments[i]);
        else if (reader->machine && reader->machine->extends_to_64)
            arguments[i] = build_resize(builder, LANE_I64, arguments[i], true);
    Ref result = ll_call_result(reader, ll_call_by_name(reader, symbol, arguments, count), passed, 0);
    return build_cast(builder, OP_FPTRUNC, lane, result);
}

Value ll_call_math(Reader *reader, const char *name, const Value *operands, unsigned count) {
    Builder *builder = &reader->builder;
    Type type = operands->type.held;
    if (is_scalable(type)) REFUSE(reader, "%s of a scalable vector is not supported", name);
    Ref result = build_undef(builder, type), arguments[2];
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        for (unsigned i = 0; i < count; i++) arguments[i] = lane_or_scalar(builder, operands[i].ref, lane);
        result = with_lane_set(builder, result, call_math_once(reader, name, lane_of(type), arguments, count), lane);
    }
    return plain_value(reader, result);
}

static Value library_call(Reader *reader, const IntrinsicCall *call) {
    return ll_call_math(reader, call->intrinsic->name, call->values, call->count);
}

// Without `afn`, the intrinsic promises the C library's bits.
static Value operate_or_call(Reader *reader, Op op, const IntrinsicCall *call) {
    const Machine *machine = reader->machine;
    bool is_free = call->flags & FLAG_AFN || (machine && !machine->has_c_library);
    if (is_free && can_expand_math(machine, call->values[0].type.held))
        return ll_operate(reader, op, call->values, call->flags);
    return ll_call_math(reader, generic_ops[op].name, call->values, call->count);
}

static Value math_function(Reader *reader, const IntrinsicCall *call) {
    return operate_or_call(reader, call->op, call);
}

static Value float_remainder(Reader *reader, const IntrinsicCall *call) {
    return ll_call_math(reader, "fmod", call->values, 2);
}

static Value scale_by_power(Reader *reader, const IntrinsicCall *call) {
    Value power = call->values[1];
    if (power.type.bits > 32) {
        power = combine(reader, OP_SMIN, power, ll_constant(reader, power.type, INT32_MAX));
        power = combine(reader, OP_SMAX, power, ll_constant(reader, power.type, INT32_MIN));
    }
    power = ll_resize(reader, power, ll_with_bits(reader, power.type, 32), true);
    return ll_call_math(reader, "ldexp", (Value[]){call->values[0], power}, 2);
}

static Value integer_power(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    Type type = call->type.held;
    if (!is_known(reader, call->values[1])) { // in f64, which holds the exponent exactly
        Value operands[] = {
            plain_value(reader, build_cast(builder, OP_FPEXT, with_lane(type, LANE_F64), call->values[0].ref)),
            ll_cast(reader, OP_SITOFP, call->values[1], plain_type(LANE_F64), 0)};
        return plain_value(reader, build_cast(builder, OP_FPTRUNC, type, ll_call_math(reader, "pow", operands, 2).ref));
    }
    int64_t power = sign_extend(known_bits_of(reader, call->values[1]), call->values[1].type.bits);
    Ref one = build_float(builder, type, 1), result = 0, square = call->values[0].ref;
    for (uint64_t rest = power < 0 ? -(uint64_t)power : (uint64_t)power; rest; rest >>= 1) {
        if (rest & 1) result = result ? build_binary(builder, OP_FMUL, result, square) : square;
        square = build_binary(builder, OP_FMUL, square, square);
    }
    return plain_value(reader, !power ? one : power < 0 ? build_binary(builder, OP_FDIV, one, result) : result);
}

static Value sine_and_cosine(Reader *reader, const IntrinsicCall *call) {
    Value sine = operate_or_call(reader, OP_SIN, call);
    return pair_of(reader, call, sine, operate_or_call(reader, OP_COS, call));
}

static Value fraction_and_whole(Reader *reader, const IntrinsicCall *call) {
    Value x = call->values[0], whole = ll_operate(reader, OP_FTRUNC, &x, 0), rest = combine(reader, OP_FSUB, x, whole);
    rest = ll_select(reader, ll_compare(reader, COND_FOEQ, x, whole, 0), ll_constant(reader, x.type, 0), rest, 0);
    return pair_of(reader, call, combine(reader, OP_COPYSIGN, rest, x), whole);
}

static Value fraction_and_exponent(Reader *reader, const IntrinsicCall *call) {
    Builder *builder = &reader->builder;
    Type type = call->values[0].type.held;
    if (is_scalable(type)) REFUSE(reader, "frexp of a scalable vector is not supported");
    Ref slot = build_op(builder, OP_SLOT, LANE_PTR, 0, 0, 0, add_slot(builder->function, 4, 4));
    Ref fraction = build_undef(builder, type), exponent = build_undef(builder, with_lane(type, LANE_I32));
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        Ref arguments[] = {lane_or_scalar(builder, call->values[0].ref, lane), slot};
        fraction = with_lane_set(builder, fraction, call_math_once(reader, "frexp", lane_of(type), arguments, 2), lane);
        exponent = with_lane_set(builder, exponent, build_op(builder, OP_LOAD, LANE_I32, slot, 0, 0, 2), lane);
    }
    LlvmType wanted = ll_with_bits(reader, plain_type(type), ll_member(reader, call->type, 1).type.bits);
    return pair_of(reader, call, plain_value(reader, fraction),
                   ll_resize(reader, plain_value(reader, exponent), wanted, true));
}

const Intrinsic ll_lanewise_intrinsics[] = {
    {"smin", "i RR", operate, OP_SMIN},
    {"smax", "i RR", operate, OP_SMAX},
    {"umin", "i RR", operate, OP_UMIN},
    {"umax", "i RR", operate, OP_UMAX},
    {"sadd.sat", "i RR", operate, OP_SADD_SAT},
    {"uadd.sat", "i RR", operate, OP_UADD_SAT},
    {"ssub.sat", "i RR", operate, OP_SSUB_SAT},
    {"usub.sat", "i RR", operate, OP_USUB_SAT},
    {"sshl.sat", "i RR", saturating_shift, OP_ASHR},
    {"ushl.sat", "i RR", saturating_shift, OP_LSHR},
    {"fshl", "i RRR", operate, OP_FSHL},
    {"fshr", "i RRR", operate, OP_FSHR},
    {"abs", "i R?", operate, OP_ABS},
    {"ctlz", "i R?", operate, OP_CTLZ},
    {"cttz", "i R?", operate, OP_CTTZ},
    {"ctpop", "i R", operate, OP_CTPOP},
    {"bswap", "i R", operate, OP_BSWAP},
    {"clmul", "i RR", operate, OP_CLMUL},
    {"bitreverse", "i R", operate, OP_BITREVERSE},
    {"sadd.with.overflow", "* iA", with_overflow, OP_SADD_OVERFLOWS},
    {"uadd.with.overflow", "* iA", with_overflow, OP_UADD_OVERFLOWS},
    {"ssub.with.overflow", "* iA", with_overflow, OP_SSUB_OVERFLOWS},
    {"usub.with.overflow", "* iA", with_overflow, OP_SUB},
    {"smul.with.overflow", "* iA", with_overflow, OP_SMUL_OVERFLOWS},
    {"umul.with.overflow", "* iA", with_overflow, OP_UMUL_OVERFLOWS},
    {"scmp", "i iA", three_way_compare, OP_SMAX},
    {"ucmp", "i iA", three_way_compare, OP_UMAX},
    {"ptrmask", "* Ri", mask_pointer, 0},

    {"fabs", "f R", operate, OP_FABS},
    {"canonicalize", "f R", operate, OP_CANONICALIZE},
    {"arithmetic.fence", "f R", operate, OP_FENCE},
    {"copysign", "f RR", operate, OP_COPYSIGN},
    {"sqrt", "f R", operate, OP_SQRT},
    {"fma", "f RRR", operate, OP_FMA},
    {"fmuladd", "f RRR", multiply_add, 0},
    {"floor", "f R", operate, OP_FLOOR},
    {"ceil", "f R", operate, OP_CEIL},
    {"trunc", "* *", truncate_either, 0},
    {"roundtozero", "f R", operate, OP_FTRUNC},
    {"round", "f R", operate, OP_ROUND},
    {"roundeven", "f R", operate, OP_ROUNDEVEN},
    {"rint", "f R", operate, OP_ROUNDEVEN},
    {"nearbyint", "f R", operate, OP_ROUNDEVEN},
    {"lrint", "i f", round_to_integer, OP_ROUNDEVEN},
    {"llrint", "i f", round_to_integer, OP_ROUNDEVEN},
    {"lround", "i f", round_to_integer, OP_ROUND},
    {"llround", "i f", round_to_integer, OP_ROUND},
    {"minnum", "f RR", operate, OP_MINNUM},
    {"maxnum", "f RR", operate, OP_MAXNUM},
    {"minimum", "f RR", operate, OP_MINIMUM},
    {"maximum", "f RR", operate, OP_MAXIMUM},
    {"minimumnum", "f RR", operate, OP_MINIMUMNUM},
    {"maximumnum", "f RR", operate, OP_MAXIMUMNUM},
    {"is.fpclass", "i fk", test_class, 0},
    {"fptosi.sat", "i f", convert, OP_FPTOSI_SAT},
    {"fptoui.sat", "i f", convert, OP_FPTOUI_SAT},

    {"sin", "f R", math_function, OP_SIN},
    {"cos", "f R", math_function, OP_COS},
    {"tan", "f R", math_function, OP_TAN},
    {"asin", "f R", math_function, OP_ASIN},
    {"acos", "f R", math_function, OP_ACOS},
    {"atan", "f R", math_function, OP_ATAN},
    {"atan2", "f RR", math_function, OP_ATAN2},
    {"sinh", "f R", library_call, 0},
    {"cosh", "f R", library_call, 0},
    {"tanh", "f R", math_function, OP_TANH},
    {"exp", "f R", math_function, OP_EXP},
    {"exp2", "f R", math_function, OP_EXP2},
    {"exp10", "f R", library_call, 0},
    {"log", "f R", math_function, OP_LOG},
    {"log2", "f R", math_function, OP_LOG2},
    {"log10", "f R", math_function, OP_LOG10},
    {"pow", "f RR", math_function, OP_POW},
    {"powi", "f Rn", integer_power, 0},
    {"ldexp", "f Ri", scale_by_power, 0},
    {"sincos", "* f", sine_and_cosine, 0},
    {"modf", "* f", fraction_and_whole, 0},
    {"frexp", "* f", fraction_and_exponent, 0},

    // Instructions, which are intrinsics only in their vp. forms.
    {"add", "i RR", operate, OP_ADD},
    {"sub", "i RR", operate, OP_SUB},
    {"mul", "i RR", operate, OP_MUL},
    {"sdiv", "i RR", operate, OP_SDIV},
    {"udiv", "i RR", operate, OP_UDIV},
    {"srem", "i RR", operate, OP_SREM},
    {"urem", "i RR", operate, OP_UREM},
    {"and", "i RR", operate, OP_AND},
    {"or", "i RR", operate, OP_OR},
    {"xor", "i RR", operate, OP_XOR},
    {"shl", "i RR", operate, OP_SHL},
    {"lshr", "i RR", operate, OP_LSHR},
    {"ashr", "i RR", operate, OP_ASHR},
    {"fadd", "f RR", operate, OP_FADD},
    {"fsub", "f RR", operate, OP_FSUB},
    {"fmul", "f RR", operate, OP_FMUL},
    {"fdiv", "f RR", operate, OP_FDIV},
    {"frem", "f RR", float_remainder, 0},
    {"fneg", "f R", operate, OP_FNEG},
    {"icmp", "m vA?", compare, OP_ICMP},
    {"fcmp", "m vA?", compare, OP_FCMP},
    {"zext", "v v", convert, OP_ZEXT},
    {"sext", "v v", convert, OP_SEXT},
    {"fpext", "v v", convert, OP_FPEXT},
    {"fptrunc", "v v", convert, OP_FPTRUNC},
    {"sitofp", "v v", convert, OP_SITOFP},
    {"uitofp", "v v", convert, OP_UITOFP},
    {"fptosi", "v v", convert, OP_FPTOSI},
    {"fptoui", "v v", convert, OP_FPTOUI},
    {"ptrtoint", "v v", convert, OP_PTRTOINT},
    {"inttoptr", "v v", convert, OP_INTTOPTR},
    {0},
};

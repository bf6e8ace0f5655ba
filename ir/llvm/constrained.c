// The constrained floating-point intrinsics, which see the rounding mode and raise exceptions.
//
// The optimizer knows of neither. So each lane is one scalar instruction or one call, whose operands and result go
// through volatile memory: it can then not be folded, shared, dropped, or moved past a call.
#include "ir/evaluate.h"
#include "ir/llvm/intrinsics.h"

static Ref pin(Reader *reader, Ref value) {
    enum { BYTES = 8 };
    Builder *builder = &reader->builder;
    Scope *scope = &reader->scope;
    if (!scope->pinning_slot)
        scope->pinning_slot = build_op(builder, OP_SLOT, LANE_PTR, 0, 0, 0, add_slot(builder->function, BYTES, BYTES));
    Type type = type_of(builder, value), held = type == LANE_I1 ? LANE_I8 : type;
    ll_access(reader, held, type == held ? value : build_resize(builder, held, value, false), scope->pinning_slot, 0,
              BYTES, FLAG_VOLATILE);
    value = ll_access(reader, held, 0, scope->pinning_slot, 0, BYTES, FLAG_VOLATILE);
    return type == held ? value : build_resize(builder, type, value, false);
}

static Ref run_pinned(Reader *reader, Op op, Type type, Ref a, Ref b, Ref c) {
    Ref operands[] = {a, b, c};
    for (unsigned i = 0; i < 3 && operands[i]; i++) operands[i] = pin(reader, operands[i]);
    return pin(reader, build_op(&reader->builder, op, type, operands[0], operands[1], operands[2], 0));
}

// Only the signed conversions of 32 and 64 bits are one instruction everywhere. A halved number keeps its lowest bit,
// so it rounds alike.
static Ref convert_to_float(Reader *reader, Value integer, Type type, bool is_signed) {
    Builder *builder = &reader->builder;
    Ref wide = ll_resize(reader, integer, plain_type(LANE_I64), is_signed).ref;
    if (is_signed || integer.type.bits < 64) return run_pinned(reader, OP_SITOFP, type, wide, 0, 0);
    Ref is_large = build_compare(builder, COND_SLT, wide, build_const(builder, LANE_I64, 0));
    Ref half = build_binary(builder, OP_OR, build_with_number(builder, OP_LSHR, wide, 1),
                            build_with_number(builder, OP_AND, wide, 1));
    Ref result = run_pinned(reader, OP_SITOFP, type, build_select(builder, is_large, half, wide), 0, 0);
    return run_pinned(reader, OP_FMUL, type, result,
                      build_select(builder, is_large, build_float(builder, type, 2), build_float(builder, type, 1)), 0);
}

static Ref convert_to_integer(Reader *reader, Ref value, LlvmType type, bool is_signed) {
    Builder *builder = &reader->builder;
    Type from = type_of(builder, value), wide = type.bits + !is_signed > 32 ? LANE_I64 : LANE_I32;
    if (is_signed || type.bits < 64)
        return ll_resize(reader, plain_value(reader, run_pinned(reader, OP_FPTOSI, wide, value, 0, 0)), type, false)
            .ref;
    Ref half = build_float(builder, from, 0x1p63),
        is_large = pin(reader, build_compare(builder, COND_FOGE, pin(reader, value), half));
    value = run_pinned(reader, OP_FSUB, from, value,
                       build_select(builder, is_large, half, build_float(builder, from, 0)), 0);
    Ref top = build_with_number(builder, OP_SHL, build_resize(builder, LANE_I64, is_large, false), 63);
    return build_binary(builder, OP_XOR, run_pinned(reader, OP_FPTOSI, wide, value, 0, 0), top);
}

// The target's compare is quiet. Infinity times zero raises what a signalling one would.
static Ref compare_lanes(Reader *reader, const IntrinsicCall *call, Value *lanes, bool signals) {
    Builder *builder = &reader->builder;
    Type type = lanes->type.held;
    for (unsigned i = 0; i < 2; i++) lanes[i].ref = pin(reader, lanes[i].ref);
    Ref result = pin(reader, ll_compare_by_word(reader, true, call->arguments[2].condition, lanes[0], lanes[1], 0).ref);
    if (!signals) return result;
    Ref is_nan = pin(reader, build_compare(builder, COND_FUNO, lanes[0].ref, lanes[1].ref)),
        zero = build_float(builder, type, 0);
    run_pinned(reader, OP_FMUL, type,
               build_select(builder, is_nan, build_const(builder, type, float_exponent_mask(type)), zero), zero, 0);
    return result;
}

static const char *library_name(const char *name) {
    static const char *const others[][2] = {{"frem", "fmod"},    {"maxnum", "fmax"}, {"minnum", "fmin"},
                                            {"lrint", "rint"},   {"llrint", "rint"}, {"lround", "round"},
                                            {"llround", "round"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (!strcmp(name, others[i][0])) return others[i][1];
    return name;
}

static Ref compute_lane(Reader *reader, const IntrinsicCall *call, Value *lanes, unsigned count) {
    const char *name = strchr(call->intrinsic->name, '.') + 1;
    LlvmType type = element_type(call->type);
    switch (call->op) {
    case OP_SITOFP:
    case OP_UITOFP: return convert_to_float(reader, *lanes, type.held, call->op == OP_SITOFP);
    case OP_FPTOSI:
    case OP_FPTOUI: return convert_to_integer(reader, lanes->ref, type, call->op == OP_FPTOSI);
    case OP_FCMP: return compare_lanes(reader, call, lanes, !strcmp(name, "fcmps"));
    case OP_MUL:
        return run_pinned(reader, OP_FADD, type.held,
                          run_pinned(reader, OP_FMUL, type.held, lanes[0].ref, lanes[1].ref, 0), lanes[2].ref, 0);
    case OP_CALL: {
        Ref result = ll_call_math(reader, library_name(name), lanes, count).ref;
        return is_float(type.held) ? result : convert_to_integer(reader, result, type, true);
    }
    default: return run_pinned(reader, call->op, type.held, lanes[0].ref, lanes[1].ref, lanes[2].ref);
    }
}

static void require_lanes(Reader *reader, const IntrinsicCall *call, LlvmType type) {
    Type lane = lane_of(type.held);
    if (is_scalable(type.held) || is_wide(type) || lane == LANE_F16 || lane == LANE_BF16)
        REFUSE(reader, "llvm.experimental.%s of %s is not supported", call->intrinsic->name,
               ll_type_name(reader, type).text);
    if (!same_shape(type, call->type)) ll_fail_type(reader, type, "as many lanes as the result has");
}

static Value constrain(Reader *reader, const IntrinsicCall *call) {
    if (reader->machine && !reader->machine->has_float_state)
        REFUSE(reader, "the floating-point environment (llvm.experimental.%s) is not supported on %s",
               call->intrinsic->name, reader->machine->name);
    unsigned count = (unsigned)strcspn(call->intrinsic->signature + 2, "?");
    LlvmType from = call->values[0].type;
    require_lanes(reader, call, call->type);
    require_lanes(reader, call, from);
    if (call->op == OP_FCMP) require_type(reader, call->type, plain_type(mask_of(from.held)));
    if (call->op == OP_FPEXT || call->op == OP_FPTRUNC)
        ll_cast(reader, call->op, call->values[0], call->type, 0); // checks the types
    Value result = ll_constant(reader, call->type, 0);
    for (unsigned lane = 0; lane < lane_count(from.held); lane++) {
        Value lanes[3] = {0};
        for (unsigned i = 0; i < count; i++)
            lanes[i] = is_vector(from.held) ? ll_extract_lane(reader, call->values[i], lane_index(reader, lane))
                                            : call->values[i];
        Value computed = value_of(element_type(call->type), compute_lane(reader, call, lanes, count));
        result = is_vector(from.held) ? ll_insert_lane(reader, result, computed, lane_index(reader, lane)) : computed;
    }
    return result;
}

// OP_MUL stands for a product and a sum, and OP_CALL for the C library.
#define CONSTRAINED(name, signature, op)                                                                               \
    { "constrained." name, signature "??", constrain, op }
const Intrinsic ll_constrained_intrinsics[] = {
    CONSTRAINED("fadd", "f RR", OP_FADD),      CONSTRAINED("fsub", "f RR", OP_FSUB),
    CONSTRAINED("fmul", "f RR", OP_FMUL),      CONSTRAINED("fdiv", "f RR", OP_FDIV),
    CONSTRAINED("fma", "f RRR", OP_FMA),       CONSTRAINED("fmuladd", "f RRR", OP_MUL),
    CONSTRAINED("sqrt", "f R", OP_SQRT),       CONSTRAINED("fpext", "f f", OP_FPEXT),
    CONSTRAINED("fptrunc", "f f", OP_FPTRUNC), CONSTRAINED("sitofp", "f i", OP_SITOFP),
    CONSTRAINED("uitofp", "f i", OP_UITOFP),   CONSTRAINED("fptosi", "i f", OP_FPTOSI),
    CONSTRAINED("fptoui", "i f", OP_FPTOUI),   CONSTRAINED("fcmp", "i fA", OP_FCMP),
    CONSTRAINED("fcmps", "i fA", OP_FCMP),     CONSTRAINED("frem", "f RR", OP_CALL),
    CONSTRAINED("pow", "f RR", OP_CALL),       CONSTRAINED("atan2", "f RR", OP_CALL),
    CONSTRAINED("maxnum", "f RR", OP_CALL),    CONSTRAINED("minnum", "f RR", OP_CALL),
    CONSTRAINED("lrint", "i f", OP_CALL),      CONSTRAINED("llrint", "i f", OP_CALL),
    CONSTRAINED("lround", "i f", OP_CALL),     CONSTRAINED("llround", "i f", OP_CALL),
    CONSTRAINED("rint", "f R", OP_CALL),       CONSTRAINED("nearbyint", "f R", OP_CALL),
    CONSTRAINED("ceil", "f R", OP_CALL),       CONSTRAINED("floor", "f R", OP_CALL),
    CONSTRAINED("round", "f R", OP_CALL),      CONSTRAINED("roundeven", "f R", OP_CALL),
    CONSTRAINED("trunc", "f R", OP_CALL),      CONSTRAINED("sin", "f R", OP_CALL),
    CONSTRAINED("cos", "f R", OP_CALL),        CONSTRAINED("tan", "f R", OP_CALL),
    CONSTRAINED("asin", "f R", OP_CALL),       CONSTRAINED("acos", "f R", OP_CALL),
    CONSTRAINED("atan", "f R", OP_CALL),       CONSTRAINED("sinh", "f R", OP_CALL),
    CONSTRAINED("cosh", "f R", OP_CALL),       CONSTRAINED("tanh", "f R", OP_CALL),
    CONSTRAINED("exp", "f R", OP_CALL),        CONSTRAINED("exp2", "f R", OP_CALL),
    CONSTRAINED("log", "f R", OP_CALL),        CONSTRAINED("log2", "f R", OP_CALL),
    CONSTRAINED("log10", "f R", OP_CALL),      {0},
};

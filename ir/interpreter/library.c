// The functions of the C library that compilers call on their own accord.
#include "ir/evaluate.h"
#include "ir/interpreter/interpreter.h"

#include <math.h>

typedef struct {
    const char *name; // of the double form; that of the float form ends in 'f'
    double (*unary)(double);
    float (*unary_float)(float);
    double (*binary)(double, double);
    float (*binary_float)(float, float);
} MathFunction;

static double power_of_ten(double x) { return pow(10, x); }
static float power_of_ten_float(float x) { return powf(10, x); }

#define UNARY(function)                                                                                                \
    { #function, function, function##f, NULL, NULL }
#define BINARY(function)                                                                                               \
    { #function, NULL, NULL, function, function##f }

static const MathFunction math_functions[] = {
    UNARY(sin),
    UNARY(cos),
    UNARY(tan),
    UNARY(asin),
    UNARY(acos),
    UNARY(atan),
    UNARY(sinh),
    UNARY(cosh),
    UNARY(tanh),
    UNARY(asinh),
    UNARY(acosh),
    UNARY(atanh),
    UNARY(exp),
    UNARY(exp2),
    UNARY(expm1),
    UNARY(log),
    UNARY(log2),
    UNARY(log10),
    UNARY(log1p),
    UNARY(sqrt),
    UNARY(cbrt),
    UNARY(erf),
    UNARY(erfc),
    UNARY(tgamma),
    UNARY(fabs),
    UNARY(floor),
    UNARY(ceil),
    UNARY(trunc),
    UNARY(round),
    UNARY(rint),
    UNARY(nearbyint),
    BINARY(pow),
    BINARY(atan2),
    BINARY(fmod),
    BINARY(remainder),
    BINARY(hypot),
    BINARY(fmin),
    BINARY(fmax),
    BINARY(fdim),
    BINARY(copysign),
    {"exp10", power_of_ten, power_of_ten_float, NULL, NULL},
};

typedef struct {
    Interpreter *interpreter;
    const char *name;
    const Scalar *arguments;
    uint32_t count;
} Call;

// `kinds` has a letter for each parameter: 'i' for an integer or pointer, 'x' for `type`.
static void check_arguments(const Call *call, const char *kinds, Type type) {
    bool fits = call->count == strlen(kinds);
    for (uint32_t i = 0; fits && i < call->count; i++) {
        Type given = call->arguments[i].type;
        fits = kinds[i] == 'x' ? given == type : is_integer(given) && !is_vector(given);
    }
    if (!fits) FAIL(call->interpreter, "the arguments do not fit the C library's @%s", call->name);
}

static uint64_t integer_argument(const Call *call, unsigned index) {
    return follow(call->interpreter, call->arguments[index].cell);
}

static double float_argument(const Call *call, unsigned index) {
    return float_value(call->arguments[index].type, call->arguments[index].cell.bits);
}

// The type that the call computes with, if it names `function` in either form.
static Type math_type(const Call *call, const char *function) {
    size_t length = strlen(function);
    if (strncmp(call->name, function, length) != 0) return LANE_VOID;
    return !call->name[length] ? LANE_F64 : !strcmp(call->name + length, "f") ? LANE_F32 : LANE_VOID;
}

static Scalar math_result(const Call *call, Type type, double value) {
    Scalar result = {type, computed_float(type, float_bits(type, value))};
    for (uint32_t i = 0; i < call->count; i++)
        if (call->arguments[i].cell.unknown) result.cell.unknown = lane_ones(type);
    return result;
}

static Scalar call_math_function(const Call *call, const MathFunction *function, Type type) {
    check_arguments(call, function->unary ? "x" : "xx", type);
    double x = float_argument(call, 0), y = function->unary ? 0 : float_argument(call, 1);
    if (type == LANE_F64) return math_result(call, type, function->unary ? function->unary(x) : function->binary(x, y));
    return math_result(call, type,
                       function->unary ? function->unary_float((float)x) : function->binary_float((float)x, (float)y));
}

static Scalar call_math(const Call *call) {
    for (size_t i = 0; i < COUNT_OF(math_functions); i++) {
        Type type = math_type(call, math_functions[i].name);
        if (type) return call_math_function(call, &math_functions[i], type);
    }
    const Scalar *given = call->arguments;
    Type type = math_type(call, "fma");
    if (type) {
        check_arguments(call, "xxx", type);
        Node node = {.op = OP_FMA, .type = type};
        return (Scalar){
            type, compute_lane(call->interpreter, &node, type, (Cell[]){given[0].cell, given[1].cell, given[2].cell})};
    }
    type = math_type(call, "ldexp");
    if (!type) FAIL(call->interpreter, "@%s is called, but not defined", call->name);
    check_arguments(call, "xi", type);
    return math_result(call, type, ldexp(float_argument(call, 0), (int)sign_extend(given[1].cell.bits, 32)));
}

static Scalar copy_or_fill(const Call *call, bool fills) {
    check_arguments(call, "iii", LANE_VOID);
    uint64_t size = integer_argument(call, 2);
    if (!size) return call->arguments[0];
    Span to = find_span(call->interpreter, integer_argument(call, 0), size, true);
    if (fills) {
        memset(to.bytes, (uint8_t)call->arguments[1].cell.bits, size);
        memset(to.unknown, (uint8_t)call->arguments[1].cell.unknown, size);
    } else {
        Span from = find_span(call->interpreter, integer_argument(call, 1), size, false);
        memmove(to.bytes, from.bytes, size);
        memmove(to.unknown, from.unknown, size);
    }
    return call->arguments[0];
}

static Scalar compare_memory(const Call *call) {
    check_arguments(call, "iii", LANE_VOID);
    Scalar result = {.type = LANE_I32};
    uint64_t size = integer_argument(call, 2);
    if (!size) return result;
    Span a = find_span(call->interpreter, integer_argument(call, 0), size, false);
    Span b = find_span(call->interpreter, integer_argument(call, 1), size, false);
    for (uint64_t i = 0; i < size && !result.cell.bits; i++) {
        result.cell.bits = (uint32_t)(a.bytes[i] - b.bytes[i]);
        if (a.unknown[i] | b.unknown[i]) result.cell.unknown = UINT32_MAX;
    }
    return result;
}

static Scalar measure_string(const Call *call) {
    check_arguments(call, "i", LANE_VOID);
    for (uint64_t length = 0;; length++) {
        Span span = find_span(call->interpreter, integer_argument(call, 0) + length, 1, false);
        if (!follow(call->interpreter, (Cell){*span.bytes, *span.unknown}))
            return (Scalar){call->arguments[0].type, {length, 0}};
    }
}

Scalar call_library(Interpreter *interpreter, const char *name, const Scalar *arguments, uint32_t count) {
    Call call = {interpreter, name, arguments, count};
    if (!strcmp(name, "memcpy") || !strcmp(name, "memmove")) return copy_or_fill(&call, false);
    if (!strcmp(name, "memset")) return copy_or_fill(&call, true);
    if (!strcmp(name, "memcmp") || !strcmp(name, "bcmp")) return compare_memory(&call);
    if (!strcmp(name, "strlen")) return measure_string(&call);
    return call_math(&call);
}

#include "tools/intrin/operations.h"

#include "tools/intrin/source.h"

// clang-format off
static const Operation operations[] = {
    {"+",  2, SHAPE_WRAPPING, "add", "add", "fadd", "$0 + $1", false},
    {"-",  2, SHAPE_WRAPPING, "sub", "sub", "fsub", "$0 - $1", false},
    {"*",  2, SHAPE_WRAPPING, "mul", "mul", "fmul", "$0 * $1", false},
    {"/",  2, SHAPE_LANEWISE, "sdiv", "udiv", "fdiv", "$0 / $1", false},
    {"%",  2, SHAPE_LANEWISE, "srem", "urem", NULL, "$0 % $1", false},
    {"&",  2, SHAPE_LANEWISE, "and", "and", NULL, "$0 & $1", false},
    {"|",  2, SHAPE_LANEWISE, "or", "or", NULL, "$0 | $1", false},
    {"^",  2, SHAPE_LANEWISE, "xor", "xor", NULL, "$0 ^ $1", false},
    {"<<", 2, SHAPE_WRAPPING, "shl", "shl", NULL, "$0 << $1", false},
    {">>", 2, SHAPE_LANEWISE, "ashr", "lshr", NULL, "$0 >> $1", false},
    {"-",  1, SHAPE_LANEWISE, NULL, NULL, "fneg", "-$0", false},
    {"==", 2, SHAPE_COMPARE, "icmp eq", "icmp eq", "fcmp oeq", "$0 == $1", false},
    {"!=", 2, SHAPE_COMPARE, "icmp ne", "icmp ne", "fcmp une", "$0 != $1", false},
    {"<",  2, SHAPE_COMPARE, "icmp slt", "icmp ult", "fcmp olt", "$0 < $1", false},
    {"<=", 2, SHAPE_COMPARE, "icmp sle", "icmp ule", "fcmp ole", "$0 <= $1", false},
    {">",  2, SHAPE_COMPARE, "icmp sgt", "icmp ugt", "fcmp ogt", "$0 > $1", false},
    {">=", 2, SHAPE_COMPARE, "icmp sge", "icmp uge", "fcmp oge", "$0 >= $1", false},

    {"min",      2, SHAPE_LANEWISE, "smin", "umin", NULL, "__builtin_elementwise_min($0, $1)", false},
    {"max",      2, SHAPE_LANEWISE, "smax", "umax", NULL, "__builtin_elementwise_max($0, $1)", false},
    {"abs",      1, SHAPE_LANEWISE, "abs", NULL, "fabs", "__builtin_elementwise_abs($0)", false},
    {"add_sat",  2, SHAPE_LANEWISE, "sadd_sat", "uadd_sat", NULL, "__builtin_elementwise_add_sat($0, $1)", false},
    {"sub_sat",  2, SHAPE_LANEWISE, "ssub_sat", "usub_sat", NULL, "__builtin_elementwise_sub_sat($0, $1)", false},
    {"reverse_bits", 1, SHAPE_LANEWISE, "bitreverse", "bitreverse", NULL, "__builtin_elementwise_bitreverse($0)", false},
    {"fma",       3, SHAPE_LANEWISE, NULL, NULL, "fma", "__builtin_elementwise_fma($0, $1, $2)", false},
    {"sqrt",      1, SHAPE_LANEWISE, NULL, NULL, "sqrt", "__builtin_elementwise_sqrt($0)", false},
    {"floor",     1, SHAPE_LANEWISE, NULL, NULL, "floor", "__builtin_elementwise_floor($0)", false},
    {"ceil",      1, SHAPE_LANEWISE, NULL, NULL, "ceil", "__builtin_elementwise_ceil($0)", false},
    {"trunc",     1, SHAPE_LANEWISE, NULL, NULL, "ftrunc", "__builtin_elementwise_trunc($0)", false},
    {"round",     1, SHAPE_LANEWISE, NULL, NULL, "round", "__builtin_elementwise_round($0)", false},
    {"roundeven", 1, SHAPE_LANEWISE, NULL, NULL, "roundeven", "__builtin_elementwise_roundeven($0)", false},
    {"reduce_add", 1, SHAPE_REDUCE, "reduce add", "reduce add", NULL, "__builtin_reduce_add($0)", false},
    {"reduce_min", 1, SHAPE_REDUCE, "reduce smin", "reduce umin", NULL, "__builtin_reduce_min($0)", false},
    {"reduce_max", 1, SHAPE_REDUCE, "reduce smax", "reduce umax", NULL, "__builtin_reduce_max($0)", false},

    {"min", 2, SHAPE_LANEWISE, NULL, NULL, "minimum",
     "$0 != $0 || $0 < $1 || ($0 == $1 && __builtin_signbit((double)$0)) ? $0 : $1", true},
    {"max", 2, SHAPE_LANEWISE, NULL, NULL, "maximum",
     "$0 != $0 || $0 > $1 || ($0 == $1 && !__builtin_signbit((double)$0)) ? $0 : $1", true},
    {"min_number", 2, SHAPE_LANEWISE, NULL, NULL, "minimumnum",
     "$1 != $1 || $0 < $1 || ($0 == $1 && __builtin_signbit((double)$0)) ? $0 : $1", true},
    {"max_number", 2, SHAPE_LANEWISE, NULL, NULL, "maximumnum",
     "$1 != $1 || $0 > $1 || ($0 == $1 && !__builtin_signbit((double)$0)) ? $0 : $1", true},
    {"average", 2, SHAPE_LANEWISE, "savg", "uavg", NULL, "($0 >> 1) + ($1 >> 1) + (($0 | $1) & 1)", true},
    {"distance", 2, SHAPE_LANEWISE, "sabd", "uabd", NULL, "$0 > $1 ? (uint64_t)$0 - $1 : (uint64_t)$1 - $0", true},
    {"leading_zeros", 1, SHAPE_LANEWISE, "ctlz", "ctlz", NULL,
     "$0 ? __builtin_clzll((uint64_t)$0 << (64 - $B)) : $B", true},
    {"count_ones", 1, SHAPE_LANEWISE, "ctpop", "ctpop", NULL, "__builtin_popcountll((uint64_t)$0 << (64 - $B))", true},

    // By the lanes of the operand, for a signed and for an unsigned result.
    {"saturate signed", 1, SHAPE_SPECIAL, "trunc_ssat", NULL, "fptosi_sat",
     "$0 != $0 ? 0 : $0 <= $L ? $L : $0 >= $H ? $H : (int64_t)$0", true},
    {"saturate unsigned", 1, SHAPE_SPECIAL, "trunc_susat", "trunc_usat", "fptoui_sat",
     "!($0 > 0) ? 0 : $0 >= $H ? $H : (uint64_t)$0", true},
};
// clang-format on

const char *ir_name(const Operation *operation, Type type) {
    if (is_float(type)) return operation->float_ir;
    return type.kind == KIND_SIGNED ? operation->signed_ir : operation->unsigned_ir;
}

const Operation *find_operation(const char *name, unsigned arity, Type type) {
    for (const Operation *operation = operations; operation < operations + COUNT_OF(operations); operation++)
        if (operation->arity == arity && equals(operation->name, name) && ir_name(operation, type)) return operation;
    return NULL;
}

bool is_operation(const char *name) {
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (equals(operations[i].name, name)) return true;
    return false;
}

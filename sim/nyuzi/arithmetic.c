#include "sim/nyuzi/arithmetic.h"

#include <math.h>
#include <string.h>

enum { THE_NAN = 0x7fffffff, RECIPROCAL_IGNORED_BITS = 0x1ffff };

static float as_float(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint32_t as_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? THE_NAN : bits;
}

static uint32_t float_to_integer(float value) {
    return value >= -0x1p31F && value < 0x1p31F ? (uint32_t)(int32_t)value : 0x80000000U;
}

static uint32_t estimate_reciprocal(uint32_t bits) {
    uint32_t result = as_bits(1.0F / as_float(bits & ~(uint32_t)RECIPROCAL_IGNORED_BITS));
    return result == THE_NAN ? result : result & ~(uint32_t)RECIPROCAL_IGNORED_BITS;
}

uint32_t nyuzi_compute(Opcode opcode, uint32_t a, uint32_t b) {
    switch (opcode) {
    case OP_OR: return a | b;
    case OP_AND: return a & b;
    case OP_XOR: return a ^ b;
    case OP_ADD_I: return a + b;
    case OP_SUB_I: return a - b;
    case OP_MULL_I: return a * b;
    case OP_MULH_I: return (uint32_t)((uint64_t)((int64_t)(int32_t)a * (int32_t)b) >> 32);
    case OP_MULH_U: return (uint32_t)((uint64_t)a * b >> 32);
    case OP_SHL: return a << (b & 31);
    case OP_SHR: return a >> (b & 31);
    case OP_ASHR: return (uint32_t)((int32_t)a >> (b & 31));
    case OP_CLZ: return b ? (uint32_t)__builtin_clz(b) : 32;
    case OP_CTZ: return b ? (uint32_t)__builtin_ctz(b) : 32;
    case OP_SEXT_8: return (uint32_t)(int8_t)b;
    case OP_SEXT_16: return (uint32_t)(int16_t)b;
    case OP_ADD_F: return as_bits(as_float(a) + as_float(b));
    case OP_SUB_F: return as_bits(as_float(a) - as_float(b));
    case OP_MUL_F: return as_bits(as_float(a) * as_float(b));
    case OP_ITOF: return as_bits((float)(int32_t)b);
    case OP_FTOI: return float_to_integer(as_float(b));
    case OP_RECIPROCAL: return estimate_reciprocal(b);
    case OP_CMPEQ_I: return a == b;
    case OP_CMPNE_I: return a != b;
    case OP_CMPGT_I: return (int32_t)a > (int32_t)b;
    case OP_CMPGE_I: return (int32_t)a >= (int32_t)b;
    case OP_CMPLT_I: return (int32_t)a < (int32_t)b;
    case OP_CMPLE_I: return (int32_t)a <= (int32_t)b;
    case OP_CMPGT_U: return a > b;
    case OP_CMPGE_U: return a >= b;
    case OP_CMPLT_U: return a < b;
    case OP_CMPLE_U: return a <= b;
    case OP_CMPEQ_F: return as_float(a) == as_float(b);
    case OP_CMPNE_F: return as_float(a) != as_float(b);
    case OP_CMPGT_F: return as_float(a) > as_float(b);
    case OP_CMPGE_F: return as_float(a) >= as_float(b);
    case OP_CMPLT_F: return as_float(a) < as_float(b);
    case OP_CMPLE_F: return as_float(a) <= as_float(b);
    case OP_MOVE:
    default: return b;
    }
}

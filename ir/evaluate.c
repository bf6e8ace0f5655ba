#include "ir/evaluate.h"

#include "ir/math/math.h"

#include <math.h>

// Holds any sum or signed product of two lanes exactly.
__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double double_from(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int exponent_bias(Type type) { return (int)low_bits(lane_bits(type) - fraction_bits(type) - 2); }

double float_value(Type type, uint64_t bits) {
    if (lane_of(type) == LANE_F64) return double_from(bits);
    if (lane_of(type) != LANE_F16) {
        uint32_t word = (uint32_t)(lane_of(type) == LANE_BF16 ? bits << 16 : bits);
        float value;
        memcpy(&value, &word, sizeof value);
        return value;
    }
    uint64_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent ? double_from((exponent == 31 ? 2047 : exponent + 1023 - 15) << 52 | fraction << 42)
                                : (double)fraction * 0x1p-24;
    return bits & 0x8000 ? -magnitude : magnitude;
}

uint64_t float_bits(Type type, double value) {
    uint64_t bits = double_bits(value);
    if (lane_of(type) == LANE_F64) return bits;
    unsigned kept = fraction_bits(type);
    uint64_t sign = bits >> 63 ? lane_sign_bit(type) : 0, infinity = float_exponent_mask(type);
    if (isnan(value)) return sign | infinity | float_quiet_bit(type) | (bits & low_bits(52)) >> (52 - kept);
    int exponent = (int)(bits >> 52 & 2047) - 1023 + exponent_bias(type);
    unsigned dropped = 52 - kept + (unsigned)max_of(1 - exponent, 0);
    if (dropped > 54) return sign;
    uint64_t significand = (bits & low_bits(52)) | UINT64_C(1) << 52;
    significand = (significand + low_bits(dropped - 1) + (significand >> dropped & 1)) >> dropped;
    // The significand's leading bit, and any carry out of it, count toward the exponent.
    uint64_t magnitude = ((uint64_t)max_of(exponent - 1, 0) << kept) + significand;
    return sign | (magnitude < infinity ? magnitude : infinity);
}

static Wide signed_min(unsigned bits) { return -((Wide)1 << (bits - 1)); }
static Wide signed_max(unsigned bits) { return ((Wide)1 << (bits - 1)) - 1; }
static Wide clamp(Wide value, Wide low, Wide high) { return value < low ? low : value > high ? high : value; }
static uint64_t clamp_signed(Wide value, unsigned bits) {
    return (uint64_t)clamp(value, signed_min(bits), signed_max(bits));
}
static uint64_t clamp_unsigned(Wide value, unsigned bits) { return (uint64_t)clamp(value, 0, low_bits(bits)); }
static bool wraps_signed(Wide value, unsigned bits) { return value < signed_min(bits) || value > signed_max(bits); }
static bool wraps_unsigned(UnsignedWide value, unsigned bits) { return value > low_bits(bits); }

static Outcome check_wrap(const Node *node, Wide as_signed, UnsignedWide as_unsigned, uint64_t *result) {
    unsigned bits = lane_bits(node->type);
    *result = (uint64_t)as_unsigned;
    bool is_broken = (node->flags & FLAG_NSW && wraps_signed(as_signed, bits)) ||
                     (node->flags & FLAG_NUW && wraps_unsigned(as_unsigned, bits));
    return is_broken ? OUTCOME_UNSPECIFIED : OUTCOME_VALUE;
}

static uint64_t reverse_bits(uint64_t value) {
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(value);
}

static UnsignedWide carryless_product(uint64_t a, uint64_t b) {
    UnsignedWide product = 0;
    for (; b; b &= b - 1) product ^= (UnsignedWide)a << trailing_zeros(b);
    return product;
}

static uint64_t crc32c(uint64_t crc, uint64_t data, unsigned bits) {
    for (; bits; bits--, data >>= 1) crc = crc >> 1 ^ ((crc ^ data) & 1 ? 0x82f63b78 : 0);
    return crc;
}

// The operations that have a value for all operands. The caller cuts it to the lane width.
static uint64_t total_integer(Op op, unsigned bits, uint64_t a, uint64_t b, uint64_t c) {
    Wide sa = sign_extend(a, bits), sb = sign_extend(b, bits);
    switch (op) {
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SMIN: return sa < sb ? a : b;
    case OP_SMAX: return sa > sb ? a : b;
    case OP_TRIP_LENGTH:
    case OP_UMIN: return a < b ? a : b;
    case OP_UMAX: return a > b ? a : b;
    case OP_SADD_SAT: return clamp_signed(sa + sb, bits);
    case OP_UADD_SAT: return clamp_unsigned((Wide)a + b, bits);
    case OP_SSUB_SAT: return clamp_signed(sa - sb, bits);
    case OP_USUB_SAT: return a > b ? a - b : 0;
    case OP_SMULH: return (uint64_t)(sa * sb >> bits);
    case OP_UMULH: return (uint64_t)((UnsignedWide)a * b >> bits);
    case OP_SAVG: return (uint64_t)((sa + sb + 1) >> 1);
    case OP_UAVG: return (uint64_t)(((Wide)a + b + 1) >> 1);
    case OP_SABD: return sa > sb ? a - b : b - a;
    case OP_UABD: return a > b ? a - b : b - a;
    case OP_FSHL: return (uint64_t)(((UnsignedWide)a << bits | b) >> (bits - c % bits));
    case OP_FSHR: return (uint64_t)(((UnsignedWide)a << bits | b) >> c % bits);
    case OP_CTLZ: return bits - bit_width(a);
    case OP_CTTZ: return a ? trailing_zeros(a) : bits;
    case OP_CTPOP: return (uint64_t)__builtin_popcountll(a);
    case OP_BSWAP: return bits == 1 ? a : __builtin_bswap64(a) >> (64 - bits);
    case OP_BITREVERSE: return reverse_bits(a) >> (64 - bits);
    case OP_ADD_CARRY: return a + b + (c & 1);
    case OP_SUB_BORROW: return a - b - (c & 1);
    case OP_CARRY_OUT: return wraps_unsigned((UnsignedWide)a + b + (c & 1), bits);
    case OP_BORROW_OUT: return a < (UnsignedWide)b + (c & 1);
    case OP_CLMUL: return (uint64_t)carryless_product(a, b);
    case OP_CLMULH: return (uint64_t)(carryless_product(a, b) >> bits);
    default: return 0;
    }
}

static Outcome evaluate_integer(const Node *node, const uint64_t lanes[3], uint64_t *result) {
    unsigned bits = lane_bits(node->type);
    uint64_t a = lanes[0], b = lanes[1];
    int64_t sa = sign_extend(a, bits), sb = sign_extend(b, bits);
    *result = 0;
    switch (node->op) {
    case OP_ADD: return check_wrap(node, (Wide)sa + sb, (UnsignedWide)a + b, result);
    case OP_SUB: return check_wrap(node, (Wide)sa - sb, (UnsignedWide)a - b, result);
    case OP_MUL: return check_wrap(node, (Wide)sa * sb, (UnsignedWide)a * b, result);
    case OP_ABS: return check_wrap(node, sa < 0 ? -(Wide)sa : sa, (UnsignedWide)(sa < 0 ? -(Wide)sa : sa), result);
    case OP_SDIV:
    case OP_SREM:
        if (!b || (sb == -1 && a == lane_sign_bit(node->type))) return OUTCOME_UNDEFINED;
        *result = (uint64_t)(node->op == OP_SDIV ? sa / sb : sa % sb);
        return OUTCOME_VALUE;
    case OP_UDIV:
    case OP_UREM:
        if (!b) return OUTCOME_UNDEFINED;
        *result = node->op == OP_UDIV ? a / b : a % b;
        return OUTCOME_VALUE;
    case OP_SHL:
        return b >= bits ? OUTCOME_UNSPECIFIED : check_wrap(node, sa * ((Wide)1 << b), (UnsignedWide)a << b, result);
    case OP_LSHR:
    case OP_ASHR:
        if (b >= bits) return OUTCOME_UNSPECIFIED;
        *result = node->op == OP_LSHR ? a >> b : (uint64_t)(sa >> b);
        return OUTCOME_VALUE;
    default: *result = total_integer(node->op, bits, a, b, lanes[2]); return OUTCOME_VALUE;
    }
}

static bool overflows(Op op, unsigned bits, uint64_t a, uint64_t b) {
    Wide sa = sign_extend(a, bits), sb = sign_extend(b, bits);
    switch (op) {
    case OP_SADD_OVERFLOWS: return wraps_signed(sa + sb, bits);
    case OP_UADD_OVERFLOWS: return wraps_unsigned((UnsignedWide)a + b, bits);
    case OP_SSUB_OVERFLOWS: return wraps_signed(sa - sb, bits);
    case OP_SMUL_OVERFLOWS: return wraps_signed(sa * sb, bits);
    default: return wraps_unsigned((UnsignedWide)a * b, bits);
    }
}

static bool compare(Cond cond, Type type, uint64_t a, uint64_t b) {
    if (cond & COND_INTEGER) {
        uint64_t flip = cond & COND_UNSIGNED ? 0 : lane_sign_bit(type);
        return cond & (a == b ? IF_EQUAL : (a ^ flip) < (b ^ flip) ? IF_LESS : IF_GREATER);
    }
    double x = float_value(type, a), y = float_value(type, b);
    return cond & (x == y ? IF_EQUAL : x < y ? IF_LESS : x > y ? IF_GREATER : IF_UNORDERED);
}

// For types narrower than double. The product is exact, and the sum is rounded to odd, so that rounding it once more
// gives what rounding the exact sum would.
static double narrow_fma(double a, double b, double c) {
    double product = a * b, sum = product + c;
    if (!isfinite(sum)) return sum;
    double from_c = sum - product, error = (product - (sum - from_c)) + (c - from_c);
    uint64_t bits = double_bits(sum);
    if (error == 0 || bits & 1) return sum;
    return double_from((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

static double pick_extreme(double a, double b, bool wants_greater, bool ignores_nan) {
    if (isnan(a) || isnan(b)) return !ignores_nan ? NAN : isnan(a) ? b : a;
    bool a_is_greater = a == b ? !signbit(a) : a > b;
    return a_is_greater == wants_greater ? a : b;
}

// Unlike nearbyint, this does not depend on the caller's rounding mode.
static double round_to_even(double a) { return fabs(a - trunc(a)) == 0.5 ? 2 * round(a / 2) : round(a); }

// A double has more than twice the digits of the narrower types, so rounding through it is exact.
static double float_arithmetic(Op op, Type type, double a, double b, double c) {
    switch (op) {
    case OP_FADD: return a + b;
    case OP_FSUB: return a - b;
    case OP_FMUL: return a * b;
    case OP_FDIV: return a / b;
    case OP_FMA: return lane_of(type) == LANE_F64 ? fma(a, b, c) : narrow_fma(a, b, c);
    case OP_SQRT: return a < 0 ? NAN : sqrt(a);
    case OP_FLOOR: return floor(a);
    case OP_CEIL: return ceil(a);
    case OP_FTRUNC: return trunc(a);
    case OP_ROUND: return round(a);
    case OP_ROUNDEVEN: return round_to_even(a);
    case OP_MINIMUM:
    case OP_MAXIMUM: return pick_extreme(a, b, op == OP_MAXIMUM, false);
    default: return pick_extreme(a, b, op == OP_MAXNUM || op == OP_MAXIMUMNUM, true);
    }
}

// One NaN for all results, so that folding gives the same code on every host.
static uint64_t float_result(Type type, double value) {
    return isnan(value) ? float_exponent_mask(type) | float_quiet_bit(type) : float_bits(type, value);
}

static uint64_t evaluate_float(Op op, Type type, const uint64_t lanes[3]) {
    uint64_t sign = lane_sign_bit(type);
    switch (op) {
    case OP_FENCE: return lanes[0];
    case OP_CANONICALIZE: return is_nan_bits(type, lanes[0]) ? float_result(type, NAN) : lanes[0];
    case OP_FNEG: return lanes[0] ^ sign;
    case OP_FABS: return lanes[0] & ~sign;
    case OP_COPYSIGN: return (lanes[0] & ~sign) | (lanes[1] & sign);
    default:
        return float_result(type, float_arithmetic(op, type, float_value(type, lanes[0]), float_value(type, lanes[1]),
                                                   op == OP_FMA ? float_value(type, lanes[2]) : 0));
    }
}

static uint64_t integer_to_float(Type type, uint64_t magnitude, bool is_negative) {
    // Bits that a double would lose only need to be remembered as not all zero.
    if (lane_of(type) != LANE_F64 && magnitude >> 53 && magnitude & 2047) magnitude = (magnitude & ~2047ULL) | 2048;
    return float_bits(type, is_negative ? -(double)magnitude : (double)magnitude);
}

static Outcome float_to_integer(Op op, unsigned bits, double value, uint64_t *result) {
    bool is_signed = op == OP_FPTOSI || op == OP_FPTOSI_SAT, saturates = op == OP_FPTOSI_SAT || op == OP_FPTOUI_SAT;
    Wide whole = isnan(value) ? 0 : (Wide)fmax(fmin(value, 0x1p65), -0x1p65);
    *result = is_signed ? clamp_signed(whole, bits) : clamp_unsigned(whole, bits);
    bool fits = !isnan(value) && !(is_signed ? wraps_signed(whole, bits) : wraps_unsigned((UnsignedWide)whole, bits));
    return fits || saturates ? OUTCOME_VALUE : OUTCOME_UNSPECIFIED;
}

static Outcome evaluate_cast(const Node *node, Type operand, uint64_t a, uint64_t *result) {
    unsigned bits = lane_bits(node->type);
    int64_t sa = sign_extend(a, lane_bits(operand));
    switch (node->op) {
    case OP_TRUNC: return check_wrap(node, sa, a, result);
    case OP_SEXT: *result = (uint64_t)sa; break;
    case OP_TRUNC_SSAT: *result = clamp_signed(sa, bits); break;
    case OP_TRUNC_USAT: *result = clamp_unsigned(a, bits); break;
    case OP_TRUNC_SUSAT: *result = clamp_unsigned(sa, bits); break;
    case OP_FPEXT:
    case OP_FPTRUNC: *result = float_result(node->type, float_value(operand, a)); break;
    case OP_SITOFP: *result = integer_to_float(node->type, sa < 0 ? -(uint64_t)sa : a, sa < 0); break;
    case OP_UITOFP: *result = integer_to_float(node->type, a, false); break;
    case OP_FPTOSI:
    case OP_FPTOUI:
    case OP_FPTOSI_SAT:
    case OP_FPTOUI_SAT: return float_to_integer(node->op, bits, float_value(operand, a), result);
    case OP_HIGH: *result = a >> bits; break;
    case OP_TOMASK: *result = a != 0; return sa == 0 || sa == -1 ? OUTCOME_VALUE : OUTCOME_UNSPECIFIED;
    default: *result = a; break;
    }
    return OUTCOME_VALUE;
}

static bool breaks_float_promise(const Node *node, Type type, uint64_t bits) {
    if (!is_float(type)) return false;
    return (node->flags & FLAG_NNAN && is_nan_bits(type, bits)) ||
           (node->flags & FLAG_NINF && (bits & ~lane_sign_bit(type)) == float_exponent_mask(type));
}

Outcome evaluate_lane(const Node *node, Type operand, const uint64_t lanes[3], uint64_t *result) {
    const OpInfo *info = &generic_ops[node->op];
    Outcome outcome = OUTCOME_VALUE;
    switch (info->signature) {
    case SIGNATURE_INTEGER: outcome = evaluate_integer(node, lanes, result); break;
    case SIGNATURE_FLOAT:
        *result = is_math(node->op) ? evaluate_math(node, lanes) : evaluate_float(node->op, node->type, lanes);
        break;
    case SIGNATURE_INTEGER_TEST:
        *result = -(uint64_t)overflows(node->op, lane_bits(operand), lanes[0], lanes[1]);
        break;
    case SIGNATURE_COMPARE: *result = -(uint64_t)compare(node->aux, operand, lanes[0], lanes[1]); break;
    case SIGNATURE_CAST: outcome = evaluate_cast(node, operand, lanes[0], result); break;
    default:
        *result = node->op == OP_PAIR ? lanes[0] | lanes[1] << lane_bits(node->type) / 2
                                      : crc32c(lanes[0], lanes[1], lane_bits(operand));
        break;
    }
    *result &= lane_ones(node->type);
    if (!(node->flags & (FLAG_NNAN | FLAG_NINF))) return outcome;
    for (unsigned i = 0; i < info->operand_count; i++)
        if (breaks_float_promise(node, operand, lanes[i])) return OUTCOME_UNSPECIFIED;
    return breaks_float_promise(node, node->type, *result) ? OUTCOME_UNSPECIFIED : outcome;
}

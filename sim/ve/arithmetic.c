// The operations that scalars and vector elements share.
#include "sim/ve/machine.h"

#include <float.h>
#include <math.h>
#include <string.h>

static bool is_float(ValueType type) { return type == TYPE_F64 || type == TYPE_F32; }
static int64_t signed_value(ValueType type, uint64_t bits) { return type == TYPE_I32 ? (int32_t)bits : (int64_t)bits; }
static uint64_t unsigned_value(ValueType type, uint64_t bits) { return type == TYPE_I32 ? (uint32_t)bits : bits; }

// A denormal counts as zero.
static double flushed(const Machine *machine, ValueType type, double value) {
    bool is_tiny = fabs(value) < (type == TYPE_F64 ? DBL_MIN : FLT_MIN);
    return is_tiny && !machine->run->job->keeps_denormals ? copysign(0, value) : value;
}

static double float_value(const Machine *machine, ValueType type, uint64_t bits) {
    double value = 0;
    if (type == TYPE_F64) {
        memcpy(&value, &bits, sizeof value);
    } else {
        float narrow = 0;
        memcpy(&narrow, &(uint32_t){(uint32_t)(bits >> 32)}, sizeof narrow);
        value = narrow;
    }
    return flushed(machine, type, value);
}

static uint64_t float_bits(Machine *machine, ValueType type, double value) {
    if (type == TYPE_F32) value = (float)value;
    value = flushed(machine, type, value);
    if (isnan(value)) return junk(machine) | (type == TYPE_F64 ? UINT64_C(0x7ff8) : UINT64_C(0x7fc0)) << 48;
    uint64_t wide = 0;
    uint32_t narrow = 0;
    memcpy(&wide, &value, sizeof wide);
    memcpy(&narrow, &(float){(float)value}, sizeof narrow);
    return type == TYPE_F64 ? wide : (uint64_t)narrow << 32 | (uint32_t)junk(machine);
}

unsigned ve_compare(const Machine *machine, ValueType type, bool is_unsigned, uint64_t a, uint64_t b) {
    if (is_float(type)) {
        double x = float_value(machine, type, a), y = float_value(machine, type, b);
        return x > y ? IF_GREATER : x < y ? IF_LESS : x == y ? IF_EQUAL : IF_NAN;
    }
    if (unsigned_value(type, a) == unsigned_value(type, b)) return IF_EQUAL;
    bool is_greater =
        is_unsigned ? unsigned_value(type, a) > unsigned_value(type, b) : signed_value(type, a) > signed_value(type, b);
    return is_greater ? IF_GREATER : IF_LESS;
}

// Only the sign of a comparison is certain.
static int64_t any_value_for(Machine *machine, unsigned outcome) {
    int64_t size = (int64_t)(junk(machine) % 1000) + 1;
    return outcome == IF_GREATER ? size : outcome == IF_LESS ? -size : 0;
}

static double fused(ValueType type, double a, double b, double c) {
    return type == TYPE_F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

static double float_extreme(Machine *machine, bool wants_greater, double a, double b) {
    if (isnan(a) || isnan(b)) return (double)(int32_t)junk(machine);
    if (a == b) return junk(machine) & 1 ? a : b;
    return (a > b) == wants_greater ? a : b;
}

static double compute_float(Machine *machine, Opcode opcode, ValueType type, const uint64_t sources[3]) {
    double a = float_value(machine, type, sources[0]), b = float_value(machine, type, sources[1]),
           c = float_value(machine, type, sources[2]);
    switch (opcode) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_DIV: return a / b;
    case OP_MAX:
    case OP_MIN: return float_extreme(machine, opcode == OP_MAX, a, b);
    case OP_CMP:
        return isunordered(a, b)
                   ? NAN
                   : (double)any_value_for(machine, ve_compare(machine, type, false, sources[0], sources[1]));
    case OP_MAD: return fused(type, b, c, a);
    case OP_MSB: return fused(type, b, c, -a);
    case OP_NMAD: return -fused(type, b, c, a);
    case OP_NMSB: return -fused(type, b, c, -a);
    case OP_SQRT: return sqrt(a);
    default: run_fail(machine->run, machine->place, "the precision of an estimate is unconfirmed");
    }
}

static uint64_t divide(Machine *machine, ValueType type, bool is_unsigned, uint64_t a, uint64_t b) {
    if (!unsigned_value(type, b)) run_fail(machine->run, machine->place, "division by zero");
    if (is_unsigned) return unsigned_value(type, a) / unsigned_value(type, b);
    if (signed_value(type, b) == -1 && signed_value(type, a) == (type == TYPE_I32 ? INT32_MIN : INT64_MIN))
        run_fail(machine->run, machine->place, "the quotient overflows");
    return (uint64_t)(signed_value(type, a) / signed_value(type, b));
}

static uint64_t shift(Machine *machine, const Instruction *instruction, uint64_t a, uint64_t count) {
    unsigned last = instruction->type == TYPE_I32 ? 31 : 63;
    if (!(instruction->traits & IS_VECTOR) && unsigned_value(instruction->type, count) > last) return junk(machine);
    count &= last;
    if (instruction->opcode == OP_SLL) return a << count;
    if (instruction->opcode == OP_SRL) return unsigned_value(instruction->type, a) >> count;
    return (uint64_t)(signed_value(instruction->type, a) >> count);
}

static uint64_t reverse_bits(uint64_t bits, unsigned width) {
    uint64_t reversed = 0;
    for (unsigned i = 0; i < width; i++) reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static uint64_t pick_half(uint64_t a, uint64_t b, uint64_t choice) {
    return (uint32_t)((choice & 2 ? b : a) >> (choice & 1 ? 0 : 32));
}

static uint64_t compute_integer(Machine *machine, const Instruction *instruction, const uint64_t sources[3]) {
    ValueType type = instruction->type;
    bool is_unsigned = instruction->traits & IS_UNSIGNED;
    uint64_t a = sources[0], b = sources[1], c = sources[2], own_bits = unsigned_value(type, a);
    unsigned width = type == TYPE_I32 ? 32 : 64;
    switch (instruction->opcode) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL:
        return (uint64_t)signed_value(instruction->source_type, a) *
               (uint64_t)signed_value(instruction->source_type, b);
    case OP_DIV: return divide(machine, type, is_unsigned, a, b);
    case OP_MAX: return ve_compare(machine, type, false, a, b) == IF_GREATER ? a : b;
    case OP_MIN: return ve_compare(machine, type, false, a, b) == IF_LESS ? a : b;
    case OP_CMP: return (uint64_t)any_value_for(machine, ve_compare(machine, type, is_unsigned, a, b));
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_EQV: return ~(a ^ b);
    case OP_NND: return ~a & b;
    case OP_SLL:
    case OP_SRL:
    case OP_SRA: return shift(machine, instruction, a, b);
    case OP_SFA: return (a << (b & 7)) + c;
    case OP_LDZ: return own_bits ? (unsigned)__builtin_clzll(own_bits) - (64 - width) : width;
    case OP_PCNT: return (uint64_t)__builtin_popcountll(own_bits);
    case OP_BRV: return reverse_bits(a, width);
    case OP_BSWP: return b & 1 ? __builtin_bswap64(a << 32 | a >> 32) : __builtin_bswap64(a);
    case OP_SHF: return pick_half(a, b, c >> 2) << 32 | pick_half(a, b, c);
    default: return a;
    }
}

static uint64_t round_to_integer(Machine *machine, const Instruction *instruction, double value) {
    static double (*const rounders[])(double) = {
        [ROUND_EVEN] = nearbyint, [ROUND_ZERO] = trunc, [ROUND_UP] = ceil, [ROUND_DOWN] = floor, [ROUND_AWAY] = round};
    double whole = rounders[instruction->rounding](value), limit = instruction->type == TYPE_I32 ? 0x1p31 : 0x1p63;
    return whole >= -limit && whole < limit ? (uint64_t)(int64_t)whole : junk(machine);
}

static uint64_t compute_whole(Machine *machine, const Instruction *instruction, const uint64_t sources[3]) {
    ValueType type = instruction->type, from = instruction->source_type;
    uint64_t result = 0;
    if (instruction->opcode == OP_CVT) {
        double value = is_float(from) ? float_value(machine, from, sources[0]) : (double)signed_value(from, sources[0]);
        if (is_float(type)) return float_bits(machine, type, value);
        result = round_to_integer(machine, instruction, value);
    } else if (is_float(type)) {
        return float_bits(machine, type, compute_float(machine, instruction->opcode, type, sources));
    } else {
        result = compute_integer(machine, instruction, sources);
    }
    return instruction->traits & EXTENDS_SIGN ? (uint64_t)signed_value(type, result) : unsigned_value(type, result);
}

static uint64_t compute_half(Machine *machine, const Instruction *instruction, const uint64_t sources[3], bool upper) {
    if (instruction->traits & (upper ? ONLY_LOWER : ONLY_UPPER)) {
        // These are other names for the .zx forms.
        bool is_zeroed = upper && instruction->type == TYPE_I32 && instruction->opcode <= OP_CMP;
        return is_zeroed ? 0 : (uint32_t)junk(machine);
    }
    uint64_t halves[3];
    for (unsigned i = 0; i < 3; i++) {
        uint64_t half = (uint32_t)(sources[i] >> (upper ? 32 : 0));
        halves[i] = half << 32 | half;
    }
    return (uint32_t)(compute_whole(machine, instruction, halves) >> (instruction->type == TYPE_F32 ? 32 : 0));
}

uint64_t ve_compute(Machine *machine, const Instruction *instruction, const uint64_t sources[3]) {
    if (!(instruction->traits & IS_PACKED)) return compute_whole(machine, instruction, sources);
    uint64_t upper = compute_half(machine, instruction, sources, true);
    return upper << 32 | compute_half(machine, instruction, sources, false);
}

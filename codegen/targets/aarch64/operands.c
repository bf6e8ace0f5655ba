// Which constants and addresses fit into instructions.
#include "codegen/targets/aarch64/aarch64.h"
#include "ir/evaluate.h"

const char *condition_code(Cond cond) {
    // clang-format off
    static const char *const names[COND_LIMIT] = {
        [COND_EQ] = "eq", [COND_NE] = "ne", [COND_SGT] = "gt", [COND_SGE] = "ge", [COND_SLT] = "lt", [COND_SLE] = "le",
        [COND_UGT] = "hi", [COND_UGE] = "hs", [COND_ULT] = "lo", [COND_ULE] = "ls",
        [COND_FOEQ] = "eq", [COND_FOGT] = "gt", [COND_FOGE] = "ge", [COND_FOLT] = "mi", [COND_FOLE] = "ls",
        [COND_FUNE] = "ne", [COND_FULE] = "le", [COND_FULT] = "lt", [COND_FUGE] = "pl", [COND_FUGT] = "hi",
        [COND_FORD] = "vc", [COND_FUNO] = "vs",
    };
    // clang-format on
    return names[cond];
}

uint64_t repeat_bits(uint64_t value, unsigned bits) {
    value &= low_bits(bits);
    for (; bits < 64; bits *= 2) value |= value << bits;
    return value;
}

// It must repeat one run of ones, which may wrap round: its bits then change twice in each period.
bool is_logical_immediate(uint64_t value, unsigned bits) {
    value = repeat_bits(value, bits);
    unsigned period = 64;
    while (period > 2 && repeat_bits(value, period / 2) == value) period /= 2;
    uint64_t changes = (value ^ (value >> 1 | value << 63)) & low_bits(period);
    return changes && is_power_of_two(changes & (changes - 1));
}

// A run of ones, rotated within a period that repeats.
unsigned logical_fields(uint64_t value) {
    unsigned period = 64;
    while (period > 2 && repeat_bits(value, period / 2) == value) period /= 2;
    unsigned start = trailing_zeros(value & ~(value << 1 | value >> 63));
    unsigned ones = (unsigned)__builtin_popcountll(value & low_bits(period));
    return (period == 64) << 12 | (-start & (period - 1)) << 6 | ((-2 * period | (ones - 1)) & 63);
}

int float_immediate(uint64_t pattern, unsigned bits) {
    unsigned zeros = bits == 64 ? 48 : 19, fixed = bits - zeros - 7;
    uint64_t exponent = pattern >> (zeros + 6) & low_bits(fixed);
    if (pattern != repeat_bits(pattern, bits) || pattern & low_bits(zeros)) return -1;
    if (exponent != low_bits(fixed - 1) && exponent != low_bits(fixed - 1) + 1) return -1;
    return (int)((pattern >> 63) << 7 | (pattern >> zeros & 0x7f));
}

int byte_position(uint64_t pattern, unsigned bits) {
    if (pattern != repeat_bits(pattern, bits)) return -1;
    unsigned position = pattern ? trailing_zeros(pattern) / 8 * 8 : 0;
    return (pattern & low_bits(bits)) >> position <= UINT8_MAX ? (int)position : -1;
}

bool has_pattern(const Builder *builder, const Node *constant) {
    unsigned period = 64 / lane_bits(constant->type);
    for (unsigned i = period; constant->op == OP_LANES && i < lane_count(constant->type); i++)
        if (constant_lane(builder->function, constant, i) != constant_lane(builder->function, constant, i - period))
            return false;
    return true;
}

uint64_t pattern_of(const Builder *builder, const Node *constant) {
    unsigned bits = lane_bits(constant->type);
    if (constant->op == OP_CONST) return repeat_bits(const_bits(constant), bits);
    uint64_t pattern = 0;
    for (unsigned i = 0; i < 64 / bits; i++)
        pattern |= constant_lane(builder->function, constant, i % lane_count(constant->type)) << i * bits;
    return pattern;
}

Operand access_address(Selector *selector, Ref address, unsigned bytes) {
    const Builder *builder = selector_builder(selector);
    const Node *sum = node_of(builder, address), *addend = node_of(builder, sum->op == OP_ADD ? sum->args[1] : 0);
    int64_t offset = addend->op == OP_CONST ? (int64_t)const_bits(addend) : 0;
    return address_operand_in(selector, address, offset < 0 || offset % bytes ? ADDRESS_UNSCALED : ADDRESS_SCALED,
                              bytes);
}

bool is_expendable(const Builder *builder, Ref value) {
    return is_used_once(builder, value) && node_of(builder, value)->block == builder->block;
}

bool is_quiet(const Builder *builder, Ref value) {
    const Node *node = node_of(builder, value);
    if (node->op == OP_CONST) return !is_nan_bits(node->type, const_bits(node));
    bool computes = (node->op >= OP_FADD && node->op <= OP_FMA) || (node->op >= OP_SQRT && node->op <= OP_MAXIMUMNUM) ||
                    node->op == OP_SITOFP || node->op == OP_UITOFP;
    return computes && !node->predicate;
}

// What registers hold beyond the bits that their types count, and the operands that need no register.
#include "codegen/targets/nyuzi/nyuzi.h"
#include "passes/known_bits.h"

// How far to look through mask logic.
enum { MAX_DEPTH = 4 };

int64_t mask_immediate(const Builder *builder, const Node *mask) {
    int64_t bits = (int64_t)mask_constant_bits(builder, mask), extended = sign_extend((uint64_t)bits, LANES);
    int64_t filled = bits | ~(int64_t)low_bits(lane_count(mask->type));
    if (fits_signed(bits, ARITHMETIC_BITS)) return bits;
    return fits_signed(extended, ARITHMETIC_BITS) ? extended : fits_signed(filled, ARITHMETIC_BITS) ? filled : bits;
}

static bool is_full_within(Builder *builder, Ref condition, unsigned depth) {
    const Node *node = node_of(builder, condition);
    if (node->op == OP_SETCC) return true;
    if (!depth || (node->op != OP_AND && node->op != OP_OR && node->op != OP_XOR)) return false;
    bool is_not = node->op == OP_XOR && node_of(builder, node->args[1])->op == OP_CONST;
    return is_full_within(builder, node->args[0], depth - 1) &&
           (is_not || is_full_within(builder, node->args[1], depth - 1));
}

bool is_full_mask(Builder *builder, Ref condition) { return is_full_within(builder, condition, MAX_DEPTH); }

static bool is_clean_within(Builder *builder, Ref mask, unsigned depth) {
    const Node *node = node_of(builder, mask);
    Ref a = node->args[0], b = node->args[1];
    if (!is_vector(node->type)) return is_full_mask(builder, mask);
    unsigned count = lane_count(node->type);
    switch (node->op) {
    case OP_CONST:
    case OP_LANES:
    case OP_PACKED: return mask_immediate(builder, node) >= 0;
    case OP_SETCC:
    case OP_SPLAT: return count == LANES;
    case OP_FROMBITS: return type_of(builder, a) == LANE_I32 && fits_unsigned_bits(builder, a, count);
    case OP_AND: return depth && (is_clean_within(builder, a, depth - 1) || is_clean_within(builder, b, depth - 1));
    case OP_OR:
    case OP_XOR: {
        const Node *second = node_of(builder, b);
        bool is_constant_mask = is_constant(second) || second->op == OP_PACKED;
        // A `not` flips the junk too.
        if (node->op == OP_XOR && is_constant_mask && mask_constant_bits(builder, second) == low_bits(count))
            return false;
        return depth && is_clean_within(builder, a, depth - 1) && is_clean_within(builder, b, depth - 1);
    }
    default: return false;
    }
}

bool is_clean_mask(Builder *builder, Ref mask) { return is_clean_within(builder, mask, MAX_DEPTH); }

bool is_never_empty(Builder *builder, Ref mask) {
    const Node *node = node_of(builder, mask);
    if (is_constant(node) || node->op == OP_PACKED) return mask_constant_bits(builder, node);
    const Node *shift = node_of(builder, node->args[0]);
    return node->op == OP_FROMBITS && shift->op == OP_SHL && !shift->predicate &&
           known_ones(builder, shift->args[0]) & 1 && possible_bits(builder, shift->args[1]) < lane_count(node->type);
}

Operand last_source(Selector *selector, Ref value, unsigned immediate_bits) {
    const Node *node = node_of(selector_builder(selector), value);
    if (node->op == OP_SPLAT) return use_operand(selector, node->args[0]);
    if (node->op != OP_CONST) return use_operand(selector, value);
    int64_t number = const_signed(node);
    if (immediate_bits && fits_signed(number, immediate_bits)) return number_operand(number);
    return is_vector(node->type) ? constant_operand(selector, LANE_I32, number) : use_operand(selector, value);
}

// The operand that has the same low bits as the node, or 0.
static Ref with_same_low_bits(const Builder *builder, const Node *node, unsigned bits) {
    if (node->predicate) return 0;
    if (node->op == OP_SPLAT) return node->args[0];
    if (node->op == OP_ZEXT || node->op == OP_SEXT || node->op == OP_TRUNC)
        return lane_bits(type_of(builder, node->args[0])) >= bits ? node->args[0] : 0;
    if (node->op != OP_AND) return 0;
    const Node *kept = node_of(builder, node->args[1]);
    return kept->op == OP_CONST && !(~const_bits(kept) & low_bits(bits)) ? node->args[0] : 0;
}

Operand low_bits_source(Selector *selector, Ref value, unsigned bits, unsigned immediate_bits) {
    const Builder *builder = selector_builder(selector);
    for (Ref source; (source = with_same_low_bits(builder, node_of(builder, value), bits)); value = source)
        if (!immediate_bits && !is_vector(type_of(builder, source))) break;
    return immediate_bits ? last_source(selector, value, immediate_bits) : use_operand(selector, value);
}

const char *compare_suffix(Cond cond) {
    static const char *const names[COND_LIMIT] = {
        [COND_EQ] = "eq_i",   [COND_NE] = "ne_i",   [COND_SGT] = "gt_i",  [COND_SGE] = "ge_i",
        [COND_SLT] = "lt_i",  [COND_SLE] = "le_i",  [COND_UGT] = "gt_u",  [COND_UGE] = "ge_u",
        [COND_ULT] = "lt_u",  [COND_ULE] = "le_u",  [COND_FOEQ] = "eq_f", [COND_FUNE] = "ne_f",
        [COND_FOGT] = "gt_f", [COND_FOGE] = "ge_f", [COND_FOLT] = "lt_f", [COND_FOLE] = "le_f",
    };
    return names[cond];
}

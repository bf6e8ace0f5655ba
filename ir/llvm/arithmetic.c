// Operations on values of any type. Those that the IR lacks at a width are spelled out in simpler ones.
#include "ir/llvm/state.h"

Ref ll_wrap(Reader *reader, LlvmType type, Ref ref) {
    return is_plain(type) ? ref : build_binary(&reader->builder, OP_AND, ref, ll_constant(reader, type, -1).ref);
}

static Ref spare_bits(Reader *reader, LlvmType type) {
    return build_const(&reader->builder, type.held, lane_bits(type.held) - type.bits);
}

Ref ll_fill_sign(Reader *reader, LlvmType type, Ref ref) {
    if (is_plain(type)) return ref;
    Ref spare = spare_bits(reader, type);
    return build_binary(&reader->builder, OP_ASHR, build_binary(&reader->builder, OP_SHL, ref, spare), spare);
}

Ref ll_compare(Reader *reader, Cond cond, Value a, Value b, unsigned flags) {
    if (is_wide(a.type)) return ll_wide_compare(reader, cond, a, b);
    if (cond >= COND_SGT && cond <= COND_SLE) {
        a.ref = ll_fill_sign(reader, a.type, a.ref);
        b.ref = ll_fill_sign(reader, b.type, b.ref);
    }
    return build_lanewise(reader, (Node){.op = cond & COND_INTEGER ? OP_ICMP : OP_FCMP,
                                         .flags = (uint16_t)flags,
                                         .type = mask_of(a.type.held),
                                         .args = {a.ref, b.ref},
                                         .aux = cond});
}

Value ll_select(Reader *reader, Ref condition, Value a, Value b, unsigned flags) {
    Value result = ll_new_value(reader, a.type);
    for (uint32_t i = 0, count = ll_part_count(reader, a.type); i < count; i++) {
        Type type = type_of(&reader->builder, parts_of(&a)[i]);
        parts_of(&result)[i] = build_lanewise(reader, (Node){.op = OP_SELECT,
                                                             .flags = is_float(type) ? (uint16_t)flags : 0,
                                                             .type = type,
                                                             .args = {condition, parts_of(&a)[i], parts_of(&b)[i]}});
    }
    return result;
}

Value ll_extract_lane(Reader *reader, Value vector, Ref index) {
    Value lane = ll_new_value(reader, element_type(vector.type));
    for (unsigned i = 0; i < limb_count(lane.type); i++)
        parts_of(&lane)[i] = build_op(&reader->builder, OP_EXTRACT, lane.type.held, parts_of(&vector)[i], index, 0, 0);
    return lane;
}

Value ll_insert_lane(Reader *reader, Value vector, Value lane, Ref index) {
    Value result = ll_new_value(reader, vector.type);
    for (unsigned i = 0; i < limb_count(lane.type); i++)
        parts_of(&result)[i] =
            build_op(&reader->builder, OP_INSERT, vector.type.held, parts_of(&vector)[i], parts_of(&lane)[i], index, 0);
    return result;
}

Value ll_splat(Reader *reader, LlvmType type, Value lane) {
    Value result = ll_new_value(reader, type);
    for (unsigned i = 0; i < limb_count(type); i++)
        parts_of(&result)[i] = build_cast(&reader->builder, OP_SPLAT, type.held, parts_of(&lane)[i]);
    return result;
}

static Ref is_negative(Reader *reader, Value a) {
    unsigned last = limb_count(a.type) - 1;
    if (last) a = value_of(ll_part(reader, a.type, last).type, a.parts[last]);
    return ll_compare(reader, COND_SLT, a, ll_constant(reader, a.type, 0), 0);
}

static Value pick(Reader *reader, Cond cond, Value a, Value b) {
    return ll_select(reader, ll_compare(reader, cond, a, b, 0), a, b, 0);
}

static Ref product_overflows(Reader *reader, Value a, Value b, bool is_signed) {
    LlvmType twice = ll_with_bits(reader, a.type, 2 * a.type.bits);
    Value wide_a = ll_resize(reader, a, twice, is_signed), wide_b = ll_resize(reader, b, twice, is_signed);
    Value product = combine(reader, OP_MUL, wide_a, wide_b);
    Value kept = ll_resize(reader, ll_resize(reader, product, a.type, false), twice, is_signed);
    return ll_compare(reader, COND_NE, product, kept, 0);
}

static Ref overflows(Reader *reader, Op op, Value a, Value b) {
    if (op == OP_SMUL_OVERFLOWS || op == OP_UMUL_OVERFLOWS)
        return product_overflows(reader, a, b, op == OP_SMUL_OVERFLOWS);
    Value result = combine(reader, op == OP_SSUB_OVERFLOWS ? OP_SUB : OP_ADD, a, b);
    if (op == OP_UADD_OVERFLOWS) return ll_compare(reader, COND_ULT, result, a, 0);
    Value changed = combine(reader, OP_XOR, result, a),
          other = combine(reader, OP_XOR, op == OP_SADD_OVERFLOWS ? result : a, b);
    return is_negative(reader, combine(reader, OP_AND, changed, other));
}

static Value saturate_signed(Reader *reader, Op op, Op test, Value a, Value b) {
    Value largest = combine(reader, OP_LSHR, ll_constant(reader, a.type, -1), ll_constant(reader, a.type, 1));
    Value sign = combine(reader, OP_ASHR, a, ll_constant(reader, a.type, a.type.bits - 1));
    Value limit = combine(reader, OP_XOR, sign, largest), result = combine(reader, op, a, b);
    return ll_select(reader, overflows(reader, test, a, b), limit, result, 0);
}

// By Horner's rule, which needs no division wider than a limb.
static Value modulo_width(Reader *reader, Value amount) {
    unsigned bits = amount.type.bits;
    if (is_power_of_two(bits)) return combine(reader, OP_AND, amount, ll_constant(reader, amount.type, bits - 1));
    LlvmType limb = plain_type(amount.type.held);
    Value width = ll_constant(reader, limb, bits), rest = ll_constant(reader, limb, 0);
    Value weight = ll_constant(reader, limb, (int64_t)(UINT64_MAX % bits + 1));
    for (unsigned i = limb_count(amount.type); i--;) {
        Value digit = combine(reader, OP_UREM, value_of(limb, parts_of(&amount)[i]), width);
        rest = combine(reader, OP_ADD, combine(reader, OP_MUL, rest, weight), digit);
        if (is_wide(amount.type)) rest = combine(reader, OP_UREM, rest, width);
    }
    return ll_resize(reader, rest, amount.type, false);
}

static Value funnel_shift(Reader *reader, Op op, const Value *operands) {
    LlvmType type = operands->type;
    Value amount = modulo_width(reader, operands[2]);
    Value rest = combine(reader, OP_SUB, ll_constant(reader, type, type.bits - 1), amount);
    bool is_left = op == OP_FSHL;
    Op backward = is_left ? OP_LSHR : OP_SHL;
    Value kept = combine(reader, is_left ? OP_SHL : OP_LSHR, operands[!is_left], amount);
    Value entering = combine(reader, backward, operands[is_left], ll_constant(reader, type, 1));
    return combine(reader, OP_OR, kept, combine(reader, backward, entering, rest));
}

static Value operate_odd(Reader *reader, Op op, const Value *operands) {
    Builder *builder = &reader->builder;
    LlvmType type = operands->type;
    Node node = {.op = op, .type = type.held, .args = {operands[0].ref}};
    if (generic_ops[op].operand_count > 1) node.args[1] = operands[1].ref;
    if (op == OP_SDIV || op == OP_SREM || op == OP_ASHR) node.args[0] = ll_fill_sign(reader, type, node.args[0]);
    if (op == OP_SDIV || op == OP_SREM) node.args[1] = ll_fill_sign(reader, type, node.args[1]);
    if (op == OP_CTTZ)
        node.args[0] =
            build_binary(builder, OP_OR, node.args[0], build_const(builder, type.held, ~low_bits(type.bits)));
    Ref result = build_lanewise(reader, node);
    switch (op) {
    case OP_CTLZ: return value_of(type, build_binary(builder, OP_SUB, result, spare_bits(reader, type)));
    case OP_BSWAP:
    case OP_BITREVERSE: return value_of(type, build_binary(builder, OP_LSHR, result, spare_bits(reader, type)));
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_CLMUL:
    case OP_SHL:
    case OP_ASHR:
    case OP_SDIV:
    case OP_SREM: return value_of(type, ll_wrap(reader, type, result));
    default: return value_of(type, result);
    }
}

static Value operate_irregular(Reader *reader, Op op, const Value *operands) {
    Value a = operands[0], b = operands[generic_ops[op].operand_count > 1];
    if (generic_ops[op].signature == SIGNATURE_INTEGER_TEST) return plain_value(reader, overflows(reader, op, a, b));
    switch (op) {
    case OP_SMIN: return pick(reader, COND_SLT, a, b);
    case OP_SMAX: return pick(reader, COND_SGT, a, b);
    case OP_UMIN: return pick(reader, COND_ULT, a, b);
    case OP_UMAX: return pick(reader, COND_UGT, a, b);
    case OP_ABS: return pick(reader, COND_SGT, a, combine(reader, OP_SUB, ll_constant(reader, a.type, 0), a));
    case OP_UADD_SAT: {
        Value room = combine(reader, OP_XOR, a, ll_constant(reader, a.type, -1));
        return combine(reader, OP_ADD, a, pick(reader, COND_ULT, b, room));
    }
    case OP_USUB_SAT: return combine(reader, OP_SUB, a, pick(reader, COND_ULT, a, b));
    case OP_SADD_SAT: return saturate_signed(reader, OP_ADD, OP_SADD_OVERFLOWS, a, b);
    case OP_SSUB_SAT: return saturate_signed(reader, OP_SUB, OP_SSUB_OVERFLOWS, a, b);
    case OP_FSHL:
    case OP_FSHR: return funnel_shift(reader, op, operands);
    default: return is_wide(a.type) ? ll_wide_operate(reader, op, operands) : operate_odd(reader, op, operands);
    }
}

Value ll_operate(Reader *reader, Op op, const Value *operands, unsigned flags) {
    LlvmType type = operands->type;
    if (!is_plain(type)) return operate_irregular(reader, op, operands);
    const OpInfo *info = &generic_ops[op];
    if (info->signature == SIGNATURE_INTEGER_TEST) type = plain_type(mask_of(type.held));
    Node node = {.op = op, .flags = (uint16_t)flags, .type = type.held};
    for (unsigned i = 0; i < info->operand_count; i++) node.args[i] = operands[i].ref;
    return value_of(type, build_lanewise(reader, node));
}

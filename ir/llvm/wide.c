// Integers of more than 64 bits, limb by limb.
#include "ir/llvm/state.h"

static LlvmType top_limb_type(LlvmType type) { return (LlvmType){type.held, (type.bits - 1) % 64 + 1}; }

static Value wrapped(Reader *reader, Value value) {
    Ref *top = &value.parts[limb_count(value.type) - 1];
    *top = ll_wrap(reader, top_limb_type(value.type), *top);
    return value;
}

// Limb `index` of the value, as if it were extended without end.
static Ref extended_limb(Reader *reader, Value value, unsigned index, bool is_signed) {
    unsigned top = limb_count(value.type) - 1;
    if (index < top) return value.parts[index];
    if (!is_signed) return index == top ? value.parts[top] : build_const(&reader->builder, value.type.held, 0);
    Ref limb = ll_fill_sign(reader, top_limb_type(value.type), value.parts[top]);
    return index == top ? limb : build_with_number(&reader->builder, OP_ASHR, limb, 63);
}

Value ll_wide_resize(Reader *reader, Value value, LlvmType type, bool is_signed) {
    if (!is_wide(type)) return ll_resize(reader, plain_value(reader, value.parts[0]), type, false);
    Ref only_limb;
    if (!is_wide(value.type)) {
        only_limb = ll_resize(reader, value, plain_type(type.held), is_signed).ref;
        value = (Value){.type = plain_type(type.held), .parts = &only_limb};
    }
    Value result = ll_new_value(reader, type);
    for (unsigned i = 0; i < limb_count(type); i++) result.parts[i] = extended_limb(reader, value, i, is_signed);
    return wrapped(reader, result);
}

Ref ll_wide_compare(Reader *reader, Cond cond, Value a, Value b) {
    Builder *builder = &reader->builder;
    unsigned count = limb_count(a.type);
    if (cond == COND_EQ || cond == COND_NE) {
        Ref differences = build_const(builder, a.type.held, 0);
        for (unsigned i = 0; i < count; i++)
            differences =
                build_binary(builder, OP_OR, differences, build_binary(builder, OP_XOR, a.parts[i], b.parts[i]));
        return build_compare(builder, cond, differences, build_const(builder, a.type.held, 0));
    }
    Ref result = build_compare(builder, cond | COND_UNSIGNED, a.parts[0], b.parts[0]);
    for (unsigned i = 1; i < count; i++) {
        bool is_signed = i == count - 1 && !(cond & COND_UNSIGNED);
        Ref x = extended_limb(reader, a, i, is_signed), y = extended_limb(reader, b, i, is_signed);
        Ref decided = build_compare(builder, is_signed ? cond : cond | COND_UNSIGNED, x, y);
        result = build_select(builder, build_compare(builder, COND_EQ, x, y), result, decided);
    }
    return result;
}

// Adds or subtracts, and counts the carry or borrow in `*carries`.
static Ref step_with_carry(Builder *builder, Op op, Ref a, Ref b, Ref *carries) {
    Ref result = build_binary(builder, op, a, b);
    if (is_zero_constant(builder, b) || (op == OP_ADD && is_zero_constant(builder, a))) return result;
    Ref carry = build_compare(builder, COND_ULT, op == OP_ADD ? result : a, b);
    *carries = build_binary(builder, OP_ADD, *carries, build_cast(builder, OP_ZEXT, type_of(builder, a), carry));
    return result;
}

static Value add_or_subtract(Reader *reader, Op op, Value a, Value b) {
    Builder *builder = &reader->builder;
    Value result = ll_new_value(reader, a.type);
    Ref carry = build_const(builder, a.type.held, 0);
    result.parts[0] = step_with_carry(builder, op, a.parts[0], b.parts[0], &carry);
    for (unsigned i = 1; i < limb_count(a.type); i++) {
        result.parts[i] = build_binary(builder, op, build_binary(builder, op, a.parts[i], b.parts[i]), carry);
        carry = build_op(builder, op == OP_ADD ? OP_CARRY_OUT : OP_BORROW_OUT, a.type.held, a.parts[i], b.parts[i],
                         carry, 0);
    }
    return wrapped(reader, result);
}

static Value multiply(Reader *reader, Value a, Value b) {
    Builder *builder = &reader->builder;
    Value result = ll_constant(reader, a.type, 0);
    for (unsigned row = 0; row < limb_count(a.type); row++) {
        if (is_zero_constant(builder, b.parts[row])) continue;
        Ref carry = build_const(builder, a.type.held, 0);
        for (unsigned i = row; i < limb_count(a.type); i++) {
            Ref x = a.parts[i - row], y = b.parts[row];
            Ref high = is_zero_constant(builder, x) ? x : build_binary(builder, OP_UMULH, x, y);
            Ref sum = step_with_carry(builder, OP_ADD, result.parts[i], build_binary(builder, OP_MUL, x, y), &high);
            result.parts[i] = step_with_carry(builder, OP_ADD, sum, carry, &high);
            carry = high;
        }
    }
    return wrapped(reader, result);
}

static Value multiply_without_carries(Reader *reader, Value a, Value b) {
    Builder *builder = &reader->builder;
    Value result = ll_constant(reader, a.type, 0);
    for (unsigned row = 0, count = limb_count(a.type); row < count; row++)
        for (unsigned i = row; i < count; i++) {
            Ref x = a.parts[i - row], y = b.parts[row];
            if (is_zero_constant(builder, x) || is_zero_constant(builder, y)) continue;
            for (unsigned half = 0; half < 2 && i + half < count; half++) {
                Ref product = build_binary(builder, half ? OP_CLMULH : OP_CLMUL, x, y);
                result.parts[i + half] = build_binary(builder, OP_XOR, result.parts[i + half], product);
            }
        }
    return wrapped(reader, result);
}

// Whole limbs move first, one bit of the amount at a time. `limbs` lists them in the direction that bits come from.
static Value shift(Reader *reader, Op op, Value a, Ref amount) {
    Builder *builder = &reader->builder;
    unsigned count = limb_count(a.type);
    bool is_left = op == OP_SHL;
    Ref limbs[MAX_LIMBS], fill = extended_limb(reader, a, count, op == OP_ASHR);
    for (unsigned i = 0; i < count; i++)
        limbs[i] = extended_limb(reader, a, is_left ? count - 1 - i : i, op == OP_ASHR);
    for (unsigned step = 1; step < count; step *= 2) {
        Ref bit = build_with_number(builder, OP_AND, amount, step * UINT64_C(64));
        Ref moves = build_compare(builder, COND_NE, bit, build_const(builder, a.type.held, 0));
        for (unsigned i = 0; i < count; i++)
            limbs[i] = build_select(builder, moves, i + step < count ? limbs[i + step] : fill, limbs[i]);
    }
    Value result = ll_new_value(reader, a.type);
    Ref bits = build_with_number(builder, OP_AND, amount, 63);
    for (unsigned i = 0; i < count; i++) {
        Ref *limb = &result.parts[is_left ? count - 1 - i : i];
        if (i + 1 == count || is_zero_constant(builder, bits))
            *limb = build_binary(builder, op, limbs[i], bits);
        else
            *limb = build_op(builder, is_left ? OP_FSHL : OP_FSHR, a.type.held, limbs[i + !is_left], limbs[i + is_left],
                             bits, 0);
    }
    return wrapped(reader, result);
}

static Value count_bits(Reader *reader, Op op, Value a) {
    Builder *builder = &reader->builder;
    unsigned count = limb_count(a.type);
    Ref zero = build_const(builder, a.type.held, 0), total = zero;
    for (unsigned i = 0; i < count; i++) {
        unsigned index = op == OP_CTTZ ? count - 1 - i : i;
        Value limb = value_of(ll_part(reader, a.type, index).type, a.parts[index]);
        Ref own = ll_operate(reader, op, &limb, 0).ref;
        if (op != OP_CTPOP) total = build_select(builder, build_compare(builder, COND_EQ, limb.ref, zero), total, zero);
        total = build_binary(builder, OP_ADD, total, own);
    }
    return ll_resize(reader, plain_value(reader, total), a.type, false);
}

static Value reverse(Reader *reader, Op op, Value a) {
    unsigned count = limb_count(a.type);
    Value result = ll_new_value(reader, (LlvmType){a.type.held, count * 64});
    for (unsigned i = 0; i < count; i++) result.parts[i] = build_unary(&reader->builder, op, a.parts[count - 1 - i]);
    result = shift(reader, OP_LSHR, result, build_const(&reader->builder, a.type.held, count * 64 - a.type.bits));
    result.type = a.type;
    return result;
}

static Value divide(Reader *reader, Op op, Value a, Value b) {
    static const char *const routines[] = {"__divti3", "__udivti3", "__modti3", "__umodti3"};
    if (is_vector(a.type.held)) REFUSE(reader, "division of %s is not supported", ll_type_name(reader, a.type).text);
    bool is_signed = op == OP_SDIV || op == OP_SREM, wants_remainder = op == OP_SREM || op == OP_UREM;
    unsigned doublings = floor_log2((a.type.bits - 1) / 64);
    LlvmType whole = {LANE_I64, 128 << doublings}, truth = plain_type(LANE_I1);
    Value arguments[] = {ll_wide_resize(reader, a, whole, is_signed), ll_wide_resize(reader, b, whole, is_signed),
                         ll_constant(reader, truth, is_signed), ll_constant(reader, truth, wants_remainder)};
    // Only the run-time libraries of 64-bit machines have these routines.
    bool has_routine =
        !doublings && reader->machine && reader->machine->has_c_library && reader->machine->integer_bits == 64;
    const char *name =
        has_routine ? routines[wants_remainder * 2 + !is_signed] : ll_use_helper(reader, HELPER_DIVIDE + doublings);
    return ll_wide_resize(reader, ll_call_with_values(reader, name, whole, arguments, has_routine ? 2 : 4), a.type,
                          false);
}

Value ll_wide_operate(Reader *reader, Op op, const Value *operands) {
    Value a = operands[0];
    switch (op) {
    case OP_ADD:
    case OP_SUB: return add_or_subtract(reader, op, a, operands[1]);
    case OP_MUL: return multiply(reader, a, operands[1]);
    case OP_CLMUL: return multiply_without_carries(reader, a, operands[1]);
    case OP_SDIV:
    case OP_UDIV:
    case OP_SREM:
    case OP_UREM: return divide(reader, op, a, operands[1]);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return shift(reader, op, a, operands[1].parts[0]);
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_CTPOP: return count_bits(reader, op, a);
    case OP_BSWAP:
    case OP_BITREVERSE: return reverse(reader, op, a);
    default: {
        Value result = ll_new_value(reader, a.type);
        for (unsigned i = 0; i < limb_count(a.type); i++)
            result.parts[i] = build_binary(&reader->builder, op, a.parts[i], operands[1].parts[i]);
        return result;
    }
    }
}

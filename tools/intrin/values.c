// The typing rules of values, and the steps that convert and combine them.
#include "tools/intrin/evaluate.h"

#include "support/bits.h"

const char *describe(Value value) {
    static const char *const names[] = {"a number", "a real number", "a type", "a set of indices"};
    return value.kind == VALUE_STEP ? c_type_name(value.type) : names[value.kind];
}

int64_t as_number(const Evaluator *evaluator, Value value) {
    if (value.kind != VALUE_NUMBER) fail(evaluator->place, "expected a known number, not %s", describe(value));
    return value.number;
}

Type as_type(const Evaluator *evaluator, Value value) {
    if (value.kind != VALUE_TYPE && value.kind != VALUE_STEP)
        fail(evaluator->place, "expected a type, not %s", describe(value));
    return value.type;
}

Type checked_type(const Evaluator *evaluator, Type type) {
    if (!is_valid_type(type)) fail(evaluator->place, "there is no type %s", c_type_name(type));
    return type;
}

Type plain_type(const Evaluator *evaluator, Value value) {
    if (value.kind != VALUE_STEP || !is_plain(value.type))
        fail(evaluator->place, "expected a scalar or vector, not %s", describe(value));
    return plain_of(value.type);
}

Type vector_type(const Evaluator *evaluator, Value value) {
    if (!plain_type(evaluator, value).lanes) fail(evaluator->place, "expected a vector, not %s", describe(value));
    return plain_of(value.type);
}

static bool is_immediate(const Evaluator *evaluator, Value value) {
    return value.kind == VALUE_STEP && evaluator->intrinsic->steps.items[value.step].is_immediate;
}

Value add_step(Evaluator *evaluator, Step step, const Value *operands, unsigned count) {
    if (step.kind != STEP_PARAMETER) step.is_immediate = step.kind == STEP_CONSTANT || step.kind == STEP_OPERATE;
    step.is_immediate |= step.kind == STEP_SELECT;
    for (step.count = 0; step.count < count; step.count++) {
        step.operands[step.count] = operands[step.count].step;
        step.is_immediate &= is_immediate(evaluator, operands[step.count]);
    }
    PUSH(&arena, evaluator->intrinsic->steps, step);
    return (Value){.kind = VALUE_STEP, .type = step.type, .step = evaluator->intrinsic->steps.count - 1};
}

bool adapts(const Evaluator *evaluator, Value value, Type type) {
    if (is_literal(value)) return is_plain(type) && (value.kind == VALUE_NUMBER || is_float(type));
    if (value.kind != VALUE_STEP) return false;
    if (same_type(value.type, type)) return !type.is_pointer || type.is_const || !value.type.is_const;
    return is_plain(type) && !value.type.lanes &&
           (same_type(value.type, scalar_of(type)) || is_immediate(evaluator, value));
}

Value adapt(Evaluator *evaluator, Value value, Type type) {
    if (!adapts(evaluator, value, type))
        fail(evaluator->place, "expected %s, not %s", c_type_name(type), describe(value));
    return convert(evaluator, value, type);
}

static Value constant(Evaluator *evaluator, Value literal, Type type) {
    Step step = {.kind = STEP_CONSTANT, .type = type};
    step.number = (int64_t)((uint64_t)literal.number & low_bits(type.bits));
    step.real = literal.kind == VALUE_REAL ? literal.real : (double)literal.number;
    return add_step(evaluator, step, NULL, 0);
}

static Value set_as_vector(Evaluator *evaluator, Indices set, Type type) {
    if (set.count != type.lanes || is_float(type))
        fail(evaluator->place, "%u indices cannot be %s", set.count, c_type_name(type));
    return add_step(evaluator, (Step){.kind = STEP_LANES, .type = type, .indices = set}, NULL, 0);
}

Value convert(Evaluator *evaluator, Value value, Type type) {
    if (type.is_pointer && value.kind == VALUE_NUMBER) value = constant(evaluator, value, type_of_suffix("s64"));
    if (value.kind == VALUE_STEP && same_type(value.type, type)) return value;
    bool is_address = value.kind == VALUE_STEP &&
                      (value.type.is_pointer || (!value.type.lanes && value.type.kind && !is_float(value.type)));
    if (type.is_pointer && is_address)
        return add_step(evaluator, (Step){.kind = STEP_CONVERT, .type = type}, &value, 1);
    if (is_plain(type) && type.bits <= 64) {
        type = plain_of(type);
        if (is_literal(value) && adapts(evaluator, value, type)) return constant(evaluator, value, type);
        if (value.kind == VALUE_SET) return set_as_vector(evaluator, value.set, type);
        Type from = plain_type(evaluator, value);
        bool are_both_half = is_float(from) && is_float(type) && from.bits == type.bits && from.kind != type.kind;
        if (from.lanes == type.lanes && from.bits <= 64 && !are_both_half)
            return add_step(evaluator, (Step){.kind = STEP_CONVERT, .type = type}, &value, 1);
        if (!from.lanes && type.lanes) {
            value = convert(evaluator, value, scalar_of(type));
            return add_step(evaluator, (Step){.kind = STEP_SPLAT, .type = type}, &value, 1);
        }
    }
    fail(evaluator->place, "%s cannot be converted to %s", describe(value), c_type_name(type));
}

Value as_mask(Evaluator *evaluator, Value condition, Type type) {
    Type from = plain_type(evaluator, condition);
    if (is_float(from)) fail(evaluator->place, "expected a condition, not %s", describe(condition));
    bool was_immediate = is_immediate(evaluator, condition);
    Value mask =
        convert(evaluator, convert(evaluator, condition, with_kind(from, KIND_SIGNED)), with_kind(type, KIND_SIGNED));
    evaluator->intrinsic->steps.items[mask.step].is_immediate = was_immediate;
    return mask;
}

// The operand with the highest rank gives its type to the others.
static int rank(const Evaluator *evaluator, Value value) {
    if (value.kind != VALUE_STEP) return 0;
    return value.type.lanes ? 3 : is_immediate(evaluator, value) ? 1 : 2;
}

Type unify(Evaluator *evaluator, Value *operands, unsigned count) {
    Value leader = operands[0];
    for (unsigned i = 1; i < count; i++)
        if (rank(evaluator, operands[i]) > rank(evaluator, leader)) leader = operands[i];
    Type type = plain_type(evaluator, leader);
    for (unsigned i = 0; i < count; i++) operands[i] = adapt(evaluator, operands[i], type);
    return type;
}

Value operate(Evaluator *evaluator, const char *name, Value *operands, unsigned count) {
    if (!count) fail(evaluator->place, "'%s' needs operands", name);
    bool is_shift = equals(name, "<<") || equals(name, ">>");
    if (is_shift && rank(evaluator, operands[0]) > 1) operands[1] = convert(evaluator, operands[1], operands[0].type);
    Type type = unify(evaluator, operands, count);
    const Operation *operation = type.bits <= 64 ? find_operation(name, count, type) : NULL;
    if (!operation || (operation->shape == SHAPE_REDUCE && !type.lanes))
        fail(evaluator->place, "there is no '%s' on %u of %s", name, count, c_type_name(type));
    if (type.kind == KIND_BFLOAT) fail(evaluator->place, "convert %s to f32 for '%s'", c_type_name(type), name);
    if (operation->shape == SHAPE_COMPARE) type = with_kind(type, KIND_UNSIGNED);
    if (operation->shape == SHAPE_REDUCE) type = scalar_of(type);
    return add_step(evaluator, (Step){.kind = STEP_OPERATE, .type = type, .operation = operation}, operands, count);
}

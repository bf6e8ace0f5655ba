// The functions of bodies that move lanes, change types and touch memory.
#include "tools/intrin/evaluate.h"

#include "support/bits.h"

typedef struct {
    Evaluator *evaluator;
    Value *arguments;
    unsigned count;
} Call;

static const Type lane_number = {.kind = KIND_SIGNED, .bits = 32};

static Value step(const Call *call, StepKind kind, Type type, const Value *operands, unsigned count) {
    return add_step(call->evaluator, (Step){.kind = kind, .type = type}, operands, count);
}

static int64_t number_in(const Call *call, unsigned index, int64_t low, int64_t high) {
    int64_t number = as_number(call->evaluator, call->arguments[index]);
    if (number < low || number > high)
        fail(call->evaluator->place, "%lld is not from %lld to %lld", (long long)number, (long long)low,
             (long long)high);
    return number;
}

// The type that the first argument names.
static Type stated_type(const Call *call) {
    Type type = as_type(call->evaluator, call->arguments[0]);
    if (!is_plain(type)) fail(call->evaluator->place, "expected a scalar or vector, not %s", c_type_name(type));
    return plain_of(type);
}

// Sets of indices. Each function takes sets or vectors, and gives the same.

static unsigned length_of(const Call *call, Value value) {
    return value.kind == VALUE_SET ? value.set.count : vector_type(call->evaluator, value).lanes;
}

static Indices run_of(int64_t first, int64_t end, int64_t stride) {
    Indices set = {0};
    for (int64_t index = first; index < end; index += stride) PUSH(&arena, set, index);
    return set;
}

static Value pick_from_two(const Call *call, Value a, Value b, Indices set) {
    Type type = checked_type(call->evaluator, with_lanes(a.type, set.count));
    return add_step(call->evaluator, (Step){.kind = STEP_SHUFFLE, .type = type, .indices = set}, (Value[]){a, b}, 2);
}

static Value pick(const Call *call, Value from, Indices set) {
    unsigned length = length_of(call, from);
    if (!set.count) fail(call->evaluator->place, "the set of indices is empty");
    for (uint32_t i = 0; i < set.count; i++)
        if (set.items[i] >= length)
            fail(call->evaluator->place, "there is no lane %lld of %u", (long long)set.items[i], length);
    if (from.kind == VALUE_SET) {
        Value picked = {.kind = VALUE_SET};
        for (uint32_t i = 0; i < set.count; i++) PUSH(&arena, picked.set, from.set.items[set.items[i]]);
        return picked;
    }
    // A shuffle of a shuffle is one shuffle.
    Step inner = call->evaluator->intrinsic->steps.items[from.step];
    if (inner.kind != STEP_SHUFFLE) return pick_from_two(call, from, from, set);
    Value a = {.kind = VALUE_STEP, .type = operand_type(call->evaluator->intrinsic, &inner, 0)}, b = a;
    a.step = inner.operands[0];
    b.step = inner.operands[1];
    return pick_from_two(call, a, b, pick(call, (Value){.kind = VALUE_SET, .set = inner.indices}, set).set);
}

static Value extract(const Call *call);

static Value join_two(const Call *call, Value a, Value b) {
    unsigned first = length_of(call, a), second = length_of(call, b);
    if (a.kind != b.kind || !same_type(scalar_of(a.type), scalar_of(b.type)) || first + second > MAX_VECTOR_LANES)
        fail(call->evaluator->place, "%s and %s cannot be joined", describe(a), describe(b));
    if (a.kind == VALUE_SET) {
        Value both = {.kind = VALUE_SET};
        for (unsigned i = 0; i < first + second; i++)
            PUSH(&arena, both.set, i < first ? a.set.items[i] : b.set.items[i - first]);
        return both;
    }
    // The shorter one is repeated to the length of the other.
    unsigned longer = (unsigned)max_of(first, second);
    Indices repeated = {0}, set = run_of(0, first, 1);
    for (unsigned i = 0; i < longer; i++) PUSH(&arena, repeated, i % min_of(first, second));
    if (first < second) a = pick(call, a, repeated);
    if (second < first) b = pick(call, b, repeated);
    for (unsigned i = 0; i < second; i++) PUSH(&arena, set, longer + i);
    return pick_from_two(call, a, b, set);
}

// A tuple stands for its members.
static Call spread(const Call *call, Value *members) {
    Value first = call->arguments[0];
    if (call->count > 1 || first.kind != VALUE_STEP || !first.type.members) return *call;
    for (unsigned i = 0; i < first.type.members; i++)
        members[i] = extract(&(Call){call->evaluator, (Value[]){first, number_value(i)}, 2});
    return (Call){call->evaluator, members, first.type.members};
}

static Value join_all(const Call *call, const Value *parts, unsigned count) {
    if (count == 1) return parts[0];
    unsigned half = (count + 1) / 2;
    Value first = join_all(call, parts, half);
    return join_two(call, first, join_all(call, parts + half, count - half));
}

static Value join(const Call *call) {
    Value members[MAX_MEMBERS];
    Call parts = spread(call, members);
    return join_all(call, parts.arguments, parts.count);
}

static Value interleave(const Call *call) {
    Value members[MAX_MEMBERS];
    Call parts = spread(call, members);
    unsigned length = length_of(call, parts.arguments[0]);
    for (unsigned i = 1; i < parts.count; i++)
        if (length_of(call, parts.arguments[i]) != length) fail(call->evaluator->place, "the lengths differ");
    Indices set = {0};
    for (unsigned i = 0; i < length * parts.count; i++) PUSH(&arena, set, i % parts.count * length + i / parts.count);
    return pick(call, join(&parts), set);
}

static Value range(const Call *call) {
    int64_t first = number_in(call, 0, 0, MAX_VECTOR_LANES);
    return (Value){.kind = VALUE_SET, .set = run_of(first, number_in(call, 1, first + 1, MAX_VECTOR_LANES), 1)};
}

static Value low(const Call *call) {
    return pick(call, call->arguments[0], run_of(0, length_of(call, call->arguments[0]) / 2, 1));
}

static Value high(const Call *call) {
    unsigned length = length_of(call, call->arguments[0]);
    return pick(call, call->arguments[0], run_of(length / 2, length, 1));
}

static Value reverse(const Call *call) {
    int64_t length = length_of(call, call->arguments[0]),
            group = call->count > 1 ? number_in(call, 1, 1, length) : length;
    Indices set = {0};
    for (int64_t i = 0; i < length; i++) PUSH(&arena, set, i - i % group + group - 1 - i % group);
    return pick(call, call->arguments[0], set);
}

static Value decimate(const Call *call) {
    int64_t length = length_of(call, call->arguments[0]), stride = number_in(call, 1, 1, length);
    return pick(call, call->arguments[0], run_of(number_in(call, 2, 0, stride - 1), length, stride));
}

static Value rotate(const Call *call) {
    Value from = call->arguments[0];
    int64_t length = length_of(call, from), kept = call->count > 2 ? number_in(call, 2, 1, length) : length;
    if (call->arguments[1].kind == VALUE_STEP) {
        Type type = with_lanes(vector_type(call->evaluator, from), (unsigned)kept);
        return step(call, STEP_WINDOW, type, (Value[]){from, adapt(call->evaluator, call->arguments[1], lane_number)},
                    2);
    }
    Indices set = {0};
    for (int64_t i = 0; i < kept; i++) PUSH(&arena, set, (i + number_in(call, 1, 0, length)) % length);
    return pick(call, from, set);
}

static Value shuffle(const Call *call) {
    Value set = call->arguments[call->count - 1];
    if (set.kind != VALUE_SET) fail(call->evaluator->place, "expected a set of indices, not %s", describe(set));
    return pick(call, join(&(Call){call->evaluator, call->arguments, call->count - 1}), set.set);
}

// Lanes and members.

static Value lane_argument(const Call *call, unsigned index, Type vector) {
    if (is_literal(call->arguments[index])) number_in(call, index, 0, vector.lanes - 1);
    return adapt(call->evaluator, call->arguments[index], lane_number);
}

static Value extract(const Call *call) {
    Value from = call->arguments[0];
    if (from.kind == VALUE_STEP && from.type.members) {
        Step member = {.kind = STEP_MEMBER, .type = plain_of(from.type)};
        member.number = number_in(call, 1, 0, from.type.members - 1);
        return add_step(call->evaluator, member, &from, 1);
    }
    Type type = vector_type(call->evaluator, from);
    return step(call, STEP_EXTRACT, scalar_of(type), (Value[]){from, lane_argument(call, 1, type)}, 2);
}

static Value insert(const Call *call) {
    Type type = vector_type(call->evaluator, call->arguments[0]);
    call->arguments[1] = adapt(call->evaluator, call->arguments[1], scalar_of(type));
    call->arguments[2] = lane_argument(call, 2, type);
    return step(call, STEP_INSERT, type, call->arguments, 3);
}

static Type index_type(const Call *call, Value indices) {
    Type type = vector_type(call->evaluator, indices);
    if (is_float(type)) fail(call->evaluator->place, "expected integers, not %s", describe(indices));
    return type;
}

static Value permute(const Call *call) {
    Type table = vector_type(call->evaluator, call->arguments[0]);
    return step(call, STEP_PERMUTE, with_lanes(table, index_type(call, call->arguments[1]).lanes), call->arguments, 2);
}

static Value tuple(const Call *call) {
    Type type = unify(call->evaluator, call->arguments, call->count);
    type.members = call->count;
    return step(call, STEP_TUPLE, checked_type(call->evaluator, type), call->arguments, call->count);
}

// Types.

static Value bitcast(const Call *call) {
    Value value = call->arguments[1];
    Type to = stated_type(call), from = plain_type(call->evaluator, value);
    if (register_bits(to) != register_bits(from))
        fail(call->evaluator->place, "%s and %s differ in size", c_type_name(from), c_type_name(to));
    return same_type(from, to) ? value : step(call, STEP_BITCAST, to, &value, 1);
}

static Value saturate(const Call *call) {
    Value value = call->arguments[1];
    Type to = stated_type(call), from = plain_type(call->evaluator, value);
    const Operation *operation =
        find_operation(to.kind == KIND_SIGNED ? "saturate signed" : "saturate unsigned", 1, from);
    if (!operation || is_float(to) || to.lanes != from.lanes || from.bits > 64 || to.bits > 64 ||
        (is_float(from) ? from.kind == KIND_BFLOAT : to.bits >= from.bits))
        fail(call->evaluator->place, "%s cannot saturate to %s", c_type_name(from), c_type_name(to));
    return add_step(call->evaluator, (Step){.kind = STEP_OPERATE, .type = to, .operation = operation}, &value, 1);
}

static void require_bits_for(const Call *call, Type bits, Type vector) {
    if (bits.lanes || is_float(bits) || bits.bits > 64 || !vector.lanes || bits.bits % vector.lanes)
        fail(call->evaluator->place, "%s is no predicate for %s", c_type_name(bits), c_type_name(vector));
}

static Value to_bits(const Call *call) {
    Value mask = as_mask(call->evaluator, call->arguments[1], plain_type(call->evaluator, call->arguments[1]));
    require_bits_for(call, stated_type(call), mask.type);
    return step(call, STEP_TO_BITS, stated_type(call), &mask, 1);
}

static Value from_bits(const Call *call) {
    require_bits_for(call, plain_type(call->evaluator, call->arguments[1]), stated_type(call));
    return step(call, STEP_FROM_BITS, with_kind(stated_type(call), KIND_SIGNED), &call->arguments[1], 1);
}

// Memory. The arguments are a type or a value, a pointer, offsets and a scale if it is indexed, and perhaps a mask.

static Value access(const Call *call, StepKind kind) {
    Evaluator *evaluator = call->evaluator;
    bool writes = kind == STEP_STORE || kind == STEP_SCATTER, is_indexed = kind >= STEP_GATHER;
    Type type = writes ? plain_type(evaluator, call->arguments[0]) : stated_type(call);
    Value pointer = call->arguments[1], operands[4] = {call->arguments[0], pointer};
    if (pointer.kind != VALUE_STEP || !pointer.type.is_pointer || (writes && pointer.type.is_const))
        fail(evaluator->place, "cannot %s through %s", writes ? "write" : "read", describe(pointer));
    Step made = {.kind = kind, .type = writes ? (Type){0} : type};
    unsigned count = 2;
    if (is_indexed) {
        operands[count++] = call->arguments[2];
        made.number = number_in(call, 3, 1, 8);
        Type held = pointer.type;
        bool fits = held.bits == type.bits || (held.bits < type.bits && !is_float(held) && !is_float(type));
        if (index_type(call, operands[2]).lanes != type.lanes || !is_power_of_two((uint64_t)made.number) || !fits)
            fail(evaluator->place, "the pointer, offsets or scale do not fit %s", c_type_name(type));
    }
    if (call->count > (is_indexed ? 4U : 2U)) {
        if (!type.lanes) fail(evaluator->place, "only a vector takes a mask");
        operands[count++] = as_mask(evaluator, call->arguments[call->count - 1], type);
    }
    return add_step(evaluator, made, operands + !writes, count - !writes);
}

static Value load(const Call *call) { return access(call, STEP_LOAD); }
static Value store(const Call *call) { return access(call, STEP_STORE); }
static Value gather(const Call *call) { return access(call, STEP_GATHER); }
static Value scatter(const Call *call) { return access(call, STEP_SCATTER); }

static const struct {
    const char *name;
    unsigned fewest, most;
    Value (*run)(const Call *call);
} builtins[] = {
    {"range", 2, 2, range},         {"low", 1, 1, low},
    {"high", 1, 1, high},           {"reverse", 1, 2, reverse},
    {"decimate", 3, 3, decimate},   {"interleave", 1, 4, interleave},
    {"rotate", 2, 3, rotate},       {"join", 1, 4, join},
    {"shuffle", 2, 5, shuffle},     {"extract", 2, 2, extract},
    {"insert", 3, 3, insert},       {"permute", 2, 2, permute},
    {"tuple", 2, 4, tuple},         {"as", 2, 2, bitcast},
    {"saturate", 2, 2, saturate},   {"to_bits", 2, 2, to_bits},
    {"from_bits", 2, 2, from_bits}, {"load", 2, 3, load},
    {"store", 2, 3, store},         {"gather", 4, 5, gather},
    {"scatter", 4, 5, scatter},
};

bool call_builtin(Evaluator *evaluator, const char *name, Value *arguments, unsigned count, Value *result) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (!equals(builtins[i].name, name)) continue;
        if (count < builtins[i].fewest || count > builtins[i].most)
            fail(evaluator->place, "'%s' does not take %u arguments", name, count);
        *result = builtins[i].run(&(Call){evaluator, arguments, count});
        return true;
    }
    return false;
}

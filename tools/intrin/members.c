// What follows a dot: types derived from a type, and facts about it.
#include "tools/intrin/evaluate.h"

#include "support/bits.h"

static unsigned as_count(const Evaluator *evaluator, Value value) {
    int64_t count = as_number(evaluator, value);
    if (count < 1 || count > MAX_VECTOR_LANES * 64) fail(evaluator->place, "%lld is out of range", (long long)count);
    return (unsigned)count;
}

static Type filling(const Evaluator *evaluator, Type lane, unsigned bits) {
    if (!bits || bits % lane.bits) fail(evaluator->place, "%u bits are no vector of %s", bits, type_suffix(lane));
    return with_lanes(lane, bits / lane.bits);
}

bool member_takes_argument(const char *name) {
    static const char *const names[] = {"size", "count", "tuple", "of", "with", "kind"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (equals(name, names[i])) return true;
    return false;
}

static Type derive_with(const Evaluator *evaluator, Type type, const char *name, Value argument) {
    if (equals(name, "size")) return filling(evaluator, type, as_count(evaluator, argument));
    if (equals(name, "count")) return with_lanes(type, as_count(evaluator, argument));
    if (equals(name, "tuple")) {
        unsigned members = as_count(evaluator, argument);
        return (Type){.kind = type.kind, type.bits, type.lanes, members == 1 ? 0 : members};
    }
    Type other = checked_type(evaluator, as_type(evaluator, argument));
    if (equals(name, "of")) return filling(evaluator, other, register_bits(type));
    return equals(name, "with") ? with_lanes(other, type.lanes) : with_kind(type, other.kind);
}

static bool derive(const Evaluator *evaluator, Type *type, const char *name) {
    static const char *const kinds[] = {"", "signed", "unsigned", "poly", "float", "bfloat"};
    for (Kind kind = KIND_SIGNED; kind < COUNT_OF(kinds); kind++)
        if (equals(name, kinds[kind])) return type->kind = kind, true;
    if (equals(name, "wide"))
        type->bits *= 2;
    else if (equals(name, "narrow"))
        type->bits /= 2;
    else if (equals(name, "half"))
        *type = filling(evaluator, *type, register_bits(*type) / 2);
    else if (equals(name, "double"))
        type->lanes = 2 * lane_count(*type);
    else if (equals(name, "scalar"))
        type->lanes = 0;
    else if (equals(name, "pointer"))
        type->is_pointer = true;
    else if (equals(name, "offsets"))
        type->role = ROLE_OFFSETS;
    else if (equals(name, "addresses"))
        type->role = ROLE_ADDRESSES;
    else if (equals(name, "predicate"))
        *type = (Type){.kind = KIND_UNSIGNED, .bits = (unsigned)max_of(type->lanes, 16), .role = ROLE_PREDICATE};
    else
        return equals(name, "type");
    return true;
}

static bool find_fact(Type type, const char *name, Value *result) {
    bool is_signed = type.kind == KIND_SIGNED;
    uint64_t highest = low_bits((unsigned)min_of(type.bits, 64) - is_signed);
    const struct {
        const char *name;
        int64_t value;
    } facts[] = {
        {"bits", type.bits},
        {"bytes", type.bits / 8},
        {"lanes", lane_count(type)},
        {"last", lane_count(type) - 1},
        {"members", member_count(type)},
        {"is_signed", is_signed},
        {"is_float", is_float(type)},
        {"is_scalar", !type.lanes},
        {"max", (int64_t)highest},
        {"min", is_signed ? (int64_t)~highest : 0},
        {"fraction_bits", type.kind == KIND_BFLOAT ? 7
                          : type.bits == 16        ? 10
                          : type.bits == 32        ? 23
                                                   : 52},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (equals(name, facts[i].name)) return *result = number_value(facts[i].value), true;
    return false;
}

bool find_member(const Evaluator *evaluator, Type type, const char *name, const Value *argument, Value *result) {
    if (!type.kind) fail(evaluator->place, "void has no '%s'", name);
    if (find_fact(type, name, result)) return true;
    type = plain_of(type);
    if (argument)
        type = derive_with(evaluator, type, name, *argument);
    else if (!derive(evaluator, &type, name))
        return false;
    *result = type_value(checked_type(evaluator, type));
    return true;
}

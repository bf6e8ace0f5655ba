#include "tools/intrin/emit.h"

const char *public_type(const Library *library, Type type) {
    if (type.role == ROLE_IMMEDIATE) return "const int";
    bool is_named = type.role == ROLE_PREDICATE && !type.is_pointer && library->predicate_name.text;
    return is_named ? library->predicate_name.text : c_type_name(type);
}

const char *parameter_list(const Library *library, const Intrinsic *intrinsic, const char *prefix) {
    Text text = new_text();
    for (unsigned i = 0; i < intrinsic->count; i++) {
        const Parameter *parameter = &intrinsic->parameters[i];
        text_format(&text, "%s%s%s%s%s", i ? ", " : "", public_type(library, parameter->type),
                    parameter->type.is_pointer ? "" : " ", prefix, parameter->name);
    }
    return intrinsic->count ? text_finish(&text) : "void";
}

const char *describe_range(const Parameter *parameter) {
    const char *steps = parameter->step > 1 ? format(" in steps of %lld", (long long)parameter->step) : "";
    if (parameter->doubles) steps = " that is a power of two";
    return format("from %lld to %lld%s", (long long)parameter->low, (long long)parameter->high, steps);
}

static const char *symbol_type(Type type) {
    return type.members ? format("%sx%u", ir_type_name(type), type.members) : ir_type_name(type);
}

const char *node_symbol(const Intrinsic *intrinsic) {
    Text text = new_text();
    text_format(&text, "lanewise.%s.%s", intrinsic->node, symbol_type(intrinsic->result));
    for (unsigned i = 0; i < intrinsic->count; i++)
        text_format(&text, ".%s", symbol_type(intrinsic->parameters[i].type));
    return format("%s..%s", text_finish(&text), intrinsic->name);
}

bool is_first(Interner *seen, const char *string) {
    uint32_t count = seen->entries.count;
    return intern(seen, &arena, string, strlen(string)) > count;
}

const bool *find_live_steps(const Intrinsic *intrinsic) {
    bool *is_live = NEW_ZEROED(&arena, bool, intrinsic->steps.count + 1);
    is_live[intrinsic->returned] = true;
    for (uint32_t i = intrinsic->steps.count; i--;) {
        const Step *step = &intrinsic->steps.items[i];
        is_live[i] |= !step->type.kind || step->kind == STEP_CALL || step->kind == STEP_PARAMETER;
        for (unsigned k = 0; is_live[i] && k < step->count; k++) is_live[step->operands[k]] = true;
    }
    return is_live;
}

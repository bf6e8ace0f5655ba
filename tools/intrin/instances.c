// Makes an intrinsic for each type and size of each entry, names it, and checks its body.
#include "tools/intrin/evaluate.h"

#include "support/bits.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_SET_DEPTH = 8, MAX_CALL_DEPTH = 12 };

typedef ARRAY(Type) Types;

typedef struct {
    Library *library;
    Interner signatures; // every C name; an overloaded one is there with its parameters too
    Intrinsics owners;   // by signature, from 0
} Names;

static const char *next_word(const char **text) {
    *text += strspn(*text, " \n");
    size_t length = strcspn(*text, " \n");
    *text += length;
    return length ? arena_string(&arena, *text - length, length) : NULL;
}

// A word is a suffix or a set; after a dash, it is taken away.
static void list_types(const Library *library, Field field, bool removes, unsigned depth, Types *types) {
    if (depth > MAX_SET_DEPTH) fail(field.place, "sets of types form a cycle");
    for (const char *word; (word = next_word(&field.text));) {
        bool is_removed = removes || *word == '-';
        word += *word == '-';
        Type type = type_of_suffix(word);
        uint32_t i = 0;
        if (!type.kind) {
            while (i < library->sets.count && !equals(library->sets.items[i].name, word)) i++;
            if (i == library->sets.count) fail(field.place, "unknown type '%s'", word);
            list_types(library, library->sets.items[i].members, is_removed, depth + 1, types);
            continue;
        }
        while (i < types->count && !same_type(types->items[i], type)) i++;
        if (i == types->count && !is_removed) PUSH(&arena, *types, type);
        if (i < types->count && is_removed)
            memmove(&types->items[i], &types->items[i + 1], (--types->count - i) * sizeof(Type));
    }
}

// An absent list has one member, void.
static Types types_of(const Library *library, Field field) {
    Types types = {0};
    if (field.text)
        list_types(library, field, false, 0, &types);
    else
        PUSH(&arena, types, (Type){0});
    return types;
}

static Type sized(Type lane, const char *size, Place place) {
    if (!lane.kind || equals(size, "scalar")) return lane;
    char *end;
    unsigned long bits = strtoul(size, &end, 10);
    if (*end || !bits || bits % lane.bits || bits / lane.bits > MAX_VECTOR_LANES || lane.bits > 64)
        fail(place, "'%s' is no size for a vector of %s", size, type_suffix(lane));
    return with_lanes(lane, (unsigned)(bits / lane.bits));
}

static const char *fill_placeholder(Evaluator *evaluator, Field inside) {
    static const char *const letters[] = {"b", "h", "s", "d", "q"};
    Type type = evaluator->intrinsic->type;
    if (type.kind && inside.text[0] && !inside.text[1]) {
        const char *letter = letters[floor_log2(type.bits / 8)];
        switch (*inside.text) {
        case 't': return type_suffix(type);
        case 's': return is_float(type) ? "f" : type.kind == KIND_SIGNED ? "s" : "u";
        case 'q': return !type.lanes ? letter : register_bits(type) == 128 ? "q" : "";
        case 'b': return type.lanes ? "" : letter;
        default: break;
        }
    }
    Value value = evaluate(evaluator, parse_body(inside), NULL);
    return value.kind == VALUE_NUMBER ? format("%lld", (long long)value.number)
                                      : type_suffix(as_type(evaluator, value));
}

static const char *fill_name(Evaluator *evaluator, const char *pattern, Place place, const char *extra_characters) {
    Text text = new_text();
    for (; *pattern; pattern++) {
        const char *end = *pattern == '{' ? strchr(pattern, '}') : NULL;
        if (end) {
            Field inside = {arena_string(&arena, pattern + 1, (size_t)(end - pattern - 1)), place};
            text_string(&text, fill_placeholder(evaluator, inside));
            pattern = end;
        } else {
            text_char(&text, *pattern);
        }
    }
    const char *name = text_finish(&text);
    bool is_name = *name && !isdigit((unsigned char)*name);
    for (const char *c = name; *c; c++) is_name &= isalnum((unsigned char)*c) || strchr(extra_characters, *c);
    if (!is_name) fail(place, "'%s' is not a name", name);
    return name;
}

// "vshr{q}_n_{t}" is called as "vshr_n".
static uint32_t stem_of(Library *library, const char *pattern) {
    Text text = new_text();
    for (; *pattern; pattern++) {
        const char *end = strchr(pattern, '}');
        if (end && (*pattern == '{' || (*pattern == '_' && pattern[1] == '{')))
            pattern = end;
        else
            text_char(&text, *pattern);
    }
    uint32_t stem = intern(&library->stems, &arena, text_finish(&text), text.length);
    if (stem > library->overloads.count) PUSH(&arena, library->overloads, (Intrinsics){0});
    return stem - 1;
}

static Parameter make_parameter(Evaluator *evaluator, const Declaration *declaration) {
    Parameter parameter = {.name = declaration->name};
    if (declaration->type) {
        parameter.type = checked_type(evaluator, as_type(evaluator, evaluate(evaluator, declaration->type, NULL)));
        parameter.type.is_pointer |= declaration->is_pointer;
        parameter.type.is_const = declaration->is_const && parameter.type.is_pointer;
        if (parameter.type.is_pointer && parameter.type.members) fail(evaluator->place, "no pointer points to a tuple");
        return parameter;
    }
    parameter.type = (Type){.kind = KIND_SIGNED, .bits = 32, .role = ROLE_IMMEDIATE};
    parameter.low = as_number(evaluator, evaluate(evaluator, declaration->low, NULL));
    parameter.high = as_number(evaluator, evaluate(evaluator, declaration->high, NULL));
    parameter.step = declaration->step ? as_number(evaluator, evaluate(evaluator, declaration->step, NULL)) : 1;
    parameter.doubles = declaration->doubles;
    if (parameter.doubles && !(is_power_of_two((uint64_t)parameter.low) && is_power_of_two((uint64_t)parameter.high)))
        fail(evaluator->place, "the ends of '%s' must be powers of two", parameter.name);
    if (parameter.low < INT32_MIN || parameter.high > INT32_MAX || parameter.low > parameter.high ||
        parameter.step < 1 || (parameter.high - parameter.low) % parameter.step)
        fail(evaluator->place, "the range of '%s' is empty, beyond an int, or not whole steps", parameter.name);
    return parameter;
}

// Overloads share their name, as long as their parameters differ.
static void claim_name(Names *names, const Intrinsic *intrinsic, const char *name, bool is_shared) {
    uint32_t id = intern(&names->signatures, &arena, name, strlen(name));
    if (id > names->owners.count) {
        PUSH(&arena, names->owners, (Intrinsic *)intrinsic);
        return;
    }
    const Intrinsic *owner = names->owners.items[id - 1];
    Place place = owner->entry->define.place;
    if (!is_shared || equals(owner->name, name))
        fail(intrinsic->entry->define.place, "%s clashes with %s, defined at %s:%u", name, owner->name,
             place.file->name, place.line);
}

static void claim_names(Names *names, const Intrinsic *intrinsic) {
    claim_name(names, intrinsic, intrinsic->name, false);
    if (!intrinsic->overload) return;
    claim_name(names, intrinsic, intrinsic->overload, true);
    Text text = new_text();
    for (unsigned i = 0; i < intrinsic->count; i++)
        text_format(&text, "%s%s", i ? ", " : "", c_type_name(intrinsic->parameters[i].type));
    claim_name(names, intrinsic, format("%s(%s)", intrinsic->overload, text_finish(&text)), false);
}

static void make_signature(Evaluator *evaluator) {
    Intrinsic *intrinsic = evaluator->intrinsic;
    const Prototype *prototype = &intrinsic->entry->prototype;
    intrinsic->result = as_type(evaluator, evaluate(evaluator, prototype->result, NULL));
    if (prototype->parameters.count > MAX_OPERANDS) fail(evaluator->place, "more than %d parameters", MAX_OPERANDS);
    for (; intrinsic->count < prototype->parameters.count; intrinsic->count++) {
        Parameter parameter = make_parameter(evaluator, &prototype->parameters.items[intrinsic->count]);
        for (unsigned i = 0; i < intrinsic->count; i++)
            if (equals(intrinsic->parameters[i].name, parameter.name))
                fail(evaluator->place, "two parameters are named '%s'", parameter.name);
        intrinsic->parameters[intrinsic->count] = parameter;
    }
}

static const char *guard_of(const Entry *entry) {
    const char *guard = entry->guard.text, *unless = entry->unless.text;
    if (guard && unless) return format("(%s) && !(%s)", guard, unless);
    return unless ? format("!(%s)", unless) : guard ? guard : "";
}

static void add_instance(Names *names, const Entry *entry, Type type, Type source_type) {
    Library *library = names->library;
    Intrinsic *intrinsic = NEW_ARRAY(&arena, Intrinsic, 1);
    *intrinsic = (Intrinsic){.entry = entry, .type = type, .source_type = source_type, .guard = guard_of(entry)};
    Evaluator evaluator = {.library = library, .intrinsic = intrinsic, .place = entry->define.place};
    set_subject((Subject){entry->prototype.name, c_type_name(type)});
    if (entry->where.text && !as_number(&evaluator, evaluate(&evaluator, parse_body(entry->where), NULL))) return;
    intrinsic->name = fill_name(&evaluator, entry->prototype.name, entry->define.place, "_");
    set_subject((Subject){entry->prototype.name, intrinsic->name});
    if (entry->overload.text && *entry->overload.text)
        intrinsic->overload = fill_name(&evaluator, entry->overload.text, entry->overload.place, "_");
    if (entry->node.text && *entry->node.text) {
        intrinsic->node = fill_name(&evaluator, entry->node.text, entry->node.place, "_-.");
        const char *dot = strchr(intrinsic->node, '.');
        if (!dot || strchr(dot + 1, '.')) fail(entry->node.place, "expected 'target.node'");
    }
    if (!intrinsic->node && !entry->parsed_body) fail(entry->define.place, "an entry needs a 'body' or a 'node'");
    make_signature(&evaluator);
    claim_names(names, intrinsic);
    uint32_t stem = stem_of(library, entry->prototype.name);
    PUSH(&arena, library->overloads.items[stem], intrinsic);
    PUSH(&arena, library->written, intrinsic);
}

static void add_instances(Names *names, const Entry *entry) {
    set_subject((Subject){.entry = entry->prototype.name});
    Types types = types_of(names->library, entry->types), sources = types_of(names->library, entry->source_types);
    const char *sizes = entry->types.text ? entry->sizes.text : "scalar";
    if (!sizes) fail(entry->define.place, "neither the entry nor, before it, the file has 'sizes'");
    for (const char *size; (size = next_word(&sizes));)
        for (uint32_t i = 0; i < types.count; i++)
            for (uint32_t k = 0; k < sources.count; k++)
                add_instance(names, entry, sized(types.items[i], size, entry->sizes.place),
                             sized(sources.items[k], size, entry->sizes.place));
}

void check_body(Library *library, Intrinsic *intrinsic) {
    static unsigned depth;
    if (intrinsic->state) return;
    intrinsic->state = BEING_CHECKED;
    const Entry *entry = intrinsic->entry;
    Subject caller = set_subject((Subject){entry->prototype.name, intrinsic->name});
    if (++depth > MAX_CALL_DEPTH) fail(entry->define.place, "calls are nested more than %d deep", MAX_CALL_DEPTH);
    Evaluator evaluator = {.library = library, .intrinsic = intrinsic, .place = entry->body.place};
    Binding bindings[MAX_OPERANDS], *scope = NULL;
    for (unsigned i = 0; i < intrinsic->count; scope = &bindings[i++]) {
        Type type = intrinsic->parameters[i].type;
        Step step = {.kind = STEP_PARAMETER, .type = type, .number = i, .is_immediate = type.role == ROLE_IMMEDIATE};
        bindings[i] = (Binding){intrinsic->parameters[i].name, add_step(&evaluator, step, NULL, 0), scope};
    }
    if (entry->parsed_body)
        intrinsic->returned =
            adapt(&evaluator, evaluate(&evaluator, entry->parsed_body, scope), intrinsic->result).step;
    intrinsic->state = CHECKED;
    PUSH(&arena, library->ordered, intrinsic);
    set_subject(caller);
    depth--;
}

void instantiate(Library *library) {
    Names names = {.library = library};
    for (uint32_t i = 0; i < library->entries.count; i++) add_instances(&names, library->entries.items[i]);
    for (uint32_t i = 0; i < library->written.count; i++) check_body(library, library->written.items[i]);
    set_subject((Subject){0});
}

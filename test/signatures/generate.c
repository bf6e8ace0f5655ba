// Makes a signature and its types from a seed.
#include "test/signatures/signatures.h"

typedef struct {
    uint64_t state;
    unsigned seed, type_count;
    unsigned omitted; // shapes
    ARRAY(const Type *) defined;
} Generator;

#define INTEGER(c_name, bytes)                                                                                         \
    { .name = (c_name), KIND_INTEGER, bytes, bytes }
#define SCALAR(c_name, bytes, shape)                                                                                   \
    { .name = (c_name), KIND_SCALAR, bytes, bytes, shape }
#define COMPLEX(part, bytes, shape)                                                                                    \
    { .name = "_Complex " part, KIND_SCALAR, 2 * (bytes), bytes, shape }

static const Type lane_integers[] = {
    INTEGER("signed char", 1), INTEGER("unsigned char", 1),
    INTEGER("short", 2),       INTEGER("unsigned short", 2),
    INTEGER("int", 4),         INTEGER("unsigned", 4),
    SCALAR("long long", 8, 0), SCALAR("unsigned long long", 8, 0),
};
static const Type floats[] = {
    SCALAR("float", 4, 0),  SCALAR("float", 4, 0),    SCALAR("double", 8, 0),
    SCALAR("double", 8, 0), SCALAR("_Float16", 2, 0), SCALAR("__bf16", 2, SHAPE_BFLOAT),
};
// write.c defines the enums.
static const Type other_scalars[] = {
    INTEGER("_Bool", 1),
    INTEGER("_Bool", 1),
    INTEGER("char", 1),
    INTEGER("enum plain", 4),
    INTEGER("enum tiny", 1),
    SCALAR("long", 8, 0),
    SCALAR("void *", 8, 0),
    SCALAR("__int128", 16, SHAPE_INT128),
    SCALAR("unsigned __int128", 16, SHAPE_INT128),
    COMPLEX("float", 4, 0),
    COMPLEX("double", 8, 0),
    COMPLEX("_Float16", 2, 0),
    COMPLEX("short", 2, 0),
    COMPLEX("long long", 8, 0),
};

static unsigned below(Generator *generator, unsigned limit) {
    uint64_t bits = generator->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (unsigned)(bits >> 32) % limit;
}

static bool one_in(Generator *generator, unsigned count) { return !below(generator, count); }

#define PICK(generator, array) (&(array)[below(generator, COUNT_OF(array))])

static unsigned padded(unsigned size, unsigned alignment) { return (size + alignment - 1) / alignment * alignment; }

static Type *new_type(Generator *generator, Kind kind, const char *prefix) {
    Type *type = NEW_ZEROED(&arena, Type, 1);
    *type = (Type){.name = format("%s%u_%u", prefix, generator->seed, generator->type_count++), kind, .alignment = 1};
    return type;
}

static const Type *define(Generator *generator, Type *type, const char *definition) {
    type->definition = definition;
    PUSH(&arena, generator->defined, type);
    return type;
}

static const Type *random_scalar(Generator *generator) {
    switch (below(generator, 3)) {
    case 0: return PICK(generator, lane_integers);
    case 1: return PICK(generator, floats);
    default: return PICK(generator, other_scalars);
    }
}

// `size` is that of a GNU vector, or 0 for any vector.
static const Type *random_vector(Generator *generator, unsigned size) {
    static const unsigned sizes[] = {1, 2, 4, 4, 8, 8, 8, 16, 16, 16, 32, 32, 64},
                          odd_counts[] = {3, 3, 3, 5, 6, 7, 12};
    const Type *lane = one_in(generator, 2) ? PICK(generator, floats) : PICK(generator, lane_integers);
    Type *type = new_type(generator, KIND_VECTOR, "v");
    bool is_odd = !size && one_in(generator, 4);
    type->lane_bytes = is_odd ? *PICK(generator, odd_counts) * lane->size : size ? size : *PICK(generator, sizes);
    for (type->size = lane->size; type->size < type->lane_bytes;) type->size *= 2;
    if (type->lane_bytes < lane->size) type->lane_bytes = lane->size;
    type->alignment = type->size;
    type->shapes = lane->shapes | SHAPE_VECTOR;
    if (type->lane_bytes == 6 && lane->kind != KIND_INTEGER) type->shapes |= SHAPE_THREE_HALVES;
    if (lane->shapes & SHAPE_BFLOAT)
        type->shapes |= SHAPE_BFLOAT_VECTOR;
    else if (type->size == 8 && lane->size == 8)
        type->shapes |= strcmp(lane->name, "double") ? SHAPE_LONE_LONG : SHAPE_LONE_DOUBLE;
    else if (type->size == 8 || type->size == 16)
        type->shapes |= SHAPE_SHORT_VECTOR;
    const char *attribute =
        is_odd ? format("ext_vector_type(%u)", type->lane_bytes / lane->size) : format("vector_size(%u)", type->size);
    return define(generator, type, format("typedef %s %s __attribute__((%s));\n", lane->name, type->name, attribute));
}

static const Type *random_record(Generator *generator, const Type *only, unsigned depth);

static Member random_bit_field(Generator *generator) {
    Member member = {one_in(generator, 8) ? &other_scalars[0] : PICK(generator, lane_integers), .is_bit_field = true};
    member.is_unnamed = one_in(generator, 5);
    member.count = member.type == &other_scalars[0] ? 1 : 1 + below(generator, 8 * member.type->size);
    if (member.is_unnamed && one_in(generator, 2)) member.count = 0;
    return member;
}

// A homogeneous record has members of the type `only`, but for a rare one that may or may not spoil it.
static Member random_member(Generator *generator, const Type *only, unsigned depth) {
    Member member = {.type = only};
    if (depth < 2 && one_in(generator, 6)) {
        member.type = random_record(generator, only, depth + 1);
    } else if (!only || one_in(generator, 16)) {
        if (one_in(generator, only ? 3 : 6)) return random_bit_field(generator);
        member.type = one_in(generator, 7) ? random_vector(generator, 0) : random_scalar(generator);
    } else if (only->kind == KIND_VECTOR && only->lane_bytes == only->size && one_in(generator, 4)) {
        member.type = random_vector(generator, only->size);
    }
    member.is_array = one_in(generator, 5);
    if (member.is_array) member.count = one_in(generator, 12) ? 0 : 1 + below(generator, 4);
    return member;
}

static void add_member(Generator *generator, Type *record, Member member, bool is_union, Text *text) {
    unsigned alignment = member.type->alignment, size = member.type->size * (member.is_array ? member.count : 1);
    text_format(text, " %s", member.type->name);
    if (!member.is_unnamed) text_format(text, " m%u", record->member_count);
    if (member.is_array) text_format(text, "[%u]", member.count);
    if (member.is_bit_field) {
        text_format(text, " : %u", member.count);
    } else if (one_in(generator, 24)) {
        unsigned asked = 4U << below(generator, 4);
        text_format(text, " __attribute__((aligned(%u)))", asked);
        if (asked > alignment) alignment = asked;
    }
    text_char(text, ';');
    unsigned end = is_union ? size : padded(record->size, alignment) + size;
    if (end > record->size) record->size = end;
    if (alignment > record->alignment) record->alignment = alignment;
    record->shapes |= member.type->shapes & ~SHAPE_DATA;
    if (size && !member.is_unnamed && (member.type->kind != KIND_RECORD || member.type->shapes & SHAPE_DATA))
        record->shapes |= SHAPE_DATA;
    if (member.is_bit_field && member.type->size > 4) record->shapes |= SHAPE_LONG_BIT_FIELD;
    if (size && !member.is_bit_field && member.type->kind < KIND_VECTOR) record->shapes |= SHAPE_SCALAR;
    record->members[record->member_count++] = member;
}

static const Type *random_record(Generator *generator, const Type *only, unsigned depth) {
    static const unsigned counts[] = {0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, MAX_MEMBERS};
    bool is_union = one_in(generator, 6);
    Type *type = new_type(generator, KIND_RECORD, is_union ? "union u" : "struct s");
    Text text = {.arena = &arena};
    text_format(&text, "%s {", type->name);
    for (unsigned count = *PICK(generator, counts); type->member_count < count;)
        add_member(generator, type, random_member(generator, only, depth), is_union, &text);
    text_string(&text, " }");
    if (one_in(generator, 10)) text_string(&text, " __attribute__((packed))");
    if (one_in(generator, 8)) {
        unsigned asked = 8U << below(generator, 4);
        text_format(&text, " __attribute__((aligned(%u)))", asked);
        if (asked > type->alignment) type->alignment = asked;
    }
    text_string(&text, ";\n");
    type->size = padded(type->size, type->alignment);
    if (is_union && type->size > 16 && type->shapes & SHAPE_VECTOR) type->shapes |= SHAPE_VECTOR_UNION;
    unsigned kinds = type->shapes & (SHAPE_LONE_LONG | SHAPE_LONE_DOUBLE | SHAPE_SHORT_VECTOR | SHAPE_BFLOAT_VECTOR);
    if (kinds & (kinds - 1) && !(type->shapes & SHAPE_SCALAR)) type->shapes |= SHAPE_MIXED_VECTORS;
    if (type->shapes & SHAPE_THREE_HALVES && !(type->shapes & SHAPE_SCALAR))
        type->shapes |= SHAPE_RECORD_OF_THREE_HALVES;
    if (type->size && !(type->shapes & SHAPE_DATA)) type->shapes |= SHAPE_PADDING;
    return define(generator, type, text_finish(&text));
}

static const Type *any_type(Generator *generator) {
    unsigned choice = below(generator, 20);
    if (choice < 6) return random_scalar(generator);
    if (choice < 10) return random_vector(generator, 0);
    if (choice < 15) return random_record(generator, NULL, 0);
    if (choice < 18) return random_record(generator, PICK(generator, floats), 0);
    return random_record(generator, random_vector(generator, one_in(generator, 4) ? 0 : 8U << below(generator, 2)), 0);
}

typedef enum { WANTS_ANY, WANTS_INTEGER, WANTS_FLOAT } Wish;

// The caller's own front end widens these, so the back end never sees them after the dots.
static bool is_promoted(const Type *type) {
    return (type->kind == KIND_INTEGER && strcmp(type->name, "int") != 0) || !strcmp(type->name, "float");
}

static const Type *usable_type(Generator *generator, Wish wish, unsigned also_omitted, bool is_unnamed) {
    for (uint32_t defined = generator->defined.count;; generator->defined.count = defined) {
        const Type *type = wish == WANTS_INTEGER ? PICK(generator, lane_integers)
                           : wish == WANTS_FLOAT ? PICK(generator, floats)
                                                 : any_type(generator);
        if (type->size > SLOT_SIZE || type->shapes & (generator->omitted | also_omitted)) continue;
        if (!is_unnamed || !is_promoted(type)) return type;
    }
}

// Half of the signatures use up some or all of each register file, mostly before the arguments of interest.
static unsigned plan_arguments(Generator *generator, Wish *wishes) {
    unsigned count = 0;
    if (one_in(generator, 2)) {
        unsigned integers = below(generator, 10), reals = below(generator, 11);
        while (integers + reals) {
            bool is_integer = below(generator, integers + reals) < integers;
            wishes[count++] = is_integer ? WANTS_INTEGER : WANTS_FLOAT;
            --*(is_integer ? &integers : &reals);
        }
    }
    for (unsigned more = below(generator, MAX_ARGUMENTS - 18); more--;) wishes[count++] = WANTS_ANY;
    if (count && one_in(generator, 2)) {
        Wish *early = &wishes[below(generator, count)], last = wishes[count - 1];
        wishes[count - 1] = *early;
        *early = last;
    }
    return count;
}

static const char *describe(const Generator *generator, const Signature *signature) {
    Text text = {.arena = &arena};
    FOR_EACH (const Type *, type, generator->defined) text_string(&text, (*type)->definition);
    text_format(&text, "typedef %s f%u(", signature->result ? signature->result->name : "void", signature->seed);
    for (unsigned i = 0; i < signature->named_count; i++)
        text_format(&text, "%s%s a%u", i ? ", " : "", signature->arguments[i]->name, i);
    text_string(&text, signature->is_variadic ? ", ...); //" : signature->count ? ");" : "void);");
    for (unsigned i = signature->named_count; i < signature->count; i++)
        text_format(&text, " %s a%u;", signature->arguments[i]->name, i);
    text_char(&text, '\n');
    return text_finish(&text);
}

Signature generate_signature(const Options *options, unsigned seed) {
    const Target *target = options->target;
    Generator generator = {.state = (uint64_t)seed << 32, seed, .omitted = target->omitted};
    unsigned omitted_from_variadic =
        target->omitted_from_variadic | (options->uses_llc ? target->omitted_from_llc_variadic : 0);
    Wish wishes[MAX_ARGUMENTS];
    unsigned planned = plan_arguments(&generator, wishes);
    Signature signature = {seed, .count = planned < options->max_arguments ? planned : options->max_arguments};
    signature.is_variadic = signature.count && one_in(&generator, 5);
    signature.named_count =
        signature.is_variadic && !one_in(&generator, 4) ? 1 + below(&generator, signature.count) : signature.count;
    for (unsigned i = 0; i < signature.count; i++) {
        // va_start is undefined after a parameter of a type that would be promoted.
        bool is_unnamed = i >= signature.named_count,
             is_near_dots = signature.is_variadic && i + 1 >= signature.named_count;
        const Type *type = usable_type(&generator, wishes[planned - signature.count + i],
                                       is_unnamed ? omitted_from_variadic : 0, is_near_dots);
        signature.arguments[i] = type;
        if (type->kind >= KIND_VECTOR && one_in(&generator, 3)) signature.read_in_place |= 1U << i;
    }
    if (!one_in(&generator, 12)) signature.result = usable_type(&generator, WANTS_ANY, 0, false);
    signature.source = describe(&generator, &signature);
    return signature;
}

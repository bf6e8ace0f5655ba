// Types, and their layout in memory.
#include "ir/llvm/state.h"

#include <stdio.h>

static const uint64_t max_size = UINT64_C(1) << 48;

LlvmTypeName ll_type_name(const Reader *reader, LlvmType type) {
    static const char *const names[LANE_KINDS] = {[LANE_VOID] = "void", [LANE_F16] = "half",   [LANE_BF16] = "bfloat",
                                                  [LANE_F32] = "float", [LANE_F64] = "double", [LANE_PTR] = "ptr"};
    char integer[12];
    snprintf(integer, sizeof integer, "i%u", type.bits);
    const char *lane = is_integer(type.held) ? integer : names[lane_of(type.held)];
    if (is_aggregate(type)) lane = aggregate_of(reader, type)->is_array ? "an array" : "a struct";
    if (is_long_float(reader, type)) lane = ll_keywords[aggregate_of(reader, type)->long_float].spelling;
    LlvmTypeName name;
    if (is_scalable(type.held))
        snprintf(name.text, sizeof name.text, "<vscale x %u x %s>", ll_least_lanes(reader, type.held), lane);
    else if (is_vector(type.held))
        snprintf(name.text, sizeof name.text, "<%u x %s>", lane_count(type.held), lane);
    else
        snprintf(name.text, sizeof name.text, "%s", lane);
    return name;
}

static void set_pointer_bits(Reader *reader, unsigned long bits, const char *source) {
    unsigned known = reader->module->pointer_bits;
    if (bits != 32 && bits != 64) REFUSE_TOKEN(reader, "%lu-bit pointers are not supported", bits);
    if (known && known != bits)
        REFUSE_TOKEN(reader, "the %s has %lu-bit pointers, but the target has %u-bit pointers", source, bits, known);
    reader->module->pointer_bits = (unsigned)bits;
}

void ll_read_data_layout(Reader *reader) {
    const Token *token = peek(reader);
    if (!token->length) return;
    unsigned long pointer = 64;
    PUSH(reader->arena, reader->alignments, (AlignmentRule){'i', 64, 4}); // LLVM's default
    for (const char *at = token->name; *at != '"'; at += *at == '-') {
        char kind = *at++;
        uint64_t first, second = 0, third = 0;
        at = scan_digits(at, &first);
        if (*at == ':') at = scan_digits(at + 1, &second);
        if (*at == ':') at = scan_digits(at + 1, &third);
        if (kind == 'E') REFUSE_TOKEN(reader, "big-endian data layouts are not supported");
        if (kind == 'p' && !first) pointer = second;
        if (kind == 'p' && !first && third && third != second)
            REFUSE_TOKEN(reader, "a data layout in which pointers are not aligned to their size is not supported");
        if (kind == 'a' && second > 8) REFUSE_TOKEN(reader, "a data layout that aligns all structs is not supported");
        if (kind == 'i' || kind == 'f' || kind == 'v') {
            if (!is_power_of_two(second / 8) || second > 1 << 16 || reader->alignments.count > 64)
                REFUSE_TOKEN(reader, "this data layout is malformed");
            PUSH(reader->arena, reader->alignments, (AlignmentRule){kind, (uint32_t)first, (uint32_t)second / 8});
        }
        while (*at != '-' && *at != '"') at++;
    }
    set_pointer_bits(reader, pointer, "data layout");
}

// Only an architecture that spells out its width says anything here; the data layout always does.
void ll_read_triple(Reader *reader) {
    const char *name = peek(reader)->name;
    size_t length = strcspn(name, "-\"");
    if (!reader->platform.source) ll_set_platform(reader, peek(reader)); // it did not start its line
    if (reader->alignments.count || length < 2) return;
    if (!memcmp(name + length - 2, "eb", 2) || !memcmp(name + length - 2, "be", 2))
        REFUSE_TOKEN(reader, "big-endian architectures are not supported");
    const char *ending = name + length - 2;
    if (!memcmp(ending, "64", 2)) set_pointer_bits(reader, 64, "triple");
    if (!memcmp(ending, "32", 2) || !memcmp(ending, "86", 2)) set_pointer_bits(reader, 32, "triple");
}

static uint64_t stored_bytes(const Reader *reader, LlvmType type) {
    uint64_t bits = is_pointer(type.held) ? pointer_bits(reader->module) : type.bits;
    return (bits * ll_least_lanes(reader, type.held) + 7) / 8;
}

uint32_t ll_alignment_of(const Reader *reader, LlvmType type) {
    if (is_aggregate(type)) return aggregate_of(reader, type)->alignment;
    uint32_t natural = (uint32_t)ceil_power_of_two(stored_bytes(reader, type));
    char kind = is_vector(type.held) ? 'v' : is_integer(type.held) ? 'i' : is_float(type.held) ? 'f' : 'p';
    if (kind == 'i' && natural > 16) natural = 16;
    // A rule for vectors holds only for its exact size.
    uint64_t bits = (kind == 'v' ? stored_bytes(reader, type) : natural) * 8;
    for (uint32_t i = reader->alignments.count; i--;) {
        const AlignmentRule *rule = &reader->alignments.items[i];
        if (rule->kind == kind && rule->bits == bits) return rule->alignment;
    }
    bool follows_i64 = kind == 'i' && natural == 16 && reader->alignments.count;
    return follows_i64 ? ll_alignment_of(reader, plain_type(LANE_I64)) : natural;
}

static bool has_scalable(const Reader *reader, LlvmType type) {
    return is_aggregate(type) ? aggregate_of(reader, type)->has_scalable : is_scalable(type.held);
}

void ll_require_size(Reader *reader, LlvmType type) {
    if (has_scalable(reader, type)) REFUSE(reader, "a scalable vector is not supported where a fixed size is needed");
}

uint64_t ll_size_of(Reader *reader, LlvmType type) {
    ll_require_size(reader, type);
    if (is_aggregate(type)) return aggregate_of(reader, type)->size;
    uint64_t bytes = stored_bytes(reader, type);
    return is_power_of_two(bytes) ? bytes : round_up(bytes, ll_alignment_of(reader, type));
}

uint32_t ll_read_alignment(Reader *reader) {
    const char *at = peek(reader)->start;
    uint64_t alignment = read_count(reader);
    if (!is_power_of_two(alignment)) ll_fail_at(&reader->lexer, at, "an alignment must be a power of two");
    return (uint32_t)min_of((int64_t)alignment, 1 << 30);
}

uint32_t ll_read_wanted_alignment(Reader *reader) {
    if (peek(reader)->kind == TOKEN_INTEGER && peek(reader)->number > MAX_DATA_ALIGNMENT)
        REFUSE_TOKEN(reader, "an alignment of more than 1 GiB is not supported");
    return ll_read_alignment(reader);
}

static uint32_t count_parts(const Reader *reader, LlvmType type) {
    return is_aggregate(type) ? aggregate_of(reader, type)->part_count : limb_count(type);
}

uint32_t ll_part_count(const Reader *reader, LlvmType type) {
    uint32_t count = count_parts(reader, type);
    if (count > MAX_PARTS) REFUSE(reader, "a struct or array value of more than %d parts is not supported", MAX_PARTS);
    return count;
}

Member ll_member(Reader *reader, LlvmType type, uint64_t index) {
    if (!is_aggregate(type)) ll_fail_type(reader, type, "a struct or array");
    const Aggregate *aggregate = aggregate_of(reader, type);
    if (index >= aggregate->count) REFUSE(reader, "the struct or array has no member %llu", (unsigned long long)index);
    if (!aggregate->is_array) return aggregate->members[index];
    LlvmType element = aggregate->members->type;
    return (Member){element, index * ll_size_of(reader, element), (uint32_t)index * count_parts(reader, element)};
}

static void list_parts(Reader *reader, LlvmType type) {
    Aggregate *aggregate = aggregate_of(reader, type);
    Member *parts = NEW_ARRAY(reader->arena, Member, ll_part_count(reader, type)), *next = parts;
    enter_nesting(reader);
    for (uint64_t i = 0; i < aggregate->count; i++) {
        Member member = ll_member(reader, type, i);
        for (uint32_t part = 0; part < count_parts(reader, member.type); part++, next++) {
            *next = ll_part(reader, member.type, part);
            next->offset += member.offset;
        }
    }
    aggregate->parts = parts;
    reader->nesting--;
}

Member ll_part(Reader *reader, LlvmType type, uint32_t index) {
    if (!is_aggregate(type))
        return (Member){{type.held, (uint32_t)min_of(type.bits - index * 64, 64)}, index * UINT64_C(8), index};
    if (!aggregate_of(reader, type)->parts) list_parts(reader, type);
    return aggregate_of(reader, type)->parts[index];
}

typedef enum { FORM_STRUCT, FORM_PACKED, FORM_ARRAY, FORM_LONG_FLOAT } AggregateForm;

static void note_member(const Reader *reader, Aggregate *aggregate, LlvmType member) {
    const Aggregate *inner = is_aggregate(member) ? aggregate_of(reader, member) : NULL;
    aggregate->has_array |= aggregate->is_array || (inner && inner->has_array);
    aggregate->has_fp80 |= inner && inner->has_fp80;
    aggregate->has_fp128 |= inner && inner->has_fp128;
    if (aggregate->is_array && same_type(member, plain_type(LANE_I8))) aggregate->longest_buffer = aggregate->count;
    if (!aggregate->is_array && inner && inner->longest_buffer > aggregate->longest_buffer)
        aggregate->longest_buffer = inner->longest_buffer;
}

static Aggregate *lay_out(Reader *reader, AggregateForm form, const LlvmType *types, uint32_t count, uint64_t repeats) {
    Aggregate *aggregate = NEW_ARRAY(reader->arena, Aggregate, 1);
    *aggregate = (Aggregate){.is_array = form == FORM_ARRAY,
                             .count = count * repeats,
                             .alignment = 1,
                             .members = NEW_ARRAY(reader->arena, Member, count)};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t alignment = form == FORM_PACKED ? 1 : ll_alignment_of(reader, types[i]);
        aggregate->has_scalable |= has_scalable(reader, types[i]);
        uint64_t offset = round_up(aggregate->size, alignment),
                 size = aggregate->has_scalable ? 0 : ll_size_of(reader, types[i]);
        if (offset > max_size || (size && repeats > max_size / size)) REFUSE(reader, "this type is too large");
        int64_t parts = count_parts(reader, types[i]) * min_of((int64_t)repeats, MAX_PARTS + 1);
        aggregate->members[i] = (Member){types[i], offset, aggregate->part_count};
        aggregate->size = offset + size * repeats;
        aggregate->has_wide_vector |= is_aggregate(types[i]) ? aggregate_of(reader, types[i])->has_wide_vector
                                                             : is_wide(types[i]) && is_vector(types[i].held);
        note_member(reader, aggregate, types[i]);
        aggregate->alignment = (uint32_t)max_of(aggregate->alignment, alignment);
        aggregate->part_count = (uint32_t)min_of(aggregate->part_count + parts, MAX_PARTS + 1);
    }
    aggregate->size = round_up(aggregate->size, aggregate->alignment);
    return aggregate;
}

// Takes the members off the type stack. Aggregates that are built alike are one type.
static LlvmType make_aggregate(Reader *reader, AggregateForm form, uint32_t first, uint64_t repeats) {
    if (repeats > max_size) REFUSE(reader, "this type is too large");
    uint32_t count = reader->type_stack.count - first;
    PUSH(reader->arena, reader->type_stack, (LlvmType){(uint32_t)(repeats >> 32) << 2 | form, (uint32_t)repeats});
    const LlvmType *types = reader->type_stack.items + first;
    uint32_t id = intern(&reader->aggregate_keys, reader->arena, types, (count + 1) * sizeof *types);
    if (id > reader->aggregates.count)
        PUSH(reader->arena, reader->aggregates, lay_out(reader, form, types, count, repeats));
    reader->type_stack.count = first;
    return (LlvmType){LANE_VOID, id};
}

static void push_member(Reader *reader) {
    enter_nesting(reader);
    LlvmType member = read_type(reader);
    PUSH(reader->arena, reader->type_stack, member);
    reader->nesting--;
}

static LlvmType read_struct(Reader *reader, AggregateForm form) {
    uint32_t first = reader->type_stack.count;
    expect(reader, '{');
    if (peek(reader)->kind != '}') {
        do push_member(reader);
        while (accept(reader, ','));
    }
    expect(reader, '}');
    return make_aggregate(reader, form, first, 1);
}

static LlvmType read_array(Reader *reader) {
    uint32_t first = reader->type_stack.count;
    expect(reader, '[');
    uint64_t count = read_count(reader);
    expect_keyword(reader, KEYWORD_X);
    push_member(reader);
    expect(reader, ']');
    return make_aggregate(reader, FORM_ARRAY, first, count);
}

LlvmType ll_array_of(Reader *reader, LlvmType element, uint64_t count) {
    PUSH(reader->arena, reader->type_stack, element);
    return make_aggregate(reader, FORM_ARRAY, reader->type_stack.count - 1, count);
}

LlvmType ll_pair_of(Reader *reader, LlvmType first, LlvmType second) {
    PUSH(reader->arena, reader->type_stack, first);
    PUSH(reader->arena, reader->type_stack, second);
    return make_aggregate(reader, FORM_STRUCT, reader->type_stack.count - 2, 1);
}

// An fp128 is held in a vector, which is also how it is passed.
static LlvmType read_long_float_type(Reader *reader) {
    Keyword keyword = peek(reader)->keyword;
    uint32_t first = reader->type_stack.count, bits = keyword == KEYWORD_FP80 ? 80 : 128;
    advance(reader);
    PUSH(reader->arena, reader->type_stack, plain_type(bits == 80 ? LANE_I64 : vector_of(LANE_I64, 2)));
    if (bits == 80) PUSH(reader->arena, reader->type_stack, plain_type(LANE_I16));
    LlvmType type = make_aggregate(reader, FORM_LONG_FLOAT, first, 1);
    Aggregate *aggregate = aggregate_of(reader, type);
    aggregate->long_float = keyword;
    aggregate->has_fp80 = bits == 80;
    aggregate->has_fp128 = bits == 128;
    aggregate->alignment = 16;
    FOR_EACH (const AlignmentRule, rule, reader->alignments)
        if (rule->kind == 'f' && rule->bits == bits) aggregate->alignment = rule->alignment;
    aggregate->size = round_up(bits / 8, aggregate->alignment);
    return type;
}

void ll_refuse_long_float(Reader *reader, LlvmType type) {
    if (is_long_float(reader, type))
        REFUSE(reader, "computing with %s is not supported", ll_type_name(reader, type).text);
}

// After 0xK comes the exponent first, and after 0xL the lower word.
void ll_read_long_float(Reader *reader, LlvmType type, uint64_t words[2]) {
    const Token *token = peek(reader);
    bool is_fp80 = aggregate_of(reader, type)->has_fp80;
    const char *digits = token->start;
    unsigned count = is_fp80 ? 20 : 32;
    bool is_right =
        token->kind == TOKEN_FLOAT && token->length == count + 3 && skip_text(&digits, is_fp80 ? "0xK" : "0xL");
    words[0] = words[1] = 0;
    for (unsigned i = 0; is_right && i < count; i++) {
        uint64_t *word = &words[is_fp80 ? i < 4 : i >= 16];
        is_right = hex_digit(digits[i]) < 16;
        *word = *word << 4 | hex_digit(digits[i]);
    }
    if (!is_right) ll_fail_expecting(&reader->lexer, is_fp80 ? "0xK and 20 digits" : "0xL and 32 digits");
    advance(reader);
}

LlvmType ll_with_bits(Reader *reader, LlvmType shape, unsigned bits) {
    if (!bits || bits > MAX_INTEGER_BITS)
        REFUSE(reader, "i%u is not supported: an integer has 1 to %d bits", bits, MAX_INTEGER_BITS);
    return (LlvmType){with_integer_lanes(shape.held, bits), bits};
}

static LlvmType read_vector(Reader *reader) {
    bool scales = accept_keyword(reader, KEYWORD_VSCALE);
    if (scales) expect_keyword(reader, KEYWORD_X);
    uint64_t count = read_count(reader);
    if (scales) {
        ll_choose_vscale(reader);
        reader->has_read_scalable = true;
        scales = !reader->vscale;
        if (!scales && count <= MAX_LANES) count *= reader->vscale;
    }
    if (!count || count > MAX_LANES)
        REFUSE(reader, "a vector of %llu lanes is not supported: the limit is %d", (unsigned long long)count,
               MAX_LANES);
    expect_keyword(reader, KEYWORD_X);
    enter_nesting(reader);
    LlvmType lane = read_type(reader);
    reader->nesting--;
    if (is_aggregate(lane) || is_vector(lane.held))
        REFUSE(reader, "vectors of %s are not supported", ll_type_name(reader, lane).text);
    if (count * lane.bits > MAX_VECTOR_BITS)
        REFUSE(reader, "a vector of %llu bits is not supported: the limit is %d",
               (unsigned long long)(count * lane.bits), MAX_VECTOR_BITS);
    if (!scales) return (LlvmType){vector_of(lane.held, (unsigned)count), lane.bits};
    if (reader->keeps_scalable) {
        count *= reader->vscale_unit;
        if (count > MAX_SCALED_LANES || is_wide(lane)) REFUSE(reader, "this scalable vector is not supported");
        return (LlvmType){scalable_of(lane.held, (unsigned)count), lane.bits};
    }
    if (reader->scalable_lanes != count)
        REFUSE(reader, "scalable vectors of both vscale x %u and vscale x %u lanes are not supported",
               reader->scalable_lanes, (unsigned)count);
    return (LlvmType){scalable_of(lane.held, 0), lane.bits};
}

NamedType *ll_named_type(Reader *reader, const char *name, size_t length) {
    uint32_t id = intern(&reader->type_names, reader->arena, name, length);
    EXTEND(reader->arena, reader->named_types, id);
    return &reader->named_types.items[id - 1];
}

static LlvmType read_named_type(Reader *reader) {
    Token name = *peek(reader);
    NamedType named = *ll_named_type(reader, name.name, name.length);
    advance(reader);
    reader->has_read_scalable |= named.is_scalable;
    if (named.is_read || peek(reader)->kind == '*') return named.type;
    if (!named.definition.at)
        ll_fail_at(&reader->lexer, name.start, "expected a type, but %%%.*s is not one", shown_length(&name),
                   name.name);
    Position after = position_of(reader);
    ll_seek(&reader->lexer, named.definition);
    enter_nesting(reader);
    bool had_read_scalable = reader->has_read_scalable;
    reader->has_read_scalable = false;
    named.type = read_type(reader);
    named.is_read = true;
    named.is_scalable = reader->has_read_scalable;
    reader->has_read_scalable |= had_read_scalable;
    reader->nesting--;
    ll_seek(&reader->lexer, after);
    *ll_named_type(reader, name.name, name.length) = named;
    return named.type;
}

static inline LlvmType read_base_type(Reader *reader) {
    const Token *token = peek(reader);
    LlvmType type;
    switch (token->kind) {
    case TOKEN_INTEGER_TYPE:
        type = token->number - 1 < 64 ? integer_type((unsigned)token->number)
                                      : ll_with_bits(reader, plain_type(LANE_I64), (unsigned)token->number);
        advance(reader);
        return type;
    case TOKEN_VECTOR_TYPE:
        type = plain_type((Type)token->number);
        advance(reader);
        return type;
    case '<':
        advance(reader);
        type = token->kind == '{' ? read_struct(reader, FORM_PACKED) : read_vector(reader);
        expect(reader, '>');
        return type;
    case '{': return read_struct(reader, FORM_STRUCT);
    case '[': return read_array(reader);
    case TOKEN_LOCAL: return read_named_type(reader);
    default:
        if (!is_keyword_in(reader, KEYWORD_VOID, KEYWORD_TARGET)) ll_fail_expecting(&reader->lexer, "a type");
        if (token->keyword == KEYWORD_FP80 || token->keyword == KEYWORD_FP128) return read_long_float_type(reader);
        if (token->keyword > KEYWORD_PTR)
            REFUSE_TOKEN(reader, "the type %s is not supported", ll_keywords[token->keyword].spelling);
        type = plain_type(ll_keywords[token->keyword].meaning);
        advance(reader);
        return type;
    }
}

static void read_parameter_types(Reader *reader) {
    uint32_t commas = 0;
    reader->named_parameters = UINT32_MAX;
    while (!accept(reader, ')')) {
        commas += peek(reader)->kind == ',';
        if (peek(reader)->keyword == KEYWORD_ELLIPSIS) reader->named_parameters = commas;
        ll_skip_group(&reader->lexer);
    }
}

LlvmType ll_read_type_or_void(Reader *reader) {
    LlvmType type = read_base_type(reader);
    for (;;) {
        if (accept(reader, '(')) {
            read_parameter_types(reader);
        } else if (accept(reader, '*')) {
            type = plain_type(LANE_PTR);
            reader->named_parameters = UINT32_MAX;
        } else if (accept_keyword(reader, KEYWORD_ADDRSPACE)) {
            expect(reader, '(');
            if (read_count(reader)) REFUSE(reader, "address spaces (addrspace) are not supported");
            expect(reader, ')');
        } else {
            return type;
        }
    }
}

LlvmType ll_read_any_type(Reader *reader) {
    const char *at = peek(reader)->start;
    LlvmType type = ll_read_type_or_void(reader);
    if (is_void(type)) ll_fail_at(&reader->lexer, at, "no value has the type void");
    return type;
}

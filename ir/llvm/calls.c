// Attributes, function headers and calls.
#include "ir/llvm/intrinsics.h"

#include <stdlib.h>

enum { MAX_RECORD_MEMBERS = 4, MAX_BYVAL_BYTES = 1 << 27 };

// Conventions that put arguments elsewhere than the platform's C does.
static bool is_foreign_convention(const Token *word) {
    return spells(word, "win64cc") || (word->length > 6 && !memcmp(word->name + word->length - 6, "callcc", 6));
}

static void read_attribute(Reader *reader, Attributes *attributes) {
    const Token *word = peek(reader);
    Keyword keyword = word->keyword;
    unsigned meaning = ll_keywords[keyword].meaning;
    if ((keyword >= KEYWORD_INALLOCA && keyword <= KEYWORD_SWIFTERROR) || (!keyword && is_foreign_convention(word)))
        REFUSE_TOKEN(reader, "%.*s is not supported", shown_length(word), word->name);
    if (keyword == KEYWORD_THREAD_LOCAL) REFUSE_TOKEN(reader, "thread-local data (thread_local) is not supported");
    if (keyword == KEYWORD_ADDRSPACE) REFUSE_TOKEN(reader, "address spaces (addrspace) are not supported");
    if (!keyword && spells(word, "alignstack")) {
        advance(reader);
        expect(reader, '(');
        attributes->alignment = ll_read_alignment(reader);
        expect(reader, ')');
        return;
    }
    advance(reader);
    switch (keyword) {
    case KEYWORD_ALIGN: attributes->alignment = ll_read_alignment(reader); return;
    case KEYWORD_ZEROEXT:
    case KEYWORD_SIGNEXT: attributes->extension = (uint8_t)meaning; return;
    case KEYWORD_BYVAL:
        attributes->flags |= FLAG_BYVAL;
        expect(reader, '(');
        attributes->copied = read_type(reader);
        expect(reader, ')');
        return;
    case KEYWORD_NOALIAS:
    case KEYWORD_SRET: attributes->flags |= meaning; break;
    case KEYWORD_HIDDEN: attributes->visibility = (uint8_t)meaning; break;
    case KEYWORD_NONE: break;
    default:
        if (!attributes->linkage) attributes->linkage = (uint8_t)meaning;
        attributes->is_elsewhere |= keyword >= KEYWORD_EXTERN_WEAK && keyword <= KEYWORD_AVAILABLE_EXTERNALLY;
    }
    if (peek(reader)->kind == '(') ll_skip_group(&reader->lexer);
}

Attributes ll_read_attributes(Reader *reader) {
    Attributes attributes = {0};
    for (const Token *token = peek(reader);;) {
        if (token->kind == TOKEN_STRING) {
            advance(reader);
            if (accept(reader, '=')) advance(reader);
        } else if (token->kind == TOKEN_WORD &&
                   (!token->keyword || is_keyword_in(reader, KEYWORD_PRIVATE, KEYWORD_ADDRSPACE))) {
            read_attribute(reader, &attributes);
        } else {
            return attributes;
        }
    }
}

Header ll_read_header(Reader *reader, Arena *arena) {
    Header header = {0};
    while (accept(reader, TOKEN_METADATA)) continue;
    header.result.attributes = ll_read_attributes(reader);
    header.result.type = ll_read_type_or_void(reader);
    header.result.name = *peek(reader);
    if (!accept(reader, TOKEN_GLOBAL)) ll_fail_expecting(&reader->lexer, "the name of a function");
    expect(reader, '(');
    if (accept(reader, ')')) return header;
    do {
        if (accept_keyword(reader, KEYWORD_ELLIPSIS)) break;
        Parameter parameter = {.type = read_type(reader)};
        parameter.attributes = ll_read_attributes(reader);
        if (peek(reader)->kind == TOKEN_LOCAL) {
            parameter.name = *peek(reader);
            advance(reader);
        }
        PUSH(arena, header.parameters, parameter);
    } while (accept(reader, ','));
    expect(reader, ')');
    return header;
}

LlvmType ll_passed_type(const Reader *reader, LlvmType type, const Attributes *attributes) {
    if (!attributes->extension || !is_integer(type.held) || is_vector(type.held) || is_wide(type)) return type;
    return plain_type(type.bits > 32 || (reader->machine && reader->machine->extends_to_64) ? LANE_I64 : LANE_I32);
}

Value ll_send(Reader *reader, Value value, const Attributes *attributes) {
    return ll_resize(reader, value, ll_passed_type(reader, value.type, attributes), attributes->extension == OP_SEXT);
}

// Code from other compilers leaves junk above an odd integer.
Value ll_receive(Reader *reader, Value passed, LlvmType type) {
    if (!same_type(passed.type, type)) return ll_resize(reader, passed, type, false);
    for (uint32_t i = 0; i < ll_part_count(reader, type); i++)
        parts_of(&passed)[i] = ll_wrap(reader, ll_part(reader, type, i).type, parts_of(&passed)[i]);
    return passed;
}

// Only vectors of 64 or 128 bits are members, and those of one size count as one type.
static bool are_homogeneous(Type a, Type b) {
    if (!is_vector(a) || !is_vector(b)) return a == b;
    return !is_mask(b) && type_bits(a) == type_bits(b) && (type_bits(a) == 64 || type_bits(a) == 128);
}

static bool has_empty_member(const Reader *reader, LlvmType type) {
    if (!is_aggregate(type)) return false;
    const Aggregate *aggregate = aggregate_of(reader, type);
    if (!aggregate->part_count) return true;
    for (uint64_t i = 0; i < (aggregate->is_array ? 1 : aggregate->count); i++)
        if (has_empty_member(reader, aggregate->members[i].type)) return true;
    return false;
}

// Front ends pass a small struct as an array of up to four registers' worth, or as an i128. LLVM does not keep
// one together that has an empty member, and `alignstack` may ask for less than the type has.
static void mark_record(Reader *reader, Node *first, LlvmType type, const Attributes *attributes) {
    uint32_t count = ll_part_count(reader, type);
    bool has_limit = !reader->machine || !reader->machine->groups_arguments;
    if ((has_limit && count > MAX_RECORD_MEMBERS) || (count == 1 && !attributes->alignment) ||
        has_empty_member(reader, type))
        return;
    Type member = ll_part(reader, type, 0).type.held;
    for (uint32_t i = 0; i < count; i++)
        if (!are_homogeneous(member, ll_part(reader, type, i).type.held)) return;
    first->flags |= FLAG_RECORD;
    uint32_t alignment = attributes->alignment ? attributes->alignment : ll_alignment_of(reader, type);
    first->aux = byval_aux(count, floor_log2((uint64_t)min_of(alignment, 16)));
}

void ll_mark_passed(Reader *reader, Node *node, LlvmType type, const Attributes *attributes) {
    if (type.held != LANE_PTR) {
        mark_record(reader, node, type, attributes);
        return;
    }
    node->flags |= attributes->flags;
    if (!(attributes->flags & FLAG_BYVAL)) return;
    uint64_t size = ll_size_of(reader, attributes->copied);
    uint32_t alignment = attributes->alignment ? attributes->alignment : ll_alignment_of(reader, attributes->copied);
    if (size > MAX_BYVAL_BYTES || alignment > 1 << 15) REFUSE(reader, "this byval argument is too large");
    node->aux = byval_aux((uint32_t)size, floor_log2(alignment));
}

Ref ll_call_by_name(Reader *reader, const char *name, const Ref *arguments, unsigned count) {
    Builder *builder = &reader->builder;
    Ref list = 0,
        callee = build_op(builder, OP_SYMBOL, LANE_PTR, 0, 0, 0, module_symbol(reader->module, name, strlen(name)));
    for (unsigned i = 0; i < count; i++) list = build_op(builder, OP_ARGUMENT, LANE_VOID, arguments[i], list, 0, 0);
    return build_op(builder, OP_CALL, LANE_VOID, callee, list, 0, 0);
}

Ref ll_call_result(Reader *reader, Ref call, Type type, unsigned index) {
    return build_op(&reader->builder, OP_RESULT, type, call, 0, 0, index);
}

static Argument read_argument(Reader *reader) {
    Argument argument = {0};
    if (accept_keyword(reader, KEYWORD_METADATA)) {
        const Token *token = peek(reader);
        if (token->kind == TOKEN_METADATA)
            argument.condition = ll_find_keyword(&reader->lexer, token->name, token->length);
        while (token->kind != ',' && token->kind != ')') ll_skip_group(&reader->lexer);
        return argument;
    }
    LlvmType type = read_type(reader);
    argument.attributes = ll_read_attributes(reader);
    argument.value = ll_read_value(reader, type);
    return argument;
}

static void read_arguments(Reader *reader) {
    reader->scope.arguments.count = 0;
    expect(reader, '(');
    if (peek(reader)->kind != ')') {
        do PUSH(reader->scratch, reader->scope.arguments, read_argument(reader));
        while (accept(reader, ','));
    }
}

// The closing parenthesis, and the attributes and operand bundles on its line.
static void finish_call(Reader *reader, bool is_open) {
    const Token *token = peek(reader);
    if (is_open) expect(reader, ')');
    while (token->kind == '#' && is_decimal_digit(*reader->lexer.next)) {
        advance(reader);
        advance(reader);
    }
    ll_read_attributes(reader);
    if (token->kind == '[') ll_skip_group(&reader->lexer);
}

// An attribute of the callee counts even if the call does not repeat it.
static void inherit(Attributes *attributes, const Attributes *declared) {
    if (!attributes->extension) attributes->extension = declared->extension;
    if (declared->flags & ~attributes->flags & FLAG_BYVAL) {
        attributes->copied = declared->copied;
        attributes->alignment = declared->alignment;
    }
    attributes->flags |= declared->flags;
}

static void inherit_from_header(Reader *reader, Global *callee, Attributes *result) {
    if (!callee->header_position.at) return;
    if (!callee->header) {
        Position here = position_of(reader);
        ll_seek(&reader->lexer, callee->header_position);
        Header header = ll_read_header(reader, reader->arena);
        callee->header = arena_copy(reader->arena, &header, sizeof header);
        ll_seek(&reader->lexer, here);
    }
    const Header *header = callee->header;
    inherit(result, &header->result.attributes);
    for (uint32_t i = 0; i < header->parameters.count && i < reader->scope.arguments.count; i++)
        inherit(&reader->scope.arguments.items[i].attributes, &header->parameters.items[i].attributes);
}

static Ref build_arguments(Reader *reader, uint32_t named_count) {
    Argument *arguments = reader->scope.arguments.items;
    Ref list = 0;
    for (uint32_t i = 0; i < reader->scope.arguments.count; i++) {
        if (is_void(arguments[i].value.type)) REFUSE(reader, "only an intrinsic takes metadata");
        Value value = ll_send(reader, arguments[i].value, &arguments[i].attributes);
        arguments[i].attributes.flags &= ~FLAG_NOALIAS;
        for (uint32_t part = 0; part < ll_part_count(reader, value.type); part++) {
            Node node = {.op = OP_ARGUMENT,
                         .flags = i >= named_count ? FLAG_VARIADIC : 0,
                         .args = {parts_of(&value)[part], list}};
            if (!part) ll_mark_passed(reader, &node, value.type, &arguments[i].attributes);
            list = build(&reader->builder, &node);
        }
    }
    return list;
}

static Value read_intrinsic_call(Reader *reader, Global *callee, LlvmType type, unsigned flags) {
    Token name = *peek(reader);
    if (!callee->intrinsic) ll_find_intrinsic(reader, callee, &name);
    advance(reader);
    bool is_dropped = !callee->intrinsic->build && is_void(type) && peek(reader)->kind == '(';
    if (is_dropped)
        ll_skip_group(&reader->lexer);
    else
        read_arguments(reader);
    finish_call(reader, !is_dropped);
    return is_dropped ? (Value){0} : ll_build_intrinsic(reader, callee, &name, type, flags & FAST_MATH_FLAGS);
}

// Empty assembly, which programs use to steer LLVM's optimizer, does nothing: an output is the input that is tied to
// it.
static Value read_assembly(Reader *reader, LlvmType type) {
    const Token *token = peek(reader);
    const char *start = token->start;
    do advance(reader);
    while (token->kind == TOKEN_WORD);
    if (token->kind != TOKEN_STRING || token->length)
        ll_fail_at(&reader->lexer, start, "inline assembly (asm) is not supported");
    advance(reader);
    expect(reader, ',');
    const char *constraint = token->name;
    if (!accept(reader, TOKEN_STRING)) ll_fail_expecting(&reader->lexer, "a string");
    read_arguments(reader);
    finish_call(reader, true);
    Value result = is_void(type) ? (Value){0} : ll_constant(reader, type, 0);
    for (uint32_t next = 0; *constraint != '"' && next < reader->scope.arguments.count;
         constraint += *constraint == ',') {
        if (is_decimal_digit(*constraint) && !is_void(type)) {
            Member output =
                is_aggregate(type) ? ll_member(reader, type, strtoul(constraint, NULL, 10)) : (Member){.type = type};
            Value input = reader->scope.arguments.items[next].value;
            require_type(reader, input.type, output.type);
            memcpy(parts_of(&result) + output.first_part, parts_of(&input),
                   ll_part_count(reader, input.type) * sizeof(Ref));
        }
        size_t length = strcspn(constraint, ",\"");
        bool is_indirect = memchr(constraint, '*', length);
        next += is_indirect || (*constraint != '=' && *constraint != '~');
        constraint += length;
    }
    return result;
}

Value ll_read_call(Reader *reader, unsigned flags) {
    Attributes attributes = ll_read_attributes(reader);
    reader->named_parameters = UINT32_MAX;
    LlvmType type = ll_read_type_or_void(reader);
    uint32_t named_count = reader->named_parameters;
    const Token *name = peek(reader);
    if (name->keyword == KEYWORD_ASM) return read_assembly(reader, type);
    Global *callee = name->kind == TOKEN_GLOBAL ? ll_global(reader, name) : NULL;
    if (callee && is_intrinsic_name(name)) return read_intrinsic_call(reader, callee, type, flags);

    Ref address = ll_read_value(reader, plain_type(LANE_PTR)).ref;
    read_arguments(reader);
    finish_call(reader, true);
    if (callee) inherit_from_header(reader, callee, &attributes);
    Ref call = build(&reader->builder, &(Node){.op = OP_CALL,
                                               .flags = named_count == UINT32_MAX ? 0 : FLAG_VARIADIC,
                                               .args = {address, build_arguments(reader, named_count)},
                                               .aux = implied_call_flags(reader->builder.function, address)});
    Value passed = ll_new_value(reader, ll_passed_type(reader, type, &attributes));
    for (uint32_t i = 0; i < ll_part_count(reader, passed.type); i++)
        parts_of(&passed)[i] = ll_call_result(reader, call, ll_part(reader, passed.type, i).type.held, i);
    return ll_receive(reader, passed, type);
}

// Function headers and calls.
#include "ir/llvm/intrinsics.h"
#include "ir/math/math.h"

enum { MAX_RECORD_MEMBERS = 4, MAX_BYVAL_BYTES = 1 << 27 };

// A type and the attributes after it.
static inline LlvmType read_attributed_type(Reader *reader, Attributes *attributes) {
    reader->has_read_scalable = false;
    LlvmType type = read_type(reader);
    bool is_scalable_type = reader->has_read_scalable;
    unsigned next = peek(reader)->kind;
    *attributes = next == TOKEN_WORD || next == TOKEN_STRING ? ll_read_attributes(reader) : (Attributes){0};
    attributes->is_scalable = is_scalable_type;
    return type;
}

static LlvmType read_result_type(Reader *reader, Attributes *attributes) {
    *attributes = ll_read_attributes(reader);
    reader->has_read_scalable = false;
    reader->named_parameters = UINT32_MAX;
    LlvmType type = ll_read_type_or_void(reader);
    attributes->is_scalable = reader->has_read_scalable;
    return type;
}

Header ll_read_header(Reader *reader, Arena *arena) {
    Header header = {0};
    while (accept(reader, TOKEN_METADATA)) continue;
    header.result.type = read_result_type(reader, &header.result.attributes);
    header.result.name = *peek(reader);
    if (!accept(reader, TOKEN_GLOBAL)) ll_fail_expecting(&reader->lexer, "the name of a function");
    expect(reader, '(');
    for (bool more = peek(reader)->kind != ')'; more; more = accept(reader, ',')) {
        header.is_variadic = accept_keyword(reader, KEYWORD_ELLIPSIS);
        if (header.is_variadic) break;
        Parameter parameter = {0};
        parameter.type = read_attributed_type(reader, &parameter.attributes);
        if (peek(reader)->kind == TOKEN_LOCAL) {
            parameter.name = *peek(reader);
            advance(reader);
        }
        PUSH(arena, header.parameters, parameter);
    }
    expect(reader, ')');
    ll_read_properties(reader, &header.properties);
    return header;
}

void ll_refuse_homebound(Reader *reader, const Homebound *function) {
    if (function->difference) ll_refuse_border(reader, function->at, function->difference);
    ll_fail_at(&reader->lexer, function->at,
               "another calling convention (%s) is not supported on a function that other modules can call",
               function->convention->name);
}

void ll_check_definition(Reader *reader, const Header *header) {
    const Parameter *result = &header->result, *parameters = header->parameters.items;
    if (!may_differ(reader, header->properties.vector_bits, &result->attributes)) return;
    Crossing *crossings = NEW_ARRAY(reader->scratch, Crossing, header->parameters.count + 1);
    crossings[0] = (Crossing){result->type, &result->attributes, .is_result = true, .is_sent = true};
    for (uint32_t i = 0; i < header->parameters.count; i++)
        crossings[i + 1] = (Crossing){parameters[i].type, &parameters[i].attributes, .is_sent = false};
    const Construct *convention = convention_of(&result->attributes);
    Border border = {crossings,  header->parameters.count + 1, header->properties.vector_bits,
                     convention, header->is_variadic,          result->name.name};
    Homebound function = {NULL, result->name.start, ll_border_difference(reader, &border), convention};
    bool keeps_more = convention && convention->treatment == TREAT_KEEPS_MORE;
    // A signature with scalable vectors has that convention anyway.
    if (keeps_more && reader->keeps_scalable && !strcmp(convention->name, "riscv_vector_cc"))
        for (uint32_t i = 0; i < border.count; i++) keeps_more &= !crossings[i].attributes->is_scalable;
    if (!function.difference && !keeps_more) return;
    if (result->attributes.linkage != LINKAGE_INTERNAL || (function.difference && reader->platform.has_levels))
        ll_refuse_homebound(reader, &function);
    function.global = ll_global(reader, &result->name);
    PUSH(reader->arena, reader->homebound, function);
}

LlvmType ll_passed_type(const Reader *reader, LlvmType type, const Attributes *attributes) {
    if (!attributes->extension || !is_integer(type.held) || is_vector(type.held) || is_wide(type)) return type;
    return plain_type(type.bits > 32 || (reader->machine && reader->machine->extends_to_64) ? LANE_I64 : LANE_I32);
}

Value ll_send(Reader *reader, Value value, const Attributes *attributes) {
    return ll_resize(reader, value, ll_passed_type(reader, value.type, attributes), attributes->extension == OP_SEXT);
}

// A struct of vectors that is returned in memory lies there as it would anywhere, not as the parts that its members
// travel in. As single bytes, it finds too few registers too, and keeps that layout.
LlvmType ll_returned_type(Reader *reader, LlvmType type, const Attributes *attributes) {
    if (is_aggregate(type)) ll_check_long_floats(reader, type);
    if (!is_aggregate(type) || !reader->machine || !reader->machine->returns_in_memory)
        return ll_passed_type(reader, type, attributes);
    Type members[MAX_RECORD_MEMBERS];
    uint32_t count = ll_part_count(reader, type);
    if (count > MAX_RECORD_MEMBERS) return type;
    for (uint32_t i = 0; i < count; i++) {
        LlvmType member = ll_part(reader, type, i).type;
        if (!is_plain(member) || !is_vector(member.held) || is_mask(member.held) || type_bits(member.held) > 128)
            return type;
        members[i] = member.held;
    }
    if (aggregate_of(reader, type)->has_wide_vector || !reader->machine->returns_in_memory(members, count)) return type;
    return ll_array_of(reader, plain_type(LANE_I8), ll_size_of(reader, type));
}

// Stores one aggregate, and loads another of its size.
static Value reinterpret(Reader *reader, Value value, LlvmType type) {
    enum { ALIGNMENT = 8 };
    uint32_t slot = add_slot(reader->builder.function, (uint32_t)ll_size_of(reader, type), ALIGNMENT);
    Ref address = build_verbatim(&reader->builder, &(Node){.op = OP_SLOT, .type = LANE_PTR, .aux = slot});
    for (uint32_t i = 0; i < ll_part_count(reader, value.type); i++) {
        Member part = ll_part(reader, value.type, i);
        ll_access(reader, part.type.held, parts_of(&value)[i], address, part.offset, ALIGNMENT, 0);
    }
    Value result = ll_new_value(reader, type);
    for (uint32_t i = 0; i < ll_part_count(reader, type); i++) {
        Member part = ll_part(reader, type, i);
        parts_of(&result)[i] = ll_access(reader, part.type.held, 0, address, part.offset, ALIGNMENT, 0);
    }
    return result;
}

Value ll_send_result(Reader *reader, Value value, const Attributes *attributes) {
    LlvmType type = ll_returned_type(reader, value.type, attributes);
    if (is_aggregate(type) && !same_type(type, value.type)) return reinterpret(reader, value, type);
    return ll_send(reader, value, attributes);
}

// Code from other compilers leaves junk above an odd integer.
Value ll_receive(Reader *reader, Value passed, LlvmType type) {
    if (!same_type(passed.type, type))
        return is_aggregate(type) ? reinterpret(reader, passed, type) : ll_resize(reader, passed, type, false);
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
        if (is_aggregate(type)) ll_check_long_floats(reader, type);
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

static Ref address_of_name(Reader *reader, const char *name) {
    return build_op(&reader->builder, OP_SYMBOL, LANE_PTR, 0, 0, 0, module_symbol(reader->module, name, strlen(name)));
}

Ref ll_call_by_name(Reader *reader, const char *name, const Ref *arguments, unsigned count) {
    Builder *builder = &reader->builder;
    Ref list = 0, callee = address_of_name(reader, name);
    for (unsigned i = 0; i < count; i++) list = build_op(builder, OP_ARGUMENT, LANE_VOID, arguments[i], list, 0, 0);
    return build_op(builder, OP_CALL, LANE_VOID, callee, list, 0, 0);
}

Ref ll_call_result(Reader *reader, Ref call, Type type, unsigned index) {
    return build_op(&reader->builder, OP_RESULT, type, call, 0, 0, index);
}

static Ref append_argument(Reader *reader, Ref list, Value value, const Attributes *attributes, unsigned flags) {
    for (uint32_t part = 0; part < ll_part_count(reader, value.type); part++) {
        Node node = {.op = OP_ARGUMENT, .flags = (uint16_t)flags, .args = {parts_of(&value)[part], list}};
        if (!part) ll_mark_passed(reader, &node, value.type, attributes);
        list = build(&reader->builder, &node);
    }
    return list;
}

static Value results_of(Reader *reader, Ref call, LlvmType type) {
    Value passed = ll_new_value(reader, type);
    for (uint32_t i = 0; i < ll_part_count(reader, type); i++)
        parts_of(&passed)[i] = ll_call_result(reader, call, ll_part(reader, type, i).type.held, i);
    return passed;
}

Value ll_call_with_values(Reader *reader, const char *name, LlvmType type, const Value *arguments, unsigned count) {
    Ref list = 0, callee = address_of_name(reader, name);
    for (unsigned i = 0; i < count; i++) list = append_argument(reader, list, arguments[i], &(Attributes){0}, 0);
    return results_of(reader, build_op(&reader->builder, OP_CALL, LANE_VOID, callee, list, 0, 0), type);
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
    argument.value = ll_read_value(reader, read_attributed_type(reader, &argument.attributes));
    return argument;
}

void ll_read_arguments(Reader *reader) {
    reader->scope.arguments.count = 0;
    expect(reader, '(');
    if (peek(reader)->kind != ')') {
        do {
            if (peek(reader)->keyword == KEYWORD_ELLIPSIS)
                ll_fail_at(&reader->lexer, peek(reader)->start,
                           "a musttail call that passes on '...' is not supported");
            PUSH(reader->scratch, reader->scope.arguments, read_argument(reader));
        } while (accept(reader, ','));
    }
}

static void read_bundles(Reader *reader) {
    do {
        if (peek(reader)->kind != TOKEN_STRING) ll_fail_expecting(&reader->lexer, "an operand bundle");
        ll_accept_construct(&reader->lexer, KIND_BUNDLE, peek(reader));
        advance(reader);
        ll_skip_group(&reader->lexer);
    } while (accept(reader, ','));
    expect(reader, ']');
}

Properties ll_finish_call(Reader *reader) {
    Properties properties = {0};
    expect(reader, ')');
    if (peek(reader)->kind == ',' || peek(reader)->kind == TOKEN_LOCAL) return properties;
    ll_read_properties(reader, &properties);
    if (accept(reader, '[')) read_bundles(reader);
    return properties;
}

// An attribute of the callee counts even if the call does not repeat it.
static void inherit(Attributes *attributes, const Attributes *declared) {
    if (!attributes->extension) attributes->extension = declared->extension;
    if (declared->flags & ~attributes->flags & (FLAG_BYVAL | FLAG_SRET)) {
        attributes->copied = declared->copied;
        attributes->alignment = declared->alignment;
    }
    attributes->flags |= declared->flags;
    attributes->is_scalar |= declared->is_scalar;
}

static void inherit_from_header(Reader *reader, Global *callee, Attributes *result, Properties *properties) {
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
    properties->returns_twice |= header->properties.returns_twice;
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
        list = append_argument(reader, list, value, &arguments[i].attributes, i >= named_count ? FLAG_VARIADIC : 0);
    }
    return list;
}

// The bundles of llvm.assume are promises too.
static void pass_dropped_call(Reader *reader) {
    if (peek(reader)->kind != '(') ll_fail_expecting(&reader->lexer, "'('");
    ll_skip_group(&reader->lexer);
    ll_read_properties(reader, &(Properties){0});
    if (peek(reader)->kind == '[') ll_skip_group(&reader->lexer);
}

static Value read_intrinsic_call(Reader *reader, Global *callee, LlvmType type, const Attributes *result,
                                 unsigned flags) {
    Token name = *peek(reader);
    if (!callee->intrinsic && !callee->construct) ll_find_intrinsic(reader, callee, &name);
    advance(reader);
    if (callee->construct && callee->construct->treatment != TREAT_LIFETIME) {
        require_type(reader, type, (LlvmType){0});
        pass_dropped_call(reader);
        return (Value){0};
    }
    ll_read_arguments(reader);
    ll_finish_call(reader);
    if (callee->intrinsic)
        return ll_build_intrinsic(reader, callee, &name, type, result->is_scalable, flags & FAST_MATH_FLAGS);
    uint32_t count = reader->scope.arguments.count; // up to LLVM 21, a size comes first
    Value address = count ? reader->scope.arguments.items[count - 1].value : (Value){0};
    require_type(reader, address.type, plain_type(LANE_PTR));
    ll_note_lifetime(reader, address.ref, callee->construct->value);
    return (Value){0};
}

// A function of this module is checked where it is defined, unless another can take its place.
static void check_call(Reader *reader, const Global *callee, LlvmType type, const Attributes *result, bool is_variadic,
                       const char *name) {
    if (!may_differ(reader, reader->scope.vector_bits, result)) return;
    bool is_ours = callee && callee->has_body && callee->header->result.attributes.linkage != LINKAGE_WEAK;
    if (is_ours && !reader->platform.has_levels) return;
    uint32_t count = reader->scope.arguments.count;
    const Argument *arguments = reader->scope.arguments.items;
    Crossing *crossings = NEW_ARRAY(reader->scratch, Crossing, count + 1);
    crossings[0] = (Crossing){type, result, .is_result = true};
    for (uint32_t i = 0; i < count; i++)
        crossings[i + 1] = (Crossing){arguments[i].value.type, &arguments[i].attributes, .is_sent = true,
                                      .value = is_split(arguments[i].value.type) ? 0 : arguments[i].value.ref};
    Border border = {crossings, count + 1, reader->scope.vector_bits, convention_of(result), is_variadic, name};
    const char *difference = ll_border_difference(reader, &border);
    if (difference) ll_refuse_border(reader, reader->statement, difference);
}

static Ref read_callee(Reader *reader, Global *callee) {
    bool was_taken = callee && callee->is_address_taken;
    Ref address = ll_read_value(reader, plain_type(LANE_PTR)).ref;
    if (callee) callee->is_address_taken = was_taken;
    return address;
}

// With -fveclib, clang's vectorizer has already put a vector library's functions in the place of the intrinsics.
static Value vector_math(Reader *reader, Node callee, LlvmType type, unsigned flags) {
    if (callee.op != OP_SYMBOL || is_split(type) || !is_vector(type.held)) return (Value){0};
    uint32_t count = reader->scope.arguments.count;
    Op op = math_op_named(symbol_at(reader->module, callee.aux)->name, type.held, count);
    if (!op || !can_expand_math(reader->machine, type.held)) return (Value){0};
    Value operands[2];
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = reader->scope.arguments.items[i].value;
        if (is_split(operands[i].type) || operands[i].type.held != type.held) return (Value){0};
    }
    return ll_operate(reader, op, operands, flags & FAST_MATH_FLAGS);
}

Value ll_read_call(Reader *reader, unsigned flags) {
    Attributes attributes;
    LlvmType type = read_result_type(reader, &attributes);
    uint32_t named_count = reader->named_parameters;
    const Token *name = peek(reader);
    if (name->keyword == KEYWORD_ASM) return ll_read_assembly(reader, type);
    Global *callee = name->kind == TOKEN_GLOBAL ? ll_global(reader, name) : NULL;
    if (callee && is_reserved_name(name)) return read_intrinsic_call(reader, callee, type, &attributes, flags);

    const char *spelling = callee ? name->name : NULL;
    Ref address = read_callee(reader, callee);
    ll_read_arguments(reader);
    Properties properties = ll_finish_call(reader);
    if (flags & FLAG_AFN && callee && !callee->has_body && !(flags & (MUST_TAIL | INVOKES))) {
        Value inlined = vector_math(reader, *node_of(&reader->builder, address), type, flags);
        if (inlined.ref) return inlined;
    }
    if (callee) inherit_from_header(reader, callee, &attributes, &properties);
    check_call(reader, callee, type, &attributes, named_count != UINT32_MAX, spelling);
    Node node = {.op = OP_CALL,
                 .flags = named_count == UINT32_MAX ? 0 : FLAG_VARIADIC,
                 .args = {address, build_arguments(reader, named_count)},
                 .aux = implied_call_flags(reader->builder.function, address)};
    if (properties.returns_twice) node.aux |= CALL_RETURNS_TWICE;
    reader->scope.keeps_slots_apart |= node.aux & CALL_RETURNS_TWICE;
    if (flags & MUST_TAIL) node.aux |= CALL_MUST_TAIL;
    if (flags & MAY_TAIL && !reader->scope.keeps_frames) node.aux |= CALL_MAY_TAIL;
    Ref call = build(&reader->builder, &node);
    Value passed = results_of(reader, call, ll_returned_type(reader, type, &attributes));
    if (flags & INVOKES) {
        Landing *landing = &reader->scope.landing;
        landing->call = call;
        landing->exception = ll_call_result(reader, call, LANE_PTR, ll_part_count(reader, passed.type));
        landing->selector = ll_call_result(reader, call, LANE_I32, ll_part_count(reader, passed.type) + 1);
    }
    if (!(flags & MUST_TAIL)) return ll_receive(reader, passed, type);
    reader->scope.has_tail_call = true;
    reader->scope.tail_result = passed;
    return is_split(type) ? passed : ll_receive(reader, passed, type);
}

// Inline assembly. Without instructions, programs use it to hide values and memory from an optimizer, which works on
// every target. Any other becomes a call that the back end fills in.
#include "ir/assembly.h"
#include "ir/llvm/state.h"
#include "support/text.h"

#include <stdlib.h>

typedef struct {
    const char *text;
    bool names_register, is_tied;
    Ref address;     // of an indirect one
    uint32_t member; // of the result, otherwise
} Output;

typedef struct {
    Reader *reader;
    Value result;
    ARRAY(Output) outputs;
    uint32_t member_count, next_argument;
    bool is_volatile, touches_memory;
} Assembly;

static Value take_argument(Assembly *assembly) {
    Reader *reader = assembly->reader;
    if (assembly->next_argument == reader->scope.arguments.count ||
        is_void(reader->scope.arguments.items[assembly->next_argument].value.type))
        REFUSE(reader, "this inline assembly has more constraints than arguments");
    return reader->scope.arguments.items[assembly->next_argument++].value;
}

// A store that must happen makes sure that the value is computed, and that what it points to stays in memory.
static void keep_value(Reader *reader, Value value) {
    Builder *builder = &reader->builder;
    for (uint32_t i = 0; i < ll_part_count(reader, value.type); i++) {
        Ref part = parts_of(&value)[i];
        const Node *node = node_of(builder, part);
        if (node->block == NO_BLOCK && node->op != OP_SLOT) continue;
        if (is_scalable(node->type)) part = build_extract(builder, part, 0);
        Type type = type_of(builder, part);
        uint32_t size = (uint32_t)ceil_power_of_two(ll_size_of(reader, plain_type(type)));
        uint32_t alignment = (uint32_t)min_of(size, 8), slot = add_slot(builder->function, size, alignment);
        Ref address = build_verbatim(builder, &(Node){.op = OP_SLOT, .type = LANE_PTR, .aux = slot});
        ll_access(reader, type, part, address, 0, alignment, FLAG_VOLATILE);
    }
}

static Value hide_value(Reader *reader, Value value) {
    Value hidden = ll_new_value(reader, value.type);
    for (uint32_t i = 0; i < ll_part_count(reader, value.type); i++)
        parts_of(&hidden)[i] = build_unary(&reader->builder, OP_OPAQUE, parts_of(&value)[i]);
    return hidden;
}

static void tie(Assembly *assembly, uint64_t number, Value input) {
    Reader *reader = assembly->reader;
    if (number >= assembly->outputs.count) REFUSE(reader, "this inline assembly ties an input to no output");
    Output *output = &assembly->outputs.items[number];
    LlvmType type = assembly->result.type;
    output->is_tied = true;
    if (output->address) {
        ll_store(reader, hide_value(reader, input), output->address);
        return;
    }
    Member member = is_aggregate(type) ? ll_member(reader, type, output->member) : (Member){.type = type};
    require_type(reader, input.type, member.type);
    input = hide_value(reader, input);
    memcpy(parts_of(&assembly->result) + member.first_part, parts_of(&input),
           ll_part_count(reader, input.type) * sizeof(Ref));
}

static void read_constraint(Assembly *assembly, const char *text, size_t length) {
    Reader *reader = assembly->reader;
    bool is_indirect = memchr(text, '*', length);
    assembly->touches_memory |= is_indirect || !strncmp(text, "~{memory}", strlen("~{memory}"));
    if (*text == '~') return;
    Value value = *text != '=' || is_indirect ? take_argument(assembly) : (Value){0};
    if (is_indirect) require_type(reader, value.type, plain_type(LANE_PTR));
    if (assembly->is_volatile || is_indirect) keep_value(reader, value);
    if (*text == '=') {
        Output output = {text, memchr(text, '{', length), .address = value.ref, .member = assembly->member_count};
        PUSH(reader->scratch, assembly->outputs, output);
        assembly->member_count += !is_indirect;
    }
    const char *code = text + strspn(text, "%");
    if (is_decimal_digit(*code)) tie(assembly, strtoull(code, NULL, 10), value);
}

typedef struct {
    bool is_volatile, is_intel, may_throw, aligns_stack;
} Manner;

static Manner read_keywords(Reader *reader) {
    Manner manner = {0};
    for (const Token *word = peek(reader); word->kind == TOKEN_WORD; advance(reader)) {
        if (spells(word, "sideeffect"))
            manner.is_volatile = true;
        else if (spells(word, "inteldialect"))
            manner.is_intel = true;
        else if (spells(word, "unwind"))
            manner.may_throw = true;
        else if (spells(word, "alignstack"))
            manner.aligns_stack = true;
        else
            ll_refuse_construct(&reader->lexer, KIND_ATTRIBUTE, NULL, word);
    }
    return manner;
}

static void require_register_type(Reader *reader, LlvmType type) {
    if (is_plain(type) && scaled_lanes(type.held) * lane_bits(type.held) == GRANULE_BITS && !is_mask(type.held)) return;
    bool is_odd = is_vector(type.held) && (is_scalable(type.held) || is_mask(type.held) || type_bits(type.held) < 64 ||
                                           !is_power_of_two(lane_count(type.held)));
    if (!is_plain(type) || is_odd)
        REFUSE(reader, "inline assembly (asm) with an operand of %s is not supported", ll_type_name(reader, type).text);
}

// An input that is tied to an output in memory goes there first.
static void store_tied_inputs(Assembly *assembly, const char *text) {
    Reader *reader = assembly->reader;
    for (size_t length; *text; text += length + (text[length] == ',')) {
        length = strcspn(text, ",");
        bool is_indirect = memchr(text, '*', length);
        Value value = *text != '~' && (*text != '=' || is_indirect) ? take_argument(assembly) : (Value){0};
        if (is_indirect) require_type(reader, value.type, plain_type(LANE_PTR));
        if (*text == '=') PUSH(reader->scratch, assembly->outputs, (Output){.address = value.ref});
        const char *code = text + strspn(text, "%");
        uint64_t number = is_decimal_digit(*code) ? strtoull(code, NULL, 10) : UINT64_MAX;
        if (number < assembly->outputs.count && assembly->outputs.items[number].address)
            ll_store(reader, value, assembly->outputs.items[number].address);
    }
}

static Value build_statement(Reader *reader, LlvmType type, const Manner *manner, const char *strings, size_t size) {
    Builder *builder = &reader->builder;
    store_tied_inputs(&(Assembly){.reader = reader}, strings + strlen(strings) + 1);
    Ref list = 0;
    FOR_EACH (const Argument, argument, reader->scope.arguments) {
        Value value = argument->value.type.held == LANE_I1
                          ? ll_resize(reader, argument->value, plain_type(LANE_I8), false)
                          : argument->value;
        require_register_type(reader, value.type);
        list = build_op(builder, OP_ARGUMENT, LANE_VOID, value.ref, list, 0, 0);
    }
    uint32_t flags =
        CALL_ASSEMBLY | (manner->is_intel ? CALL_INTEL_SYNTAX : 0) | (manner->aligns_stack ? CALL_USES_STACK : 0);
    flags |= intern(&builder->function->lists, builder->function->arena, strings, size) << CALL_LIST_SHIFT;
    Ref call = build_op(builder, OP_CALL, LANE_VOID, build_const(builder, LANE_PTR, 0), list, 0, flags);
    Value result = ll_new_value(reader, type);
    if (is_wide(type)) require_register_type(reader, type);
    for (uint32_t i = 0; i < ll_part_count(reader, type); i++) {
        LlvmType part = is_aggregate(type) ? ll_member(reader, type, i).type : type;
        if (part.held == LANE_I1) ll_fail_type(reader, part, "a whole byte for an output of inline assembly");
        require_register_type(reader, part);
        parts_of(&result)[i] = ll_call_result(reader, call, part.held, i);
    }
    return result;
}

static Value build_empty_statement(Reader *reader, LlvmType type, bool is_volatile, const char *constraint) {
    Assembly assembly = {.reader = reader, .is_volatile = is_volatile};
    if (!is_void(type)) assembly.result = ll_constant(reader, type, 0);
    for (size_t length; *constraint != '"'; constraint += length + (constraint[length] == ','))
        read_constraint(&assembly, constraint, length = strcspn(constraint, ",\""));
    // Any value will do for an output that nothing writes, unless it is meant to show what a register holds.
    FOR_EACH (const Output, output, assembly.outputs)
        if (output->names_register && !output->is_tied)
            ll_fail_at(&reader->lexer, output->text,
                       "inline assembly (asm) that reads a register (%.*s) is not supported",
                       (int)min_of((int64_t)strcspn(output->text, ",\""), 40), output->text);
    if (assembly.is_volatile || assembly.touches_memory) build_op(&reader->builder, OP_BARRIER, LANE_VOID, 0, 0, 0, 0);
    return assembly.result;
}

// Returns the template and the constraints, each with a zero after it.
static Text read_strings(Reader *reader, Token tokens[2]) {
    Text strings = {.arena = reader->scratch};
    for (unsigned i = 0; i < 2; i++) {
        if (i) expect(reader, ',');
        tokens[i] = *peek(reader);
        if (!accept(reader, TOKEN_STRING)) ll_fail_expecting(&reader->lexer, "a string");
        char *bytes = text_reserve(&strings, tokens[i].length);
        size_t length = ll_unescape(&tokens[i], bytes);
        if (length && memchr(bytes, 0, length)) REFUSE(reader, "inline assembly cannot hold a zero byte");
        strings.length += length;
        text_char(&strings, 0);
    }
    return strings;
}

Value ll_read_assembly(Reader *reader, LlvmType type) {
    const char *start = peek(reader)->start;
    advance(reader);
    Manner manner = read_keywords(reader);
    Token tokens[2];
    Text strings = read_strings(reader, tokens);
    const Machine *machine = reader->machine;
    const char *obstacle = machine && !machine->has_assembly ? "on this target"
                           : reader->platform.is_foreign     ? "in a module for another architecture"
                           : manner.may_throw                ? "if it may throw"
                                                             : NULL;
    if (obstacle && holds_instructions(strings.bytes))
        ll_fail_at(&reader->lexer, start, "inline assembly (asm) is not supported %s", obstacle);
    ll_read_arguments(reader);
    ll_finish_call(reader);
    if (obstacle || !strings.bytes[strspn(strings.bytes, " \t\n")])
        return build_empty_statement(reader, type, manner.is_volatile, tokens[1].name);
    return build_statement(reader, type, &manner, strings.bytes, strings.length);
}

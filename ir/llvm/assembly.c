// Inline assembly with no instructions, with which programs hide values and memory from an optimizer.
#include "ir/llvm/state.h"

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

static bool read_keywords(Reader *reader) {
    bool is_volatile = false;
    for (const Token *word = peek(reader); word->kind == TOKEN_WORD; advance(reader)) {
        is_volatile |= spells(word, "sideeffect");
        bool is_about_instructions =
            spells(word, "alignstack") || spells(word, "inteldialect") || spells(word, "unwind");
        if (!is_about_instructions && !spells(word, "sideeffect"))
            ll_refuse_construct(&reader->lexer, KIND_ATTRIBUTE, NULL, word);
    }
    return is_volatile;
}

Value ll_read_assembly(Reader *reader, LlvmType type) {
    const Token *token = peek(reader);
    const char *start = token->start;
    advance(reader);
    Assembly assembly = {.reader = reader, .is_volatile = read_keywords(reader)};
    if (token->kind != TOKEN_STRING || strspn(token->name, " ") != token->length)
        ll_fail_at(&reader->lexer, start, "inline assembly (asm) is not supported");
    advance(reader);
    expect(reader, ',');
    const char *constraint = token->name;
    if (!accept(reader, TOKEN_STRING)) ll_fail_expecting(&reader->lexer, "a string");
    ll_read_arguments(reader);
    ll_finish_call(reader);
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

// `intrinsic` statements: each becomes a function that tests a call and builds its value, behind a switch on the name.
#include "tools/rulegen/intrinsics.h"

#include "tools/rulegen/coder.h"
#include "tools/rulegen/parse.h"

#include <stdlib.h>

static TypeSet parse_bracketed_types(const Program *program, Cursor *cursor) {
    if (!accept(cursor, "<")) return 0;
    TypeSet types = parse_type_set(program, cursor);
    expect(cursor, ">");
    return types;
}

static IntrinsicParameter parse_parameter(const Program *program, Cursor *cursor) {
    IntrinsicParameter parameter = {.is_constant = accept(cursor, "#")};
    parameter.name = expect_name(cursor);
    parameter.types = parse_bracketed_types(program, cursor);
    if (accept(cursor, ":")) parameter.type = parse_expression(program, cursor);
    return parameter;
}

IntrinsicFamily parse_family(Cursor *cursor) {
    const char *prefix = string_value(expect_kind(cursor, TOKEN_STRING, "the start of the names of intrinsics"));
    return (IntrinsicFamily){prefix, accept(cursor, "with") ? expect_name(cursor) : NULL};
}

IntrinsicDefinition *parse_intrinsic(const Program *program, Cursor *cursor, IntrinsicFamily family) {
    const char *prefix = family.prefix ? family.prefix : "";
    IntrinsicDefinition *intrinsic = NEW(IntrinsicDefinition);
    intrinsic->at = next_location(cursor);
    intrinsic->type_test = family.type_test ? family.type_test : "is_intrinsic_type";
    do {
        const char *names = string_value(expect_kind(cursor, TOKEN_STRING, "the names of intrinsics"));
        for (size_t length; (length = strcspn(names += strspn(names, " "), " ")); names += length)
            APPEND(intrinsic->names, format("%s%.*s", prefix, (int)length, names));
    } while (next_kind(cursor) == TOKEN_STRING);
    intrinsic->results = parse_bracketed_types(program, cursor);
    intrinsic->members = 1;
    if (accept(cursor, "*"))
        intrinsic->members = (unsigned)strtoul(expect_kind(cursor, TOKEN_INTEGER, "a count")->text, NULL, 0);
    expect(cursor, "(");
    for (bool more = !is_next(cursor, ")"); more; more = accept(cursor, ","))
        APPEND(intrinsic->parameters, parse_parameter(program, cursor));
    expect(cursor, ")");
    if (accept(cursor, "if")) intrinsic->guard = parse_expression(program, cursor);
    expect(cursor, "=>");
    if (accept(cursor, "refuse"))
        intrinsic->refusal = string_value(expect_kind(cursor, TOKEN_STRING, "what is not supported"));
    else
        intrinsic->result = parse_expression(program, cursor);
    return intrinsic;
}

static void code_parameter(Coder *coder, const IntrinsicParameter *parameter, uint32_t index) {
    Code value = hold(coder, KIND_VALUE, format("call->operands[%u]", index));
    const char *type = code_type_of(value.text);
    if (parameter->type)
        require(coder, format("%s == %s", type, code_as(coder, parameter->type, KIND_TYPE, NULL)));
    else if (parameter->types)
        require(coder, format("type_in(%s, %#xU)", type, parameter->types));
    else
        require(coder, format(parameter->is_constant ? "is_integer(%s)" : "%s == call->type", type));
    if (parameter->is_constant) {
        require(coder, format("node_of(builder, %s)->op == OP_CONST", value.text));
        value = hold(coder, KIND_INT, format("const_signed(node_of(builder, %s))", value.text));
    }
    bind(coder, parameter->name, value);
}

static void emit_statement(const Program *program, Text *out, uint32_t index) {
    const IntrinsicDefinition *intrinsic = program->intrinsics.items[index];
    const Helper *test = find_helper(program, intrinsic->type_test);
    if (!test || !test->body)
        error_at(intrinsic->at, "a target with intrinsics needs 'def int %s(type t)'", intrinsic->type_test);
    Coder coder = {.program = program, .out = out, .open_blocks = 1};
    line_directive(out, intrinsic->at);
    EMIT(&coder, "RARE static bool intrinsic_%u(Builder *builder, const TargetCall *call, Ref *result) { { ", index);
    require(&coder,
            format("call->count == %u && call->members == %u", intrinsic->parameters.count, intrinsic->members));
    require(&coder, intrinsic->results ? format("type_in(call->type, %#xU)", intrinsic->results) : "!call->type");
    require(&coder, format("has_types_that(builder, call, %s)", test->c_name));
    bind(&coder, "T", hold(&coder, KIND_TYPE, "call->type"));
    bind(&coder, "first_type", hold(&coder, KIND_TYPE, "call->first_type"));
    bind(&coder, "member", hold(&coder, KIND_INT, "call->member"));
    bind(&coder, "is_home", hold(&coder, KIND_INT, "call->is_home"));
    bind(&coder, "mode_slot", (Code){.kind = KIND_VALUE, .text = "mode_slot_of(builder, call)"});
    for (uint32_t i = 0; i < intrinsic->parameters.count; i++)
        code_parameter(&coder, &intrinsic->parameters.items[i], i);
    if (intrinsic->guard) require(&coder, code_truth(&coder, intrinsic->guard));
    if (intrinsic->refusal) EMIT(&coder, "*call->refusal = %s; ", quoted(intrinsic->refusal));
    const char *result = intrinsic->refusal ? "0" : code_as(&coder, intrinsic->result, KIND_VALUE, "call->type");
    EMIT(&coder, "*result = %s; return true; ", result);
    close_blocks(&coder);
    EMIT(&coder, " return false; }\n");
}

static bool contains(const Strings *names, const char *name) {
    for (uint32_t i = 0; i < names->count; i++)
        if (equal(names->items[i], name)) return true;
    return false;
}

static void emit_switch(const Program *program, Text *out, const Strings *names) {
    text_string(
        out, "\nstatic bool build_intrinsic(Builder *builder, unsigned name, const TargetCall *call, Ref *result) {\n"
             "    switch (name) {\n");
    for (uint32_t name = 0; name < names->count; name++) {
        text_format(out, "    case %u: return false", name);
        for (uint32_t i = 0; i < program->intrinsics.count; i++)
            if (contains(&program->intrinsics.items[i]->names, names->items[name]))
                text_format(out, " || intrinsic_%u(builder, call, result)", i);
        text_string(out, ";\n");
    }
    text_string(out, "    default: return false;\n    }\n}\n");
}

// The names are one string, since a table of pointers would need relocating whenever the library is loaded.
void emit_intrinsics(const Program *program, Text *out, const char *target) {
    Strings names = {0};
    text_string(out, "\n#include \"ir/target_intrinsics.h\"\n");
    for (uint32_t i = 0; i < program->intrinsics.count; i++) {
        const Strings *own = &program->intrinsics.items[i]->names;
        emit_statement(program, out, i);
        for (uint32_t j = 0; j < own->count; j++)
            if (!contains(&names, own->items[j])) APPEND(names, own->items[j]);
    }
    if (names.count) emit_switch(program, out, &names);
    text_format(out, "\nconst TargetIntrinsics %s_intrinsics = {\n", target);
    for (uint32_t i = 0; i < names.count; i++) text_format(out, "    %s \"\\0\"\n", quoted(names.items[i]));
    text_format(out, "    \"\", target_nodes, %s};\n", names.count ? "build_intrinsic" : "NULL");
}

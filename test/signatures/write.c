// Writes a caller and a callee for each signature. The file is compiled twice: as "ours", and with PEER as "peer".
#include "test/signatures/signatures.h"

static const char prelude[] = "#include \"calls.h\"\n"
                              "#include <stdarg.h>\n"
                              "#ifdef PEER\n"
                              "#define HERE(name) peer_##name\n"
                              "#define THERE(name) ours_##name\n"
                              "#define MAY_BE_REFUSED __attribute__((weak))\n"
                              "#else\n"
                              "#define HERE(name) ours_##name\n"
                              "#define THERE(name) peer_##name\n"
                              "#define MAY_BE_REFUSED\n"
                              "#endif\n"
                              "enum plain { PLAIN = 300 };\n"
                              "enum __attribute__((packed)) tiny { TINY = -1 };\n";

static bool is_boolean(const Type *type) { return !strcmp(type->name, "_Bool"); }

static bool has_unnamed(const Signature *signature) { return signature->named_count < signature->count; }

static const char *sent_value(const Type *type, unsigned slot) {
    if (type->kind != KIND_INTEGER) return format("*(%s *)&sent[%u]", type->name, slot);
    return format("(%s)(sent[%u].word%s)", type->name, slot, is_boolean(type) ? " & 1" : "");
}

static void write_receipt(Text *out, const Type *type, unsigned slot) {
    if (type->kind == KIND_INTEGER)
        text_format(out, "    received[%u].extended.as_64_bits = a%u, received[%u].extended.as_32_bits = a%u;\n", slot,
                    slot, slot, slot);
    else
        text_format(out, "    *(%s *)&received[%u] = a%u;\n", type->name, slot, slot);
}

static void write_caller(Text *out, const Signature *signature) {
    text_format(out, "void HERE(caller%u)(void) {\n    ", signature->seed);
    if (signature->result) text_format(out, "%s a%u = ", signature->result->name, RESULT);
    text_format(out, "THERE(callee%u)(", signature->seed);
    for (unsigned i = 0; i < signature->count; i++)
        text_format(out, "%s%s", i ? ", " : "", sent_value(signature->arguments[i], i));
    text_string(out, ");\n");
    if (signature->result) write_receipt(out, signature->result, RESULT);
    text_string(out, "}\n");
}

static void write_callee(Text *out, const Signature *signature) {
    text_format(out, "%s HERE(callee%u)(", signature->result ? signature->result->name : "void", signature->seed);
    for (unsigned i = 0; i < signature->named_count; i++)
        text_format(out, "%s%s a%u", i ? ", " : "", signature->arguments[i]->name, i);
    text_string(out, signature->is_variadic ? ", ...) {\n" : signature->count ? ") {\n" : "void) {\n");
    if (has_unnamed(signature))
        text_format(out, "    va_list rest;\n    va_start(rest, a%u);\n", signature->named_count - 1);
    for (unsigned i = 0; i < signature->count; i++) {
        const Type *type = signature->arguments[i];
        if (i >= signature->named_count)
            text_format(out, "    %s a%u = va_arg(rest, %s);\n", type->name, i, type->name);
        if (signature->read_in_place >> i & 1)
            text_format(out, "    receive_in_place(%u, &a%u, sizeof a%u, _Alignof(%s));\n", i, i, i, type->name);
        else
            write_receipt(out, type, i);
    }
    if (has_unnamed(signature)) text_string(out, "    va_end(rest);\n");
    if (signature->result) text_format(out, "    return %s;\n", sent_value(signature->result, RESULT));
    text_string(out, "}\n");
}

// The compiler works out the layout. Any member of a union may be the one in use, so all of them count.
static void write_bytes(Text *out, unsigned slot, const Type *whole, const char *path, const Type *type) {
    if (type->kind != KIND_RECORD) {
        text_format(out, "    {%u, AS_BYTES, %s, %s},\n", slot,
                    *path ? format("offsetof(%s, %s)", whole->name, path + 1) : "0",
                    type->kind == KIND_VECTOR ? format("%u", type->lane_bytes) : format("sizeof(%s)", type->name));
    }
    for (unsigned i = 0; i < type->member_count; i++) {
        const Member *member = &type->members[i];
        const char *inner = format("%s.m%u", path, i);
        if (member->is_unnamed) continue;
        if (member->is_bit_field)
            text_format(out, "    {%u, AS_BITS, 0, sizeof(%s), &(const %s){%s = -1}},\n", slot, whole->name,
                        whole->name, inner);
        else if (!member->is_array)
            write_bytes(out, slot, whole, inner, member->type);
        for (unsigned k = 0; member->is_array && k < member->count; k++)
            write_bytes(out, slot, whole, format("%s[%u]", inner, k), member->type);
    }
}

static void write_parts(Text *out, unsigned slot, const Type *type) {
    if (type->kind != KIND_INTEGER)
        write_bytes(out, slot, type, "", type);
    else if (is_boolean(type))
        text_format(out, "    {%u, AS_BOOLEAN},\n", slot);
    else
        text_format(out, "    {%u, (%s)-1 < 0 ? AS_SIGNED : AS_UNSIGNED, 0, sizeof(%s)},\n", slot, type->name,
                    type->name);
}

static void write_signature(Text *out, const Signature *signature) {
    unsigned seed = signature->seed;
    text_format(out, "\n%sMAY_BE_REFUSED f%u THERE(callee%u);\nMAY_BE_REFUSED Function THERE(caller%u);\n",
                signature->source, seed, seed, seed);
    // Lanewise has no va_start, so only the peer has a callee for unnamed arguments.
    if (has_unnamed(signature)) text_string(out, "#ifndef PEER\n");
    write_caller(out, signature);
    if (has_unnamed(signature)) text_string(out, "#else\n");
    write_callee(out, signature);
    if (has_unnamed(signature)) text_string(out, "#endif\n");
    text_format(out, "#ifdef PEER\nstatic const Part parts%u[] = {\n", seed);
    for (unsigned i = 0; i < signature->count; i++) write_parts(out, i, signature->arguments[i]);
    if (signature->result) write_parts(out, RESULT, signature->result);
    text_string(out, "    {0, NO_MORE}};\n#endif\n");
}

const char *write_program(const Signature *signatures, unsigned count) {
    Text out = {.arena = &arena};
    text_string(&out, prelude);
    for (unsigned i = 0; i < count; i++) write_signature(&out, &signatures[i]);
    text_format(&out, "\n#ifdef PEER\nconst unsigned signature_count = %u;\nconst Calls all_calls[] = {\n", count);
    for (unsigned i = 0; i < count; i++) {
        unsigned seed = signatures[i].seed;
        text_format(&out,
                    "    {{ours_caller%u, %s}, {(Function *)peer_callee%u, (Function *)ours_callee%u}, parts%u, %u},\n",
                    seed, has_unnamed(&signatures[i]) ? "NULL" : format("peer_caller%u", seed), seed, seed, seed, seed);
    }
    text_string(&out, "};\n#endif\n");
    return text_finish(&out);
}

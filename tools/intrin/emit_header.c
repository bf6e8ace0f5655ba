// The C header.
#include "tools/intrin/c_writer.h"

#include <ctype.h>

static const char macros[] =
    "#include <stdint.h>\n"
    "\n"
    "#ifndef __LW_INLINE\n"
    "#define __LW_INLINE static __inline__ __attribute__((__always_inline__, __nodebug__))\n"
    "#define __LW_AT(type, p) (((struct __attribute__((__packed__, __may_alias__)) { type __v; } *)(p))->__v)\n"
    "#ifdef __cplusplus\n"
    "template <class __T> struct __attribute__((__packed__, __may_alias__)) __lw_unaligned { __T __v; };\n"
    "#undef __LW_AT\n"
    "#define __LW_AT(type, p) (((__lw_unaligned<type> *)(p))->__v)\n"
    "#endif\n"
    "#if defined(__ARM_NEON) || defined(__ARM_FEATURE_MVE)\n"
    "#define __LW_ARM_VECTOR(lanes, bytes) __neon_vector_type__(lanes)\n"
    "#else\n"
    "#define __LW_ARM_VECTOR(lanes, bytes) __vector_size__(bytes)\n"
    "#endif\n"
    "#if defined(__ARM_NEON) && defined(__aarch64__)\n"
    "#define __LW_A64_VECTOR(lanes, bytes) __neon_vector_type__(lanes)\n"
    "#define __LW_A64_POLY_VECTOR(lanes, bytes) __neon_polyvector_type__(lanes)\n"
    "#else\n"
    "#define __LW_A64_VECTOR(lanes, bytes) __vector_size__(bytes)\n"
    "#define __LW_A64_POLY_VECTOR(lanes, bytes) __vector_size__(bytes)\n"
    "#endif\n"
    "/* Lane 0 is the low bits of a register, whatever the order of bytes in memory. */\n"
    "#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__\n"
    "#define __LW_LOW_LANE_FIRST(v, ...) __builtin_shufflevector(v, v, __VA_ARGS__)\n"
    "#else\n"
    "#define __LW_LOW_LANE_FIRST(v, ...) (v)\n"
    "#endif\n"
    "/* Lanewise replaces the functions named lanewise.*, so they must reach it as they are declared. */\n"
    "#ifdef LANEWISE_CLANG_ONLY\n"
    "#define __LW_PRIMITIVE __LW_INLINE\n"
    "#define __LW_PRIMITIVE_KEEP(function)\n"
    "#define __LW_EACH_LANE(i, n) for (int i = 0; i < n; i++)\n"
    "#else\n"
    "#define __LW_PRIMITIVE static __attribute__((__noinline__, __nodebug__, __nothrow__, __unused__))\n"
    "#define __LW_PRIMITIVE_KEEP(function) __asm__(\"\" : : \"X\"(function))\n"
    "#define __LW_EACH_LANE(i, n) _Pragma(\"clang loop unroll(disable) vectorize(disable)\") for (int i = 0; i < n; "
    "i++)\n"
    "#endif\n"
    "#endif\n\n";

// Where a header's nodes are of no use, clang may as well see through their bodies.
static void write_node_macros(const Library *library, Text *out) {
    text_format(out,
                "#undef __LW_NODE\n#undef __LW_NODE_KEEP\n#if %s\n"
                "#define __LW_NODE __LW_PRIMITIVE\n#define __LW_NODE_KEEP __LW_PRIMITIVE_KEEP\n#else\n"
                "#define __LW_NODE __LW_INLINE\n#define __LW_NODE_KEEP(function)\n#endif\n\n",
                library->node_guard.text ? library->node_guard.text : "1");
}

static const char *forward_arguments(const Intrinsic *intrinsic) {
    Text text = new_text();
    for (unsigned i = 0; i < intrinsic->count; i++)
        text_format(&text, "%s__%s", i ? ", " : "", intrinsic->parameters[i].name);
    return text_finish(&text);
}

// An immediate that is not constant fails the condition too.
static const char *immediate_checks(const Intrinsic *intrinsic) {
    Text text = new_text();
    for (const Parameter *each = intrinsic->parameters; each < intrinsic->parameters + intrinsic->count; each++) {
        if (each->type.role != ROLE_IMMEDIATE) continue;
        const char *name = each->name;
        long long low = each->low, high = each->high, step = each->step;
        text_format(&text, "\n    __attribute__((__enable_if__(__%s >= %lld && __%s <= %lld", name, low, name, high);
        if (step > 1) text_format(&text, " && (__%s - %lld) %% %lld == 0", name, low, step);
        if (each->doubles) text_format(&text, " && !(__%s & (__%s - 1))", name, name);
        text_format(&text, ", \"'%s' must be a constant %s\")))", name, describe_range(each));
    }
    return text_finish(&text);
}

static void write_wrapper(const Library *library, const Intrinsic *intrinsic, const char *name, bool is_overloaded,
                          Text *out) {
    text_format(out, "__LW_INLINE %s%s %s(%s)%s { return %s(%s); }\n",
                is_overloaded ? "__attribute__((__overloadable__)) " : "", public_type(library, intrinsic->result),
                name, parameter_list(library, intrinsic, "__"), immediate_checks(intrinsic),
                inner_name(library, intrinsic), forward_arguments(intrinsic));
}

static void write_names(const Library *library, const Intrinsic *intrinsic, const char *prefix, Text *out) {
    const char *name = format("%s%s", prefix, intrinsic->name);
    if (!equals(name, inner_name(library, intrinsic))) write_wrapper(library, intrinsic, name, false, out);
    if (intrinsic->overload) write_wrapper(library, intrinsic, format("%s%s", prefix, intrinsic->overload), true, out);
}

typedef enum { IGNORES_MEMORY, READS_MEMORY, WRITES_MEMORY } Effect;

// Without a body, anything that can hold an address may be written through.
static Effect effect_of(const Intrinsic *intrinsic) {
    Effect most = IGNORES_MEMORY;
    for (unsigned i = 0; !intrinsic->entry->parsed_body && i < intrinsic->count; i++) {
        Type type = intrinsic->parameters[i].type;
        if (type.is_pointer || type.role == ROLE_ADDRESSES) return WRITES_MEMORY;
    }
    for (const Step *step = intrinsic->steps.items; step != intrinsic->steps.items + intrinsic->steps.count; step++) {
        Effect effect = step->kind == STEP_CALL                                  ? effect_of(step->callee)
                        : step->kind == STEP_STORE || step->kind == STEP_SCATTER ? WRITES_MEMORY
                        : step->kind == STEP_LOAD || step->kind == STEP_GATHER   ? READS_MEMORY
                                                                                 : IGNORES_MEMORY;
        if (effect > most) most = effect;
    }
    return intrinsic->result.kind ? most : WRITES_MEMORY;
}

static const char *write_node(CWriter *writer, const Intrinsic *intrinsic, Text *out) {
    static const char *const attributes[] = {"__attribute__((__const__)) ", "__attribute__((__pure__)) ", ""};
    const char *symbol = node_symbol(intrinsic), *name = primitive_identifier(symbol);
    const char *result = public_type(writer->library, intrinsic->result);
    const char *parameters = parameter_list(writer->library, intrinsic, "__"),
               *attribute = attributes[effect_of(intrinsic)];
    if (intrinsic->entry->parsed_body) {
        text_string(out, begin_primitive("__LW_NODE", symbol, attribute, result, parameters));
        write_c_body(writer, intrinsic, out);
        text_string(out, "}\n#endif\n");
    } else {
        text_format(out, "%s%s %s(%s) __asm__(\"%s\");\n", attribute, result, name, parameters, symbol);
    }
    return name;
}

static void write_intrinsic(CWriter *writer, const Intrinsic *intrinsic, Text *out) {
    const Library *library = writer->library;
    declare_public_type(writer, intrinsic->result);
    for (unsigned i = 0; i < intrinsic->count; i++) declare_public_type(writer, intrinsic->parameters[i].type);
    const char *node = intrinsic->node ? write_node(writer, intrinsic, out) : NULL;
    text_format(out, "__LW_INLINE %s %s(%s) {\n", public_type(library, intrinsic->result),
                inner_name(library, intrinsic), parameter_list(library, intrinsic, "__"));
    if (node)
        text_format(out, "    return %s(%s);\n", node, forward_arguments(intrinsic));
    else
        write_c_body(writer, intrinsic, out);
    text_string(out, "}\n");
    if (!is_private(intrinsic)) write_names(library, intrinsic, library->prefix.text ? library->prefix.text : "", out);
}

static void write_group(CWriter *writer, const char *guard, Text *out) {
    const Library *library = writer->library;
    Text bare_names = new_text();
    if (*guard) text_format(out, "\n#if %s\n", guard);
    for (uint32_t i = 0; i < library->ordered.count; i++) {
        const Intrinsic *intrinsic = library->ordered.items[i];
        if (!intrinsic->is_needed || !equals(intrinsic->guard, guard)) continue;
        write_intrinsic(writer, intrinsic, out);
        if (library->prefix.text && !is_private(intrinsic)) write_names(library, intrinsic, "", &bare_names);
    }
    if (bare_names.length)
        text_format(out, "\n#if !(%s)\n%s#endif\n", library->prefix_guard.text ? library->prefix_guard.text : "0",
                    text_finish(&bare_names));
    if (*guard) text_format(out, "#endif /* %s */\n", guard);
}

void emit_header(const Library *library, Text *out) {
    CWriter writer = {.library = library, .types = new_text(), .primitives = new_text()};
    Text groups = new_text();
    Interner guards = {0};
    is_first(&guards, "");
    write_group(&writer, "", &groups);
    for (uint32_t i = 0; i < library->ordered.count; i++) {
        const Intrinsic *intrinsic = library->ordered.items[i];
        if (intrinsic->is_needed && is_first(&guards, intrinsic->guard))
            write_group(&writer, intrinsic->guard, &groups);
    }
    char *once = (char *)format("__LANEWISE_%s", library->header.text);
    for (char *c = once; *c; c++) *c = isalnum((unsigned char)*c) ? (char)toupper((unsigned char)*c) : '_';
    text_format(out, "/* %s, for clang 18 or later. Made by vintrin: edit the definitions, not this file. */\n",
                library->header.text);
    text_format(out, "#ifndef %s\n#define %s\n#pragma clang system_header\n\n%s", once, once, macros);
    text_string(out, text_finish(&writer.types));
    if (library->predicate_name.text) text_format(out, "typedef uint16_t %s;\n", library->predicate_name.text);
    if (library->preamble.text) text_format(out, "\n%s\n", library->preamble.text);
    text_string(out, text_finish(&writer.primitives));
    write_node_macros(library, out);
    text_string(out, text_finish(&groups));
    text_string(out, "\n#endif\n");
}

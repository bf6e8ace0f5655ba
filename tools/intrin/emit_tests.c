// C that calls each intrinsic. It compiles with any header of the same name, so two headers can be compared.
#include "tools/intrin/emit.h"

#include "support/bits.h"

// An immediate takes its two ends, and values between them.
enum { MAX_VARIANTS = 4 };

static unsigned variant_count(const Intrinsic *intrinsic) {
    int64_t count = 1;
    for (const Parameter *each = intrinsic->parameters; each < intrinsic->parameters + intrinsic->count; each++)
        if (each->type.role == ROLE_IMMEDIATE) count = max_of(count, (each->high - each->low) / each->step + 1);
    return (unsigned)min_of(count, MAX_VARIANTS);
}

static const char *immediate(const Parameter *parameter, unsigned variant, unsigned variants) {
    int64_t steps = (parameter->high - parameter->low) / parameter->step;
    int64_t value = parameter->low + steps * variant / max_of(variants - 1, 1) * parameter->step;
    return format("%lld", parameter->doubles ? 1LL << floor_log2((uint64_t)value) : (long long)value);
}

// Later immediates run through their values in another order than the first.
static const char *call(const Library *library, const Intrinsic *intrinsic, const char *name, unsigned variant,
                        bool is_from_frame) {
    Text text = new_text();
    unsigned variants = variant_count(intrinsic);
    text_format(&text, "%s(", name);
    for (unsigned i = 0; i < intrinsic->count; i++) {
        const Parameter *parameter = &intrinsic->parameters[i];
        if (i) text_string(&text, ", ");
        if (parameter->type.role == ROLE_IMMEDIATE)
            text_string(&text, immediate(parameter, variant++ % variants, variants));
        else if (is_from_frame)
            text_format(&text, "*(%s *)arguments[%u]", public_type(library, parameter->type), i);
        else
            text_string(&text, parameter->name);
    }
    return format("%s)", text_finish(&text));
}

static const char *describe_type(Type type) {
    return format("{'%c', %u, %u, %u, '%c'}", "vsupfb"[type.kind], type.bits, lane_count(type) * member_count(type),
                  type.is_pointer, "-ipoa"[type.role]);
}

// Declaring a function again fails unless the header has the same prototype. With an immediate it may be no function.
static void redeclare(const Library *library, const Intrinsic *intrinsic, Text *out) {
    for (unsigned i = 0; i < intrinsic->count; i++)
        if (intrinsic->parameters[i].type.role == ROLE_IMMEDIATE) return;
    text_format(out, "#ifndef %s\nstatic %s %s(%s);\n#endif\n", intrinsic->name,
                public_type(library, intrinsic->result), intrinsic->name, parameter_list(library, intrinsic, ""));
}

static void write_test(const Library *library, const Intrinsic *intrinsic, Text *out, Text *rows) {
    const char *name = intrinsic->name, *unspecified = intrinsic->entry->unspecified.text;
    redeclare(library, intrinsic, out);
    text_format(out, "void test_%s(Slot *arguments, Slot *results) {\n", name);
    text_format(out, "    SAME_TYPE(%s, %s);\n", call(library, intrinsic, name, 0, true),
                public_type(library, intrinsic->result));
    unsigned count = 0;
    for (unsigned variant = 0; variant < variant_count(intrinsic) + (intrinsic->overload != NULL); variant++, count++) {
        const char *value =
            call(library, intrinsic, variant < variant_count(intrinsic) ? name : intrinsic->overload, variant, true);
        if (intrinsic->result.kind)
            text_format(out, "    *(%s *)results[%u] = %s;\n", public_type(library, intrinsic->result), count, value);
        else
            text_format(out, "    %s;\n", value);
    }
    text_string(out, "}\n");
    text_format(rows, "    {\"%s\", test_%s, %u, %u, '%c', %s, {", name, name, count, lane_count(intrinsic->type),
                unspecified ? *unspecified : '-', describe_type(intrinsic->result));
    for (unsigned i = 0; i < intrinsic->count; i++)
        text_format(rows, "%s, ", describe_type(intrinsic->parameters[i].type));
    text_string(rows, "{0}}},\n");
}

// test/intrin/inputs/runner.c has the same, for the program that runs the tests.
static const char test_types[] =
    "typedef unsigned char Slot[64] __attribute__((aligned(64)));\n"
    "typedef struct {\n"
    "    char kind; /* void, signed, unsigned, poly, float, bfloat */\n"
    "    unsigned char bits, lanes, is_pointer;\n"
    "    char role; /* immediate, predicate, offsets, addresses */\n"
    "} TestType;\n"
    "typedef struct {\n"
    "    const char *name;\n"
    "    void (*run)(Slot *arguments, Slot *results);\n"
    "    unsigned char result_count, predicate_lanes;\n"
    "    char unspecified; /* inactive lanes, or all */\n"
    "    TestType result, parameters[7];\n"
    "} Test;\n"
    "#define SAME_TYPE(a, b) _Static_assert(__builtin_types_compatible_p(__typeof__(a), b), #a)\n";

static void guarded(const Intrinsic *intrinsic, const char *directive, Text *out) {
    if (*intrinsic->guard)
        text_format(out, "#%s\n", equals(directive, "if") ? format("if %s", intrinsic->guard) : directive);
}

void emit_tests(const Library *library, Text *out) {
    Text rows = new_text();
    text_format(out, "/* Made by vintrin. */\n#include <%s>\n\n%s\n", library->header.text, test_types);
    for (uint32_t i = 0; i < library->written.count; i++) {
        const Intrinsic *intrinsic = library->written.items[i];
        if (!intrinsic->is_chosen) continue;
        guarded(intrinsic, "if", out);
        guarded(intrinsic, "if", &rows);
        write_test(library, intrinsic, out, &rows);
        guarded(intrinsic, "endif", out);
        guarded(intrinsic, "endif", &rows);
    }
    text_format(out, "\nconst Test tests[] = {\n%s    {0},\n};\n", text_finish(&rows));
}

void emit_calls(const Library *library, Text *out) {
    text_format(out, "/* Made by vintrin. */\n#include <%s>\n\n", library->header.text);
    for (uint32_t i = 0; i < library->written.count; i++) {
        const Intrinsic *intrinsic = library->written.items[i];
        if (!intrinsic->is_chosen) continue;
        guarded(intrinsic, "if", out);
        text_format(out, "%s call_%s(%s) { return %s; }\n", public_type(library, intrinsic->result), intrinsic->name,
                    parameter_list(library, intrinsic, ""), call(library, intrinsic, intrinsic->name, 1, false));
        guarded(intrinsic, "endif", out);
    }
}

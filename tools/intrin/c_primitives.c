// Operations that clang cannot say are calls to functions with reserved names. Lanewise puts the operation in the place
// of such a function (driver/primitives.h); clang alone runs its body, a loop over the lanes.
#include "tools/intrin/c_writer.h"

#include "support/bits.h"

typedef struct {
    const char *operation, *statement; // the statement does lane __i
    const char *attribute;
} Primitive;

const char *primitive_identifier(const char *symbol) {
    char *name = (char *)format("__%s", symbol);
    for (char *c = name; *c; c++)
        if (*c == '.' || *c == '-') *c = '_';
    return name;
}

const char *begin_primitive(const char *macro, const char *symbol, const char *attribute, const char *result,
                            const char *parameters) {
    const char *name = primitive_identifier(symbol), *head = format("%s %s(%s)", result, name, parameters);
    return format("#ifndef %s\n#define %s %s\n%s %s%s __asm__(\"%s\");\n%s %s {\n    %s_KEEP(%s);\n", name, name, name,
                  macro, attribute, head, symbol, macro, head, macro, name);
}

const char *fill_operands(const char *pattern, const char *const *operands, Type result) {
    Text text = new_text();
    const char *sign = result.kind == KIND_SIGNED ? "" : "U";
    for (; *pattern; pattern++) {
        if (*pattern != '$')
            text_char(&text, *pattern);
        else if (*++pattern == 'B')
            text_unsigned(&text, result.bits);
        else if (*pattern == 'L' || *pattern == 'H')
            text_format(&text, "%sINT%u_%s", sign, result.bits, *pattern == 'L' ? "MIN" : "MAX");
        else
            text_string(&text, operands[*pattern - '0']);
    }
    return text_finish(&text);
}

static Primitive describe_operation(const Intrinsic *intrinsic, const Step *step) {
    static const char *const scalars[] = {"__0", "__1", "__2"}, *const lanes[] = {"__0[__i]", "__1[__i]", "__2[__i]"};
    const char *value = fill_operands(step->operation->c, step->type.lanes ? lanes : scalars, step->type);
    return (Primitive){ir_name(step->operation, operand_type(intrinsic, step, 0)),
                       format("__r%s = %s", step->type.lanes ? "[__i]" : "", value), "__const__"};
}

static Primitive describe_access(CWriter *writer, const Intrinsic *intrinsic, const Step *step) {
    bool writes = !step->type.kind, is_indexed = step->kind >= STEP_GATHER;
    Type type = scalar_of(writes ? operand_type(intrinsic, step, 0) : step->type);
    Type pointee = scalar_of(operand_type(intrinsic, step, writes));
    bool is_narrow = is_indexed && pointee.bits < type.bits;
    unsigned alignment = masked_alignment(operand_type(intrinsic, step, writes));
    const char *operation = format("%s.align%u", writes ? "store" : "load", alignment),
               *offset = format("__i * %u", type.bits / 8);
    if (is_indexed) {
        bool is_signed = operand_type(intrinsic, step, writes + 1).kind == KIND_SIGNED;
        const char *resize = writes ? "trunc" : pointee.kind == KIND_SIGNED ? "sext" : "zext";
        operation = format("%s.align%u.scale%d%s%s", writes ? "scatter" : "gather", pointee.bits / 8, (int)step->number,
                           is_signed ? ".signed" : "", is_narrow ? format(".%s%u", resize, pointee.bits) : "");
        offset = format("(uintptr_t)__%u[__i] * %d", writes + 1U, (int)step->number);
    }
    const char *lane = format("__LW_AT(%s, (uintptr_t)__%u + %s)", declare_type(writer, is_narrow ? pointee : type),
                              (unsigned)writes, offset);
    bool has_mask = step->count > 1U + writes + is_indexed;
    const char *condition = has_mask ? format("if (__%u[__i]) ", step->count - 1) : "";
    return (Primitive){operation, format(writes ? "%s%s = __0[__i]" : "%s__r[__i] = %s", condition, lane),
                       writes ? NULL : "__pure__"};
}

static Primitive describe_step(CWriter *writer, const Intrinsic *intrinsic, const Step *step) {
    Type first = operand_type(intrinsic, step, 0);
    switch (step->kind) {
    case STEP_OPERATE: return describe_operation(intrinsic, step);
    case STEP_PERMUTE:
        return (Primitive){"permute", format("__r[__i] = __0[(uint32_t)__1[__i] %% %u]", first.lanes), "__const__"};
    case STEP_FROM_BITS:
        return (Primitive){"frombits", format("__r[__i] = -(int)(__0 >> __i * %u & 1)", first.bits / step->type.lanes),
                           "__const__"};
    case STEP_TO_BITS: {
        unsigned each = step->type.bits / first.lanes;
        return (Primitive){
            "tobits", format("__r |= __0[__i] ? %#llxull << __i * %u : 0", (unsigned long long)low_bits(each), each),
            "__const__"};
    }
    default: return describe_access(writer, intrinsic, step);
    }
}

// A symbol does not tell signed lanes from unsigned ones where that makes no difference, so one function serves both.
static const char *argument_for(const char *function, unsigned index, const char *operand) {
    return format("%s(%s_%u)%s", index ? ", " : "", function, index, operand);
}

const char *call_primitive(CWriter *writer, const Intrinsic *intrinsic, const Step *step, const char **operands) {
    Primitive primitive = describe_step(writer, intrinsic, step);
    Text symbol = new_text(), parameters = new_text(), arguments = new_text(), typedefs = new_text();
    text_format(&symbol, "lanewise.%s.%s", primitive.operation, ir_type_name(step->type));
    for (unsigned i = 0; i < step->count; i++)
        text_format(&symbol, ".%s", ir_type_name(operand_type(intrinsic, step, i)));
    const char *name = primitive_identifier(text_finish(&symbol)), *result = declare_type(writer, step->type);
    unsigned lanes = step->type.lanes ? step->type.lanes : lane_count(operand_type(intrinsic, step, 0));
    for (unsigned i = 0; i < step->count; i++) {
        Type type = operand_type(intrinsic, step, i);
        text_format(&typedefs, "typedef %s %s_%u;\n", type.is_pointer ? "void *" : declare_type(writer, type), name, i);
        text_format(&parameters, "%s%s_%u __%u", i ? ", " : "", name, i, i);
        text_string(&arguments, argument_for(name, i, operands[i]));
    }
    const char *attribute = primitive.attribute ? format("__attribute__((%s)) ", primitive.attribute) : "";
    if (is_first(&writer->declared, symbol.bytes)) {
        const char *head = begin_primitive("__LW_PRIMITIVE", symbol.bytes, attribute, result, text_finish(&parameters));
        Text *out = &writer->primitives;
        text_format(out, "#ifndef %s\n%s#endif\n%s", name, text_finish(&typedefs), head);
        if (step->type.kind) text_format(out, "    %s __r = {0};\n", result);
        text_format(out, "    __LW_EACH_LANE(__i, %u) %s;\n", lanes, primitive.statement);
        text_string(out, step->type.kind ? "    return __r;\n}\n#endif\n" : "}\n#endif\n");
    }
    return format("(%s)%s(%s)", result, name, text_finish(&arguments));
}

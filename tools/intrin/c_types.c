// Declares the types of a header. Several headers may declare the same type.
#include "tools/intrin/c_writer.h"

#include "support/bits.h"

static void declare_scalar(Text *out, Type type) {
    const char *name = c_type_name(type);
    if (type.bits == 128)
        text_format(out, "#ifdef __SIZEOF_INT128__\ntypedef unsigned __int128 %s;\n#endif\n", name);
    else if (type.kind == KIND_POLY)
        text_format(out, "typedef uint%u_t %s;\n", type.bits, name);
    else if (type.kind == KIND_BFLOAT)
        text_format(out, "typedef __bf16 %s;\n", name);
    else if (type.kind == KIND_FLOAT && type.bits == 16)
        text_format(out, "#ifdef __ARM_ARCH\ntypedef __fp16 %s;\n#else\ntypedef _Float16 %s;\n#endif\n", name, name);
    else if (type.kind == KIND_FLOAT)
        text_format(out, "typedef %s %s;\n", type.bits == 32 ? "float" : "double", name);
}

static void declare_vector(CWriter *writer, Type type, const char *name) {
    const char *lane = declare_public_type(writer, scalar_of(type));
    if (is_power_of_two(type.lanes))
        text_format(&writer->types, "typedef %s %s __attribute__((__vector_size__(%u)));\n", lane, name,
                    register_bits(type) / 8);
    else
        text_format(&writer->types, "typedef %s %s __attribute__((__ext_vector_type__(%u)));\n", lane, name,
                    type.lanes);
}

// A vector that Arm's own headers have is the same type as theirs, so that C++ mangles its name alike.
static void declare_public_vector(CWriter *writer, Type type, const char *name) {
    unsigned bits = register_bits(type);
    if ((bits != 64 && bits != 128) || type.bits > 64 || (type.kind == KIND_POLY && type.bits == 32)) {
        declare_vector(writer, type, name);
        return;
    }
    const char *lane = declare_public_type(writer, scalar_of(type));
    const char *macro = type.kind == KIND_POLY              ? "__LW_A64_POLY_VECTOR"
                        : is_float(type) && type.bits == 64 ? "__LW_A64_VECTOR"
                                                            : "__LW_ARM_VECTOR";
    text_format(&writer->types, "typedef %s %s __attribute__((%s(%u, %u)));\n", lane, name, macro, type.lanes,
                bits / 8);
}

const char *declare_public_type(CWriter *writer, Type type) {
    const char *name = c_type_name(type);
    if (!type.kind || !is_first(&writer->declared, name)) return name;
    if (type.is_pointer) {
        declare_public_type(writer, plain_of(type));
    } else if (type.members) {
        const char *member = declare_public_type(writer, plain_of(type));
        text_format(&writer->types, "#ifndef __LW_%s\n#define __LW_%s\ntypedef struct %s { %s val[%u]; } %s;\n#endif\n",
                    name, name, name, member, type.members, name);
    } else if (type.lanes) {
        declare_public_vector(writer, type, name);
    } else {
        declare_scalar(&writer->types, type);
    }
    return name;
}

const char *declare_type(CWriter *writer, Type type) {
    if (!type.lanes || !is_plain(type)) return declare_public_type(writer, type);
    const char *name = format("__lw_%sx%u", type_suffix(type), type.lanes);
    if (is_first(&writer->declared, name)) declare_vector(writer, type, name);
    return name;
}

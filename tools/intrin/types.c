#include "tools/intrin/types.h"

#include "support/bits.h"
#include "tools/intrin/source.h"

#include <stdlib.h>

static const struct {
    const char *suffix, *c, *ir;
} kinds[] = {
    [KIND_VOID] = {"", "void", ""},   [KIND_SIGNED] = {"s", "int", "i"},  [KIND_UNSIGNED] = {"u", "uint", "i"},
    [KIND_POLY] = {"p", "poly", "i"}, [KIND_FLOAT] = {"f", "float", "f"}, [KIND_BFLOAT] = {"bf", "bfloat", "bf"},
};

bool same_type(Type a, Type b) {
    return a.kind == b.kind && a.bits == b.bits && a.lanes == b.lanes && a.members == b.members &&
           a.is_pointer == b.is_pointer;
}

bool is_valid_type(Type type) {
    if (type.lanes > MAX_VECTOR_LANES || type.members == 1 || type.members > MAX_MEMBERS) return false;
    if (type.members && !type.lanes) return false;
    if (type.kind == KIND_BFLOAT) return type.bits == 16;
    if (type.kind == KIND_POLY && type.bits == 128) return !type.lanes;
    return type.kind && is_power_of_two(type.bits) && type.bits >= (is_float(type) ? 16U : 8U) && type.bits <= 64;
}

Type type_of_suffix(const char *suffix) {
    for (Kind kind = KIND_SIGNED; kind <= KIND_BFLOAT; kind++) {
        size_t length = strlen(kinds[kind].suffix);
        if (strncmp(suffix, kinds[kind].suffix, length) != 0) continue;
        char *end;
        Type type = {.kind = kind, .bits = (unsigned)strtoul(suffix + length, &end, 10)};
        if (!*end && is_valid_type(type)) return type;
    }
    return (Type){0};
}

const char *kind_name(Type type) { return kinds[type.kind].c; }
const char *type_suffix(Type type) { return format("%s%u", kinds[type.kind].suffix, type.bits); }

const char *c_type_name(Type type) {
    if (!type.kind) return "void";
    Text text = new_text();
    if (type.is_const) text_string(&text, "const ");
    text_string(&text, kinds[type.kind].c);
    const unsigned numbers[] = {type.bits, type.lanes, type.members};
    for (unsigned i = 0; i < COUNT_OF(numbers) && numbers[i]; i++) {
        if (i) text_char(&text, 'x');
        text_unsigned(&text, numbers[i]);
    }
    text_string(&text, type.is_pointer ? "_t *" : "_t");
    return text_finish(&text);
}

const char *ir_type_name(Type type) {
    if (type.is_pointer) return "ptr";
    if (!type.kind) return "void";
    if (type.bits == 128) return "v2i64";
    const char *letter = kinds[type.kind].ir;
    return type.lanes ? format("v%u%s%u", type.lanes, letter, type.bits) : format("%s%u", letter, type.bits);
}

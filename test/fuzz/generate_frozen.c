// Freezes a value with unspecified bits, and compares what two of its uses make of it. One of them sees the value only
// through volatile memory, so no rewrite can treat the two alike.
#include "test/fuzz/generator.h"

static Term with_open_lanes(Generator *generator, Term vector) {
    const char *lanes = "";
    for (unsigned i = 0; i < lane_count(vector.type); i++)
        lanes =
            format(generator, "%s%s%s", lanes, i ? ", " : "", chance(generator, 2) ? "_" : format(generator, "%u", i));
    return define(generator, vector.type, false, "shuffle %s %s, undef, [%s]", TYPE(vector.type), vector.text, lanes);
}

static Term unspecified_term(Generator *generator, Type type) {
    static const char *const wrapping[] = {"add nsw", "shl nsw", "mul nsw", "add nuw", "sub nuw", "shl", "lshr"};
    Term a = any_term(generator, type);
    TypeName name = type_name(type);
    switch (below(generator, 7)) {
    case 0:
        return define(generator, type, false, "load %s %s", name.text,
                      define(generator, LANE_PTR, true, "slot %u, align 8", type_bytes(type)).text);
    case 1:
        return define(generator, type, false, "select %s %s, %s, undef", name.text,
                      any_term(generator, mask_of(type)).text, a.text);
    case 2:
        return define(generator, type, false, "xor %s %s, -1, mask %s", name.text, a.text,
                      exact_term(generator, mask_of(type)).text);
    case 3: return is_vector(type) && !generator->is_scalable ? with_open_lanes(generator, a) : a;
    case 4:
        if (!is_vector(type)) return a;
        return define(generator, type, false, "insert %s undef, %s, 0", name.text,
                      any_term(generator, lane_of(type)).text);
    default: {
        const char *op = PICK(generator, wrapping);
        Term b = chance(generator, 2) ? constant(generator, type, 1 + below(generator, 3)) : any_term(generator, type);
        return define(generator, type, false, "%s %s %s, %s", op, name.text, a.text, b.text);
    }
    }
}

// What a rewrite might work out from the value's origin.
static Term use_of(Generator *generator, Term value, unsigned kind, unsigned lane) {
    Type type = value.type, wide = with_integer_lanes(type, lane_bits(type) == 1 ? 16 : lane_bits(type) * 2);
    if (kind == 0 && is_vector(type))
        return define(generator, lane_of(type), false, "extract %s %s, %u", TYPE(lane_of(type)), value.text, lane);
    if (kind <= 2 && lane_bits(type) < 64 && is_allowed(generator, wide))
        return define(generator, wide, false, "%s %s %s", kind == 2 ? "zext" : "sext", TYPE(wide), value.text);
    if (kind == 3) return define(generator, mask_of(type), false, "icmp ult %s %s, 1", TYPE(type), value.text);
    return define(generator, type, false, "or %s %s, 1", TYPE(type), value.text);
}

void generate_witness(Generator *generator, Type type) {
    if (!is_integer(type)) return;
    Term frozen = define(generator, type, false, "freeze %s %s", TYPE(type), unspecified_term(generator, type).text);
    unsigned kind = below(generator, 5), lane = below(generator, lane_count(type));
    Term near = use_of(generator, frozen, kind, lane),
         far = use_of(generator, through_volatile(generator, frozen), kind, lane);
    Term differs =
        define(generator, mask_of(near.type), false, "icmp ne %s %s, %s", TYPE(near.type), near.text, far.text);
    if (is_vector(differs.type)) differs = define(generator, LANE_I1, false, "reduce or i1 %s", differs.text);
    emit(generator, "  store i1 %s, %s", differs.text,
         define(generator, LANE_PTR, true, "ptradd ptr %%out, %u", generator->witness_count++ % WITNESS_SIZE).text);
}

#include "ir/type.h"

#include <stdio.h>

TypeName type_name(Type type) {
    static const char lanes[LANE_KINDS][5] = {"void", "i1",   "i8",  "i16", "i32", "i64",
                                              "f16",  "bf16", "f32", "f64", "ptr"};
    TypeName name;
    if (is_vector(type) && !is_scalable(type))
        snprintf(name.text, sizeof name.text, "v%u%s", (uint16_t)lane_count(type), lanes[lane_of(type)]);
    else
        snprintf(name.text, sizeof name.text, "%s%s", is_scalable(type) ? "vx" : "", lanes[lane_of(type)]);
    return name;
}

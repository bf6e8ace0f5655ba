#include "ir/type.h"

#include <stdio.h>

TypeName type_name(Type type) {
    static const char lanes[LANE_KINDS][5] = {"void", "i1",   "i8",  "i16", "i32", "i64",
                                              "f16",  "bf16", "f32", "f64", "ptr"};
    TypeName name;
    unsigned count = is_scalable(type) ? scaled_lanes(type) : lane_count(type);
    if (is_vector(type) && count)
        snprintf(name.text, sizeof name.text, "v%s%u%s", is_scalable(type) ? "x" : "", (uint16_t)count,
                 lanes[lane_of(type)]);
    else
        snprintf(name.text, sizeof name.text, "%s%s", is_scalable(type) ? "vx" : "", lanes[lane_of(type)]);
    return name;
}

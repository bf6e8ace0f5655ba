#include "ir/rule_support.h"

// A stand-in for any value of the type: a parameter that no block lists, so that no pattern sees into it.
static Ref opaque_value(Builder *builder, Type type) {
    BlockId block = builder->block;
    builder->block = 0;
    Ref value = build_verbatim(builder, &(Node){.op = OP_PARAM, .type = type, .aux = UINT32_MAX});
    builder->block = block;
    return value;
}

bool has_instruction(Builder *builder, unsigned op, Type result, Type operand, uint32_t aux) {
    const Machine *machine = builder->machine;
    if (!machine) return false;
    if (is_vector(operand) && !is_scalable(operand)) {
        int64_t count = min_of(lane_count(operand), machine->max_lanes[lane_of(operand)]);
        if (is_vector(result)) {
            count = min_of(count, machine->max_lanes[lane_of(result)]);
            result = vector_of(result, (unsigned)count);
        }
        operand = vector_of(operand, (unsigned)count);
        if (!count) return false;
    }
    if (scaled_lanes(operand)) {
        unsigned count = (unsigned)min_of(
            scaled_lanes(operand), min_of(machine->max_lanes[lane_of(operand)], machine->max_lanes[lane_of(result)]));
        operand = scalable_of(operand, count);
        if (is_vector(result)) result = scalable_of(result, count);
    }
    Node probe = {.op = (uint16_t)op, .type = result, .aux = aux};
    Ref value = opaque_value(builder, operand);
    for (unsigned i = 0; i < operand_count(builder->function, &probe); i++) probe.args[i] = value;
    return fits_register(machine, operand) && fits_register(machine, result) && machine->is_native(builder, &probe);
}

bool has_native_compare(Builder *builder, Cond cond, Type operand) {
    bool in_lanes = builder->machine && has_mask_in_lanes(builder->machine, operand) && is_vector(operand);
    return has_instruction(builder, OP_SETCC, in_lanes ? as_integer(operand) : mask_of(operand), operand, cond);
}

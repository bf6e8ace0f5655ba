// Parameter passing by LP64D and its variant for vectors. A front end has already taken structs apart, or replaced them
// by their addresses. Vectors of a fixed length go as LLVM passes them: like scalable ones, and then on the stack.
#include "codegen/targets/riscv-v/generated.h"
#include "codegen/targets/riscv-v/riscv.h"

enum { MAX_ARGUMENT_ALIGNMENT = 16, FIRST_VECTOR = 8, END_OF_VECTORS = 24 };

typedef struct {
    Places places;
    RegSet vectors; // that are taken
} Placer;

static Place place_vector(Placer *placer, Passed *value) {
    Type type = value->type;
    if (is_mask(type) && !(placer->vectors & reg_bit(REG_V0))) {
        placer->vectors |= reg_bit(REG_V0);
        return (Place){PLACE_REGISTER, .reg = REG_V0};
    }
    unsigned size = group_size(placer->places.signature->target, type);
    for (unsigned first = FIRST_VECTOR; first < END_OF_VECTORS; first += size) {
        if (placer->vectors >> first & low_bits(size)) continue;
        placer->vectors |= low_bits(size) << first;
        return (Place){PLACE_REGISTER, .reg = make_reg(VECTOR_CLASS, first)};
    }
    value->is_indirect = is_scalable(type) && !placer->places.is_for_results;
    if (value->is_indirect) return place_in_order(&placer->places, LANE_I64);
    uint32_t bytes = (uint32_t)ceil_power_of_two((uint64_t)max_of(type_bytes(type), 1));
    return place_on_stack(&placer->places, bytes, WORD_BYTES);
}

static Place place_value(Placer *placer, Passed *value) {
    Places *places = &placer->places;
    if (is_vector(value->type)) return place_vector(placer, value);
    bool is_unnamed = value->flags & FLAG_VARIADIC;
    if (is_float(value->type) && !is_unnamed && count_free_registers(places, FLOAT_CLASS))
        return place_in_order(places, value->type);
    if (value->flags & FLAG_RECORD && value->alignment > WORD_BYTES) {
        if (is_unnamed) places->taken[GENERAL_CLASS] += places->taken[GENERAL_CLASS] % 2;
        if (!count_free_registers(places, GENERAL_CLASS))
            return place_on_stack(places, WORD_BYTES, MAX_ARGUMENT_ALIGNMENT);
    }
    Place place = place_in_order(places, LANE_I64);
    if (is_float(value->type) && place.kind == PLACE_REGISTER) place.kind = PLACE_ACROSS;
    return place;
}

void classify_lp64d(CallSignature *signature) {
    Placer results = {.places = {signature, .is_for_results = true}}, arguments = {.places = {.signature = signature}};
    for (uint32_t i = 0; i < signature->result_count; i++)
        signature->results[i].place = place_value(&results, &signature->results[i]);
    if (results.places.stack_bytes) {
        place_results_in_memory(signature, REG_A0, MAX_ARGUMENT_ALIGNMENT);
        arguments.places.taken[GENERAL_CLASS] = 1;
    }
    for (uint32_t i = 0; i < signature->argument_count; i++)
        signature->arguments[i].place = place_value(&arguments, &signature->arguments[i]);
    memcpy(signature->taken, arguments.places.taken, sizeof signature->taken);
}

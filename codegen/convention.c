#include "codegen/convention.h"

const Reg *free_registers(const Places *places, unsigned class) {
    const RegisterClass *description = class_at(places->signature->target, class);
    return (places->is_for_results ? description->results : description->arguments) + places->taken[class];
}

unsigned count_free_registers(const Places *places, unsigned class) {
    unsigned count = 0;
    while (free_registers(places, class)[count]) count++;
    return count;
}

Place place_on_stack(Places *places, uint32_t size, uint32_t alignment) {
    CallSignature *signature = places->signature;
    unsigned unit = signature->target->abi.stack_argument_bytes;
    alignment = (uint32_t)max_of(alignment, unit);
    uint32_t offset = (uint32_t)round_up(places->stack_bytes, alignment);
    places->stack_bytes = offset + (uint32_t)round_up(size, unit);
    signature->stack_bytes = (uint32_t)max_of(signature->stack_bytes, places->stack_bytes);
    signature->stack_alignment = (uint32_t)max_of(signature->stack_alignment, alignment);
    return (Place){PLACE_STACK, .offset = offset};
}

Place place_in_order(Places *places, Type type) {
    unsigned class = class_of(places, type);
    Reg reg = *free_registers(places, class);
    if (!reg) return place_on_stack(places, passed_bytes(places, type), passed_bytes(places, type));
    places->taken[class]++;
    return (Place){PLACE_REGISTER, .reg = reg};
}

bool place_results_in_order(CallSignature *signature) {
    Places places = {signature, .is_for_results = true};
    for (uint32_t i = 0; i < signature->result_count; i++)
        signature->results[i].place = place_in_order(&places, signature->results[i].type);
    return !places.stack_bytes;
}

void place_results_in_memory(CallSignature *signature, Reg address, uint32_t max_alignment) {
    uint32_t end = 0;
    for (Passed *result = signature->results; result != signature->results + signature->result_count; result++) {
        uint32_t size =
            is_vector(result->type) ? register_bytes(signature->target, result->type) : type_bytes(result->type);
        uint32_t offset = (uint32_t)round_up(end, (uint64_t)min_of(size, max_alignment));
        result->place = (Place){PLACE_MEMORY, .offset = offset};
        end = offset + size;
    }
    // They may be the lanes of one vector, which the callee may store whole, with its padding.
    signature->result_bytes = (uint32_t)ceil_power_of_two(end);
    signature->result_alignment = (uint32_t)min_of(signature->result_bytes, max_alignment);
    signature->result_address = address;
    signature->stack_bytes = signature->stack_alignment = 0;
}

void classify_in_order(CallSignature *signature) {
    const Abi *abi = &signature->target->abi;
    Places places = {.signature = signature};
    place_results_in_order(signature);
    for (unsigned class = 1; signature->is_variadic && abi->variadic_on_stack && class < REG_CLASSES; class ++)
        places.taken[class] = count_free_registers(&places, class);
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        Passed *value = &signature->arguments[i];
        if (is_copied(signature->target, value))
            value->place = place_on_stack(&places, value->size, value->alignment);
        else if (value->flags & FLAG_SRET && abi->result_address)
            value->place = (Place){PLACE_REGISTER, .reg = abi->result_address};
        else
            value->place = place_in_order(&places, value->type);
    }
    if (abi->variadic_vector_count) signature->vector_count = places.taken[class_of(&places, LANE_F64)];
}

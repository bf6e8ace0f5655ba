// Parameter passing by the AAPCS64, stage C. A front end has already replaced each large struct by its address, and
// made the others records. Unnamed arguments go where named ones would.
#include "codegen/convention.h"
#include "codegen/targets/aarch64/aarch64.h"

enum { SHORT_VECTOR_BITS = 64, MAX_ARGUMENT_ALIGNMENT = 16 };

// The standard has no vectors below 64 bits. LLVM widens their integer lanes until they fill a d register, and takes
// one of three bytes apart.
Type aapcs64_passed_vector(Type type, bool follows_llvm) {
    (void)follows_llvm;
    unsigned count = lane_count(type);
    if (!is_integer(type) || count <= 1 || lane_bits(type) * ceil_power_of_two(count) >= SHORT_VECTOR_BITS) return type;
    return is_power_of_two(count) ? with_integer_lanes(type, SHORT_VECTOR_BITS / count) : lane_of(type);
}

// A record has a register for each member, or else lies on the stack as in memory and closes its class's registers.
static void place_record(Places *places, Passed *members) {
    Type type = members->type;
    unsigned class = class_of(places, type), count = members->size;
    bool starts_even = class == GENERAL_CLASS && members->alignment > type_bytes(type);
    if (starts_even) places->taken[class] += places->taken[class] % 2;
    if (count <= count_free_registers(places, class)) {
        for (unsigned i = 0; i < count; i++) members[i].place = place_in_order(places, members[i].type);
        return;
    }
    places->taken[class] += count_free_registers(places, class);
    uint32_t end = 0;
    for (unsigned i = 0; i < count; i++) {
        uint32_t size = (uint32_t)ceil_power_of_two(type_bytes(members[i].type));
        members[i].place = (Place){PLACE_STACK, .offset = (uint32_t)round_up(end, size)};
        end = members[i].place.offset + size;
    }
    Place whole = place_on_stack(places, end, (uint32_t)min_of(members->alignment, MAX_ARGUMENT_ALIGNMENT));
    for (unsigned i = 0; i < count; i++) members[i].place.offset += whole.offset;
}

void classify_aapcs64(CallSignature *signature) {
    Reg result_address = signature->target->abi.result_address;
    Places places = {.signature = signature};
    if (!place_results_in_order(signature)) place_results_in_memory(signature, result_address, MAX_ARGUMENT_ALIGNMENT);
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        Passed *value = &signature->arguments[i];
        if (value->flags & FLAG_BYVAL) {
            value->place = place_on_stack(&places, value->size, value->alignment);
        } else if (value->flags & FLAG_SRET && !signature->result_address) {
            value->place = (Place){PLACE_REGISTER, .reg = result_address};
        } else if (value->flags & FLAG_RECORD) {
            place_record(&places, value);
            i += value->size - 1;
        } else if (is_scalable(value->type) && !count_free_registers(&places, class_of(&places, value->type))) {
            value->is_indirect = true;
            value->place = place_in_order(&places, LANE_I64);
        } else {
            value->place = place_in_order(&places, value->type);
        }
    }
    memcpy(signature->taken, places.taken, sizeof places.taken);
}

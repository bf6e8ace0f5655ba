// Parameter passing by the System V psABI for x86-64, section 3.2.3. A front end has already cut each struct into
// eightbytes, or made it a `byval` copy.
#include "codegen/convention.h"
#include "codegen/targets/x86-avx2/x86.h"

enum { XMM_BYTES = 16, YMM_BYTES = 32, ZMM_BYTES = 64, INT128_BYTES = 16 };

// LLVM has only registers for a vector that pads to one of them, or halves into them. It takes any other apart.
static Type passed_within(unsigned register_bytes, Type type, bool follows_llvm) {
    unsigned count = lane_count(type);
    bool is_taken_apart = count == 1 || (!is_power_of_two(count) && type_bytes(type) > register_bytes);
    return follows_llvm && is_taken_apart ? lane_of(type) : type;
}
Type system_v_passed_vector(Type type, bool follows_llvm) { return passed_within(YMM_BYTES, type, follows_llvm); }
Type system_v_passed_vector_512(Type type, bool follows_llvm) { return passed_within(ZMM_BYTES, type, follows_llvm); }

// Before LLVM 18, an i128 was aligned to 8, and its halves were passed as two arguments.
static bool starts_int128(const Passed *value) {
    return value->flags & FLAG_RECORD && value->type == LANE_I64 && value->size == 2 &&
           value->alignment == INT128_BYTES;
}

// If only one register is left, it stays free for a later argument.
static void place_int128(Places *places, Passed *halves) {
    bool fits = count_free_registers(places, class_of(places, LANE_I64)) >= 2;
    for (unsigned i = 0; i < 2; i++)
        halves[i].place = fits ? place_in_order(places, LANE_I64) : place_on_stack(places, 8, i ? 8 : INT128_BYTES);
}

// va_start saves only the xmm registers, so an unnamed __m256 is on the stack. LLVM puts the named ones there too.
static Place place_vector(Places *places, const Passed *value) {
    const CallSignature *signature = places->signature;
    unsigned size = passed_bytes(places, value->type);
    bool avoids_ymm = signature->follows_llvm ? signature->is_variadic : value->flags & FLAG_VARIADIC;
    if (*free_registers(places, class_of(places, value->type)) && !(size > XMM_BYTES && avoids_ymm))
        return place_in_order(places, value->type);
    if (signature->follows_llvm && size < XMM_BYTES) size = XMM_BYTES;
    return place_on_stack(places, size, size);
}

void classify_system_v(CallSignature *signature) {
    Places places = {.signature = signature};
    if (!place_results_in_order(signature))
        place_results_in_memory(signature, place_in_order(&places, LANE_I64).reg,
                                signature->target->machine.max_lanes[LANE_I8]);
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        Passed *value = &signature->arguments[i];
        if (value->flags & FLAG_BYVAL) {
            value->place = place_on_stack(&places, value->size, value->alignment);
        } else if (starts_int128(value)) {
            place_int128(&places, value);
            i++;
        } else {
            value->place = is_vector(value->type) ? place_vector(&places, value) : place_in_order(&places, value->type);
        }
    }
    signature->vector_count = places.taken[class_of(&places, LANE_F64)];
    memcpy(signature->taken, places.taken, sizeof places.taken);
}

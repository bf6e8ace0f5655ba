// Cuts the stack slots that do not escape into variables, so that every access covers whole variables.
#pragma once

#include "ir/module.h"

typedef struct {
    Type type;
    uint32_t slot, offset;
} Variable;

// The variables that one load or store covers.
typedef struct {
    uint32_t first, count;
} VariableRange;

typedef struct {
    ARRAY(Variable) variables;
    VariableRange *covered; // by node; empty unless it accesses a promoted slot
    bool *is_promoted;      // by slot
    bool has_promoted;
    bool has_stored_address; // a promoted slot holds the address of another, which may be next
    bool has_predicate;      // an access to a promoted slot has one, which must go first
} SlotVariables;

SlotVariables find_slot_variables(const Function *function, TypeSet refused, Arena *scratch);
void unmask_slot_accesses(Function *function, const SlotVariables *slots, Arena *scratch);

// A pointer as the integer that memory holds.
static inline Type stored_type(const Function *function, Type type) {
    return is_pointer(type) ? with_integer_lanes(type, pointer_bits(function->module)) : type;
}
static inline uint32_t stored_size(const Function *function, Type type) {
    return type_bytes(stored_type(function, type));
}

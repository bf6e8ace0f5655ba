// What the reserved name of a primitive says; primitives.h has its form.
#pragma once

#include "codegen/target.h"

enum { MAX_OPERANDS = 4, MAX_MEMBERS = 4 };

// A tuple is passed as its members, and a node sees it as records with one field from each.
typedef struct {
    Type type;
    unsigned members;
} Tuple;

// What a name says.
typedef struct {
    const Target *target; // NULL for a generic operation
    Node node;            // without its operands
    Tuple result, operands[MAX_OPERANDS];
    unsigned count;
} Primitive;

// False if it names no operation or target node.
bool read_primitive_name(const char *name, Primitive *primitive, Arena *arena);

static inline Type records_of(Tuple tuple) {
    return tuple.members > 1 ? vector_of(tuple.type, lane_count(tuple.type) * tuple.members) : tuple.type;
}

static inline bool is_memory_op(unsigned op) {
    return op == OP_LOAD || op == OP_STORE || op == OP_GATHER || op == OP_SCATTER;
}

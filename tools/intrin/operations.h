// The operations of bodies, and how each is spelt in the IR and in C.
#pragma once

#include "tools/intrin/types.h"

typedef enum {
    SHAPE_LANEWISE, // operands and result of one type
    SHAPE_WRAPPING, // the same, but C must do it in unsigned lanes
    SHAPE_COMPARE,  // gives unsigned lanes of all ones or zeros
    SHAPE_REDUCE,   // gives a scalar
    SHAPE_SPECIAL,  // has a function of its own in builtins.c
} Shape;

typedef struct {
    const char *name;
    unsigned arity;
    Shape shape;
    const char *signed_ir, *unsigned_ir, *float_ir; // NULL for lanes that it does not take
    // $0 to $2 are the operands. Where clang has no way to say the operation, this is for one lane, and is the body of
    // a primitive; then $B is the bits of a lane, and $L and $H the range of the result.
    const char *c;
    bool is_primitive;
} Operation;

// NULL if there is none for such lanes.
const Operation *find_operation(const char *name, unsigned arity, Type type);
bool is_operation(const char *name);
const char *ir_name(const Operation *operation, Type type);

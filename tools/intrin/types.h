// The C types that definitions speak of, and their names in C, in suffixes and in the IR.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { KIND_VOID, KIND_SIGNED, KIND_UNSIGNED, KIND_POLY, KIND_FLOAT, KIND_BFLOAT } Kind;

// What a parameter's bits mean. It picks the inputs of tests, and is no part of a type's identity.
typedef enum { ROLE_DATA, ROLE_IMMEDIATE, ROLE_PREDICATE, ROLE_OFFSETS, ROLE_ADDRESSES } Role;

enum { MAX_MEMBERS = 4, MAX_VECTOR_LANES = 4096 };

typedef struct {
    Kind kind;
    unsigned bits;    // of a lane
    unsigned lanes;   // 0 for a scalar
    unsigned members; // 0 unless it is a tuple
    bool is_pointer;  // to what the other fields describe
    bool is_const;
    Role role;
} Type;

static inline unsigned lane_count(Type type) { return type.lanes ? type.lanes : 1; }
static inline unsigned member_count(Type type) { return type.members ? type.members : 1; }
static inline unsigned register_bits(Type type) { return type.bits * lane_count(type); }
static inline bool is_float(Type type) { return type.kind >= KIND_FLOAT; }
// A scalar or a vector, which operations take.
static inline bool is_plain(Type type) { return type.kind && !type.members && !type.is_pointer; }
static inline Type with_lanes(Type type, unsigned lanes) { return (Type){.kind = type.kind, type.bits, lanes}; }
static inline Type with_kind(Type type, Kind kind) { return (Type){.kind = kind, type.bits, type.lanes}; }
static inline Type scalar_of(Type type) { return with_lanes(type, 0); }
// A tuple's member, or what a pointer points to.
static inline Type plain_of(Type type) { return with_lanes(type, type.lanes); }

bool same_type(Type a, Type b);
bool is_valid_type(Type type);
// The scalar that a suffix such as "s8" or "bf16" stands for, or void.
Type type_of_suffix(const char *suffix);

const char *type_suffix(Type type);  // s32
const char *c_type_name(Type type);  // const int32x4_t *
const char *ir_type_name(Type type); // v4i32; of one member, for a tuple
const char *kind_name(Type type);    // int

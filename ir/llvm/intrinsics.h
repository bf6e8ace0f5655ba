// The functions named llvm.*, as rows of three tables.
#pragma once

#include "ir/llvm/state.h"

enum { MAX_INTRINSIC_ARGUMENTS = 8 };

// The arguments have the types that the intrinsic's signature asks for.
typedef struct {
    const Intrinsic *intrinsic;
    LlvmType type;
    Op op;
    unsigned flags, count;
    Value values[MAX_INTRINSIC_ARGUMENTS];
    const Argument *arguments;
} IntrinsicCall;

// A signature has one letter for the result, a space, and one letter for each argument:
//   i f  integers, floats; scalar or vector      n k  an integer of up to 64 bits, a constant one
//   v w  a vector in one node, a plain one       m q  a mask, a vector of pointers, each as long as the first vector
//   R A  the type of the result, of argument 0   p    a pointer
//   V    any vector
//   - *  void, any value                         ?    anything, also metadata or nothing at all
struct Intrinsic {
    const char *name; // without "llvm.", "experimental." and the types at the end
    const char *signature;
    Value (*build)(Reader *reader, const IntrinsicCall *call); // NULL if the call is dropped
    Op op;
};

// Each ends with a row that has no name. Those that are lane-wise also serve for their vp. forms.
extern const Intrinsic ll_lanewise_intrinsics[], ll_vector_intrinsics[], ll_memory_intrinsics[];

static inline bool is_intrinsic_name(const Token *name) { return name->length > 5 && !memcmp(name->name, "llvm.", 5); }
// Fills in `global`, or refuses the name.
void ll_find_intrinsic(Reader *reader, Global *global, const Token *name);
// The arguments are in Scope.arguments.
Value ll_build_intrinsic(Reader *reader, const Global *global, const Token *name, LlvmType type, unsigned flags);
// From the mask and length that end the arguments of a vp. intrinsic.
Ref ll_trailing_predicate(Reader *reader, const IntrinsicCall *call);
// Calls the C library's function, or its float form, on each lane.
Value ll_call_math(Reader *reader, const char *name, const Value *operands, unsigned count);
// As an i32.
Ref ll_count_active_lanes(Reader *reader, Ref mask);

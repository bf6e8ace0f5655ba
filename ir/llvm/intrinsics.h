// The functions named llvm.* that build something, as rows of tables. The rest are in constructs.def.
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
    bool is_scalable; // the result's type was, whatever it has become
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
    Value (*build)(Reader *reader, const IntrinsicCall *call);
    Op op;
};

// Each ends with a row that has no name. Those that are lane-wise also serve for their vp. forms.
extern const Intrinsic ll_lanewise_intrinsics[], ll_vector_intrinsics[], ll_memory_intrinsics[], ll_hint_intrinsics[],
    ll_platform_intrinsics[], ll_numeric_intrinsics[], ll_constrained_intrinsics[];

// Fills in `global`, or refuses the name.
void ll_find_intrinsic(Reader *reader, Global *global, const Token *name);
// NULL unless a target has an intrinsic of this name, which lacks its "llvm.".
const Intrinsic *ll_find_target_intrinsic(Reader *reader, const char *name, size_t length);
// Builds a generic intrinsic by the statement of its name in the rules of the function's own target.
Value ll_ask_target(Reader *reader, const IntrinsicCall *call);
// The arguments are in Scope.arguments.
Value ll_build_intrinsic(Reader *reader, const Global *global, const Token *name, LlvmType type,
                         bool is_scalable_result, unsigned flags);
// From the mask and length that end the arguments of a vp. intrinsic.
Ref ll_trailing_predicate(Reader *reader, const IntrinsicCall *call);
// Calls the C library's function, or its float form, on each lane.
Value ll_call_math(Reader *reader, const char *name, const Value *operands, unsigned count);
// Void unless it is an intrinsic of floats that quads.c has, called on fp128.
Value ll_build_quad_intrinsic(Reader *reader, const IntrinsicCall *call);
// As an i32.
Ref ll_count_active_lanes(Reader *reader, Ref mask);

// The intrinsics of one machine, as rulegen compiles them from the `intrinsic` statements of its rules.
#pragma once

#include "ir/builder.h"

// A call whose result is a struct is built once for each member.
typedef struct {
    Type type, first_type; // of the result; or of this member of it, and of the first
    const Ref *operands;
    unsigned count;
    unsigned member, members; // 0 of 1 unless the result is a struct
    bool is_home;             // the function is for the machine whose intrinsic this is
    Ref *mode_slot;           // the function's, or 0 until a call asks for it
    const char **refusal;     // set by a statement that says why there is no result
} TargetCall;

static inline bool has_types_that(Builder *builder, const TargetCall *call, int64_t (*hold)(Builder *, Type)) {
    for (unsigned i = 0; i < call->count; i++)
        if (!hold(builder, type_of(builder, call->operands[i]))) return false;
    return !call->type || hold(builder, call->type);
}

// Where a function keeps a register of modes that some intrinsics set and others read.
static inline Ref mode_slot_of(Builder *builder, const TargetCall *call) {
    enum { BYTES = 8 };
    if (!*call->mode_slot)
        *call->mode_slot = build_op(builder, OP_SLOT, LANE_PTR, 0, 0, 0, add_slot(builder->function, BYTES, BYTES));
    return *call->mode_slot;
}

typedef struct {
    const char *names;   // without "llvm.", each ended by a zero byte; then an empty one
    const OpInfo *nodes; // those of the machine, which `build` may make
    // False if no statement for that name, counted from 0, takes the call. The result is 0 if it cannot be had here.
    bool (*build)(Builder *builder, unsigned name, const TargetCall *call, Ref *result);
} TargetIntrinsics;

// Those of every target of this build, then NULL.
extern const TargetIntrinsics *const all_target_intrinsics[];

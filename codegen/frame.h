// A function's stack frame. From the stack pointer up: outgoing arguments, spill slots, the function's own slots, and
// then whatever the target adds, such as saved registers.
#pragma once

#include "codegen/target.h"

typedef struct {
    uint32_t spill_offset;
    const uint32_t *slot_offsets;
    uint32_t local_bytes;      // of the three areas together
    uint32_t alignment;        // that the stack pointer needs; at least the ABI's
    RegSet saved[REG_CLASSES]; // preserved registers that the function overwrites
    bool realigns;             // if so, the frame pointer is among `saved`, and reaches the incoming arguments
    bool has_calls;
    bool uses_incoming; // known only if there are slots of either kind
    // Set by the target.
    uint32_t old_top_offset; // if not 0, the stack is realigned without a frame pointer, and the old top is kept here
    int64_t size;            // by which the prologue lowers the stack pointer, apart from pushes
    int64_t local_offset;    // of the three areas, from the stack pointer
    int64_t incoming_offset; // from the stack pointer, or else the frame pointer
} Frame;

// Whether the function must give up its frame pointer.
bool has_overaligned_slot(const MFunction *function);
Frame plan_frame(const MFunction *function);
// Of an address whose base is a slot, a spill slot, or the incoming or outgoing arguments.
int64_t frame_offset(const MFunction *function, const Frame *frame, const Operand *address);

static inline bool is_in_frame(const Operand *address) {
    return address->base != BASE_REGISTER && address->base != BASE_SYMBOL && address->base != BASE_POOL;
}

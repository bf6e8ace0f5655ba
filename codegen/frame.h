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
    // Just below the saved registers: the spill slots of vxNT, and then the registers that are saved whole. It counts
    // vscale bytes, and only the frame pointer reaches it.
    uint32_t scalable_bytes;
    RegSet saved_whole[REG_CLASSES];
    uint32_t guard_offset;  // of the stack protector's word, which lies above the slots
    bool has_frame_pointer; // if so, it is among `saved`
    bool realigns;          // if so, the frame pointer reaches the incoming arguments
    Reg local_base;         // if not 0, it holds what the stack pointer was after the prologue
    bool has_calls;
    bool uses_incoming; // known only if there are slots of either kind
    // Set by the target.
    bool signs_with_b_key;   // its return address, which the unwinder must know
    bool has_notes;          // for the unwinder, which an epilogue undoes
    uint32_t old_top_offset; // if not 0, the stack is realigned without a frame pointer, and the old top is kept here
    int64_t size;            // by which the prologue lowers the stack pointer, apart from pushes
    int64_t local_offset;    // of the three areas, from the stack pointer
    int64_t incoming_offset; // from the stack pointer, or else the frame pointer
} Frame;

// What a stack_allocate aligns the stack pointer to, and the stack that it gives.
enum { DYNAMIC_STACK_ALIGNMENT = 32, DYNAMIC_SLOT_ALIGNMENT = 16 };

// The offset of a new spill slot, among those that scale or those that do not.
uint32_t reserve_spill_bytes(MFunction *function, Type type);
// Whether the function must give up its frame pointer.
bool needs_frame_pointer(const MFunction *function);
Frame plan_frame(const MFunction *function);
// Of an address whose base is a slot, a spill slot, or the incoming or outgoing arguments.
int64_t frame_offset(const MFunction *function, const Frame *frame, const Operand *address);

// Makes such an address a register and an offset.
void place_in_frame(const MFunction *function, const Frame *frame, Operand *address, Reg stack_pointer);
// The bytes that an INST_LOAD or INST_STORE moves.
unsigned bytes_of_copy(const MFunction *function, const Inst *inst);

static inline bool is_in_frame(const Operand *address) {
    return address->base != BASE_REGISTER && address->base != BASE_SYMBOL && address->base != BASE_POOL;
}

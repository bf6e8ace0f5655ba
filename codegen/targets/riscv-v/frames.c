// LP64D frames. From the top down: the unnamed arguments of a variadic function, the saved registers, the scalable
// area, and the rest. Only a small frame of a fixed size does without the frame pointer, which points just above ra.
#include "codegen/targets/riscv-v/generated.h"
#include "codegen/targets/riscv-v/riscv.h"
#include "ir/scalable.h"

enum { STACK_ALIGNMENT = 16, MOST_IN_ONE_STEP = 2032, MAX_SAVED = 25, LARGEST_GROUP = 8 };

typedef struct {
    Reg registers[MAX_SAVED]; // from the top
    unsigned count;
} Saved;

static Saved list_saved(const Frame *frame) {
    Saved saved = {{REG_RA}, frame->has_calls || frame->has_frame_pointer};
    for (unsigned class = GENERAL_CLASS; class <= FLOAT_CLASS; class ++)
        for (RegSet rest = frame->saved[class]; rest; rest &= rest - 1)
            saved.registers[saved.count++] = make_reg(class, trailing_zeros(rest));
    return saved;
}

static int64_t saved_bytes(const Frame *frame) {
    return (int64_t)round_up(list_saved(frame).count * WORD_BYTES, STACK_ALIGNMENT);
}
static int64_t unnamed_bytes(const Listing *listing) {
    return has_attribute(listing, ATTRIBUTE_VARIADIC) ? SAVED_ARGUMENT_BYTES : 0;
}

// Counting the saved registers as if vscale were 1 wastes a little on a larger machine, and spares each access an
// addition.
int64_t scalable_area_depth(const Listing *listing) { return saved_bytes(&listing->frame) / (GRANULE_BITS / 8); }

// `depth` is that of the stack pointer, from the frame's address.
static void move_saved(Listing *listing, bool stores, int64_t depth) {
    Saved saved = list_saved(&listing->frame);
    for (unsigned i = 0; i < saved.count; i++) {
        int64_t offset = -unnamed_bytes(listing) - (int64_t)(i + 1) * WORD_BYTES;
        add_scalar_access(listing, stores, saved.registers[i], WORD_BYTES, address_past(REG_SP, depth + offset));
        add_note(listing, stores ? UNWIND_SAVED : UNWIND_RESTORED, saved.registers[i], offset);
    }
}

static void move_saved_vectors(Listing *listing, bool stores) {
    int64_t depth = scalable_area_depth(listing) + listing->function->scalable_spill_bytes / (GRANULE_BITS / 8);
    for (RegSet rest = listing->frame.saved_whole[VECTOR_CLASS]; rest;) {
        unsigned first = trailing_zeros(rest), size = LARGEST_GROUP;
        while (first % size || (rest >> first & low_bits(size)) != low_bits(size)) size /= 2;
        add_scalable_address(listing, REG_T6, depth += size);
        add_whole_access(listing, stores, make_reg(VECTOR_CLASS, first), size, REG_T6);
        rest &= ~(low_bits(size) << first);
    }
}

// Touches every page on the way, so that the stack cannot step over its guard.
static void lower_stack(Listing *listing) {
    const Frame *frame = &listing->frame;
    bool is_small = !frame->scalable_bytes && frame->size + frame->alignment <= MOST_IN_ONE_STEP;
    if (is_small && frame->alignment == STACK_ALIGNMENT && !has_attribute(listing, ATTRIBUTE_REALIGN_STACK)) {
        add_offset_to(listing, REG_SP, REG_SP, -frame->size);
        return;
    }
    if (frame->scalable_bytes)
        add_scalable_address(listing, REG_T6,
                             scalable_area_depth(listing) + frame->scalable_bytes / (GRANULE_BITS / 8));
    add_offset_to(listing, REG_T6, frame->scalable_bytes ? REG_T6 : REG_SP, -frame->size);
    if (frame->alignment > STACK_ALIGNMENT || has_attribute(listing, ATTRIBUTE_REALIGN_STACK))
        ADD_FORM(listing, FORM_ALIGN_T6, number_operand(floor_log2(frame->alignment)));
    if (is_small)
        ADD_FORM(listing, FORM_TWO, number_operand(OPCODE_MV), word_in(REG_SP), word_in(REG_T6));
    else
        ADD_FORM(listing, FORM_PROBE_DOWN_TO_T6, address_past(REG_SP, 0));
}

static Operand guard_slot(const Frame *frame) {
    return address_past(frame->local_base ? frame->local_base : REG_SP, frame->guard_offset);
}

static int64_t first_step(const Listing *listing) {
    const Frame *frame = &listing->frame;
    return unnamed_bytes(listing) + saved_bytes(frame) + (frame->has_frame_pointer ? 0 : frame->size);
}

static void add_prologue(Listing *listing) {
    Frame *frame = &listing->frame;
    frame->size = (int64_t)round_up(frame->local_bytes, STACK_ALIGNMENT);
    frame->realigns = frame->has_frame_pointer |= first_step(listing) > MOST_IN_ONE_STEP;
    if (frame->has_frame_pointer) frame->saved[GENERAL_CLASS] |= reg_bit(REG_S0);
    int64_t depth = first_step(listing), unnamed = unnamed_bytes(listing);
    frame->incoming_offset = frame->has_frame_pointer ? unnamed : depth;
    frame->has_notes = depth;
    if (!depth) return;
    add_offset_to(listing, REG_SP, REG_SP, -depth);
    add_note(listing, UNWIND_FRAME_OFFSET, 0, depth);
    move_saved(listing, true, depth);
    for (int64_t at = 0; at < unnamed; at += WORD_BYTES)
        add_scalar_access(listing, true, (Reg)(REG_A0 + at / WORD_BYTES), WORD_BYTES,
                          address_past(REG_SP, depth - unnamed + at));
    if (frame->has_frame_pointer) {
        add_offset_to(listing, REG_S0, REG_SP, depth - unnamed);
        add_note(listing, UNWIND_FRAME, REG_S0, unnamed);
        lower_stack(listing);
        move_saved_vectors(listing, true);
    } else {
        frame->size = depth;
    }
    if (frame->local_base) add_offset_to(listing, frame->local_base, REG_SP, 0);
    if (!has_attribute(listing, ATTRIBUTE_STACK_PROTECTOR)) return;
    ADD_FORM(listing, FORM_LOAD_GUARD, stack_guard(listing), address_past(REG_T5, 0));
    add_scalar_access(listing, true, REG_T5, WORD_BYTES, guard_slot(frame));
}

static bool add_epilogue(Listing *listing, const Inst *exit) {
    (void)exit;
    const Frame *frame = &listing->frame;
    if (!frame->has_notes) return false;
    if (has_attribute(listing, ATTRIBUTE_STACK_PROTECTOR)) {
        ADD_FORM(listing, FORM_LOAD_GUARD, stack_guard(listing), address_past(REG_T5, 0));
        add_scalar_access(listing, false, REG_T6, WORD_BYTES, guard_slot(frame));
        ADD_FORM(listing, FORM_CHECK_GUARD, stack_guard_failure(listing));
    }
    int64_t depth = frame->has_frame_pointer ? first_step(listing) : frame->size;
    if (frame->has_frame_pointer) {
        move_saved_vectors(listing, false);
        add_offset_to(listing, REG_SP, REG_S0, -saved_bytes(frame));
        add_note(listing, UNWIND_FRAME, REG_SP, depth);
    }
    move_saved(listing, false, depth);
    add_offset_to(listing, REG_SP, REG_SP, depth);
    add_note(listing, UNWIND_FRAME_OFFSET, 0, 0);
    return false;
}

const Frames riscv_frames = {
    .attributes = ATTRIBUTE_FRAME_POINTER | ATTRIBUTE_FRAME_POINTER_IF_CALLS | ATTRIBUTE_STACK_PROTECTOR |
                  ATTRIBUTE_REALIGN_STACK,
    .stack_pointer = REG_SP,
    .spare = REG_T5,
    .jump = FORM_JUMP,
    .trap = FORM_TRAP,
    .ret = FORM_RET,
    .returned = FORM_RETURNED,
    .caught = FORM_CAUGHT,
    .add_prologue = add_prologue,
    .add_epilogue = add_epilogue,
    .add_copy = add_riscv_copy,
    .reach_address = reach_riscv_address,
    .expand = expand_riscv_pseudo,
};

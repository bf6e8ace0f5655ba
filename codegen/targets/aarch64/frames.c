// AAPCS64 frames. The saved registers lie at the top, in pairs. x9 and x10 hold neither an argument nor a result.
#include "codegen/targets/aarch64/generated.h"
#include "codegen/targets/aarch64/sve/sve.h"

enum { WORD_BYTES = 8, PAIR_BYTES = 16, MAX_PAIRS = 12 };
// A callee counts on a probe within MAX_UNPROBED bytes of the stack pointer.
enum { PAGE_BYTES = 4096, MAX_UNPROBED = 1024, MAX_UNROLLED_PROBES = 4 };
// Older processors skip these.
enum { PACIASP = 25, PACIBSP = 27, AUTIASP = 29, AUTIBSP = 31, BTI_C = 34 };

typedef struct {
    Reg pairs[MAX_PAIRS][2]; // the second may be 0
    unsigned count;
} Saved;

// A frame record comes first, at the lowest address.
static Saved list_saved(const Frame *frame) {
    Saved saved = {{{frame->has_frame_pointer ? REG_X29 : 0, frame->has_frame_pointer ? REG_X30 : 0}},
                   frame->has_frame_pointer};
    for (unsigned class = GENERAL_CLASS; class <= VECTOR_CLASS; class ++) {
        RegSet rest = frame->saved[class];
        if (class == GENERAL_CLASS && frame->has_calls) rest |= reg_bit(REG_X30);
        if (class == GENERAL_CLASS && frame->has_frame_pointer) rest &= ~(reg_bit(REG_X29) | reg_bit(REG_X30));
        for (; rest; saved.count++)
            for (unsigned i = 0; i < 2 && rest; i++, rest &= rest - 1)
                saved.pairs[saved.count][i] = make_reg(class, trailing_zeros(rest));
    }
    return saved;
}

// The first pair also moves the stack pointer over all of them.
static void add_pair(Listing *listing, const Saved *saved, unsigned index, bool stores) {
    const Reg *pair = saved->pairs[index];
    int64_t size = (int64_t)saved->count * PAIR_BYTES, offset = (int64_t)index * PAIR_BYTES;
    Operand address = address_past(REG_SP, index ? offset : stores ? -size : size);
    address.mode = !index && stores ? ADDRESS_PRE_INDEXED : ADDRESS_PAIRED;
    address.steps = !index && !stores;
    // What has come back whole was saved here only for the unwinder.
    bool is_restored = !stores && listing->frame.saved_whole[reg_class(pair[0])];
    if (pair[1] && !is_restored)
        ADD_FORM(listing, FORM_THREE, number_operand(stores ? OPCODE_STP : OPCODE_LDP), doubleword(pair[0]),
                 doubleword(pair[1]), address);
    else if (!is_restored)
        ADD_FORM(listing, FORM_TWO, number_operand(stores ? OPCODE_STR : OPCODE_LDR), doubleword(pair[0]), address);
    if (!index) add_note(listing, UNWIND_FRAME, REG_SP, stores ? size : 0);
    for (unsigned i = 0; i < 2 && pair[i]; i++)
        add_note(listing, stores ? UNWIND_SAVED : UNWIND_RESTORED, pair[i], offset + (int64_t)i * WORD_BYTES - size);
}

static void add_move(Listing *listing, Reg to, Reg from) {
    ADD_FORM(listing, FORM_TWO, number_operand(OPCODE_MOV), doubleword(to), doubleword(from));
}

// Each step is one instruction, so that the unwinder can follow it. `depth` is the frame's, from its address.
static void move_stack(Listing *listing, int64_t bytes, int64_t *depth) {
    int64_t pages = bytes >> 24 > 0 || -bytes >> 24 > 0 ? 0 : bytes / PAGE_BYTES * PAGE_BYTES;
    const int64_t steps[] = {pages, bytes - pages};
    for (unsigned i = 0; i < COUNT_OF(steps); i++) {
        if (!steps[i]) continue;
        add_sum(listing, REG_SP, REG_SP, steps[i]);
        *depth -= steps[i];
        if (!listing->frame.has_frame_pointer) add_note(listing, UNWIND_FRAME_OFFSET, 0, *depth);
    }
}

static void probe(Listing *listing, Opcode opcode) {
    ADD_FORM(listing, FORM_PROBE, number_operand(opcode), address_past(REG_SP, 0));
}

// Touches every page on the way, so that the stack cannot step over its guard.
static void lower_stack(Listing *listing, int64_t bytes, int64_t depth) {
    const Frame *frame = &listing->frame;
    int64_t pages = bytes / PAGE_BYTES, rest = bytes % PAGE_BYTES;
    if (!depth && bytes > PAGE_BYTES - MAX_UNPROBED) probe(listing, OPCODE_LDR);
    if (pages > MAX_UNROLLED_PROBES) {
        add_sum(listing, REG_X9, REG_SP, -pages * PAGE_BYTES);
        depth += pages * PAGE_BYTES;
        if (!frame->has_frame_pointer) add_note(listing, UNWIND_FRAME, REG_X9, depth);
        ADD_FORM(listing, FORM_PROBE_DOWN_TO_X9, number_operand(PAGE_BYTES), address_past(REG_SP, 0));
        if (!frame->has_frame_pointer) add_note(listing, UNWIND_FRAME, REG_SP, depth);
    }
    for (int64_t i = 0; pages <= MAX_UNROLLED_PROBES && i < pages; i++) {
        move_stack(listing, -PAGE_BYTES, &depth);
        probe(listing, OPCODE_STR);
    }
    move_stack(listing, -rest, &depth);
    if (rest > MAX_UNPROBED && frame->has_calls) probe(listing, OPCODE_STR);
}

static void lower_and_align_stack(Listing *listing, int64_t depth) {
    const Frame *frame = &listing->frame;
    bool needs_probes = frame->size + frame->alignment > (frame->has_calls ? MAX_UNPROBED : PAGE_BYTES);
    if (needs_probes) lower_stack(listing, frame->size + frame->alignment, depth);
    add_sum(listing, REG_X16, REG_SP, needs_probes ? frame->alignment : -frame->size);
    ADD_FORM(listing, FORM_WITH_NUMBER, number_operand(OPCODE_AND), doubleword(REG_SP), doubleword(REG_X16),
             number_operand(-(int64_t)frame->alignment));
}

static bool signs_return(const Listing *listing) {
    bool saves_it = listing->frame.has_calls || listing->frame.has_frame_pointer;
    return has_attribute(listing, ATTRIBUTE_SIGN_RETURN | (saves_it ? ATTRIBUTE_SIGN_RETURN_IF_CALLS : 0));
}

static void change_signature(Listing *listing, unsigned with_a_key, unsigned with_b_key) {
    ADD_FORM(listing, FORM_HINT, number_operand(listing->frame.signs_with_b_key ? with_b_key : with_a_key));
    add_note(listing, UNWIND_SIGNATURE, 0, 0);
}

static void load_guard(Listing *listing) {
    ADD_FORM(listing, FORM_LOAD_GUARD, stack_guard(listing), address_past(REG_X9, 0));
}

static Operand guard_slot(const Frame *frame) {
    return address_past(frame->local_base ? frame->local_base : REG_SP, frame->guard_offset);
}

static void add_prologue(Listing *listing) {
    Frame *frame = &listing->frame;
    Saved saved = list_saved(frame);
    int64_t depth = (int64_t)saved.count * PAIR_BYTES;
    frame->size = (int64_t)round_up(frame->local_bytes, PAIR_BYTES);
    frame->incoming_offset = depth + (frame->realigns ? 0 : frame->size);
    frame->has_notes = depth || frame->size || signs_return(listing);
    frame->signs_with_b_key = signs_return(listing) && has_attribute(listing, ATTRIBUTE_SIGN_WITH_B_KEY);
    // A call may land on the instruction that signs.
    if (signs_return(listing))
        change_signature(listing, PACIASP, PACIBSP);
    else if (has_attribute(listing, ATTRIBUTE_BRANCH_TARGETS))
        ADD_FORM(listing, FORM_HINT, number_operand(BTI_C));
    for (unsigned i = 0; i < saved.count; i++) add_pair(listing, &saved, i, true);
    if (frame->has_frame_pointer) {
        add_move(listing, REG_X29, REG_SP);
        add_note(listing, UNWIND_FRAME, REG_X29, depth);
    }
    if (frame->scalable_bytes) add_scalable_area(listing);
    if (frame->realigns)
        lower_and_align_stack(listing, depth);
    else
        lower_stack(listing, frame->size, depth);
    if (frame->local_base) add_move(listing, frame->local_base, REG_SP);
    if (!has_attribute(listing, ATTRIBUTE_STACK_PROTECTOR)) return;
    load_guard(listing);
    add_access(listing, true, REG_X9, WORD_BYTES, guard_slot(frame));
}

static bool add_epilogue(Listing *listing, const Inst *exit) {
    (void)exit;
    const Frame *frame = &listing->frame;
    if (has_attribute(listing, ATTRIBUTE_STACK_PROTECTOR)) {
        load_guard(listing);
        add_access(listing, false, REG_X10, WORD_BYTES, guard_slot(frame));
        ADD_FORM(listing, FORM_CHECK_GUARD, stack_guard_failure(listing));
    }
    int64_t depth = frame->incoming_offset;
    if (frame->scalable_bytes) restore_whole_registers(listing);
    if (frame->realigns)
        add_move(listing, REG_SP, REG_X29);
    else
        move_stack(listing, frame->size, &depth);
    Saved saved = list_saved(frame);
    for (unsigned i = saved.count; i--;) add_pair(listing, &saved, i, false);
    if (signs_return(listing)) change_signature(listing, AUTIASP, AUTIBSP);
    return false;
}

const Frames aarch64_frames = {
    .attributes = ATTRIBUTE_FRAME_POINTER | ATTRIBUTE_FRAME_POINTER_IF_CALLS | ATTRIBUTE_STACK_PROTECTOR |
                  ATTRIBUTE_BRANCH_TARGETS | ATTRIBUTE_SIGN_RETURN | ATTRIBUTE_SIGN_RETURN_IF_CALLS |
                  ATTRIBUTE_SIGN_WITH_B_KEY | ATTRIBUTE_REALIGN_STACK,
    .stack_pointer = REG_SP,
    .spare = REG_X9,
    .jump = FORM_JUMP,
    .trap = FORM_TRAP,
    .ret = FORM_RET,
    .landing = FORM_LANDING,
    .returned = FORM_RETURNED,
    .caught = FORM_CAUGHT,
    .add_prologue = add_prologue,
    .add_epilogue = add_epilogue,
    .add_copy = add_aarch64_copy,
    .reach_address = reach_aarch64_address,
    .expand = expand_aarch64_pseudo,
    .revise = revise_sve,
};

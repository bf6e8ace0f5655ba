// Frames, copies and large constants. %s12 and %s13 are never allocated, and hold nothing between instructions.
//
// A function saves registers in an area that its caller provides, at the caller's stack pointer.
#include "codegen/targets/ve/generated.h"
#include "codegen/targets/ve/ve.h"

enum { FIRST_SAVED = 18, SAVED_OFFSET = 48, CALL_AREA_BYTES = 240, STACK_ALIGNMENT = 16 };

static Operand named(Reg reg) { return sized_register(reg, 64); }

static void expand(Listing *listing, const FinalInst *pseudo) {
    int64_t bits = operand_at(pseudo, 0)->number;
    if (pseudo->opcode == OPCODE_LI_UNLESS_RUN && is_run(bits)) return;
    int32_t low = (int32_t)bits, high = (int32_t)(((uint64_t)bits - (uint64_t)low) >> 32);
    if (low || !high) ADD_FORM(listing, FORM_LOW_HALF, number_operand(low));
    if (high) ADD_FORM(listing, low ? FORM_ADD_HIGH_HALF : FORM_HIGH_HALF, number_operand(high));
}

// Only vector loads read the pool, and they take a bare register.
static void reach_address(Listing *listing, const Inst *inst, Operand *address) {
    (void)inst;
    if (address->base != BASE_POOL) return;
    ADD_FORM(listing, FORM_LABEL, label_of(address));
    *address = named(REG_S12);
}

static void add_at_stack(Listing *listing, Opcode opcode, Reg reg, int64_t offset) {
    ADD_FORM(listing, FORM_TWO, number_operand(opcode), named(reg), address_past(REG_S11, offset));
}

static bool is_scalar(Reg reg) { return reg_class(reg) == reg_class(REG_S0); }
static bool is_mask_register(Reg reg) { return reg_class(reg) == reg_class(REG_VM0); }

static void add_move(Listing *listing, Reg to, Reg from) {
    const Form *form = is_scalar(to) ? FORM_MOVE_SCALAR : is_mask_register(to) ? FORM_MOVE_MASK : FORM_MOVE_VECTOR;
    ADD_FORM(listing, form, named(to), named(from));
}

// The stack holds whole registers, whatever their type.
static void add_copy(Listing *listing, const Inst *inst) {
    Reg reg = inst->operands[0].reg;
    Operand other = inst->operands[1];
    if (inst->kind == INST_MOVE) {
        add_move(listing, reg, other.reg);
        return;
    }
    bool loads = inst->kind == INST_LOAD;
    resolve_address(listing, &other);
    if (is_scalar(reg)) {
        Opcode opcode = inst->kind == INST_ADDRESS ? OPCODE_LEA : loads ? OPCODE_LD : OPCODE_ST;
        ADD_FORM(listing, FORM_TWO, number_operand(opcode), named(reg), other);
    } else if (is_mask_register(reg)) {
        for (unsigned word = 0; word < ELEMENTS / 64; word++, other.number += ELEMENT_BYTES)
            ADD_FORM(listing, loads ? FORM_LOAD_MASK_WORD : FORM_STORE_MASK_WORD, named(reg), number_operand(word),
                     other);
    } else {
        ADD_FORM(listing, FORM_ACCESS_VECTOR, number_operand(loads ? OPCODE_VLD : OPCODE_VST), named(reg), other);
    }
}

static bool has_frame_pointer(const Frame *frame) { return frame->has_calls || frame->has_frame_pointer; }

static void add_saves(Listing *listing, Opcode opcode) {
    const Frame *frame = &listing->frame;
    if (has_frame_pointer(frame)) add_at_stack(listing, opcode, REG_S9, 0);
    if (frame->has_calls) add_at_stack(listing, opcode, REG_S10, 8);
    for (RegSet rest = frame->saved[reg_class(REG_S0)] >> FIRST_SAVED; rest; rest &= rest - 1)
        add_at_stack(listing, opcode, (Reg)(REG_S18 + trailing_zeros(rest)), SAVED_OFFSET + 8 * trailing_zeros(rest));
}

static void add_prologue(Listing *listing) {
    Frame *frame = &listing->frame;
    // It is the end of the call area that gets the alignment, since the locals start there.
    int64_t area = frame->has_calls ? CALL_AREA_BYTES : 0;
    frame->local_offset = area;
    frame->size = (int64_t)round_up((uint64_t)area + frame->local_bytes, STACK_ALIGNMENT);
    frame->incoming_offset = CALL_AREA_BYTES + (frame->realigns ? 0 : frame->size);
    add_saves(listing, OPCODE_ST);
    if (has_frame_pointer(frame)) add_move(listing, REG_S9, REG_S11);
    if (!frame->size) return;
    add_at_stack(listing, OPCODE_LEA, REG_S11, -frame->size + (frame->realigns ? area : 0));
    if (frame->realigns) {
        ADD_FORM(listing, FORM_ALIGN_STACK, number_operand(64 - floor_log2(frame->alignment)));
        if (area) add_at_stack(listing, OPCODE_LEA, REG_S11, -area);
    }
    add_form(listing, FORM_CHECK_LIMIT, NULL);
}

static bool add_epilogue(Listing *listing, const Inst *exit) {
    (void)exit;
    if (has_frame_pointer(&listing->frame))
        add_move(listing, REG_S11, REG_S9);
    else if (listing->frame.size)
        add_at_stack(listing, OPCODE_LEA, REG_S11, listing->frame.size);
    add_saves(listing, OPCODE_LD);
    return false;
}

const Frames ve_frames = {
    .attributes = ATTRIBUTE_FRAME_POINTER,
    .stack_pointer = REG_S11,
    .jump = FORM_JUMP,
    .trap = FORM_TRAP,
    .ret = FORM_RET,
    .add_prologue = add_prologue,
    .add_epilogue = add_epilogue,
    .add_copy = add_copy,
    .reach_address = reach_address,
    .expand = expand,
};

// System V frames. `target_flag` says whether the function dirties the upper halves of the ymm registers. Neither r10
// nor r11 holds an argument or a result.
#include "codegen/targets/x86-avx2/generated.h"
#include "codegen/targets/x86-avx2/x86.h"

enum { GENERAL_CLASS = REG_RAX / REGS_PER_CLASS, WORD_BYTES = 8, RED_ZONE_BYTES = 128, XMM_BITS = 128 };
enum { PAGE_BYTES = 4096, MAX_UNROLLED_PROBES = 4 };

static bool is_general(Reg reg) { return reg_class(reg) == GENERAL_CLASS; }
static bool is_mask_register(Reg reg) { return reg_class(reg) == reg_class(REG_K0); }
static Operand whole(Reg reg) { return sized_register(reg, 64); }

static void add_transfer(Listing *listing, Opcode opcode, Operand from, Operand to) {
    ADD_FORM(listing, FORM_COPY, number_operand(opcode), from, to);
}

static void add_move(Listing *listing, const Operand *to, const Operand *from) {
    if (is_mask_register(to->reg)) {
        add_transfer(listing, OPCODE_KMOVQ, whole(from->reg), whole(to->reg));
        return;
    }
    unsigned bits = (unsigned)ceil_power_of_two(type_bits(type_of_operand(listing->function, to)));
    Opcode opcode = reg_class(to->reg) != reg_class(from->reg) ? (bits > 32 ? OPCODE_VMOVQ : OPCODE_VMOVD)
                    : is_general(to->reg)                      ? (bits > 32 ? OPCODE_MOVQ : OPCODE_MOVL)
                                                               : OPCODE_VMOVAPS;
    add_transfer(listing, opcode, sized_register(from->reg, bits), sized_register(to->reg, bits));
}

static void add_access(Listing *listing, const Inst *inst, Operand address) {
    static const Opcode loads[] = {OPCODE_MOVZBL, OPCODE_MOVZWL, OPCODE_MOVL, OPCODE_MOVQ};
    unsigned bytes = bytes_of_copy(listing->function, inst);
    Operand value = sized_register(inst->operands[0].reg, 8 * bytes);
    Opcode opcode = is_general(value.reg)         ? loads[floor_log2(bytes)]
                    : is_mask_register(value.reg) ? OPCODE_KMOVQ
                    : bytes <= 4                  ? OPCODE_VMOVSS
                    : bytes == 8                  ? OPCODE_VMOVSD
                                                  : OPCODE_VMOVUPS;
    if (inst->kind == INST_LOAD)
        add_transfer(listing, opcode, address, value);
    else if (is_general(value.reg) && bytes < 4)
        ADD_FORM(listing, bytes == 1 ? FORM_STORE_BYTE : FORM_STORE_WORD, value, address);
    else if (bytes == 2)
        ADD_FORM(listing, FORM_STORE_HALF, value, address);
    else
        add_transfer(listing, opcode, value, address);
}

static void add_copy(Listing *listing, const Inst *inst) {
    if (inst->kind == INST_MOVE) {
        add_move(listing, &inst->operands[0], &inst->operands[1]);
        return;
    }
    Operand address = inst->operands[1];
    resolve_address(listing, &address);
    if (inst->kind == INST_ADDRESS)
        add_transfer(listing, OPCODE_LEAQ, address, whole(inst->operands[0].reg));
    else
        add_access(listing, inst, address);
}

static void change_stack(Listing *listing, Opcode opcode, int64_t number) {
    ADD_FORM(listing, FORM_CHANGE_STACK, number_operand(opcode), number_operand(number));
}

static Operand local_at(const Listing *listing, uint32_t offset) {
    const Frame *frame = &listing->frame;
    return address_past(frame->local_base ? frame->local_base : REG_RSP, frame->local_offset + offset);
}

// But for a frame pointer, which is pushed first.
static RegSet pushed_registers(const Frame *frame) {
    return frame->saved[GENERAL_CLASS] & ~(frame->has_frame_pointer ? reg_bit(REG_RBP) : 0);
}

// With the return address.
static int64_t pushed_bytes(const Frame *frame) {
    return WORD_BYTES * (1 + (int64_t)__builtin_popcountll(frame->saved[GENERAL_CLASS]));
}

// Whether the unwinder finds the frame from the stack pointer.
static bool follows_stack(const Frame *frame) { return !frame->has_frame_pointer && !frame->old_top_offset; }

static void push_registers(Listing *listing) {
    const Frame *frame = &listing->frame;
    int64_t depth = WORD_BYTES;
    if (frame->has_frame_pointer) {
        ADD_FORM(listing, FORM_PUSH, whole(REG_RBP));
        add_note(listing, UNWIND_FRAME_OFFSET, 0, depth += WORD_BYTES);
        add_note(listing, UNWIND_SAVED, REG_RBP, -depth);
        add_transfer(listing, OPCODE_MOVQ, whole(REG_RSP), whole(REG_RBP));
        add_note(listing, UNWIND_FRAME, REG_RBP, depth);
    }
    for (RegSet rest = pushed_registers(frame); rest; rest &= rest - 1) {
        Reg reg = make_reg(GENERAL_CLASS, trailing_zeros(rest));
        ADD_FORM(listing, FORM_PUSH, whole(reg));
        depth += WORD_BYTES;
        if (!frame->has_frame_pointer) add_note(listing, UNWIND_FRAME_OFFSET, 0, depth);
        add_note(listing, UNWIND_SAVED, reg, -depth);
    }
}

static void step_down(Listing *listing, int64_t bytes, int64_t *depth) {
    change_stack(listing, OPCODE_SUBQ, bytes);
    *depth += bytes;
    if (follows_stack(&listing->frame)) add_note(listing, UNWIND_FRAME_OFFSET, 0, *depth);
}

// Touches every page on the way, so that the stack cannot step over its guard. The next call touches the last one.
static void lower_stack(Listing *listing, int64_t bytes) {
    int64_t depth = pushed_bytes(&listing->frame), pages = bytes / PAGE_BYTES;
    Operand top = address_past(REG_RSP, 0);
    if (pages > MAX_UNROLLED_PROBES) {
        add_transfer(listing, OPCODE_LEAQ, address_past(REG_RSP, -pages * PAGE_BYTES), whole(REG_R10));
        depth += pages * PAGE_BYTES;
        if (follows_stack(&listing->frame)) add_note(listing, UNWIND_FRAME, REG_R10, depth);
        ADD_FORM(listing, FORM_PROBE_DOWN_TO_R10, number_operand(PAGE_BYTES), top);
        if (follows_stack(&listing->frame)) add_note(listing, UNWIND_FRAME, REG_RSP, depth);
    }
    for (int64_t i = 0; pages <= MAX_UNROLLED_PROBES && i < pages; i++) {
        step_down(listing, PAGE_BYTES, &depth);
        ADD_FORM(listing, FORM_PROBE, top);
    }
    if (bytes % PAGE_BYTES) step_down(listing, bytes % PAGE_BYTES, &depth);
}

static void lower_and_align_stack(Listing *listing) {
    const Frame *frame = &listing->frame;
    if (frame->size + frame->alignment < PAGE_BYTES) {
        change_stack(listing, OPCODE_ANDQ, -(int64_t)frame->alignment);
        lower_stack(listing, frame->size);
        return;
    }
    lower_stack(listing, frame->size + frame->alignment);
    change_stack(listing, OPCODE_ADDQ, frame->alignment);
    change_stack(listing, OPCODE_ANDQ, -(int64_t)frame->alignment);
}

static bool uses_upper_halves(const MFunction *function) {
    for (VReg vreg = 1; vreg < function->vregs.count; vreg++)
        if (type_bits(function->vregs.items[vreg].type) > XMM_BITS) return true;
    return false;
}

static void measure_frame(Listing *listing) {
    Frame *frame = &listing->frame;
    uint32_t spill_alignment = listing->function->spill_alignment;
    if (!frame->has_frame_pointer && !frame->uses_incoming && spill_alignment > frame->alignment) {
        frame->alignment = spill_alignment;
        frame->old_top_offset = (uint32_t)round_up(frame->local_bytes, WORD_BYTES);
        frame->local_bytes = frame->old_top_offset + WORD_BYTES;
    }
    int64_t above = frame->realigns || frame->old_top_offset ? 0 : pushed_bytes(frame);
    if (frame->local_bytes || frame->has_calls)
        frame->size = (int64_t)round_up((uint64_t)above + frame->local_bytes, frame->alignment) - above;
    if (!frame->has_calls && frame->size <= RED_ZONE_BYTES && !has_attribute(listing, ATTRIBUTE_NO_RED_ZONE)) {
        frame->local_offset = -frame->size;
        frame->size = 0;
    }
    frame->incoming_offset = frame->realigns ? 2 * (int64_t)WORD_BYTES : pushed_bytes(frame) + frame->size;
    frame->has_notes = frame->saved[GENERAL_CLASS] || frame->size || frame->old_top_offset;
}

static void add_prologue(Listing *listing) {
    const Frame *frame = &listing->frame;
    listing->target_flag = uses_upper_halves(listing->function);
    measure_frame(listing);
    if (has_attribute(listing, ATTRIBUTE_BRANCH_TARGETS)) add_form(listing, FORM_LANDING, NULL);
    push_registers(listing);
    if (frame->old_top_offset) {
        add_transfer(listing, OPCODE_MOVQ, whole(REG_RSP), whole(REG_R11));
        add_note(listing, UNWIND_FRAME, REG_R11, pushed_bytes(frame));
        lower_and_align_stack(listing);
        Operand old_top = local_at(listing, frame->old_top_offset);
        add_transfer(listing, OPCODE_MOVQ, whole(REG_R11), old_top);
        add_note(listing, UNWIND_FRAME_STORED, REG_RSP, old_top.number);
        listing->insts.items[listing->insts.count - 1].note.addend = (int32_t)pushed_bytes(frame);
    } else if (frame->realigns) {
        lower_and_align_stack(listing);
    } else {
        lower_stack(listing, frame->size);
    }
    if (frame->local_base) add_transfer(listing, OPCODE_MOVQ, whole(REG_RSP), whole(frame->local_base));
    if (has_attribute(listing, ATTRIBUTE_STACK_PROTECTOR))
        ADD_FORM(listing, FORM_SET_GUARD, local_at(listing, frame->guard_offset));
}

// Code without AVX runs slowly until they are clear.
static void clear_upper_halves(Listing *listing, const Inst *inst) {
    if (!listing->target_flag) return;
    for (unsigned i = 0; i < inst->operand_count; i++) {
        const Operand *operand = &inst->operands[i];
        if (operand->kind == OPERAND_REGISTER && operand->role == ROLE_USE &&
            type_bits(type_of_operand(listing->function, operand)) > XMM_BITS)
            return;
    }
    add_form(listing, FORM_CLEAR_UPPER_HALVES, NULL);
}

static void raise_stack(Listing *listing) {
    const Frame *frame = &listing->frame;
    int64_t depth = pushed_bytes(frame);
    if (frame->realigns && pushed_registers(frame)) {
        add_transfer(listing, OPCODE_LEAQ, address_past(REG_RBP, frame->incoming_offset - depth), whole(REG_RSP));
    } else if (frame->realigns) {
        add_transfer(listing, OPCODE_MOVQ, whole(REG_RBP), whole(REG_RSP));
    } else if (frame->old_top_offset) {
        add_transfer(listing, OPCODE_MOVQ, local_at(listing, frame->old_top_offset), whole(REG_RSP));
        add_note(listing, UNWIND_FRAME, REG_RSP, depth);
    } else if (frame->size) {
        change_stack(listing, OPCODE_ADDQ, frame->size);
        if (follows_stack(frame)) add_note(listing, UNWIND_FRAME_OFFSET, 0, depth);
    }
}

// A register that has been popped needs no note: the red zone keeps its copy.
static bool add_epilogue(Listing *listing, const Inst *exit) {
    const Frame *frame = &listing->frame;
    if (has_attribute(listing, ATTRIBUTE_STACK_PROTECTOR))
        ADD_FORM(listing, FORM_CHECK_GUARD, local_at(listing, frame->guard_offset), stack_guard_failure(listing));
    raise_stack(listing);
    int64_t depth = pushed_bytes(frame);
    for (RegSet rest = pushed_registers(frame); rest; rest ^= (RegSet)1 << floor_log2(rest)) {
        ADD_FORM(listing, FORM_POP, whole(make_reg(GENERAL_CLASS, floor_log2(rest))));
        if (!frame->has_frame_pointer) add_note(listing, UNWIND_FRAME_OFFSET, 0, depth -= WORD_BYTES);
    }
    if (frame->has_frame_pointer) {
        ADD_FORM(listing, FORM_POP, whole(REG_RBP));
        add_note(listing, UNWIND_FRAME, REG_RSP, WORD_BYTES);
    }
    clear_upper_halves(listing, exit);
    return false;
}

const Frames x86_frames = {
    .attributes = ATTRIBUTE_FRAME_POINTER | ATTRIBUTE_FRAME_POINTER_IF_CALLS | ATTRIBUTE_STACK_PROTECTOR |
                  ATTRIBUTE_BRANCH_TARGETS | ATTRIBUTE_REALIGN_STACK,
    .stack_pointer = REG_RSP,
    .spare = REG_R10,
    .jump = FORM_JUMP,
    .trap = FORM_TRAP,
    .ret = FORM_RET,
    .landing = FORM_LANDING,
    .returned = FORM_RETURNED,
    .caught = FORM_CAUGHT,
    .add_prologue = add_prologue,
    .add_epilogue = add_epilogue,
    .add_copy = add_copy,
    .revise = drop_repeated_tests,
    .prepare_call = clear_upper_halves,
};

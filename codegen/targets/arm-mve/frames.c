// Frames, copies and far addresses. r12 is never allocated: it reaches constants, and offsets that no immediate holds.
// It also has the callee of a tail call during the epilogue.
//
// From the top, a frame holds the saved core registers, the saved vector registers, and then the rest.
#include "codegen/targets/arm-mve/generated.h"
#include "codegen/targets/arm-mve/mve.h"

enum { WORD_BYTES = 4, MAX_OFFSET = 4095, MAX_FLOAT_STEPS = 255 };
enum { CORE = REG_R0 / REGS_PER_CLASS, HIGH_SAVED = 0xf00, NUMBER_OF_PC = 15 };

// The function's vector and float constants lie just before it, where `adr` reaches them from its first instructions.
typedef struct {
    uint32_t counted; // how many instructions `bytes` covers
    uint32_t bytes;   // no fewer than lie between the table's start and there
} Distance;

static Operand core(Reg reg) { return sized_register(reg, 32); }

static void add_two(Listing *listing, Opcode opcode, Operand first, Operand second) {
    ADD_FORM(listing, FORM_TWO, number_operand(opcode), first, second);
}

static void add_move(Listing *listing, Reg to, Reg from, unsigned bits) {
    if (reg_class(to) == CORE || bits == VECTOR_BITS)
        add_two(listing, reg_class(to) == CORE ? OPCODE_MOV : OPCODE_VMOV, sized_register(to, bits),
                sized_register(from, bits));
    else
        ADD_FORM(listing, bits == 32 ? FORM_MOVE_WORD : FORM_MOVE_DOUBLEWORD, core(to), core(from));
}

// In steps of a byte if need be, which takes no other register.
static void add_sum(Listing *listing, Reg to, Reg from, int64_t addend) {
    if (!addend && to != from) add_move(listing, to, from, 32);
    for (int64_t rest = addend < 0 ? -addend : addend, step; rest; rest -= step, from = to) {
        step = rest <= MAX_OFFSET ? rest : rest & -(INT64_C(1) << (bit_width((uint64_t)rest) - 8));
        ADD_FORM(listing, FORM_WITH_NUMBER, number_operand(addend < 0 ? OPCODE_SUB : OPCODE_ADD), core(to), core(from),
                 number_operand(step));
    }
}

static void lay_out_pool(Listing *listing) {
    const MFunction *function = listing->function;
    FOR_EACH (PoolEntry, entry, function->pool) {
        uint8_t *padded = NEW_ZEROED(function->arena, uint8_t, VECTOR_BYTES);
        *entry = (PoolEntry){memcpy(padded, entry->bytes, entry->size), VECTOR_BYTES};
    }
    lay_out_constants(listing, VECTOR_BYTES, true);
    Distance distance = {.bytes = listing->constants.size + VECTOR_BYTES + listing->symbol->alignment};
    listing->target_state = arena_copy(function->arena, &distance, sizeof distance);
}

static bool is_table_within(const Listing *listing, uint32_t reach) {
    Distance *distance = listing->target_state;
    for (; distance->counted < listing->insts.count && distance->bytes <= MAX_OFFSET; distance->counted++)
        distance->bytes += mve_most_bytes(&listing->insts.items[distance->counted]);
    return distance->bytes <= reach;
}

static void reach_constant(Listing *listing, Operand *address, bool is_scalar) {
    int64_t offset = listing->constants.offsets[address->id];
    if (is_scalar && is_table_within(listing, MAX_FLOAT_STEPS * WORD_BYTES)) {
        *address = constant_table_label(listing, offset);
        return;
    }
    if (is_table_within(listing, MAX_OFFSET)) {
        ADD_FORM(listing, FORM_NEAR_LABEL, constant_table_label(listing, offset));
    } else {
        ADD_FORM(listing, FORM_FAR_LABEL, core(REG_R12), constant_table_label(listing, 0));
        add_sum(listing, REG_R12, REG_R12, offset);
    }
    *address = address_past(REG_R12, 0);
}

static void bring_within(Listing *listing, Operand *address, Reg spare) {
    const AddressMode *mode = &listing->function->target->address_modes[address->mode];
    resolve_address(listing, address);
    if (offset_fits(mode, address->number, address->memory_bytes)) return;
    add_sum(listing, spare, address->reg, address->number);
    address->reg = spare;
    address->number = 0;
}

static void reach_address(Listing *listing, const Inst *inst, Operand *address) {
    if (address->base == BASE_POOL)
        reach_constant(listing, address, inst->form->lines->opcode == OPCODE_VLDR);
    else if (address->base != BASE_REGISTER)
        bring_within(listing, address, REG_R12);
}

static void add_access(Listing *listing, bool loads, Operand value, unsigned bytes, Operand address, Reg spare) {
    static const Opcode opcodes[][2] = {{OPCODE_STRB, OPCODE_LDRB}, {OPCODE_STRH, OPCODE_LDRH},
                                        {OPCODE_STR, OPCODE_LDR},   {OPCODE_VSTR_16, OPCODE_VLDR_16},
                                        {OPCODE_VSTR, OPCODE_VLDR}, {OPCODE_VSTRW_32, OPCODE_VLDRW_U32}};
    address.mode = reg_class(value.reg) == CORE ? 0 : bytes < VECTOR_BYTES ? MODE_FLOAT : MODE_VECTOR;
    address.memory_bytes = (uint8_t)min_of(bytes, WORD_BYTES);
    bring_within(listing, &address, spare);
    unsigned row = !address.mode ? floor_log2(bytes) : 3U + (bytes >= WORD_BYTES) + (bytes == VECTOR_BYTES);
    add_two(listing, opcodes[row][loads], value, address);
}

static void add_copy(Listing *listing, const Inst *inst) {
    const MFunction *function = listing->function;
    Reg reg = inst->operands[0].reg;
    Operand other = inst->operands[1];
    Type type = type_of_operand(function, &inst->operands[0]);
    unsigned bits = 8 * register_bytes(function->target, type);
    if (inst->kind == INST_MOVE) {
        add_move(listing, reg, other.reg, bits);
    } else if (inst->kind == INST_ADDRESS) {
        resolve_address(listing, &other);
        add_sum(listing, reg, other.reg, other.number);
    } else {
        // Only results in memory lie closer than a word.
        bool is_packed = !is_vector(type) && (other.base == BASE_REGISTER || other.base == BASE_SLOT);
        add_access(listing, inst->kind == INST_LOAD, sized_register(reg, bits), is_packed ? type_bytes(type) : bits / 8,
                   other, REG_R12);
    }
}

static int64_t bytes_of(RegSet set) { return WORD_BYTES * (int64_t)__builtin_popcountll(set); }

// A frame record is r7 and lr side by side, so the registers between them are pushed afterwards.
static RegSet pushed_later(const Frame *frame) {
    return frame->has_frame_pointer ? frame->saved[CORE] & HIGH_SAVED : 0;
}

// One instruction saves a run of registers, so this takes in any that lie between.
static int64_t saved_vector_bytes(const Frame *frame) {
    RegSet saved = frame->saved[reg_class(REG_Q0)];
    return saved ? VECTOR_BYTES * (int64_t)(bit_width(saved) - trailing_zeros(saved)) : 0;
}

static void add_core_list(Listing *listing, Opcode opcode, RegSet set) {
    if (set) ADD_FORM(listing, FORM_CORE_LIST, number_operand(opcode), number_operand((int64_t)set));
}

static void add_vector_list(Listing *listing, Opcode opcode) {
    RegSet saved = listing->frame.saved[reg_class(REG_Q0)];
    if (saved)
        ADD_FORM(listing, FORM_VECTOR_LIST, number_operand(opcode), number_operand(2 * (int64_t)trailing_zeros(saved)),
                 number_operand(2 * (int64_t)bit_width(saved) - 1));
}

static void push_registers(Listing *listing, bool unwinds) {
    const Frame *frame = &listing->frame;
    RegSet later = pushed_later(frame), first = frame->saved[CORE] & ~later;
    if (unwinds) add_core_list(listing, OPCODE__SAVE, first);
    add_core_list(listing, OPCODE_PUSH, first);
    if (frame->has_frame_pointer) {
        int64_t record = bytes_of(first & (reg_bit(REG_R7) - 1));
        if (unwinds) ADD_FORM(listing, FORM_NOTE_FRAME_POINTER, number_operand(record));
        add_sum(listing, REG_R7, REG_SP, record);
    }
    if (unwinds) add_core_list(listing, OPCODE__SAVE, later);
    add_core_list(listing, OPCODE_PUSH, later);
    if (unwinds) add_vector_list(listing, OPCODE__VSAVE);
    add_vector_list(listing, OPCODE_VPUSH);
}

static void load_guard(Listing *listing) {
    ADD_FORM(listing, FORM_FAR_LABEL, core(REG_LR), stack_guard(listing));
    add_two(listing, OPCODE_LDR, core(REG_LR), address_past(REG_LR, 0));
}

static void add_prologue(Listing *listing) {
    Frame *frame = &listing->frame;
    RegSet *saved = &frame->saved[CORE];
    bool unwinds = has_attribute(listing, ATTRIBUTE_UNWIND_TABLES);
    if (listing->function->pool.count) lay_out_pool(listing);
    if (has_attribute(listing, ATTRIBUTE_STACK_PROTECTOR)) *saved |= reg_bit(REG_R4);
    if (*saved || frame->has_calls || listing->function->written[CORE] & reg_bit(REG_LR)) *saved |= reg_bit(REG_LR);
    int64_t pushed = bytes_of(*saved) + saved_vector_bytes(frame);
    unsigned alignment = listing->function->target->abi.stack_alignment;
    if (frame->local_bytes || frame->has_calls)
        frame->size = (int64_t)round_up(frame->local_bytes + (uint64_t)pushed, alignment) - pushed;
    frame->incoming_offset = frame->realigns ? 2 * (int64_t)WORD_BYTES : pushed + frame->size;
    if (unwinds) add_form(listing, FORM_START_UNWINDING, NULL);
    push_registers(listing, unwinds);
    if (unwinds && frame->size) ADD_FORM(listing, FORM_NOTE_LOCALS, number_operand(frame->size));
    add_sum(listing, frame->realigns ? REG_R12 : REG_SP, REG_SP, -frame->size);
    if (frame->realigns) ADD_FORM(listing, FORM_ALIGN_STACK, number_operand(floor_log2(frame->alignment)));
    if (!has_attribute(listing, ATTRIBUTE_STACK_PROTECTOR)) return;
    load_guard(listing);
    add_access(listing, false, core(REG_LR), WORD_BYTES, address_past(REG_SP, frame->guard_offset), REG_R12);
}

static bool add_epilogue(Listing *listing, const Inst *exit) {
    const Frame *frame = &listing->frame;
    RegSet later = pushed_later(frame), first = frame->saved[CORE] & ~later;
    if (has_attribute(listing, ATTRIBUTE_STACK_PROTECTOR)) {
        load_guard(listing);
        add_access(listing, true, core(REG_R4), WORD_BYTES, address_past(REG_SP, frame->guard_offset), REG_R4);
        ADD_FORM(listing, FORM_CHECK_GUARD, stack_guard_failure(listing));
    }
    if (frame->realigns) {
        RegSet below_record = later | (first & (reg_bit(REG_R7) - 1));
        add_sum(listing, REG_LR, REG_R7, -bytes_of(below_record) - saved_vector_bytes(frame));
        add_move(listing, REG_SP, REG_LR, 32);
    } else {
        add_sum(listing, REG_SP, REG_SP, frame->size);
    }
    add_vector_list(listing, OPCODE_VPOP);
    add_core_list(listing, OPCODE_POP, later);
    bool returns = first && exit->kind == INST_RETURN;
    add_core_list(listing, OPCODE_POP, returns ? (first & ~reg_bit(REG_LR)) | 1 << NUMBER_OF_PC : first);
    return returns;
}

static void revise(Listing *listing) {
    mve_revise(listing);
    if (has_attribute(listing, ATTRIBUTE_UNWIND_TABLES)) add_form(listing, FORM_END_UNWINDING, NULL);
}

const Frames arm_mve_frames = {
    .attributes = ATTRIBUTE_FRAME_POINTER | ATTRIBUTE_FRAME_POINTER_IF_CALLS | ATTRIBUTE_STACK_PROTECTOR |
                  ATTRIBUTE_REALIGN_STACK,
    .stack_pointer = REG_SP,
    .spare = REG_LR,
    .jump = FORM_JUMP,
    .trap = FORM_TRAP,
    .ret = FORM_RET,
    .add_prologue = add_prologue,
    .add_epilogue = add_epilogue,
    .add_copy = add_copy,
    .reach_address = reach_address,
    .revise = revise,
};

// Frames, copies and far addresses. s23 is never allocated: it reaches labels, and offsets that no immediate holds.
//
// Saved registers lie at the top of the frame, scalars above vectors.
#include "codegen/targets/nyuzi/generated.h"
#include "codegen/targets/nyuzi/nyuzi.h"

enum { MIN_TABLE_LOADS = 3 };
enum { SCALARS = REG_S0 / REGS_PER_CLASS, VECTORS = REG_V0 / REGS_PER_CLASS, SCRATCH = REG_S23 };

static Operand named(Reg reg) { return sized_register(reg, 32); }

static void add_two(Listing *listing, Opcode opcode, Reg reg, Operand other) {
    ADD_FORM(listing, FORM_TWO, number_operand(opcode), named(reg), other);
}

static void add_move(Listing *listing, Reg to, Reg from) { add_two(listing, OPCODE_MOVE, to, named(from)); }

static void add_with_number(Listing *listing, Opcode opcode, Reg to, Reg from, int64_t number) {
    bool fits = fits_signed(number, ARITHMETIC_BITS);
    if (!fits) add_two(listing, OPCODE_LI, SCRATCH, number_operand((int32_t)number));
    ADD_FORM(listing, FORM_THREE, number_operand(opcode), named(to), named(from),
             fits ? number_operand(number) : named(SCRATCH));
}

static bool is_in_table(const Listing *listing, const Operand *address) {
    return address->base == BASE_POOL && listing->function->pool.items[address->id].size == BLOCK_BYTES;
}

// Rewrites an address as a register and an offset; the address of a label goes to `spare`.
static void find_base(Listing *listing, Operand *address, Reg spare) {
    resolve_address(listing, address);
    if (listing->target_state && is_in_table(listing, address)) {
        address->number += listing->constants.offsets[address->id];
        address->reg = *(const Reg *)listing->target_state;
    } else if (address->base != BASE_REGISTER) {
        add_two(listing, OPCODE_LEA, spare, label_of(address));
        address->reg = spare;
    }
    address->base = BASE_REGISTER;
}

static void reach(Listing *listing, Operand *address, unsigned offset_bits) {
    find_base(listing, address, SCRATCH);
    if (fits_signed(address->number, offset_bits)) return;
    // The scratch register cannot hold a label and a large offset at once.
    while (address->reg == SCRATCH && !fits_signed(address->number, ARITHMETIC_BITS)) {
        int64_t step = address->number > 0 ? (1 << (ARITHMETIC_BITS - 1)) - 1 : -(1 << (ARITHMETIC_BITS - 1));
        add_with_number(listing, OPCODE_ADD_I, SCRATCH, SCRATCH, step);
        address->number -= step;
    }
    add_with_number(listing, OPCODE_ADD_I, SCRATCH, address->reg, address->number);
    address->reg = SCRATCH;
    address->number = 0;
}

static void reach_address(Listing *listing, const Inst *inst, Operand *address) {
    if (address->base == BASE_REGISTER) return;
    unsigned offset_bits = OFFSET_BITS;
    for (const Line *line = inst->form->lines; line < inst->form->lines + inst->form->line_count; line++) {
        if (line->opcode == OPCODE_LEA) offset_bits = ARITHMETIC_BITS;
        if (line->opcode == OPCODE_LOAD_V_MASK || line->opcode == OPCODE_STORE_V_MASK) offset_bits = MASKED_OFFSET_BITS;
    }
    reach(listing, address, offset_bits);
}

static void add_access(Listing *listing, bool loads, Reg reg, unsigned bytes, Operand address) {
    static const Opcode opcodes[][2] = {{OPCODE_STORE_8, OPCODE_LOAD_U8},
                                        {OPCODE_STORE_16, OPCODE_LOAD_U16},
                                        {OPCODE_STORE_32, OPCODE_LOAD_32},
                                        {OPCODE_STORE_V, OPCODE_LOAD_V}};
    reach(listing, &address, OFFSET_BITS);
    add_two(listing, opcodes[reg_class(reg) == SCALARS ? min_of(floor_log2(bytes), 2) : 3][loads], reg, address);
}

static void add_copy(Listing *listing, const Inst *inst) {
    Reg reg = inst->operands[0].reg;
    Operand other = inst->operands[1];
    if (inst->kind == INST_MOVE) {
        add_move(listing, reg, other.reg);
    } else if (inst->kind == INST_ADDRESS) {
        find_base(listing, &other, reg);
        if (other.reg != reg || other.number) add_with_number(listing, OPCODE_ADD_I, reg, other.reg, other.number);
    } else {
        unsigned least = is_mask(type_of_operand(listing->function, &inst->operands[0])) ? 2 : 1;
        add_access(listing, inst->kind == INST_LOAD, reg,
                   (unsigned)max_of(bytes_of_copy(listing->function, inst), least), other);
    }
}

static int64_t saved_bytes(const Listing *listing, unsigned class) {
    int64_t each = class == SCALARS ? WORD_BYTES : BLOCK_BYTES;
    return each * __builtin_popcountll(listing->frame.saved[class]);
}

// `top` is the offset of the frame's end from the stack pointer.
static void add_saves(Listing *listing, bool restores, int64_t top) {
    Operand address = {.kind = OPERAND_ADDRESS, .reg = REG_SP, .number = top};
    for (RegSet rest = listing->frame.saved[SCALARS]; rest; rest &= rest - 1) {
        address.number -= WORD_BYTES;
        add_access(listing, restores, make_reg(SCALARS, trailing_zeros(rest)), WORD_BYTES, address);
    }
    address.number &= -BLOCK_BYTES;
    for (RegSet rest = listing->frame.saved[VECTORS]; rest; rest &= rest - 1) {
        address.number -= BLOCK_BYTES;
        add_access(listing, restores, make_reg(VECTORS, trailing_zeros(rest)), BLOCK_BYTES, address);
    }
}

// A frame that realigns, or is too large for an offset to cross, saves its registers in a step of their own.
static int64_t first_step(const Listing *listing) {
    const Frame *frame = &listing->frame;
    if (!frame->realigns && fits_signed(frame->size, ARITHMETIC_BITS)) return frame->size;
    int64_t bytes = 0;
    for (unsigned class = 1; class < REG_CLASSES; class ++)
        bytes += (int64_t)round_up((uint64_t)saved_bytes(listing, class), BLOCK_BYTES);
    return bytes;
}

static void move_stack(Listing *listing, int64_t amount) {
    if (amount) add_with_number(listing, OPCODE_ADD_I, REG_SP, REG_SP, amount);
}

static unsigned count_constant_loads(const Listing *listing, const Insts *insts) {
    unsigned count = 0;
    for (uint32_t i = 0; i < insts->count; i++) {
        const Inst *inst = &insts->items[i];
        count += inst->operand_count == 2 && inst->operands[1].kind == OPERAND_ADDRESS &&
                 is_in_table(listing, &inst->operands[1]);
    }
    return count;
}

// An entry of the module's pool takes two more instructions to reach, each time.
static bool wants_table(const Listing *listing) {
    const MFunction *function = listing->function;
    unsigned weight = 0;
    for (BlockId id = 0; function->pool.count && id < function->blocks.count; id++) {
        const MBlock *block = &function->blocks.items[id];
        unsigned count = count_constant_loads(listing, &block->insts);
        for (uint32_t i = 0; i < block->edges.count; i++)
            count += count_constant_loads(listing, &block->edges.items[i].moves);
        weight += count && function->cfg->blocks[id].loop != NO_BLOCK ? MIN_TABLE_LOADS : count;
    }
    return weight >= MIN_TABLE_LOADS;
}

// A register that the function leaves alone, or else gp, which it then has to save.
static Reg table_register(Listing *listing) {
    RegSet temporaries = reg_bit(SCRATCH) - reg_bit(REG_S8),
           unused = temporaries & ~listing->function->written[SCALARS];
    if (unused && !listing->frame.has_calls) return make_reg(SCALARS, floor_log2(unused));
    listing->frame.saved[SCALARS] |= reg_bit(REG_GP);
    return REG_GP;
}

// Vector constants then lie side by side, and `target_state` is the register that reaches them all.
static void set_table_base(Listing *listing, Reg base) {
    lay_out_constants(listing, BLOCK_BYTES, false);
    listing->target_state = arena_copy(listing->function->arena, &base, sizeof base);
    add_two(listing, OPCODE_LEA, base, constant_table_label(listing, 0));
}

static void add_prologue(Listing *listing) {
    Frame *frame = &listing->frame;
    if (frame->has_calls) frame->saved[SCALARS] |= reg_bit(REG_RA);
    Reg table_base = wants_table(listing) ? table_register(listing) : 0;
    frame->size = (int64_t)round_up(frame->local_bytes, BLOCK_BYTES);
    for (unsigned class = 1; class < REG_CLASSES; class ++)
        frame->size += (int64_t)round_up((uint64_t)saved_bytes(listing, class), BLOCK_BYTES);
    int64_t step = first_step(listing);
    frame->incoming_offset = frame->realigns ? step : frame->size;
    move_stack(listing, -step);
    add_saves(listing, false, step);
    if (frame->realigns) add_move(listing, REG_FP, REG_SP);
    move_stack(listing, step - frame->size);
    if (frame->realigns) add_with_number(listing, OPCODE_AND, REG_SP, REG_SP, -(int64_t)frame->alignment);
    if (table_base) set_table_base(listing, table_base);
}

static bool add_epilogue(Listing *listing, const Inst *exit) {
    (void)exit;
    int64_t step = first_step(listing);
    if (listing->frame.realigns)
        add_move(listing, REG_SP, REG_FP);
    else
        move_stack(listing, listing->frame.size - step);
    add_saves(listing, true, step);
    move_stack(listing, step);
    return false;
}

const Frames nyuzi_frames = {
    .stack_pointer = REG_SP,
    .jump = FORM_JUMP,
    .trap = FORM_TRAP,
    .ret = FORM_RET,
    .add_prologue = add_prologue,
    .add_epilogue = add_epilogue,
    .add_copy = add_copy,
    .reach_address = reach_address,
};

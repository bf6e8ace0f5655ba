// Nyuzi's frames and addresses. s23 is never allocated: it reaches labels, and offsets that no immediate holds.
//
// Saved registers lie at the top of the frame, scalars above vectors.
#include "codegen/targets/nyuzi/generated.h"
#include "codegen/targets/nyuzi/nyuzi.h"

enum { MIN_TABLE_LOADS = 3 };
enum { SCALARS = REG_S0 / REGS_PER_CLASS, VECTORS = REG_V0 / REGS_PER_CLASS, SCRATCH = REG_S23 };

static void print_move(Printer *printer, Reg to, Reg from) {
    print_start(printer, "\tmove ", to, 0);
    print_register(printer, from, 0);
    text_char(printer->out, '\n');
}

static void print_with_number(Printer *printer, const char *mnemonic, Reg to, Reg from, int64_t number) {
    Text *out = printer->out;
    bool fits = fits_signed(number, ARITHMETIC_BITS);
    if (!fits) print_number(printer, "\tli s23, ", (int32_t)number, "\n");
    print_start(printer, mnemonic, to, 0);
    print_start(printer, "", from, 0);
    if (fits)
        text_signed(out, number);
    else
        text_string(out, "s23");
    text_char(out, '\n');
}

// Where a function keeps vector constants side by side, so that one register reaches them all.
typedef struct {
    Reg base;
    uint32_t *offsets; // by pool entry
} ConstantTable;

static bool is_in_table(const Printer *printer, const Operand *address) {
    return address->base == BASE_POOL && printer->function->pool.items[address->id].size == BLOCK_BYTES;
}

// Rewrites an address as a register and an offset; the address of a label goes to `spare`.
static void find_base(Printer *printer, Operand *address, Reg spare) {
    resolve_frame_address(printer, address, REG_SP);
    if (printer->target_state && is_in_table(printer, address)) {
        const ConstantTable *table = printer->target_state;
        address->number += table->offsets[address->id];
        address->reg = table->base;
    } else if (address->base != BASE_REGISTER) {
        print_start(printer, "\tlea ", spare, 0);
        print_base_label(printer, address);
        text_char(printer->out, '\n');
        address->reg = spare;
    }
    address->base = BASE_REGISTER;
}

static void reach(Printer *printer, Operand *address, unsigned offset_bits) {
    find_base(printer, address, SCRATCH);
    if (fits_signed(address->number, offset_bits)) return;
    // The scratch register cannot hold a label and a large offset at once.
    while (address->reg == SCRATCH && !fits_signed(address->number, ARITHMETIC_BITS)) {
        int64_t step = address->number > 0 ? (1 << (ARITHMETIC_BITS - 1)) - 1 : -(1 << (ARITHMETIC_BITS - 1));
        print_with_number(printer, "\tadd_i ", SCRATCH, SCRATCH, step);
        address->number -= step;
    }
    print_with_number(printer, "\tadd_i ", SCRATCH, address->reg, address->number);
    address->reg = SCRATCH;
    address->number = 0;
}

static void prepare_address(Printer *printer, const Inst *inst, Operand *address) {
    if (address->base == BASE_REGISTER) return;
    reach(printer, address,
          strstr(inst->form->text, "_mask ") ? MASKED_OFFSET_BITS
          : strstr(inst->form->text, "lea ") ? ARITHMETIC_BITS
                                             : OFFSET_BITS);
}

static void print_address(Printer *printer, const Operand *address) {
    if (address->number) text_signed(printer->out, address->number);
    text_char(printer->out, '(');
    print_register(printer, address->reg, 0);
    text_char(printer->out, ')');
}

static void print_access(Printer *printer, bool loads, Reg reg, unsigned bytes, Operand address) {
    static const char *const mnemonics[][2] = {{"\tstore_8 ", "\tload_u8 "},
                                               {"\tstore_16 ", "\tload_u16 "},
                                               {"\tstore_32 ", "\tload_32 "},
                                               {"\tstore_v ", "\tload_v "}};
    reach(printer, &address, OFFSET_BITS);
    print_start(printer, mnemonics[reg_class(reg) == SCALARS ? min_of(floor_log2(bytes), 2) : 3][loads], reg, 0);
    print_address(printer, &address);
    text_char(printer->out, '\n');
}

static void print_copy(Printer *printer, const Inst *inst) {
    Reg reg = inst->operands[0].reg;
    Operand other = inst->operands[1];
    if (inst->kind == INST_MOVE) {
        print_move(printer, reg, other.reg);
    } else if (inst->kind == INST_ADDRESS) {
        find_base(printer, &other, reg);
        if (other.reg != reg || other.number) print_with_number(printer, "\tadd_i ", reg, other.reg, other.number);
    } else {
        unsigned least = is_mask(operand_type(printer, &inst->operands[0])) ? 2 : 1;
        print_access(printer, inst->kind == INST_LOAD, reg, (unsigned)max_of(copied_bytes(printer, inst), least),
                     other);
    }
}

static int64_t saved_bytes(const Printer *printer, unsigned class) {
    int64_t each = class == SCALARS ? WORD_BYTES : BLOCK_BYTES;
    return each * __builtin_popcountll(printer->frame.saved[class]);
}

// `top` is the offset of the frame's end from the stack pointer.
static void print_saves(Printer *printer, bool restores, int64_t top) {
    Operand address = {.kind = OPERAND_ADDRESS, .reg = REG_SP, .number = top};
    for (RegSet rest = printer->frame.saved[SCALARS]; rest; rest &= rest - 1) {
        address.number -= WORD_BYTES;
        print_access(printer, restores, make_reg(SCALARS, trailing_zeros(rest)), WORD_BYTES, address);
    }
    address.number &= -BLOCK_BYTES;
    for (RegSet rest = printer->frame.saved[VECTORS]; rest; rest &= rest - 1) {
        address.number -= BLOCK_BYTES;
        print_access(printer, restores, make_reg(VECTORS, trailing_zeros(rest)), BLOCK_BYTES, address);
    }
}

// A frame that realigns, or is too large for an offset to cross, saves its registers in a step of their own.
static int64_t first_step(const Printer *printer) {
    const Frame *frame = &printer->frame;
    if (!frame->realigns && fits_signed(frame->size, ARITHMETIC_BITS)) return frame->size;
    int64_t bytes = 0;
    for (unsigned class = 1; class < REG_CLASSES; class ++)
        bytes += (int64_t)round_up((uint64_t)saved_bytes(printer, class), BLOCK_BYTES);
    return bytes;
}

static void move_stack(Printer *printer, int64_t amount) {
    if (amount) print_with_number(printer, "\tadd_i ", REG_SP, REG_SP, amount);
}

static unsigned count_constant_loads(const Printer *printer, const Insts *insts) {
    unsigned count = 0;
    for (uint32_t i = 0; i < insts->count; i++) {
        const Inst *inst = &insts->items[i];
        count += inst->operand_count == 2 && inst->operands[1].kind == OPERAND_ADDRESS &&
                 is_in_table(printer, &inst->operands[1]);
    }
    return count;
}

// An entry of the module's pool takes two more instructions to reach, each time.
static bool wants_table(const Printer *printer) {
    const MFunction *function = printer->function;
    unsigned weight = 0;
    for (BlockId id = 0; function->pool.count && id < function->blocks.count; id++) {
        const MBlock *block = &function->blocks.items[id];
        unsigned count = count_constant_loads(printer, &block->insts);
        for (uint32_t i = 0; i < block->edges.count; i++)
            count += count_constant_loads(printer, &block->edges.items[i].moves);
        weight += count && function->cfg->blocks[id].loop != NO_BLOCK ? MIN_TABLE_LOADS : count;
    }
    return weight >= MIN_TABLE_LOADS;
}

// A register that the function leaves alone, or else gp, which it then has to save.
static Reg table_register(Printer *printer) {
    RegSet temporaries = reg_bit(SCRATCH) - reg_bit(REG_S8),
           unused = temporaries & ~printer->function->written[SCALARS];
    if (unused && !printer->frame.has_calls) return make_reg(SCALARS, floor_log2(unused));
    printer->frame.saved[SCALARS] |= reg_bit(REG_GP);
    return REG_GP;
}

static void print_table_base(Printer *printer, Reg base) {
    const MFunction *function = printer->function;
    ConstantTable *table = printer->target_state = NEW_ARRAY(function->arena, ConstantTable, 1);
    *table = (ConstantTable){base, NEW_ARRAY(function->arena, uint32_t, function->pool.count)};
    print_constant_table(printer, BLOCK_BYTES, table->offsets, false);
    print_start(printer, "\tlea ", base, 0);
    print_pool_label(printer->out, function->source->symbol, function->pool.count);
    text_char(printer->out, '\n');
}

static void print_prologue(Printer *printer) {
    Frame *frame = &printer->frame;
    if (frame->has_calls) frame->saved[SCALARS] |= reg_bit(REG_RA);
    Reg table_base = wants_table(printer) ? table_register(printer) : 0;
    frame->size = (int64_t)round_up(frame->local_bytes, BLOCK_BYTES);
    for (unsigned class = 1; class < REG_CLASSES; class ++)
        frame->size += (int64_t)round_up((uint64_t)saved_bytes(printer, class), BLOCK_BYTES);
    int64_t step = first_step(printer);
    frame->incoming_offset = frame->realigns ? step : frame->size;
    move_stack(printer, -step);
    print_saves(printer, false, step);
    if (frame->realigns) print_move(printer, REG_FP, REG_SP);
    move_stack(printer, step - frame->size);
    if (frame->realigns) print_with_number(printer, "\tand ", REG_SP, REG_SP, -(int64_t)frame->alignment);
    if (table_base) print_table_base(printer, table_base);
}

static void print_return(Printer *printer, const Inst *inst) {
    (void)inst;
    int64_t step = first_step(printer);
    if (printer->frame.realigns)
        print_move(printer, REG_SP, REG_FP);
    else
        move_stack(printer, printer->frame.size - step);
    print_saves(printer, true, step);
    move_stack(printer, step);
    text_string(printer->out, "\tret\n");
}

static bool is_register_name(const char *name) {
    if ((*name == 's' || *name == 'v') && name[1] && !name[1 + strspn(name + 1, "0123456789")]) return true;
    return !strcmp(name, "gp") || !strcmp(name, "fp") || !strcmp(name, "sp") || !strcmp(name, "ra");
}

const Syntax nyuzi_syntax = {
    .comment = "#",
    .jump = "\tb ",
    .trap = "\tbreak\n",
    .print_prologue = print_prologue,
    .print_return = print_return,
    .print_copy = print_copy,
    .print_address = print_address,
    .prepare_address = prepare_address,
    .is_reserved_name = is_register_name,
};

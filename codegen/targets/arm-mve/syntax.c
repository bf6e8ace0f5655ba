// Frames, copies and addresses. r12 is never allocated: it reaches constants, and offsets that no immediate holds.
//
// From the top, a frame holds the saved core registers, the saved vector registers, and then the rest.
#include "codegen/targets/arm-mve/generated.h"
#include "codegen/targets/arm-mve/mve.h"

enum { WORD_BYTES = 4, MAX_OFFSET = 4095, MAX_FLOAT_STEPS = 255 };

// Operands 0 and 1 of a form, as rulegen spells `{x:32}` and `{x:64}`, and its `{target}`.
#define WORD_0 "\1\1\3"
#define WORD_1 "\1\2\3"
#define DOUBLEWORD_0 "\1\1\4"
#define DOUBLEWORD_1 "\1\2\4"
#define TARGET "\2"

const Form mve_set_predicate = {.text = "vmsr p0, " WORD_0};
const Form mve_save_predicate = {.text = "vmrs " WORD_0 ", p0"};
const Form mve_end_tail_loop = {.text = "letp lr, " TARGET};
const Form mve_all_lanes = {.text = "mvn " WORD_0 ", #0"};
const Form mve_move_word = {.text = "vmov.f32 " WORD_0 ", " WORD_1};
const Form mve_move_doubleword = {.text = "vmov.f64 " DOUBLEWORD_0 ", " DOUBLEWORD_1};
const Form mve_move_across = {.text = "vmov " WORD_0 ", " WORD_1};

// The function's vector and float constants lie just before it, where `adr` reaches them from its first instructions.
typedef struct {
    uint32_t *offsets; // by pool entry
    size_t counted;    // how much of the text `distance` covers
    size_t distance;   // no fewer bytes than lie between the table's start and there
} ConstantTable;

static bool is_core(Reg reg) { return reg_class(reg) == reg_class(REG_R0); }

static void print_move(Printer *printer, Reg to, Reg from, unsigned bits) {
    print_start(printer,
                is_core(to)  ? "\tmov "
                : bits == 32 ? "\tvmov.f32 "
                : bits == 64 ? "\tvmov.f64 "
                             : "\tvmov ",
                to, bits);
    print_register(printer, from, bits);
    text_char(printer->out, '\n');
}

// In steps of a byte if need be, which takes no other register.
static void print_sum(Printer *printer, Reg to, Reg from, int64_t addend) {
    if (!addend && to != from) print_move(printer, to, from, 32);
    for (int64_t rest = addend < 0 ? -addend : addend, step; rest; rest -= step, from = to) {
        step = rest <= MAX_OFFSET ? rest : rest & -(INT64_C(1) << (bit_width((uint64_t)rest) - 8));
        print_start(printer, addend < 0 ? "\tsub " : "\tadd ", to, 32);
        print_start(printer, "", from, 32);
        print_number(printer, "#", step, "\n");
    }
}

static void print_constant_label(Printer *printer, int64_t offset) {
    print_pool_label(printer->out, printer->function->source->symbol, printer->function->pool.count);
    print_addend(printer->out, offset);
}

static void print_preamble(Printer *printer) {
    const MFunction *function = printer->function;
    if (!function->pool.count) return;
    ConstantTable *table = printer->target_state = NEW_ZEROED(function->arena, ConstantTable, 1);
    table->offsets = NEW_ZEROED(function->arena, uint32_t, function->pool.count);
    for (uint32_t i = 0; i < function->pool.count; i++) {
        PoolEntry *entry = &function->pool.items[i];
        uint8_t *padded = NEW_ZEROED(function->arena, uint8_t, VECTOR_BYTES);
        *entry = (PoolEntry){memcpy(padded, entry->bytes, entry->size), VECTOR_BYTES};
    }
    print_constant_table(printer, VECTOR_BYTES, table->offsets, true);
    for (uint32_t i = 0; i < function->pool.count; i++)
        table->distance = (size_t)max_of((int64_t)table->distance, table->offsets[i] + 2 * VECTOR_BYTES);
    table->distance += symbol_at(printer->module, function->source->symbol)->alignment;
    table->counted = printer->out->length;
}

// A line is at most four bytes.
static bool is_table_within(const Printer *printer, size_t reach) {
    ConstantTable *table = printer->target_state;
    const Text *out = printer->out;
    for (; table->counted < out->length && table->distance <= MAX_OFFSET; table->counted++)
        table->distance += out->bytes[table->counted] == '\n' ? WORD_BYTES : 0;
    return table->distance <= reach;
}

static void reach_constant(Printer *printer, Operand *address, bool is_scalar) {
    int64_t offset = ((const ConstantTable *)printer->target_state)->offsets[address->id];
    address->number = offset;
    if (is_scalar && is_table_within(printer, MAX_FLOAT_STEPS * WORD_BYTES)) return;
    bool is_near = is_table_within(printer, MAX_OFFSET);
    text_string(printer->out, is_near ? "\tadr r12, " : "\tmovw r12, #:lower16:");
    print_constant_label(printer, is_near ? offset : 0);
    if (!is_near) {
        text_string(printer->out, "\n\tmovt r12, #:upper16:");
        print_constant_label(printer, 0);
    }
    text_char(printer->out, '\n');
    if (!is_near && offset) print_sum(printer, REG_R12, REG_R12, offset);
    *address = (Operand){.kind = OPERAND_ADDRESS, .reg = REG_R12};
}

static void bring_within(Printer *printer, Operand *address) {
    const AddressMode *mode = &printer->target->address_modes[address->mode];
    resolve_frame_address(printer, address, REG_SP);
    if (offset_fits(mode, address->number, address->memory_bytes)) return;
    print_sum(printer, REG_R12, address->reg, address->number);
    address->reg = REG_R12;
    address->number = 0;
}

static void prepare_address(Printer *printer, const Inst *inst, Operand *address) {
    if (address->base == BASE_REGISTER) return;
    const char *text = inst->form->text;
    if (address->base == BASE_POOL) reach_constant(printer, address, text[4] == ' ');
    if (address->base == BASE_POOL) return;
    bring_within(printer, address);
    address->piece = !strncmp(text, "add ", 4);
}

// An address with a `piece` is the operands of an `add`.
static void print_address(Printer *printer, const Operand *address) {
    Text *out = printer->out;
    if (address->base == BASE_POOL) {
        print_constant_label(printer, address->number);
        return;
    }
    if (!address->piece) text_char(out, '[');
    print_register(printer, address->reg, 32);
    if (address->index) {
        text_string(out, ", ");
        print_register(printer, address->index_reg, 32);
        if (address->scale_log2) text_string(out, ", lsl #");
        if (address->scale_log2) text_unsigned(out, address->scale_log2);
    } else if (address->steps) {
        text_string(out, address->mode == MODE_BARE ? "]!" : "], #");
        if (address->mode != MODE_BARE) text_signed(out, address->number);
        return;
    } else if (address->number || address->piece) {
        text_string(out, ", #");
        text_signed(out, address->number);
    }
    if (!address->piece) text_char(out, ']');
}

// `l` lists the registers of a run, and `n` is a vector register's number. `b` is an address without its step.
static void print_modified(Printer *printer, const Operand *operand, char modifier) {
    if (modifier == FORM_OWN_WIDTH) {
        print_register(printer, operand->reg, type_bits(operand_type(printer, operand)));
    } else if (modifier == 'n') {
        text_unsigned(printer->out, reg_number(operand->reg));
    } else if (modifier == 'b') {
        print_address(printer, &(Operand){.reg = operand->reg});
    } else {
        text_char(printer->out, '{');
        for (unsigned i = 1; i < operand->run.length; i++)
            print_start(printer, "", (Reg)(operand->reg + i - 1), VECTOR_BITS);
        print_register(printer, (Reg)(operand->reg + operand->run.length - 1), VECTOR_BITS);
        text_char(printer->out, '}');
    }
}

static void print_copy(Printer *printer, const Inst *inst) {
    static const char *const mnemonics[][2] = {
        {"\tstr ", "\tldr "},   {"\tvstr ", "\tvldr "}, {"\tvstrw.32 ", "\tvldrw.u32 "},
        {"\tstrb ", "\tldrb "}, {"\tstrh ", "\tldrh "}, {"\tvstr.16 ", "\tvldr.16 "}};
    Reg reg = inst->operands[0].reg;
    Operand other = inst->operands[1];
    unsigned bits = 8 * register_bytes(printer->target, operand_type(printer, &inst->operands[0]));
    if (inst->kind == INST_MOVE) {
        print_move(printer, reg, other.reg, bits);
    } else if (inst->kind == INST_ADDRESS) {
        resolve_frame_address(printer, &other, REG_SP);
        print_sum(printer, reg, other.reg, other.number);
    } else {
        other.mode = is_core(reg) ? 0 : bits < VECTOR_BITS ? MODE_FLOAT : MODE_VECTOR;
        // Only results in memory lie closer than a word.
        Type type = operand_type(printer, &inst->operands[0]);
        bool is_packed = !is_vector(type) && (other.base == BASE_REGISTER || other.base == BASE_SLOT);
        unsigned bytes = other.memory_bytes = is_packed ? (uint8_t)min_of(type_bytes(type), WORD_BYTES) : WORD_BYTES;
        bring_within(printer, &other);
        unsigned row = bytes == WORD_BYTES ? other.mode : is_core(reg) ? MODE_VECTOR + bytes : MODE_VECTOR + 3;
        print_start(printer, mnemonics[row][inst->kind == INST_LOAD], reg, bits);
        print_address(printer, &other);
        text_char(printer->out, '\n');
    }
}

static RegSet saved_core(const Printer *printer) { return printer->frame.saved[reg_class(REG_R0)]; }

static void print_core_list(Printer *printer, const char *mnemonic, const char *last) {
    if (!saved_core(printer)) return;
    text_string(printer->out, mnemonic);
    for (RegSet rest = saved_core(printer) & ~reg_bit(REG_LR); rest; rest &= rest - 1)
        print_start(printer, "", make_reg(reg_class(REG_R0), trailing_zeros(rest)), 32);
    text_string(printer->out, last);
}

// One instruction saves a run of registers, so this takes in any that lie between.
static unsigned saved_vector_count(const Printer *printer) {
    RegSet saved = printer->frame.saved[reg_class(REG_Q0)];
    return saved ? bit_width(saved) - trailing_zeros(saved) : 0;
}

static void print_vector_list(Printer *printer, const char *mnemonic) {
    RegSet saved = printer->frame.saved[reg_class(REG_Q0)];
    if (!saved) return;
    text_string(printer->out, mnemonic);
    text_unsigned(printer->out, 2 * trailing_zeros(saved));
    text_string(printer->out, "-d");
    text_unsigned(printer->out, 2 * bit_width(saved) - 1);
    text_string(printer->out, "}\n");
}

static void print_prologue(Printer *printer) {
    Frame *frame = &printer->frame;
    RegSet *saved = &frame->saved[reg_class(REG_R0)];
    if (*saved || frame->has_calls || printer->function->written[reg_class(REG_LR)] & reg_bit(REG_LR))
        *saved |= reg_bit(REG_LR);
    int64_t pushed = WORD_BYTES * __builtin_popcountll(*saved) + VECTOR_BYTES * (int64_t)saved_vector_count(printer);
    if (frame->local_bytes || frame->has_calls)
        frame->size =
            (int64_t)round_up(frame->local_bytes + (uint64_t)pushed, printer->target->abi.stack_alignment) - pushed;
    frame->incoming_offset = pushed + (frame->realigns ? 0 : frame->size);
    print_core_list(printer, "\tpush {", "lr}\n");
    print_vector_list(printer, "\tvpush {d");
    if (!frame->realigns) {
        print_sum(printer, REG_SP, REG_SP, -frame->size);
        return;
    }
    print_move(printer, REG_R11, REG_SP, 32);
    print_sum(printer, REG_R12, REG_SP, -frame->size);
    print_number(printer, "\tbfc r12, #0, #", floor_log2(frame->alignment), "\n");
    print_move(printer, REG_SP, REG_R12, 32);
}

static void print_return(Printer *printer, const Inst *inst) {
    (void)inst;
    if (printer->frame.realigns)
        print_move(printer, REG_SP, REG_R11, 32);
    else
        print_sum(printer, REG_SP, REG_SP, printer->frame.size);
    print_vector_list(printer, "\tvpop {d");
    print_core_list(printer, "\tpop {", "pc}\n");
    if (!saved_core(printer)) text_string(printer->out, "\tbx lr\n");
}

const Syntax arm_mve_syntax = {
    .comment = "@",
    .jump = "\tb ",
    .trap = "\tudf #254\n",
    .function_alignment = "\t.p2align 2\n\t.thumb_func\n",
    .module_start = "\t.syntax unified\n\t.arch armv8.1-m.main\n\t.fpu fpv5-d16\n\t.arch_extension mve.fp\n"
                    "\t.eabi_attribute Tag_ABI_VFP_args, 1\n\t.thumb\n",
    .branch_reach = 1 << 18,
    .print_prologue = print_prologue,
    .print_return = print_return,
    .print_copy = print_copy,
    .print_address = print_address,
    .prepare_address = prepare_address,
    .print_modified = print_modified,
    .print_preamble = print_preamble,
    .revise_text = mve_revise_text,
};

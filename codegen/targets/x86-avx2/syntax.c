// AT&T syntax and System V frames. `target_flag` says whether the function dirties the upper halves of the ymm
// registers.
#include "codegen/targets/x86-avx2/generated.h"
#include "codegen/targets/x86-avx2/x86.h"

enum { GENERAL_CLASS = REG_RAX / REGS_PER_CLASS, WORD_BYTES = 8, RED_ZONE_BYTES = 128, XMM_BITS = 128 };

static bool is_general(Reg reg) { return reg_class(reg) == GENERAL_CLASS; }

static void print_address(Printer *printer, const Operand *address) {
    Text *out = printer->out;
    if (address->base == BASE_SYMBOL || address->base == BASE_POOL) {
        print_base_label(printer, address);
        print_addend(out, address->number);
        text_string(out, "(%rip)");
        return;
    }
    bool in_frame = is_in_frame(address);
    int64_t offset = in_frame ? frame_offset(printer->function, &printer->frame, address) : address->number;
    bool has_registers = in_frame || address->reg || address->index_reg;
    if (offset || !has_registers) text_signed(out, offset);
    if (!has_registers) return;
    text_char(out, '(');
    if (in_frame)
        text_bytes(out, address->base == BASE_INCOMING && printer->frame.realigns ? "%rbp" : "%rsp", 4);
    else if (address->reg)
        print_register(printer, address->reg, 64);
    if (address->index_reg) {
        bool is_scalar = is_general(address->index_reg);
        text_char(out, ',');
        print_register(printer, address->index_reg,
                       is_scalar ? 64 : type_bits(printer->function->vregs.items[address->index].type));
        if (address->scale_log2) text_bytes(out, (const char[]){',', (char)('0' + (1 << address->scale_log2))}, 2);
    }
    text_char(out, ')');
}

static void print_side(Printer *printer, const Operand *operand, unsigned bits) {
    if (operand->kind == OPERAND_ADDRESS)
        print_address(printer, operand);
    else
        print_register(printer, operand->reg, bits);
}

static void print_pair(Printer *printer, const char *mnemonic, const Operand *from, const Operand *to, unsigned bits) {
    text_string(printer->out, mnemonic);
    print_side(printer, from, bits);
    text_string(printer->out, ", ");
    print_side(printer, to, bits);
    text_char(printer->out, '\n');
}

static void print_move(Printer *printer, const Operand *to, const Operand *from) {
    unsigned bits = (unsigned)max_of(type_bits(operand_type(printer, to)), 32);
    const char *mnemonic = reg_class(to->reg) != reg_class(from->reg) ? (bits > 32 ? "\tvmovq " : "\tvmovd ")
                           : is_general(to->reg)                      ? (bits > 32 ? "\tmovq " : "\tmovl ")
                                                                      : "\tvmovaps ";
    print_pair(printer, mnemonic, from, to, bits);
}

static void print_access(Printer *printer, const Inst *inst) {
    static const char *const loads[] = {"\tmovzbl ", "\tmovzwl ", "\tmovl ", "\tmovq "};
    static const char *const stores[] = {"\tmovb ", "\tmovw ", "\tmovl ", "\tmovq "};
    const Operand *value = &inst->operands[0], *address = &inst->operands[1];
    unsigned bytes = copied_bytes(printer, inst);
    const char *mnemonic = is_general(value->reg) ? (inst->kind == INST_LOAD ? loads : stores)[floor_log2(bytes)]
                           : bytes <= 4           ? "\tvmovss "
                           : bytes == 8           ? "\tvmovsd "
                                                  : "\tvmovups ";
    if (inst->kind == INST_LOAD)
        print_pair(printer, mnemonic, address, value, (unsigned)max_of(bytes * 8, 32));
    else
        print_pair(printer, mnemonic, value, address, bytes * 8);
}

static void print_copy(Printer *printer, const Inst *inst) {
    if (inst->kind == INST_MOVE)
        print_move(printer, &inst->operands[0], &inst->operands[1]);
    else if (inst->kind == INST_ADDRESS)
        print_pair(printer, "\tleaq ", &inst->operands[1], &inst->operands[0], 64);
    else
        print_access(printer, inst);
}

static void print_old_top(Printer *printer, const char *before, const char *after) {
    print_number(printer, before, printer->frame.local_offset + printer->frame.old_top_offset, after);
}

static void print_push_or_pop(Printer *printer, const char *mnemonic, unsigned number) {
    text_string(printer->out, mnemonic);
    print_register(printer, make_reg(GENERAL_CLASS, number), 64);
    text_char(printer->out, '\n');
}

static bool uses_upper_halves(const MFunction *function) {
    for (VReg vreg = 1; vreg < function->vregs.count; vreg++)
        if (type_bits(function->vregs.items[vreg].type) > XMM_BITS) return true;
    return false;
}

static void print_prologue(Printer *printer) {
    Frame *frame = &printer->frame;
    printer->target_flag = uses_upper_halves(printer->function);
    int64_t pushed = WORD_BYTES; // the return address
    for (RegSet rest = frame->saved[GENERAL_CLASS]; rest; rest &= rest - 1, pushed += WORD_BYTES)
        print_push_or_pop(printer, "\tpushq ", trailing_zeros(rest));
    frame->incoming_offset = pushed;
    if (!frame->realigns && !frame->uses_incoming && printer->function->spill_alignment > frame->alignment) {
        frame->alignment = printer->function->spill_alignment;
        frame->old_top_offset = (uint32_t)round_up(frame->local_bytes, WORD_BYTES);
        frame->local_bytes = frame->old_top_offset + WORD_BYTES;
    }
    if (frame->realigns || frame->old_top_offset) {
        text_string(printer->out, frame->realigns ? "\tmovq %rsp, %rbp\n" : "\tmovq %rsp, %r11\n");
        print_number(printer, "\tandq $", -(int64_t)frame->alignment, ", %rsp\n");
        pushed = 0;
    }
    if (!frame->local_bytes && !frame->has_calls) return;
    frame->size = (int64_t)round_up((uint64_t)pushed + frame->local_bytes, frame->alignment) - pushed;
    if (!frame->has_calls && frame->size <= RED_ZONE_BYTES) {
        frame->local_offset = -frame->size;
        frame->size = 0;
    }
    if (frame->size) print_number(printer, "\tsubq $", frame->size, ", %rsp\n");
    if (frame->old_top_offset) print_old_top(printer, "\tmovq %r11, ", "(%rsp)\n");
    if (!frame->realigns) frame->incoming_offset += frame->size;
}

// Code without AVX runs slowly until they are clear.
static void clear_upper_halves(Printer *printer, const Inst *inst) {
    if (!printer->target_flag) return;
    for (unsigned i = 0; i < inst->operand_count; i++) {
        const Operand *operand = &inst->operands[i];
        if (operand->kind == OPERAND_REGISTER && operand->role == ROLE_USE &&
            type_bits(operand_type(printer, operand)) > XMM_BITS)
            return;
    }
    text_string(printer->out, "\tvzeroupper\n");
}

static void print_return(Printer *printer, const Inst *inst) {
    const Frame *frame = &printer->frame;
    if (frame->realigns)
        text_string(printer->out, "\tmovq %rbp, %rsp\n");
    else if (frame->old_top_offset)
        print_old_top(printer, "\tmovq ", "(%rsp), %rsp\n");
    else if (frame->size)
        print_number(printer, "\taddq $", frame->size, ", %rsp\n");
    for (RegSet rest = frame->saved[GENERAL_CLASS]; rest; rest ^= (RegSet)1 << floor_log2(rest))
        print_push_or_pop(printer, "\tpopq ", floor_log2(rest));
    clear_upper_halves(printer, inst);
    text_string(printer->out, "\tret\n");
}

// GNU as looks for `@PLT` and `@GOTPCREL` without heeding quotes.
static void check_quoted_operand(Printer *printer, const Symbol *symbol) {
    if (!binds_locally(symbol) && strpbrk(symbol->name, "@,;")) fail_to_spell(printer, symbol);
}

const Syntax x86_avx2_syntax = {
    .comment = "#",
    .register_prefix = "%",
    .jump = "\tjmp ",
    .trap = "\tud2\n",
    .function_alignment = "\t.p2align 4\n",
    .loop_alignment = "\t.p2align 5\n",
    .relocated_constants = "\t.section .data.rel.ro,\"aw\"\n",
    .module_end = "\t.section .note.GNU-stack,\"\",@progbits\n",
    .has_relative_tables = true,
    .print_prologue = print_prologue,
    .print_return = print_return,
    .print_copy = print_copy,
    .print_address = print_address,
    .prepare_call = clear_upper_halves,
    .prepare_quoted_operand = check_quoted_operand,
};

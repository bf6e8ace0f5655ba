// VE's frames, addresses and immediates. %s12 and %s13 are never allocated, and hold nothing between instructions.
//
// A function saves registers in an area that its caller provides, at the caller's stack pointer.
#include "codegen/targets/ve/generated.h"
#include "codegen/targets/ve/ve.h"

enum { FIRST_SAVED = 18, SAVED_OFFSET = 48, CALL_AREA_BYTES = 240, STACK_ALIGNMENT = 16 };

static void print_name(Printer *printer, Reg reg) { print_register(printer, reg, 0); }

static void print_run(Text *out, int64_t bits) {
    bool starts_with_ones = bits <= 0 && bits != -1;
    text_char(out, '(');
    text_unsigned(out, 64 - bit_width(starts_with_ones && bits ? ~(uint64_t)bits : bits ? (uint64_t)bits : UINT64_MAX));
    text_string(out, starts_with_ones ? ")1" : ")0");
}

// The lines that put a constant in %s13, from and to the start of an instruction.
static void print_scratch_constant(Text *out, int64_t bits) {
    int32_t low = (int32_t)bits, high = (int32_t)(((uint64_t)bits - (uint64_t)low) >> 32);
    if (low || !high) text_format(out, "lea %%s13, %d\n\t", low);
    if (high) text_format(out, low ? "lea.sl %%s13, %d(, %%s13)\n\t" : "lea.sl %%s13, %d\n\t", high);
}

// The modifiers are listed in common.rules.
static void print_modified(Printer *printer, const Operand *operand, char modifier) {
    Text *out = printer->out;
    if (modifier == 'l' || operand->kind == OPERAND_TEXT) return;
    if (operand->kind == OPERAND_REGISTER) {
        if (modifier == 'm') text_string(out, ", ");
        print_name(printer, operand->reg);
    } else if (modifier == 'r') {
        if (is_run(operand->number))
            print_run(out, operand->number);
        else
            text_string(out, "%s13");
    } else if (modifier == 's' || !is_run(operand->number)) {
        print_scratch_constant(out, operand->number);
    }
}

// Only vector loads read the pool, and they take a bare register.
static void prepare_address(Printer *printer, const Inst *inst, Operand *address) {
    (void)inst;
    resolve_frame_address(printer, address, REG_S11);
    if (address->base != BASE_POOL) return;
    text_string(printer->out, "\tlea %s12, ");
    print_base_label(printer, address);
    text_string(printer->out, "@lo\n\tand %s12, %s12, (32)0\n\tlea.sl %s12, ");
    print_base_label(printer, address);
    text_string(printer->out, "@hi(, %s12)\n");
}

static void print_address(Printer *printer, const Operand *address) {
    if (address->base == BASE_POOL) {
        print_name(printer, REG_S12);
        return;
    }
    if (address->number) text_signed(printer->out, address->number);
    text_char(printer->out, '(');
    if (address->index) print_name(printer, address->index_reg);
    text_string(printer->out, ", ");
    print_name(printer, address->reg);
    text_char(printer->out, ')');
}

static void print_access(Printer *printer, const char *mnemonic, Reg reg, const Operand *address) {
    print_start(printer, mnemonic, reg, 0);
    print_address(printer, address);
    text_char(printer->out, '\n');
}

static void print_at_stack(Printer *printer, const char *mnemonic, Reg reg, int64_t offset) {
    print_access(printer, mnemonic, reg, &(Operand){.kind = OPERAND_ADDRESS, .reg = REG_S11, .number = offset});
}

static bool is_scalar(Reg reg) { return reg_class(reg) == reg_class(REG_S0); }
static bool is_mask_register(Reg reg) { return reg_class(reg) == reg_class(REG_VM0); }

static void print_move(Printer *printer, Reg to, Reg from) {
    print_start(printer, is_scalar(to) ? "\tor " : is_mask_register(to) ? "\tandm " : "\tvor ", to, 0);
    text_string(printer->out, is_scalar(to) ? "0, " : is_mask_register(to) ? "%vm0, " : "(0)1, ");
    print_name(printer, from);
    text_char(printer->out, '\n');
}

static void print_mask_access(Printer *printer, bool loads, Reg mask, Operand address) {
    for (unsigned word = 0; word < ELEMENTS / 64; word++, address.number += ELEMENT_BYTES) {
        if (!loads) text_format(printer->out, "\tsvm %%s13, %%vm%u, %u\n", reg_number(mask), word);
        print_access(printer, loads ? "\tld " : "\tst ", REG_S13, &address);
        if (loads) text_format(printer->out, "\tlvm %%vm%u, %u, %%s13\n", reg_number(mask), word);
    }
}

// The stack holds whole registers, whatever their type.
static void print_copy(Printer *printer, const Inst *inst) {
    Reg reg = inst->operands[0].reg;
    Operand other = inst->operands[1];
    if (inst->kind == INST_MOVE) {
        print_move(printer, reg, other.reg);
        return;
    }
    bool loads = inst->kind == INST_LOAD;
    resolve_frame_address(printer, &other, REG_S11);
    if (is_scalar(reg)) {
        print_access(printer, inst->kind == INST_ADDRESS ? "\tlea " : loads ? "\tld " : "\tst ", reg, &other);
    } else if (is_mask_register(reg)) {
        print_mask_access(printer, loads, reg, other);
    } else {
        print_access(printer, "\tlea ", REG_S13, &other);
        print_start(printer, loads ? "\tvld " : "\tvst ", reg, 0);
        text_string(printer->out, "8, %s13\n");
    }
}

static bool has_frame_pointer(const Frame *frame) { return frame->has_calls || frame->realigns; }

static void print_saves(Printer *printer, const char *mnemonic) {
    const Frame *frame = &printer->frame;
    if (has_frame_pointer(frame)) print_at_stack(printer, mnemonic, REG_S9, 0);
    if (frame->has_calls) print_at_stack(printer, mnemonic, REG_S10, 8);
    for (RegSet rest = frame->saved[reg_class(REG_S0)] >> FIRST_SAVED; rest; rest &= rest - 1)
        print_at_stack(printer, mnemonic, (Reg)(REG_S18 + trailing_zeros(rest)),
                       SAVED_OFFSET + 8 * trailing_zeros(rest));
}

// Below its limit, the stack grows by a system call.
static const char limit_check[] = "\tbrge.l.t %s11, %s8, 1f\n"
                                  "\tld %s61, 24(, %s14)\n"
                                  "\tor %s62, 0, %s0\n"
                                  "\tlea %s63, 315\n"
                                  "\tshm.l %s63, (%s61)\n"
                                  "\tshm.l %s8, 8(%s61)\n"
                                  "\tshm.l %s11, 16(%s61)\n"
                                  "\tmonc\n"
                                  "\tor %s0, 0, %s62\n"
                                  "1:\n";

static void print_prologue(Printer *printer) {
    Frame *frame = &printer->frame;
    // It is the end of the call area that gets the alignment, since the locals start there.
    int64_t area = frame->has_calls ? CALL_AREA_BYTES : 0;
    frame->local_offset = area;
    frame->size = (int64_t)round_up((uint64_t)area + frame->local_bytes, STACK_ALIGNMENT);
    frame->incoming_offset = CALL_AREA_BYTES + (frame->realigns ? 0 : frame->size);
    print_saves(printer, "\tst ");
    if (has_frame_pointer(frame)) print_move(printer, REG_S9, REG_S11);
    if (!frame->size) return;
    print_at_stack(printer, "\tlea ", REG_S11, -frame->size + (frame->realigns ? area : 0));
    if (frame->realigns) {
        text_format(printer->out, "\tand %%s11, %%s11, (%u)1\n", 64 - floor_log2(frame->alignment));
        if (area) print_at_stack(printer, "\tlea ", REG_S11, -area);
    }
    text_string(printer->out, limit_check);
}

static void print_return(Printer *printer, const Inst *inst) {
    (void)inst;
    if (has_frame_pointer(&printer->frame))
        print_move(printer, REG_S11, REG_S9);
    else if (printer->frame.size)
        print_at_stack(printer, "\tlea ", REG_S11, printer->frame.size);
    print_saves(printer, "\tld ");
    text_string(printer->out, "\tb.l.t (, %s10)\n");
}

// The assembler takes no operand that starts with a quote.
static void start_with_zero(Printer *printer, const Symbol *symbol) {
    (void)symbol;
    text_string(printer->out, "0+");
}

const Syntax ve_syntax = {
    .comment = "#",
    .jump = "\tbr.l.t ",
    .trap = "\tb.l.t 0\n",
    .function_alignment = "\t.p2align 4\n",
    .relocated_constants = "\t.section .data.rel.ro,\"aw\"\n",
    .word_directive = "\t.4byte ",
    .print_prologue = print_prologue,
    .print_return = print_return,
    .print_copy = print_copy,
    .print_address = print_address,
    .prepare_address = prepare_address,
    .print_modified = print_modified,
    .prepare_quoted_operand = start_with_zero,
};

// Operand 0 of a form.
#define LENGTH "\1\1\17"

const LengthRegister ve_length = {
    .set = {.text = "lvl " LENGTH},
    .set_large = {.text = "lea %s13, " LENGTH "\nlvl %s13"},
    .max_immediate = 63,
    .skip_if_zero = {.text = "breq.l.nt 0, " LENGTH ", 9f"},
    .resume = {.text = "9:"},
};

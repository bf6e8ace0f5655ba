// Addresses and immediates.
#include "codegen/targets/ve/ve.h"

static void print_name(Printer *printer, Reg reg) { print_register(printer, reg, 0); }

static void print_run(Text *out, int64_t bits) {
    bool starts_with_ones = bits <= 0 && bits != -1;
    text_char(out, '(');
    text_unsigned(out, 64 - bit_width(starts_with_ones && bits ? ~(uint64_t)bits : bits ? (uint64_t)bits : UINT64_MAX));
    text_string(out, starts_with_ones ? ")1" : ")0");
}

// The modifiers are listed in common.rules.
static void print_modified(Printer *printer, const Operand *operand, char modifier) {
    if (operand->kind == OPERAND_REGISTER) {
        if (modifier == 'm') text_string(printer->out, ", ");
        print_name(printer, operand->reg);
    } else if (is_run(operand->number)) {
        print_run(printer->out, operand->number);
    } else {
        text_string(printer->out, "%s13");
    }
}

static void print_address(Printer *printer, const Operand *address) {
    if (address->number) text_signed(printer->out, address->number);
    text_char(printer->out, '(');
    if (address->index) print_name(printer, address->index_reg);
    text_string(printer->out, ", ");
    print_name(printer, address->reg);
    text_char(printer->out, ')');
}

// The assembler takes no operand that starts with a quote.
static void start_with_zero(Printer *printer, const Symbol *symbol) {
    (void)symbol;
    text_string(printer->out, "0+");
}

const Syntax ve_syntax = {
    .comment = "#",
    .function_alignment = "\t.p2align 4\n",
    .relocated_constants = "\t.section .data.rel.ro,\"aw\"\n",
    .word_directive = "\t.4byte ",
    .print_address = print_address,
    .print_modified = print_modified,
    .prepare_quoted_operand = start_with_zero,
};

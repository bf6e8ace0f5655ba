// Addresses and directives in GNU syntax.
#include "codegen/targets/riscv-v/riscv.h"

static void print_address(Printer *printer, const Operand *address) {
    if (address->base == BASE_POOL) {
        print_base_label(printer, address);
        return;
    }
    print_number(printer, "", address->number, "(");
    print_register(printer, address->reg, 64);
    text_char(printer->out, ')');
}

// So that a dynamic linker keeps the vector registers.
static void print_preamble(Printer *printer) {
    if (!printer->function->has_scalable_signature) return;
    print_symbol_directive(printer, "\t.variant_cc ", printer->function->source->symbol);
    text_char(printer->out, '\n');
}

const Syntax riscv_syntax = {
    .comment = "#",
    .relocated_constants = "\t.section .data.rel.ro,\"aw\"\n",
    .module_start = "\t.option arch, +m, +a, +f, +d, +c, +v\n\t.option pic\n",
    .module_end = "\t.section .note.GNU-stack,\"\",@progbits\n",
    .has_relative_tables = true,
    .print_address = print_address,
    .print_preamble = print_preamble,
};

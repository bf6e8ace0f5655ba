// AT&T syntax.
#include "codegen/targets/x86-avx2/generated.h"
#include "codegen/targets/x86-avx2/x86.h"

static void print_place(Printer *printer, const Operand *address) {
    Text *out = printer->out;
    if (address->base != BASE_REGISTER) {
        print_base_label(printer, address);
        print_addend(out, address->number);
        text_string(out, "(%rip)");
        return;
    }
    bool has_registers = address->reg || address->index_reg;
    if (address->number || !has_registers) text_signed(out, address->number);
    if (!has_registers) return;
    text_char(out, '(');
    if (address->reg) print_register(printer, address->reg, 64);
    if (address->index_reg) {
        text_char(out, ',');
        print_register(printer, address->index_reg, 64);
        if (address->scale_log2) text_bytes(out, (const char[]){',', (char)('0' + (1 << address->scale_log2))}, 2);
    }
    text_char(out, ')');
}

static void print_address(Printer *printer, const Operand *address) {
    print_place(printer, address);
    if (address->mode) text_format(printer->out, "{1to%u}", 1U << address->mode);
}

static void print_mask(Printer *printer, Reg mask, bool zeroes) {
    text_format(printer->out, "{%%k%u}%s", reg_number(mask), zeroes ? "{z}" : "");
}

// GNU as looks for `@PLT` and `@GOTPCREL` without heeding quotes.
static void check_quoted_operand(Printer *printer, const Symbol *symbol) {
    if (!binds_locally(symbol) && strpbrk(symbol->name, "@,;")) fail_to_spell(printer, symbol);
}

const Syntax x86_avx2_syntax = {
    .comment = "#",
    .register_prefix = "%",
    .function_alignment = "\t.p2align 4\n",
    .loop_alignment = "\t.p2align 5\n",
    .relocated_constants = "\t.section .data.rel.ro,\"aw\"\n",
    .module_end = "\t.section .note.GNU-stack,\"\",@progbits\n",
    .has_relative_tables = true,
    .print_address = print_address,
    .print_mask = print_mask,
    .prepare_quoted_operand = check_quoted_operand,
};

const InlineAssembly x86_inline_assembly = {
    .constraints = {{'r', .reg = REG_RAX},
                    {'q', .reg = REG_RAX},
                    {'x', .reg = REG_XMM0, .subset = SUBSET_LOW},
                    {'v', .reg = REG_XMM0}},
    .modifiers = {{'b', .width = 1},
                  {'w', .width = 2},
                  {'k', .width = 3},
                  {'q', .width = 4},
                  {'x', .width = 5},
                  {'t', .width = 6}},
    .number_prefix = "$",
    .other_names = {{"zmm", "ymm"}},
    .unused_names = {"memory}", "cc}", "flags}", "dirflag}", "fp", "st", "mm", "k", "xmm", "zmm", "tmm"},
    .read_flag = {"set", " ${#:b}\nmovzbl ${#:b}, ${#:k}"},
};

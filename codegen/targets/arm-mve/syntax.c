// Addresses and lists of registers in unified syntax.
#include "codegen/targets/arm-mve/generated.h"
#include "codegen/targets/arm-mve/mve.h"

static void print_addends(Printer *printer, const Operand *address, bool shows_zero) {
    print_register(printer, address->reg, 32);
    if (address->index) {
        text_string(printer->out, ", ");
        print_register(printer, address->index_reg, 32);
        if (address->scale_log2) print_number(printer, ", lsl #", address->scale_log2, "");
    } else if (!address->steps && (address->number || shows_zero)) {
        print_number(printer, ", #", address->number, "");
    }
}

static void print_address(Printer *printer, const Operand *address) {
    text_char(printer->out, '[');
    print_addends(printer, address, false);
    text_char(printer->out, ']');
    if (!address->steps) return;
    if (address->mode == MODE_BARE)
        text_char(printer->out, '!');
    else
        print_number(printer, ", #", address->number, "");
}

static void print_list(Printer *printer, unsigned class, RegSet set, unsigned bits) {
    for (const char *before = "{"; set; set &= set - 1, before = ", ") {
        text_string(printer->out, before);
        print_register(printer, make_reg(class, trailing_zeros(set)), bits);
    }
    text_char(printer->out, '}');
}

// common.rules lists the modifiers.
static void print_modified(Printer *printer, const Operand *operand, char modifier) {
    switch (modifier) {
    case 't': text_char(printer->out, 't'); break;
    case 'n': text_unsigned(printer->out, reg_number(operand->reg)); break;
    case 'a': print_addends(printer, operand, true); break;
    case 'b': print_address(printer, &(Operand){.reg = operand->reg}); break;
    case 'r': print_list(printer, reg_class(REG_R0), (RegSet)operand->number, 32); break;
    case 'l':
        print_list(printer, reg_class(REG_Q0), low_bits(operand->run.length) << reg_number(operand->reg), VECTOR_BITS);
        break;
    default: print_register(printer, operand->reg, type_bits(operand_type(printer, operand)));
    }
}

const Syntax arm_mve_syntax = {
    .comment = "@",
    .function_alignment = "\t.p2align 2\n\t.thumb_func\n",
    .module_start = "\t.syntax unified\n\t.arch armv8.1-m.main\n\t.fpu fpv5-d16\n\t.arch_extension mve.fp\n"
                    "\t.eabi_attribute Tag_ABI_VFP_args, 1\n\t.thumb\n",
    .branch_reach = 1 << 18,
    .print_address = print_address,
    .print_modified = print_modified,
};

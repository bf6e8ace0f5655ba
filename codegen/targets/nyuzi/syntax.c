// Addresses, and the names that are registers.
#include "codegen/targets/nyuzi/nyuzi.h"

static void print_address(Printer *printer, const Operand *address) {
    if (address->number) text_signed(printer->out, address->number);
    text_char(printer->out, '(');
    print_register(printer, address->reg, 0);
    text_char(printer->out, ')');
}

static bool is_register_name(const char *name) {
    if ((*name == 's' || *name == 'v') && name[1] && !name[1 + strspn(name + 1, "0123456789")]) return true;
    return !strcmp(name, "gp") || !strcmp(name, "fp") || !strcmp(name, "sp") || !strcmp(name, "ra");
}

const Syntax nyuzi_syntax = {
    .comment = "#",
    .branch_reach = 1 << 18, // half of what a branch holds, as `li` and `lea` may be two instructions
    .print_address = print_address,
    .is_reserved_name = is_register_name,
};

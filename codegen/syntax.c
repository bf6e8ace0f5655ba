// The defaults of a Syntax, and what the hooks of several targets share.
#include "codegen/syntax.h"

#include "codegen/templates.h"

const Syntax *complete_syntax(const Target *target, Arena *arena) {
    Syntax *syntax = arena_copy(arena, target->syntax, sizeof *syntax);
    if (!syntax->register_prefix) syntax->register_prefix = "";
    if (!syntax->function_alignment) syntax->function_alignment = "\t.p2align 2\n";
    if (!syntax->loop_alignment) syntax->loop_alignment = "";
    if (!syntax->word_directive) syntax->word_directive = "\t.long ";
    if (!syntax->module_end) syntax->module_end = "";
    if (syntax->templates) add_template_hooks(syntax);
    return syntax;
}

void print_start(Printer *printer, const char *text, Reg reg, unsigned bits) {
    text_string(printer->out, text);
    print_register(printer, reg, bits);
    text_bytes(printer->out, ", ", 2);
}

void print_number(Printer *printer, const char *before, int64_t number, const char *after) {
    text_string(printer->out, before);
    text_signed(printer->out, number);
    text_string(printer->out, after);
}

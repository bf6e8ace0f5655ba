// The names of symbols and of pool entries.
#include "codegen/syntax.h"

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

static bool is_plain(const Printer *printer, const char *name) {
    if (!is_letter(*name)) return false;
    for (const char *c = name; *c; c++)
        if (!is_letter(*c) && !(*c >= '0' && *c <= '9') && *c != '.') return false;
    return !printer->syntax->is_reserved_name || !printer->syntax->is_reserved_name(name);
}

// Even in quotes, assemblers disagree on escapes, and these names are their sections and registers, or our labels.
static bool can_be_quoted(const Printer *printer, const char *name) {
    static const char *const taken[] = {"", ".", ".text", ".data", ".bss", ".rodata", ".data.rel.ro"};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (!strcmp(name, taken[i])) return false;
    return !strpbrk(name, "\"\\\n\r") && strncmp(name, ".L", 2) != 0 && *name != *printer->syntax->register_prefix;
}

void fail_to_spell(const Printer *printer, const Symbol *symbol) {
    Arena *arena = printer->function ? printer->function->arena : printer->out->arena;
    fail_at(arena->failure, symbol->line, 1, "the assembler cannot spell the name '%.100s'", symbol->name);
}

static void spell_symbol(Printer *printer, SymbolId id, bool is_operand) {
    const Symbol *symbol = symbol_at(printer->module, id);
    Text *out = printer->out;
    if (is_plain(printer, symbol->name)) {
        text_string(out, symbol->name);
    } else if (symbol->linkage == LINKAGE_INTERNAL && is_defined(symbol)) {
        text_string(out, ".LS");
        text_unsigned(out, id);
    } else if (can_be_quoted(printer, symbol->name)) {
        if (is_operand && printer->syntax->prepare_quoted_operand)
            printer->syntax->prepare_quoted_operand(printer, symbol);
        text_char(out, '"');
        text_string(out, symbol->name);
        text_char(out, '"');
    } else {
        fail_to_spell(printer, symbol);
    }
}

void print_symbol(Printer *printer, SymbolId id) { spell_symbol(printer, id, false); }
void print_symbol_operand(Printer *printer, SymbolId id) { spell_symbol(printer, id, true); }

void print_pool_label(Text *out, SymbolId function, uint32_t index) {
    text_string(out, ".LC");
    text_unsigned(out, function);
    text_char(out, '_');
    text_unsigned(out, index);
}

void print_base_label(Printer *printer, const Operand *address) {
    if (address->base == BASE_SYMBOL) {
        print_symbol(printer, address->id);
        return;
    }
    printer->reads_pool_entry[address->id] = true;
    print_pool_label(printer->out, printer->function->source->symbol, address->id);
}

void print_addend(Text *out, int64_t addend) {
    if (addend > 0) text_char(out, '+');
    if (addend) text_signed(out, addend);
}

void print_definition(Printer *printer, SymbolId symbol, const char *type) {
    Text *out = printer->out;
    Linkage linkage = symbol_at(printer->module, symbol)->linkage;
    if (linkage != LINKAGE_INTERNAL) {
        text_string(out, linkage == LINKAGE_WEAK ? "\t.weak " : "\t.globl ");
        print_symbol(printer, symbol);
        text_char(out, '\n');
    }
    if (symbol_at(printer->module, symbol)->visibility == VISIBILITY_HIDDEN) {
        text_string(out, "\t.hidden ");
        print_symbol(printer, symbol);
        text_char(out, '\n');
    }
    text_string(out, "\t.type ");
    print_symbol(printer, symbol);
    text_string(out, *printer->syntax->comment == '@' ? ",%" : ",@");
    text_string(out, type);
    text_char(out, '\n');
    print_symbol(printer, symbol);
    text_string(out, ":\n");
}

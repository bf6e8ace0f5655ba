// The names of symbols, sections and pool entries, and the directives that describe a symbol.
#include "codegen/sections.h"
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

static Arena *arena_of(const Printer *printer) {
    return printer->function ? printer->function->arena : printer->out->arena;
}

static _Noreturn void fail_on_name(const Printer *printer, const Symbol *symbol, const char *name) {
    fail_at(arena_of(printer)->failure, symbol->line, 1, "the assembler cannot spell the name '%.100s'", name);
}

void fail_to_spell(const Printer *printer, const Symbol *symbol) { fail_on_name(printer, symbol, symbol->name); }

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

static void print_type_mark(const Printer *printer) {
    text_string(printer->out, *printer->syntax->comment == '@' ? ",%" : ",@");
}

void print_symbol_directive(Printer *printer, const char *directive, SymbolId symbol) {
    text_string(printer->out, directive);
    print_symbol(printer, symbol);
}

void print_binding(Printer *printer, SymbolId id) {
    const Symbol *symbol = symbol_at(printer->module, id);
    if (symbol->linkage == LINKAGE_WEAK || (symbol->linkage == LINKAGE_EXPORTED && is_defined(symbol))) {
        print_symbol_directive(printer, symbol->linkage == LINKAGE_WEAK ? "\t.weak " : "\t.globl ", id);
        text_char(printer->out, '\n');
    }
    if (!symbol->visibility) return;
    print_symbol_directive(printer, symbol->visibility == VISIBILITY_HIDDEN ? "\t.hidden " : "\t.protected ", id);
    text_char(printer->out, '\n');
}

void print_symbol_type(Printer *printer, SymbolId symbol, const char *type) {
    print_symbol_directive(printer, "\t.type ", symbol);
    print_type_mark(printer);
    text_string(printer->out, type);
    text_char(printer->out, '\n');
}

void print_definition(Printer *printer, SymbolId symbol, const char *type) {
    print_binding(printer, symbol);
    print_symbol_type(printer, symbol, type);
    print_symbol(printer, symbol);
    text_string(printer->out, ":\n");
}

static void print_quoted_name(Printer *printer, const Symbol *symbol, const char *name) {
    if (strpbrk(name, "\"\\\n\r")) fail_on_name(printer, symbol, name);
    text_format(printer->out, "\"%s\"", name);
}

static const char *section_type_name(SectionType type) {
    static const char *const names[] = {[SECTION_PROGBITS] = "progbits",     [SECTION_NOTE] = "note",
                                        [SECTION_NOBITS] = "nobits",         [SECTION_INIT_ARRAY] = "init_array",
                                        [SECTION_FINI_ARRAY] = "fini_array", [SECTION_PREINIT_ARRAY] = "preinit_array"};
    return names[type];
}

// Assemblers refuse to give one name two sets of flags, unless each set has a number of its own.
static void print_section_in_full(Printer *printer, const Symbol *symbol, Section section) {
    Text *out = printer->out;
    uint32_t flags = section.flags;
    text_string(out, "\t.section ");
    print_quoted_name(printer, symbol, section.name);
    text_format(out, ",\"a%s%s%s%s%s\"", flags & SECTION_WRITE ? "w" : "", flags & SECTION_EXECUTE ? "x" : "",
                flags & SECTION_TLS ? "T" : "", flags & SECTION_GROUP ? "G" : "", flags & SECTION_RETAIN ? "R" : "");
    print_type_mark(printer);
    text_string(out, section_type_name(section.type));
    if (section.group) {
        text_char(out, ',');
        print_quoted_name(printer, symbol, section.group);
        text_string(out, ",comdat");
    }
    if (section.name == symbol->section || flags & SECTION_RETAIN) text_format(out, ",unique,%u", flags);
    text_char(out, '\n');
}

void print_section_of(Printer *printer, SymbolId id) {
    const Symbol *symbol = symbol_at(printer->module, id);
    const char *relocated_constants = printer->syntax->relocated_constants;
    Section section = section_of(symbol, relocated_constants != NULL, arena_of(printer));
    if (symbol->section || section.flags & (SECTION_GROUP | SECTION_RETAIN | SECTION_TLS))
        print_section_in_full(printer, symbol, section);
    else if (!symbol->data)
        text_string(printer->out, "\t.text\n");
    else if (!symbol->data->read_only)
        text_string(printer->out, section.type == SECTION_NOBITS ? "\t.bss\n" : "\t.data\n");
    else
        text_string(printer->out, relocated_constants && section.flags & SECTION_WRITE ? relocated_constants
                                                                                       : "\t.section .rodata\n");
}

void print_function_section(Printer *printer) { print_section_of(printer, printer->function->source->symbol); }

void print_table_section(Printer *printer) {
    const Symbol *symbol = symbol_at(printer->module, printer->function->source->symbol);
    if (symbol->comdat)
        print_section_in_full(printer, symbol, section_of_tables(symbol, arena_of(printer)));
    else
        text_string(printer->out, "\t.section .rodata\n");
}

void print_exception_table_section(Printer *printer) {
    const Symbol *symbol = symbol_at(printer->module, printer->function->source->symbol);
    print_section_in_full(printer, symbol, section_of_exception_table(symbol, arena_of(printer)));
}

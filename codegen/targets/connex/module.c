// What comes before the functions: the run-time code, a declaration of every symbol, and the data.
#include "codegen/targets/connex/connex.h"
#include "codegen/targets/connex/output.h"

#include <ctype.h>

enum { POINTER_BYTES = 8, BYTES_PER_LINE = 24 };

static const char runtime[] = {
#include "codegen/targets/connex/runtime.inc"
};

static bool is_identifier_character(char c) { return c > 0 && (isalnum((unsigned char)c) || c == '_'); }

// Opincaa's headers take many short names, so each symbol has a prefix in C++ and its own name only for the linker.
void print_name(const Module *module, Text *out, SymbolId symbol) {
    text_string(out, "lws");
    text_unsigned(out, symbol);
    text_char(out, '_');
    for (const char *c = symbol_at(module, symbol)->name; *c; c++)
        text_char(out, is_identifier_character(*c) ? *c : '_');
}

static bool is_internal(const Symbol *symbol) {
    return symbol->linkage == LINKAGE_INTERNAL && (symbol->function || symbol->data);
}

static void print_plain_name(Text *out, const Symbol *symbol, const char *name, bool may_start_with_dot) {
    bool is_plain = *name && !isdigit((unsigned char)*name);
    for (const char *c = name; *c; c++)
        is_plain &= is_identifier_character(*c) || (*c == '.' && (c > name || may_start_with_dot));
    if (!is_plain) fail_at(out->arena->failure, symbol->line, 1, "C++ cannot spell the name '%.100s'", name);
    text_string(out, name);
}

static void print_linker_name(const Module *module, Text *out, SymbolId id) {
    const Symbol *symbol = symbol_at(module, id);
    if (symbol->linkage == LINKAGE_INTERNAL && is_defined(symbol))
        print_name(module, out, id);
    else
        print_plain_name(out, symbol, symbol->name, false);
}

static void print_use(Text *out, const Symbol *symbol, bool has_alias) {
    if (has_alias || symbol->section || symbol->is_retained) text_string(out, " __attribute__((used))");
    if (symbol->is_retained) text_string(out, " __attribute__((retain))");
}

// A comdat is left out: its members are weak or internal, so a second copy only takes room.
static void print_properties(const Module *module, Text *out, SymbolId id, bool has_alias) {
    const Symbol *symbol = symbol_at(module, id);
    if (!is_internal(symbol) || has_alias) {
        text_string(out, " asm(\"");
        print_linker_name(module, out, id);
        text_string(out, "\")");
    }
    if (symbol->linkage == LINKAGE_WEAK) text_string(out, " __attribute__((weak))");
    if (symbol->visibility)
        text_format(out, " __attribute__((visibility(\"%s\")))",
                    symbol->visibility == VISIBILITY_HIDDEN ? "hidden" : "protected");
    if (symbol->function) print_use(out, symbol, has_alias);
    if (symbol->alignment) text_format(out, " __attribute__((aligned(%u)))", symbol->alignment);
    if (!symbol->section) return;
    text_string(out, " __attribute__((section(\"");
    print_plain_name(out, symbol, symbol->section, true);
    text_string(out, "\")))");
}

static void print_directive(const Module *module, Text *out, const char *directive, SymbolId id) {
    text_format(out, "\\n%s ", directive);
    print_linker_name(module, out, id);
}

// C++ has neither common data nor an alias at an offset, so the assembler defines them.
static void print_in_assembly(const Module *module, Text *out, SymbolId id) {
    const Symbol *symbol = symbol_at(module, id);
    text_string(out, "asm(\"");
    if (symbol->visibility)
        print_directive(module, out, symbol->visibility == VISIBILITY_HIDDEN ? ".hidden" : ".protected", id);
    if (symbol->alias) {
        if (symbol->linkage != LINKAGE_INTERNAL)
            print_directive(module, out, symbol->linkage == LINKAGE_WEAK ? ".weak" : ".globl", id);
        print_directive(module, out, ".set", id);
        text_string(out, ", ");
        print_linker_name(module, out, symbol->alias->target);
        print_addend(out, symbol->alias->offset);
    } else {
        print_directive(module, out, ".comm", id);
        text_format(out, ", %lld, %u", (long long)max_of((int64_t)symbol->data->size, 1), symbol->data->alignment);
    }
    text_string(out, "\");\n");
}

// Where the bytes before a relocation, or after the last one, begin and end.
static uint64_t run_start(const Data *data, uint32_t run) {
    return run ? data->relocations.items[run - 1].offset + POINTER_BYTES : 0;
}
static uint64_t run_end(const Data *data, uint32_t run) {
    return run < data->relocations.count ? data->relocations.items[run].offset : data->size;
}

static void print_data_type(Text *out, SymbolId symbol, const Data *data) {
    text_format(out, "struct __attribute__((packed, aligned(%u))) lws%u {", data->alignment, symbol);
    for (uint32_t run = 0; run <= data->relocations.count; run++) {
        unsigned long long size = run_end(data, run) - run_start(data, run);
        if (size) text_format(out, " uint8_t bytes%u[%llu];", run, size);
        if (run < data->relocations.count) text_format(out, " char *address%u;", run);
    }
    text_string(out, " };\n");
}

static void print_declaration(Printer *printer, SymbolId id, bool has_alias) {
    const Symbol *symbol = symbol_at(printer->module, id);
    Text *out = printer->out;
    if (symbol->data) {
        text_string(out, is_internal(symbol) ? "namespace {\n" : "extern \"C\" {\n");
        print_data_type(out, id, symbol->data);
        text_format(out, "extern lws%u ", id);
    } else {
        text_string(out, is_internal(symbol) ? "static " : "extern \"C\" ");
        if (!symbol->function) text_string(out, "void ");
    }
    if (symbol->function)
        print_signature(printer, id);
    else
        print_name(printer->module, out, id);
    if (!symbol->function && !symbol->data) text_string(out, "()");
    print_properties(printer->module, out, id, has_alias);
    text_string(out, symbol->data ? ";\n}\n" : ";\n");
}

static void print_bytes(Text *out, const uint8_t *bytes, uint64_t start, uint64_t end) {
    while (bytes && end > start && !bytes[end - 1]) end--;
    text_string(out, "\n    {");
    for (uint64_t at = start; bytes && at < end; at++) {
        if (at > start) text_string(out, (at - start) % BYTES_PER_LINE ? ", " : ",\n     ");
        text_unsigned(out, bytes[at]);
    }
    text_string(out, "},");
}

static void print_data(Printer *printer, SymbolId id, bool has_alias) {
    const Symbol *symbol = symbol_at(printer->module, id);
    const Data *data = symbol->data;
    Text *out = printer->out;
    text_format(out, "%s lws%u ", is_internal(symbol) ? "namespace {" : "extern \"C\" {", id);
    print_name(printer->module, out, id);
    print_use(out, symbol, has_alias);
    text_string(out, " = {");
    for (uint32_t run = 0; run <= data->relocations.count; run++) {
        if (run_end(data, run) > run_start(data, run))
            print_bytes(out, data->bytes, run_start(data, run), run_end(data, run));
        if (run == data->relocations.count) break;
        text_string(out, "\n    (char *)&");
        print_name(printer->module, out, data->relocations.items[run].symbol);
        print_addend(out, data->relocations.items[run].addend);
        text_char(out, ',');
    }
    text_string(out, "\n}; }\n");
}

static void print_module_start(Printer *printer) {
    const Module *module = printer->module;
    text_bytes(printer->out, runtime, sizeof runtime);
    text_char(printer->out, '\n');
    bool *has_alias = NEW_ZEROED(printer->out->arena, bool, module->symbols.count);
    FOR_EACH (const Symbol, symbol, module->symbols)
        if (symbol->alias) has_alias[symbol->alias->target] = true;
    for (SymbolId id = 0; id < module->symbols.count; id++) print_declaration(printer, id, has_alias[id]);
    for (SymbolId id = 0; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (symbol->alias || symbol->linkage == LINKAGE_COMMON)
            print_in_assembly(module, printer->out, id);
        else if (symbol->data)
            print_data(printer, id, has_alias[id]);
    }
}

static const Language cxx = {.print_module_start = print_module_start, .print_function = print_host_function};

const Syntax connex_syntax = {.language = &cxx};

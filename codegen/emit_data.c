// Prints what follows the functions: the module's data and the constant pool.
#include "codegen/properties.h"
#include "codegen/sections.h"
#include "codegen/syntax.h"
#include "support/refusals.h"

enum { WORDS_PER_LINE = 8, MIN_ZERO_RUN = 32, MAX_POOL_ALIGNMENT = 64 };

static void print_directive(Text *out, const char *directive, uint64_t number) {
    text_string(out, directive);
    text_unsigned(out, number);
    text_char(out, '\n');
}

static uint64_t leading_zero_bytes(const uint8_t *bytes, uint64_t size) {
    uint64_t count = 0;
    while (count < size && !bytes[count]) count++;
    return count;
}

// Prints one line's worth, and returns how many bytes that was.
static uint64_t print_line_of(const Syntax *syntax, Text *out, const uint8_t *bytes, uint64_t size) {
    uint64_t zeros = leading_zero_bytes(bytes, size);
    if (zeros == size || zeros >= MIN_ZERO_RUN) {
        print_directive(out, "\t.zero ", zeros);
        return zeros;
    }
    unsigned unit = size >= 4 ? 4 : 1, count = (unsigned)min_of((int64_t)(size / unit), WORDS_PER_LINE);
    text_string(out, unit == 4 ? syntax->word_directive : "\t.byte ");
    for (unsigned i = 0; i < count; i++) {
        uint32_t word = 0;
        for (unsigned byte = 0; byte < unit; byte++) word |= (uint32_t)bytes[i * unit + byte] << 8 * byte;
        if (word > 9) text_string(out, "0x");
        text_hex(out, word);
        text_string(out, i + 1 < count ? ", " : "\n");
    }
    return count * unit;
}

static void print_bytes(const Syntax *syntax, Text *out, const uint8_t *bytes, uint64_t start, uint64_t end) {
    if (!bytes && start < end) print_directive(out, "\t.zero ", end - start);
    while (bytes && start < end) start += print_line_of(syntax, out, bytes + start, end - start);
}

static void print_size(Printer *printer, SymbolId symbol, uint64_t size) {
    print_symbol_directive(printer, "\t.size ", symbol);
    print_directive(printer->out, ", ", size);
}

static void print_data(Printer *printer, SymbolId symbol, const Data *data) {
    Text *out = printer->out;
    unsigned pointer_bytes = printer->target->machine.pointer_bits / 8;
    print_section_of(printer, symbol);
    print_directive(out, "\t.p2align ", floor_log2(data->alignment));
    print_definition(printer, symbol, "object");
    uint64_t done = 0;
    for (uint32_t i = 0; i < data->relocations.count; i++) {
        const Relocation *relocation = &data->relocations.items[i];
        print_bytes(printer->syntax, out, data->bytes, done, relocation->offset);
        text_string(out, pointer_bytes == 8 ? "\t.quad " : "\t.long ");
        print_symbol(printer, relocation->symbol);
        print_addend(out, relocation->addend);
        text_char(out, '\n');
        done = relocation->offset + pointer_bytes;
    }
    print_bytes(printer->syntax, out, data->bytes, done, data->size);
    if (needs_filler_byte(symbol_at(printer->module, symbol))) print_directive(out, "\t.zero ", 1);
    print_size(printer, symbol, data->size);
}

static void print_common(Printer *printer, SymbolId symbol, const Data *data) {
    print_binding(printer, symbol);
    print_symbol_directive(printer, "\t.comm ", symbol);
    print_number(printer, ", ", max_of((int64_t)data->size, 1), "");
    print_directive(printer->out, ", ", data->alignment);
}

static void print_alias(Printer *printer, SymbolId symbol, const Alias *alias) {
    bool is_code = symbol_at(printer->module, alias->target)->function;
    print_binding(printer, symbol);
    print_symbol_type(printer, symbol, is_code ? "function" : "object");
    print_symbol_directive(printer, "\t.set ", symbol);
    print_symbol_directive(printer, ", ", alias->target);
    print_addend(printer->out, alias->offset);
    text_char(printer->out, '\n');
    if (alias->size) print_size(printer, symbol, alias->size);
}

// Each function has labels of its own, so that it needs to know of no other. Equal constants get all their labels.
static void print_pool(const Syntax *syntax, Text *out, const PoolUse *pool, size_t count) {
    Interner constants = {0};
    // Lists of 1 + the index of a use, by the id of its constant.
    size_t *first = NEW_ZEROED(out->arena, size_t, count + 1), *next = NEW_ARRAY(out->arena, size_t, count);
    uint64_t sizes = 0;
    for (size_t i = count; i--;) {
        uint32_t id = intern(&constants, out->arena, pool[i].entry.bytes, pool[i].entry.size);
        next[i] = first[id];
        first[id] = i + 1;
        sizes |= pool[i].entry.size;
    }
    text_string(out, "\t.section .rodata\n");
    print_directive(out, "\t.p2align ", floor_log2((uint64_t)min_of((int64_t)sizes, MAX_POOL_ALIGNMENT)));
    // Largest first, each entry leaves the next one aligned.
    for (uint64_t size = UINT64_C(1) << floor_log2(sizes); size; size /= 2)
        for (uint32_t id = constants.entries.count; sizes & size && id; id--) {
            if (interned(&constants, id)->size != size) continue;
            for (size_t use = first[id]; use; use = next[use - 1]) {
                print_pool_label(out, pool[use - 1].function, pool[use - 1].index);
                text_string(out, ":\n");
            }
            print_bytes(syntax, out, interned(&constants, id)->bytes, 0, size);
        }
}

void print_constant_table(Printer *printer, const ConstantTable *table) {
    Text *out = printer->out;
    if (!table->is_in_text) print_table_section(printer);
    print_directive(out, "\t.p2align ", floor_log2(table->entry_size));
    print_pool_label(out, printer->function->source->symbol, printer->function->pool.count);
    text_string(out, ":\n");
    for (uint32_t at = 0; at < table->size; at += table->entry_size)
        print_bytes(printer->syntax, out, table->bytes, at, at + table->entry_size);
}

static void print_properties(Printer *printer) {
    uint32_t words[PROPERTY_NOTE_WORDS];
    if (!write_property_note(printer->target, printer->module, words)) return;
    text_string(printer->out, "\t.section .note.gnu.property,\"a\",@note\n");
    print_directive(printer->out, "\t.p2align ", floor_log2(PROPERTY_NOTE_ALIGNMENT));
    for (unsigned i = 0; i < PROPERTY_NOTE_WORDS; i++) print_directive(printer->out, "\t.long ", words[i]);
}

void emit_module_start(const Target *target, const Module *module, Text *out) {
    Printer printer = {.target = target, .syntax = target->syntax, .module = module, .out = out};
    if (target->syntax->language) target->syntax->language->print_module_start(&printer);
    if (target->syntax->module_start) text_string(out, target->syntax->module_start);
    FOR_EACH (const AssemblyLine, line, module->assembly) {
        if (!target->machine.has_assembly)
            refuse_and_go_on(out->arena->failure, line->line, 1, "inline assembly (asm) is not supported on %s",
                             target->machine.name);
        text_string(out, line->text);
        text_char(out, '\n');
    }
}

void emit_source_files(const Target *target, const Module *module, const char *module_name, Text *out) {
    for (uint32_t id = 0; target->unwinding && id <= module->source_files.entries.count; id++) {
        text_format(out, "\t.file %u \"", id + 1);
        for (const char *c = source_file_name(module, id, module_name); *c; c++)
            text_format(out, *c < ' ' || *c > '~' || *c == '"' || *c == '\\' ? "\\%03o" : "%c", (unsigned char)*c);
        text_string(out, "\"\n");
    }
}

void emit_module_end(const Target *target, const Module *module, const PoolUse *pool, size_t pool_count, Text *out) {
    Printer printer = {.target = target, .syntax = complete_syntax(target, out->arena), .module = module, .out = out};
    if (target->syntax->language) return;
    for (SymbolId id = 0; id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        if (!is_defined(symbol)) print_binding(&printer, id);
        if (symbol->data) (symbol->linkage == LINKAGE_COMMON ? print_common : print_data)(&printer, id, symbol->data);
    }
    for (SymbolId id = 0; id < module->symbols.count; id++)
        if (symbol_at(module, id)->alias) print_alias(&printer, id, symbol_at(module, id)->alias);
    if (pool_count) print_pool(printer.syntax, out, pool, pool_count);
    print_properties(&printer);
    text_string(out, printer.syntax->module_end);
}

// The lists llvm.global_ctors and llvm.global_dtors. Each entry becomes a pointer in a section that the linker gathers.
#include "ir/llvm/state.h"
#include "support/text.h"

enum { DEFAULT_PRIORITY = 65535 };

SymbolId ll_add_pointer(Reader *reader, const char *name, SymbolId target) {
    SymbolId id = module_symbol(reader->module, name, strlen(name));
    Symbol *symbol = symbol_at(reader->module, id);
    if (symbol->data) return id;
    uint32_t size = pointer_bits(reader->module) / 8;
    Data data = {size, size, .read_only = true};
    PUSH(reader->arena, data.relocations, (Relocation){.symbol = target});
    symbol->data = arena_copy(reader->arena, &data, sizeof data);
    symbol->linkage = LINKAGE_INTERNAL;
    symbol->line = peek(reader)->line;
    return id;
}

// The members are a priority, a function, and perhaps a key.
static void add_entry(Reader *reader, Value entry, const char *section, uint64_t index) {
    uint32_t count = is_aggregate(entry.type) ? ll_part_count(reader, entry.type) : 0;
    if (count < 2 || node_for(reader, entry.parts[0])->op != OP_CONST)
        REFUSE(reader, "expected a priority and a function in each entry");
    const Node *function = node_for(reader, entry.parts[1]), *key = node_for(reader, entry.parts[count - 1]);
    if (is_zero_constant(&reader->builder, entry.parts[1])) return;
    if (function->op != OP_SYMBOL) REFUSE(reader, "a constructor or destructor that is no symbol is not supported");
    uint64_t priority = const_bits(node_for(reader, entry.parts[0]));
    Text name = {.arena = reader->scratch}, place = {.arena = reader->arena};
    text_format(&name, "llvm%s.%llu", section, (unsigned long long)index);
    text_string(&place, section);
    if (priority < DEFAULT_PRIORITY) text_format(&place, ".%05u", (unsigned)priority);
    SymbolId id = ll_add_pointer(reader, text_finish(&name), function->aux);
    symbol_at(reader->module, id)->section = text_finish(&place);
    if (count > 2 && key->op == OP_SYMBOL) PUSH(reader->arena, reader->keyed_entries, (KeyedEntry){id, key->aux});
}

void ll_read_constructors(Reader *reader, bool are_destructors) {
    const Token *name = peek(reader);
    if (reader->machine && !reader->machine->has_c_library)
        REFUSE(reader, "a constructor or destructor (%.*s) is not supported on %s", shown_length(name), name->name,
               reader->machine->name);
    while (!accept_keyword(reader, KEYWORD_GLOBAL) && !accept_keyword(reader, KEYWORD_CONSTANT))
        ll_skip_group(&reader->lexer);
    reader->scope = (Scope){0};
    ll_begin_function(reader, 0, 0);
    LlvmType type = read_type(reader);
    if (!is_aggregate(type) || !aggregate_of(reader, type)->is_array) ll_fail_type(reader, type, "an array");
    if (is_keyword_in(reader, KEYWORD_UNDEF, KEYWORD_ZEROINITIALIZER)) return;
    expect(reader, '[');
    for (uint64_t i = 0; i < aggregate_of(reader, type)->count; i++) {
        if (i) expect(reader, ',');
        add_entry(reader, ll_read_operand(reader), are_destructors ? ".fini_array" : ".init_array", i);
    }
    expect(reader, ']');
}

// The module that defines the key runs the entry.
void ll_finish_constructors(Reader *reader) {
    FOR_EACH (const KeyedEntry, keyed, reader->keyed_entries) {
        Symbol *entry = symbol_at(reader->module, keyed->entry);
        const Symbol *key = symbol_at(reader->module, keyed->key);
        if (is_defined(key))
            entry->comdat = key->comdat;
        else
            *entry = (Symbol){.name = entry->name};
    }
}

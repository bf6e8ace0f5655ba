#include "codegen/object/object.h"

#include "codegen/properties.h"
#include "ir/assembly.h"
#include "support/refusals.h"

enum { MAX_POOL_ALIGNMENT = 64, TABLE_ENTRY_BYTES = 4 };

static SymbolId symbol_of_assembly(Module *module, const AssemblyLine *line) {
    const char *name = name_made_global(line->text);
    SymbolId id = name ? module_symbol(module, name, strlen(name)) : 0;
    if (!name || symbol_at(module, id)->linkage != LINKAGE_EXPORTED)
        refuse_and_go_on(
            module->arena->failure, line->line, 1,
            "inline assembly (module asm) needs an assembler, so it is not supported in an object or in loaded code");
    return id;
}

Object *new_object(const Target *target, Module *module, bool is_for_memory, Arena *arena) {
    ARRAY(SymbolId) wanted = {0};
    FOR_EACH (const AssemblyLine, line, module->assembly)
        if (holds_instructions(line->text)) PUSH(arena, wanted, symbol_of_assembly(module, line));
    Object *object = NEW_ARRAY(arena, Object, 1);
    *object = (Object){.target = target,
                       .module = module,
                       .arena = arena,
                       .is_for_memory = is_for_memory,
                       .definitions = NEW_ZEROED(arena, Definition, module->symbols.count)};
    FOR_EACH (const SymbolId, id, wanted) object->definitions[*id].is_used = !is_for_memory;
    return object;
}

SectionId add_section(Object *object, Section kind) {
    PUSH(object->arena, object->sections, (ObjectSection){.kind = kind, .alignment = 1});
    return object->sections.count;
}

// Keys and sections have the same ids, as tables are added only after the last definition.
static SectionId find_section(Object *object, Section kind, bool signs_with_b_key, uint32_t line) {
    Text key = {.arena = object->arena};
    encode_number(&key, (uint64_t)kind.flags << 8 | kind.type << 1 | signs_with_b_key, 4);
    text_bytes(&key, kind.name, strlen(kind.name) + 1);
    if (kind.group) text_string(&key, kind.group);
    SectionId id = intern(&object->section_keys, object->arena, key.bytes, key.length);
    if (id > object->sections.count) {
        ObjectSection *section = section_at(object, add_section(object, kind));
        section->signs_with_b_key = signs_with_b_key;
        section->line = line;
    }
    return id;
}

// The symbol as far as it bears on the choice of sections.
static Symbol placed_symbol(const Object *object, SymbolId id) {
    Symbol symbol = *symbol_at(object->module, id);
    if (object->is_for_memory) {
        symbol.comdat = NULL;
        symbol.is_retained = false;
    }
    return symbol;
}

uint64_t add_bytes(Object *object, SectionId id, const void *bytes, uint64_t size, uint64_t alignment) {
    ObjectSection *section = section_at(object, id);
    uint64_t offset = (section->size + alignment - 1) & -alignment;
    if (bytes && size && section->kind.type != SECTION_NOBITS)
        PUSH(object->arena, section->runs, (ByteRun){offset, size, bytes});
    section->size = offset + size;
    if (alignment > section->alignment) section->alignment = alignment;
    return offset;
}

void copy_section(const ObjectSection *section, uint8_t *to) {
    FOR_EACH (const ByteRun, run, section->runs) memcpy(to + run->offset, run->bytes, run->size);
}

void add_relocation(Object *object, Location field, unsigned type, Location target) {
    PUSH(object->arena, section_at(object, field.section)->relocations,
         (ObjectRelocation){field.offset, (int64_t)target.offset, target.section, (uint16_t)type, true});
}

void refer_to_symbol(Object *object, Location field, unsigned type, SymbolId symbol, int64_t addend) {
    object->definitions[symbol].is_used = true;
    PUSH(object->arena, section_at(object, field.section)->relocations,
         (ObjectRelocation){field.offset, addend, symbol, (uint16_t)type, false});
}

static Location add_constant(Object *object, SectionId section, const PoolEntry *entry) {
    uint32_t id = intern(&object->constants, object->arena, entry->bytes, entry->size);
    if (id > object->constant_offsets.count) {
        uint64_t offset = add_bytes(object, section, interned(&object->constants, id)->bytes, entry->size,
                                    (uint64_t)min_of(entry->size, MAX_POOL_ALIGNMENT));
        PUSH(object->arena, object->constant_offsets, offset);
    }
    return (Location){section, object->constant_offsets.items[id - 1]};
}

// Largest first, each entry leaves the next one aligned. Equal ones are shared with earlier functions.
static const Location *add_pool(Object *object, const EncodedFunction *function) {
    uint32_t sizes = 0;
    for (uint32_t i = 0; i < function->pool_count; i++) sizes |= function->pool[i].size;
    SectionId section = sizes ? find_section(object, section_of_pool(), false, 0) : 0;
    Location *entries = NEW_ARRAY(object->arena, Location, function->pool_count);
    for (uint32_t size; sizes; sizes -= size) {
        size = 1U << floor_log2(sizes);
        for (uint32_t i = 0; i < function->pool_count; i++)
            if (function->pool[i].size == size) entries[i] = add_constant(object, section, &function->pool[i]);
    }
    return entries;
}

static const Location *add_tables(Object *object, const EncodedFunction *function, const Symbol *symbol) {
    Location *tables = NEW_ARRAY(object->arena, Location, function->tables.count);
    Location code = location_of(object, function->symbol);
    for (uint32_t i = 0; i < function->tables.count; i++) {
        const EncodedTable *table = &function->tables.items[i];
        SectionId section = find_section(object, section_of_tables(symbol, object->arena), false, symbol->line);
        uint64_t size = (uint64_t)table->count * TABLE_ENTRY_BYTES;
        tables[i] = (Location){section, add_bytes(object, section, NULL, size, TABLE_ENTRY_BYTES)};
        for (uint64_t at = 0; at < size; at += TABLE_ENTRY_BYTES)
            add_relocation(object, (Location){section, tables[i].offset + at}, linking_of(object)->distance_type,
                           (Location){code.section, code.offset + table->targets[at / TABLE_ENTRY_BYTES] + at});
    }
    return tables;
}

static Location add_exception_table(Object *object, const EncodedFunction *function, const Symbol *symbol) {
    CoveredCode code = {function->catchers.items, function->catchers.count, .end = function->size};
    ExceptionTable table = make_exception_table(object->module, &code, object->arena);
    fill_in_distances(&table);
    SectionId section = find_section(object, section_of_exception_table(symbol, object->arena), false, symbol->line);
    uint64_t offset = add_bytes(object, section, table.bytes.bytes, table.bytes.length, 1);
    FOR_EACH (const TableField, field, table.fields)
        if (field->symbol)
            refer_to_symbol(object, (Location){section, offset + field->offset}, linking_of(object)->distance_type,
                            field->symbol - 1, 0);
    return (Location){section, offset};
}

// Disassemblers read on from one function to the next, so instructions fill the gap.
static uint64_t add_code(Object *object, SectionId section, const EncodedFunction *function) {
    uint32_t gap = (uint32_t)(-section_at(object, section)->size & (function->alignment - 1));
    if (gap) {
        uint8_t *padding = NEW_ZEROED(object->arena, uint8_t, gap);
        object->target->encoder->write_padding(padding, gap);
        add_bytes(object, section, padding, gap, 1);
    }
    return add_bytes(object, section, arena_copy(object->arena, function->bytes, function->size), function->size,
                     function->alignment);
}

// Code without a line belongs to the line before it, and the prologue to that of the function.
static void copy_lines(Object *object, const EncodedFunction *function, ObjectFunction *copy) {
    if (!function->lines.count) return;
    LineMark *lines = NEW_ARRAY(object->arena, LineMark, function->lines.count + 1);
    uint32_t count = 0, first = symbol_at(object->module, function->symbol)->line;
    if (first && function->lines.items->offset) lines[count++] = (LineMark){0, first};
    FOR_EACH (const LineMark, mark, function->lines)
        if (mark->line && (!count || mark->line != lines[count - 1].line)) lines[count++] = *mark;
    copy->lines = lines;
    copy->line_count = count;
}

void add_function_to_object(Object *object, const EncodedFunction *function) {
    Symbol symbol = placed_symbol(object, function->symbol);
    SectionId section = find_section(object, section_of(&symbol, false, object->arena),
                                     object->is_for_memory && function->signs_with_b_key, symbol.line);
    Definition *definition = &object->definitions[function->symbol];
    definition->section = section;
    definition->offset = add_code(object, section, function);
    definition->size = function->size;

    const Location *pool = add_pool(object, function), *tables = add_tables(object, function, &symbol);
    FOR_EACH (const Fixup, fixup, function->fixups) {
        Location field = {section, definition->offset + fixup->offset};
        if (fixup->base == FIXUP_SYMBOL) {
            refer_to_symbol(object, field, fixup->type, fixup->id, fixup->addend);
            continue;
        }
        Location target = (fixup->base == FIXUP_POOL ? pool : tables)[fixup->id];
        add_relocation(object, field, fixup->type, (Location){target.section, target.offset + (uint64_t)fixup->addend});
    }

    ObjectFunction copy = {.symbol = function->symbol,
                           .unwind = arena_copy(object->arena, function->unwind, function->unwind_size),
                           .unwind_size = function->unwind_size,
                           .signs_with_b_key = function->signs_with_b_key};
    if (object->is_for_memory)
        copy.catchers = copy_catchers(&function->catchers, object->arena);
    else if (function->catchers.count)
        copy.exception_table = add_exception_table(object, function, &symbol);
    copy_lines(object, function, &copy);
    PUSH(object->arena, object->functions, copy);
}

static void add_datum(Object *object, SymbolId id) {
    Symbol symbol = placed_symbol(object, id);
    const Data *data = symbol.data;
    Definition *definition = &object->definitions[id];
    definition->size = data->size;
    if (symbol.linkage == LINKAGE_COMMON && !object->is_for_memory) return;
    SectionId section =
        find_section(object, section_of(&symbol, !object->is_for_memory, object->arena), false, symbol.line);
    definition->section = section;
    definition->offset = add_bytes(object, section, data->bytes, data->size, data->alignment);
    if (needs_filler_byte(&symbol)) add_bytes(object, section, NULL, 1, 1);
    FOR_EACH (const Relocation, relocation, data->relocations)
        refer_to_symbol(object, (Location){section, definition->offset + relocation->offset},
                        linking_of(object)->address_type, relocation->symbol, relocation->addend);
}

void add_data_to_object(Object *object) {
    const Module *module = object->module;
    for (SymbolId id = 0; id < module->symbols.count; id++)
        if (symbol_at(module, id)->data) add_datum(object, id);
    for (SymbolId id = 0; id < module->symbols.count; id++) {
        const Alias *alias = symbol_at(module, id)->alias;
        if (!alias) continue;
        Definition *definition = &object->definitions[id], *target = &object->definitions[alias->target];
        definition->section = target->section;
        definition->offset = target->offset + (uint64_t)alias->offset;
        definition->size = alias->size || alias->offset ? alias->size : target->size;
    }
}

// False if only a linker can tell the distance. The bytes of code are the object's own copy.
static bool settle(const Object *object, SectionId section, const ByteRun *run, const ObjectRelocation *relocation) {
    const Linking *linking = linking_of(object);
    if (linking->relaxes || relocation->is_to_section || object->definitions[relocation->target].section != section ||
        symbol_at(object->module, relocation->target)->linkage != LINKAGE_INTERNAL)
        return false;
    if (relocation->type != linking->distance_type && linking->reference_of(relocation->type) != REFERENCE_CALL)
        return false;
    return linking->apply((uint8_t *)run->bytes + (relocation->offset - run->offset), relocation->type,
                          relocation->offset,
                          object->definitions[relocation->target].offset + (uint64_t)relocation->addend);
}

void settle_local_references(Object *object) {
    for (SectionId id = 1; id <= object->sections.count; id++) {
        ObjectSection *section = section_at(object, id);
        if (!(section->kind.flags & SECTION_EXECUTE)) continue;
        uint32_t kept = 0, run = 0;
        FOR_EACH (const ObjectRelocation, relocation, section->relocations) {
            while (run + 1 < section->runs.count && section->runs.items[run + 1].offset <= relocation->offset) run++;
            if (!section->runs.count || !settle(object, id, &section->runs.items[run], relocation))
                section->relocations.items[kept++] = *relocation;
        }
        section->relocations.count = kept;
    }
}

void add_notes_to_object(Object *object) {
    add_section(object, (Section){".note.GNU-stack", NULL, SECTION_PROGBITS, 0});
    uint32_t words[PROPERTY_NOTE_WORDS];
    if (!write_property_note(object->target, object->module, words)) return;
    Text note = {.arena = object->arena};
    for (unsigned i = 0; i < PROPERTY_NOTE_WORDS; i++) encode_number(&note, words[i], sizeof *words);
    SectionId section = add_section(object, (Section){".note.gnu.property", NULL, SECTION_NOTE, SECTION_ALLOC});
    add_bytes(object, section, note.bytes, note.length, PROPERTY_NOTE_ALIGNMENT);
}

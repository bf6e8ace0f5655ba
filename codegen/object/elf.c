// Writes an object as 64-bit little-endian ELF. Everything is placed first, so the file goes out front to back:
// its header, the contents of the sections, and their headers. The sections come in this order: groups, the object's
// own, their relocations, and the tables of symbols and names.
#include "codegen/object/object.h"

#include <elf.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "ELF's records are written as they lie in memory");

enum { FLUSH_SIZE = 1 << 16, MAX_FILE_ALIGNMENT = 64 };

typedef struct {
    Elf64_Shdr header;
    const ObjectSection *source; // of its contents, unless they are `bytes`
    const void *bytes;
} FileSection;

typedef ARRAY(Elf64_Word) Words;

typedef struct {
    const Object *object;
    Arena *arena;
    ARRAY(FileSection) sections;
    ARRAY(Elf64_Sym) symbols;
    Words symbol_sections; // in full, for those that do not fit in a symbol
    Text names;            // of sections and symbols alike
    Interner signatures;
    Words *groups;            // by the id of a signature
    uint32_t *symbol_indices; // by SymbolId; 0 if it is left out. A section's symbol has the index of its id
    uint32_t first_global, first_label;
    ByteSink sink;
    Text out;
    uint64_t written;
} Writer;

static uint32_t add_name(Writer *writer, const char *prefix, const char *name) {
    size_t offset = writer->names.length;
    if (offset > UINT32_MAX) fail_at(writer->arena->failure, 0, 0, "the names do not fit in an object file");
    text_string(&writer->names, prefix);
    text_bytes(&writer->names, name, strlen(name) + 1);
    return (uint32_t)offset;
}

static uint32_t index_of_section(const Writer *writer, SectionId id) { return writer->signatures.entries.count + id; }

static uint32_t group_of(const Writer *writer, const ObjectSection *section) {
    return find_interned(&writer->signatures, section->kind.group, strlen(section->kind.group));
}

// `section` is an index in the file, or 0 if the symbol has its own.
static uint32_t add_symbol(Writer *writer, Elf64_Sym symbol, uint32_t section) {
    if (section) symbol.st_shndx = section < SHN_LORESERVE ? (Elf64_Section)section : SHN_XINDEX;
    PUSH(writer->arena, writer->symbols, symbol);
    PUSH(writer->arena, writer->symbol_sections, section < SHN_LORESERVE ? 0 : section);
    return writer->symbols.count - 1;
}

static uint32_t add_symbol_at(Writer *writer, Elf64_Sym symbol, Location location) {
    symbol.st_value = section_at(writer->object, location.section)->address + location.offset;
    return add_symbol(writer, symbol, index_of_section(writer, location.section));
}

static bool is_local(const Symbol *symbol) { return symbol->linkage == LINKAGE_INTERNAL && is_defined(symbol); }

static bool is_listed(const Object *object, SymbolId id) {
    const Definition *definition = &object->definitions[id];
    return definition->section || symbol_at(object->module, id)->data ||
           (definition->is_used && !object->is_for_memory);
}

static void add_module_symbol(Writer *writer, SymbolId id) {
    static const uint8_t visibilities[] = {[VISIBILITY_HIDDEN] = STV_HIDDEN, [VISIBILITY_PROTECTED] = STV_PROTECTED};
    const Object *object = writer->object;
    const Symbol *symbol = symbol_at(object->module, id);
    const Symbol *body = symbol->alias ? symbol_at(object->module, symbol->alias->target) : symbol;
    unsigned binding = is_local(symbol) ? STB_LOCAL : symbol->linkage == LINKAGE_WEAK ? STB_WEAK : STB_GLOBAL;
    unsigned type = symbol->threading ? STT_TLS : body->function ? STT_FUNC : body->data ? STT_OBJECT : STT_NOTYPE;
    Elf64_Sym entry = {.st_name = add_name(writer, "", symbol->name),
                       .st_info = (uint8_t)ELF64_ST_INFO(binding, type),
                       .st_other = visibilities[symbol->visibility],
                       .st_size = object->definitions[id].size};
    if (object->definitions[id].section) {
        writer->symbol_indices[id] = add_symbol_at(writer, entry, location_of(object, id));
        return;
    }
    if (symbol->data) {
        entry.st_shndx = SHN_COMMON;
        entry.st_value = symbol->data->alignment;
        entry.st_size += !entry.st_size;
    }
    writer->symbol_indices[id] = add_symbol(writer, entry, 0);
}

// In a section, all functions come before all data.
static void add_marks(Writer *writer) {
    const Object *object = writer->object;
    const char *marks[] = {linking_of(object)->code_mark, linking_of(object)->data_mark};
    for (unsigned is_data = 0; is_data < 2 && marks[is_data]; is_data++) {
        Elf64_Sym mark = {.st_name = add_name(writer, "", marks[is_data])};
        bool *is_marked = NEW_ZEROED(writer->arena, bool, object->sections.count + 1);
        for (SymbolId id = 0; id < object->module->symbols.count; id++) {
            const Symbol *symbol = symbol_at(object->module, id);
            Location start = location_of(object, id);
            if (!start.section || is_marked[start.section] || (is_data ? !symbol->data : !symbol->function)) continue;
            is_marked[start.section] = true;
            if (section_at(object, start.section)->kind.flags & SECTION_EXECUTE) add_symbol_at(writer, mark, start);
        }
    }
}

static unsigned second_half_of(const Object *object, const ObjectRelocation *relocation) {
    return linking_of(object)->second_half ? linking_of(object)->second_half(relocation->type) : 0;
}

static void add_first_half_labels(Writer *writer) {
    const Object *object = writer->object;
    if (!linking_of(object)->second_half || object->is_for_memory) return;
    writer->first_label = writer->symbols.count;
    Elf64_Sym label = {.st_name = add_name(writer, "", ".Lhalf")};
    for (SectionId id = 1; id <= object->sections.count; id++)
        FOR_EACH (const ObjectRelocation, relocation, section_at(object, id)->relocations)
            if (second_half_of(object, relocation)) add_symbol_at(writer, label, (Location){id, relocation->offset});
}

// UINT32_MAX if the file has no symbol of that name.
static SymbolId symbol_of_signature(const Writer *writer, uint32_t group) {
    const Module *module = writer->object->module;
    const Symbol *symbol = find_symbol(module, interned(&writer->signatures, group)->bytes);
    SymbolId id = symbol ? (SymbolId)(symbol - module->symbols.items) : UINT32_MAX;
    return symbol && writer->object->definitions[id].section ? id : UINT32_MAX;
}

static void add_symbols(Writer *writer) {
    const Object *object = writer->object;
    const Module *module = object->module;
    add_symbol(writer, (Elf64_Sym){0}, 0);
    for (SectionId id = 1; id <= object->sections.count; id++)
        add_symbol_at(writer, (Elf64_Sym){.st_info = STT_SECTION}, (Location){id, 0});
    add_marks(writer);
    add_first_half_labels(writer);
    for (uint32_t group = 1; group <= writer->signatures.entries.count; group++) {
        if (symbol_of_signature(writer, group) != UINT32_MAX) continue;
        Elf64_Sym signature = {.st_name = add_name(writer, "", interned(&writer->signatures, group)->bytes)};
        writer->sections.items[group].header.sh_info = add_symbol(writer, signature, group);
    }
    for (SymbolId id = 0; id < module->symbols.count; id++)
        if (is_listed(object, id) && is_local(symbol_at(module, id))) add_module_symbol(writer, id);
    writer->first_global = writer->symbols.count;
    for (SymbolId id = 0; id < module->symbols.count; id++)
        if (is_listed(object, id) && !is_local(symbol_at(module, id))) add_module_symbol(writer, id);
}

// `header` needs no size or alignment.
static void add_table(Writer *writer, Elf64_Shdr header, const void *entries, size_t count) {
    header.sh_size = header.sh_entsize * count;
    header.sh_addralign = (uint64_t)min_of((int64_t)header.sh_entsize, sizeof(Elf64_Addr));
    PUSH(writer->arena, writer->sections, (FileSection){header, NULL, entries});
}

static void join_group(Writer *writer, const ObjectSection *section) {
    if (!section->kind.group) return;
    Words *group = &writer->groups[group_of(writer, section)];
    PUSH(writer->arena, *group, writer->sections.count - 1);
}

static void begin_groups(Writer *writer) {
    FOR_EACH (const ObjectSection, section, writer->object->sections)
        if (section->kind.group)
            intern(&writer->signatures, writer->arena, section->kind.group, strlen(section->kind.group));
    uint32_t count = writer->signatures.entries.count, name = count ? add_name(writer, "", ".group") : 0;
    writer->groups = NEW_ZEROED(writer->arena, Words, count + 1);
    for (uint32_t group = 1; group <= count; group++) {
        PUSH(writer->arena, writer->groups[group], GRP_COMDAT);
        add_table(writer, (Elf64_Shdr){name, SHT_GROUP, .sh_entsize = sizeof(Elf64_Word)}, NULL, 0);
    }
}

static void end_groups(Writer *writer) {
    for (uint32_t group = 1; group <= writer->signatures.entries.count; group++) {
        FileSection *section = &writer->sections.items[group];
        section->bytes = writer->groups[group].items;
        section->header.sh_size = writer->groups[group].count * sizeof(Elf64_Word);
        if (!section->header.sh_info)
            section->header.sh_info = writer->symbol_indices[symbol_of_signature(writer, group)];
    }
}

static void add_own_sections(Writer *writer) {
    FOR_EACH (const ObjectSection, section, writer->object->sections) {
        Elf64_Shdr header = {.sh_name = add_name(writer, "", section->kind.name),
                             .sh_type = section->kind.type,
                             .sh_flags = section->kind.flags,
                             .sh_addr = section->address,
                             .sh_size = section->size,
                             .sh_addralign = section->alignment,
                             .sh_entsize = section->kind.type >= SECTION_INIT_ARRAY ? sizeof(Elf64_Addr) : 0};
        PUSH(writer->arena, writer->sections, (FileSection){header, section, NULL});
        join_group(writer, section);
    }
}

static void add_relocations(Writer *writer) {
    for (SectionId id = 1; id <= writer->object->sections.count; id++) {
        const ObjectSection *section = section_at(writer->object, id);
        if (!section->relocations.count) continue;
        Elf64_Rela *entries =
                       NEW_ARRAY(writer->arena, Elf64_Rela, section->relocations.count * (writer->first_label ? 2 : 1)),
                   *next = entries;
        FOR_EACH (const ObjectRelocation, relocation, section->relocations) {
            uint32_t symbol =
                relocation->is_to_section ? relocation->target : writer->symbol_indices[relocation->target];
            *next++ = (Elf64_Rela){relocation->offset, ELF64_R_INFO(symbol, relocation->type), relocation->addend};
            unsigned second = second_half_of(writer->object, relocation);
            if (second) *next++ = (Elf64_Rela){relocation->offset + 4, ELF64_R_INFO(writer->first_label++, second), 0};
        }
        Elf64_Shdr header = {.sh_name = add_name(writer, ".rela", section->kind.name),
                             .sh_type = SHT_RELA,
                             .sh_flags = SHF_INFO_LINK | (section->kind.flags & SHF_GROUP),
                             .sh_info = index_of_section(writer, id),
                             .sh_entsize = sizeof *entries};
        add_table(writer, header, entries, (size_t)(next - entries));
        join_group(writer, section);
    }
}

// The names are the last section.
static void add_symbol_tables(Writer *writer) {
    uint32_t table = writer->sections.count;
    bool is_extended = table >= SHN_LORESERVE;
    FOR_EACH (FileSection, section, writer->sections)
        if (!section->source && section->header.sh_type) section->header.sh_link = table;
    Elf64_Shdr symbols = {add_name(writer, "", ".symtab"), SHT_SYMTAB, .sh_link = table + 1 + is_extended,
                          .sh_info = writer->first_global, .sh_entsize = sizeof(Elf64_Sym)};
    add_table(writer, symbols, writer->symbols.items, writer->symbols.count);
    if (is_extended) {
        Elf64_Shdr indices = {add_name(writer, "", ".symtab_shndx"), SHT_SYMTAB_SHNDX, .sh_link = table,
                              .sh_entsize = sizeof(Elf64_Word)};
        add_table(writer, indices, writer->symbol_sections.items, writer->symbols.count);
    }
    Elf64_Shdr names = {add_name(writer, "", ".strtab"), SHT_STRTAB, .sh_addralign = 1};
    names.sh_size = writer->names.length;
    PUSH(writer->arena, writer->sections, (FileSection){names, NULL, writer->names.bytes});
}

static void send(Writer *writer, const void *bytes, size_t size) {
    if (size && !writer->sink.write(writer->sink.user, bytes, size)) fail_output(writer->arena->failure);
}

static void flush(Writer *writer) {
    send(writer, writer->out.bytes, writer->out.length);
    writer->out.length = 0;
}

static void write_at(Writer *writer, uint64_t offset, const void *bytes, size_t size) {
    for (size_t zeros; writer->written < offset; writer->written += zeros) {
        if (writer->out.length >= FLUSH_SIZE) flush(writer);
        zeros = (size_t)min_of((int64_t)(offset - writer->written), FLUSH_SIZE);
        memset(text_reserve(&writer->out, zeros), 0, zeros);
        writer->out.length += zeros;
    }
    if (writer->out.length + size >= FLUSH_SIZE) flush(writer);
    if (size >= FLUSH_SIZE)
        send(writer, bytes, size);
    else
        text_bytes(&writer->out, bytes, size);
    writer->written += size;
}

// Numbers that do not fit in the file's header go in that of section 0.
static Elf64_Ehdr place_sections(Writer *writer) {
    uint64_t end = sizeof(Elf64_Ehdr), flags = 0;
    uint32_t count = writer->sections.count;
    for (uint32_t i = 1; i < count; i++) {
        Elf64_Shdr *header = &writer->sections.items[i].header;
        header->sh_offset = end = round_up(end, (uint64_t)min_of((int64_t)header->sh_addralign, MAX_FILE_ALIGNMENT));
        if (header->sh_type != SHT_NOBITS) end += header->sh_size;
        flags |= header->sh_flags;
    }
    if (count >= SHN_LORESERVE) writer->sections.items->header.sh_size = count;
    if (count > SHN_LORESERVE) writer->sections.items->header.sh_link = count - 1;
    return (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                                    flags & SECTION_RETAIN ? ELFOSABI_GNU : ELFOSABI_NONE},
                        .e_type = writer->object->is_for_memory ? ET_EXEC : ET_REL,
                        .e_machine = writer->object->target->encoder->elf_machine,
                        .e_version = EV_CURRENT,
                        .e_flags = writer->object->target->encoder->elf_flags,
                        .e_shoff = round_up(end, sizeof(Elf64_Addr)),
                        .e_ehsize = sizeof(Elf64_Ehdr),
                        .e_shentsize = sizeof(Elf64_Shdr),
                        .e_shnum = count < SHN_LORESERVE ? (Elf64_Half)count : 0,
                        .e_shstrndx = count <= SHN_LORESERVE ? (Elf64_Half)(count - 1) : SHN_XINDEX};
}

void write_elf(const Object *object, ByteSink sink) {
    Arena *arena = object->arena;
    Writer writer = {.object = object,
                     .arena = arena,
                     .names = {.arena = arena},
                     .symbol_indices = NEW_ZEROED(arena, uint32_t, object->module->symbols.count),
                     .sink = sink,
                     .out = {.arena = arena}};
    add_name(&writer, "", "");
    PUSH(arena, writer.sections, (FileSection){0});
    begin_groups(&writer);
    add_own_sections(&writer);
    add_symbols(&writer);
    if (!object->is_for_memory) add_relocations(&writer);
    end_groups(&writer);
    add_symbol_tables(&writer);

    Elf64_Ehdr header = place_sections(&writer);
    write_at(&writer, 0, &header, sizeof header);
    FOR_EACH (const FileSection, section, writer.sections) {
        if (section->bytes) write_at(&writer, section->header.sh_offset, section->bytes, section->header.sh_size);
        if (!section->source) continue;
        FOR_EACH (const ByteRun, run, section->source->runs)
            write_at(&writer, section->header.sh_offset + run->offset, run->bytes, run->size);
    }
    FOR_EACH (const FileSection, section, writer.sections)
        write_at(&writer, header.e_shoff, &section->header, sizeof section->header);
    flush(&writer);
}
